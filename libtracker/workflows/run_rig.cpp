#include "libtracker/workflows/run_rig.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "libtracker/base/error.h"
#include "libtracker/workflows/track.h"

namespace bonetrack {

std::optional<SharedRig> rig_to_hold(const NamedTrack& target, const TrackOptions& options) {
  const FrameRange range{options.first_frame.value_or(0), options.last_frame.value_or(INT_MAX)};
  NamedTrack staying = target;
  for (const int bone : Selection{}.bones_of(target.bone_count())) {
    if (!options.bones.empty() && std::ranges::count(options.bones, bone) == 0) continue;
    BoneTrack& records = staying.edit(bone);
    for (int frame = 0; frame < records.end_frame(); ++frame) {
      if (range.contains(frame)) records.put(frame, std::nullopt);
    }
  }
  return staying.has_keys() ? std::optional(rig_of(staying)) : std::nullopt;
}

SharedRig choose_rig(TrackOptions& options, const Trial& trial, const SharedRig& of_start,
                     const std::optional<SharedRig>& held) {
  const bool is_classic_run = resolved(options).method != Method::kAuto;
  const bool as_given = is_classic_run || (options.fixed_cameras && !options.keep_keys && !held);
  SharedRig rig = as_given ? nullptr : held.value_or(of_start);
  options.fixed_cameras = options.fixed_cameras || is_classic_run || held;
  options.rig.clear();
  for (int camera = 0; rig && camera < std::ssize(trial.views); ++camera)
    options.rig.push_back(correction_of(rig, camera));
  return rig;
}

SharedRig rig_found(const TrackResult& result, const TrackOptions& options, const SharedRig& chosen) {
  if (options.fixed_cameras || options.keep_keys) return chosen;
  Rig rig = result.rig;
  for (std::size_t camera = 0; camera < std::min(rig.size(), result.cameras.size()); ++camera)
    rig[camera].measured = result.cameras[camera];
  return shared_rig(std::move(rig));
}

void keep_to_common_frames(TrackOptions& options, const Trial& trial) {
  const int common = trial.first_frame();
  const int first = options.first_frame.value_or(0);
  const int last = options.last_frame.value_or(trial.frame_count() - 1);
  if (common == 0 || std::min(first, last) < 0) return;
  if (std::max(first, last) < common)
    throw InputError(
        fmt::format("by the frame offsets, not every camera has images before frame {}", common));
  options.first_frame = std::max(first, common);
  options.last_frame = std::max(last, common);
}

}  // namespace bonetrack
