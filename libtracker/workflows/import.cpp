#include "libtracker/workflows/import.h"

#include <fmt/core.h>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {

void declare(OptionTable& table, JoinSettings& settings) {
  table.add(settings.names,
            {.name = "--names", .help = "The names of the inputs' bones", .value_name = "a,b"});
  table.add(settings.bones, {.name = "--bones",
                             .help = "Write only these bones, by name or index, in this order",
                             .value_name = "a,b"});
}

PoseFile join_poses(const std::vector<PoseFile>& files, const JoinSettings& settings) {
  std::vector<Bone> bones;
  std::vector<std::pair<const PoseFile*, int>> sources;
  for (const PoseFile& file : files) {
    for (int bone = 0; bone < file.track.bone_count(); ++bone) {
      const std::string number = file.track.bone_count() > 1 ? fmt::format("_{}", bone) : "";
      bones.push_back(
          {.name = file.names.empty() ? utf8_from_path(file.file.stem()) + number : file.names[bone]});
      sources.emplace_back(&file, bone);
    }
  }
  if (bones.empty()) throw InputError("there are no poses to convert");
  if (settings.names) {
    const std::vector<std::string> names = split_list(*settings.names);
    if (names.size() != bones.size())
      throw InputError(fmt::format("--names has {} names for {} bones", names.size(), bones.size()));
    for (std::size_t bone = 0; bone < bones.size(); ++bone) bones[bone].name = names[bone];
  }
  PoseFile joined{.file = files.front().file, .inputs = {files.front().inputs.cameras}};
  std::vector<BoneTrack> tracks;
  for (const int index :
       settings.bones ? parse_bones(*settings.bones, bones) : Selection{}.bones_of(bones.size())) {
    const auto [file, bone] = sources[index];
    tracks.push_back(file->track.bone(bone));
    tracks.back().lengthen(std::max(file->track.frame_count(), 1));
    joined.names.push_back(bones[index].name);
    joined.inputs.bones.push_back(bone < std::ssize(file->inputs.bones) ? file->inputs.bones[bone]
                                                                        : Stamps{});
  }
  joined.track = {"", std::move(tracks)};
  return joined;
}

TrackUpdate import_poses(const PoseFile& poses, const Loaded& loaded, const Job& job,
                         const std::vector<int>& chosen) {
  const SharedSettings imported = shared_settings({{"imported", utf8_from_path(poses.file.filename())}});
  TrackUpdate update{fit_poses(poses, loaded, job, chosen)};
  for (int bone = 0; bone < update.results.bone_count(); ++bone) {
    BoneTrack& records = update.results.edit(bone);
    for (int frame = records.first_frame(); frame < records.end_frame(); ++frame) {
      PoseRecord record = records.at(frame);
      if (!record.settings) record.settings = imported;
      records.set(frame, std::move(record));
    }
  }
  return update;
}

void convert_poses(const PoseFile& poses, const std::filesystem::path& output, const TrackFormat& format,
                   const std::string& track_name, RunFiles& files, const Job& job) {
  if (!is_project_name(output)) {
    claim_track_files(output, poses.track, poses.names, format, files);
    write_track(output, poses.track, poses.track.frame_count(), poses.names, format, job);
    return;
  }
  if (format != TrackFormat{})
    throw InputError(output, "a project has one layout and unit; leave those flags out");
  if (!is_present(output)) throw InputError(output, "no such project; make it first with `bonetrack new`");
  const Loaded loaded = open_trial(output, {.need = Need::kProject}, files, job);
  TrackOutput({output, track_name}, loaded, files, job).save(import_poses(poses, loaded, job), false, job);
}

}  // namespace bonetrack
