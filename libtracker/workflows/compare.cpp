#include "libtracker/workflows/compare.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/export/tables.h"

namespace bonetrack {

void declare(OptionTable& table, CompareSettings& settings) {
  const char* help = "Two poses agree if they are within both limits";
  table.add(settings.limits.mm, {.name = "--limit-mm", .help = help, .least = 1e-9});
  table.add(settings.limits.degrees, {.name = "--limit-degrees", .help = help, .least = 1e-9});
}

Compared compare(const Loaded& loaded, const NamedTrack& first, const NamedTrack& second,
                 const Selection& selection, const CompareSettings& settings, const Job& job) {
  const int frames = std::max(loaded.frame_count(first), second.frame_count());
  const std::array tracks{selected(first, selection, frames), selected(second, selection, frames)};
  Compared compared;
  int pairs = 0;
  int suspect = 0;
  for (const int index : selection.bones_of(loaded.trial.bones.size())) {
    const Bone& bone = loaded.trial.bones[index];
    const BoneTrack& one = tracks[0].bone(index);
    const BoneTrack& other = tracks[1].bone(index);
    pairs +=
        compared.bones
            .emplace_back(index, compare_tracks(one.poses(), other.poses(), bone.centre, settings.limits))
            .second.frames;
    append_curves(compared.differences, bone.name,
                  difference_curves(one.poses(), other.poses(), bone.centre));
    for (int frame = 0; frame < frames; ++frame)
      suspect +=
          one.has_key(frame) && other.has_key(frame) && (one.is_suspect(frame) || other.is_suspect(frame))
              ? 1
              : 0;
  }
  if (pairs == 0) throw InputError("in no frame do both tracks have a pose of the same bone");
  if (suspect > 0)
    job.warn(fmt::format("in {} of the {} pairs a pose is flagged as suspect; they count like the others",
                         suspect, pairs));
  loaded.warn_of_unknown_centres(job);
  return compared;
}

}  // namespace bonetrack
