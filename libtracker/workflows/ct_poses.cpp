#include "libtracker/workflows/ct_poses.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/io/volumes/crop_transform.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/bone_loader.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Which of `bones` a track is of, by a name such as BONE or SlicerAutoscoperM's TRIAL_BONE.
std::optional<std::size_t> named_bone(const std::string& track, const std::vector<std::string>& bones) {
  const auto plain = [](const std::string& name) {
    return '_' + lower_case(name).substr(0, lower_case(name).find("_dcm_cropped"));
  };
  std::optional<std::size_t> best;
  for (std::size_t index = 0; index < bones.size(); ++index) {
    if (plain(track).ends_with(plain(bones[index])) &&
        (!best || plain(bones[index]).size() > plain(bones[*best]).size()))
      best = index;
  }
  return best;
}

/// For each track, its bone. Tracks that all end in a bone's name may share one, as those of several trials
/// do.
std::vector<std::size_t> bones_of_tracks(const PoseFile& poses, const std::vector<std::string>& bones,
                                         const std::string& flag, const Job& job) {
  const auto count = static_cast<std::size_t>(poses.track.bone_count());
  std::vector<std::size_t> named;
  for (const std::string& name : poses.names) {
    if (const std::optional<std::size_t> bone = named_bone(name, bones)) named.push_back(*bone);
  }
  if (named.size() == count) return named;
  const auto mismatch = [&] {
    return InputError(fmt::format(
        "{} gives {} bones for the {} of the poses; give one for each, or say which they are with --names",
        flag, bones.size(), count));
  };
  if (bones.size() < count) throw mismatch();
  try {
    const std::vector<int> places = places_of_bones(poses.file, count, poses.names, bones, {}, job);
    return {places.begin(), places.end()};
  } catch (const InputError&) {
    throw mismatch();  // Its own advice is for the poses of a trial.
  }
}

/// One bone is taken for the track whatever their names.
void warn_of_other_name(const PoseFile& poses, const std::vector<std::string>& bones, const std::string& flag,
                        const Job& job) {
  if (bones.size() != 1 || poses.names.empty() || named_bone(poses.names.front(), bones) ||
      lower_case(poses.names.front()).find(lower_case(bones.front())) != std::string::npos)
    return;
  job.warn(fmt::format("{}: {} is taken for {}, the only bone of {}; check that they are the same",
                       poses.file.string(), excerpt(poses.names.front()), excerpt(bones.front()), flag));
}

/// `bone_from_ct` for each track.
std::vector<Pose> transforms_of(const PoseFile& poses, const std::vector<fs::path>& given,
                                const std::string& flag, RunFiles& files, const Job& job) {
  if (given.empty()) return std::vector<Pose>(poses.track.bone_count());
  std::vector<std::string> names;
  std::vector<Pose> transforms;
  const std::string extension = extension_of(given.front());
  if (given.size() > 1 || (extension != ".cfg" && extension != ".bonetrack")) {
    std::ranges::transform(given, std::back_inserter(names), bone_of_crop);
    for (const std::size_t bone : bones_of_tracks(poses, names, flag, job)) {
      files.add_input(given[bone], "a file of " + flag);
      transforms.push_back(read_bone_from_ct(given[bone], job));
    }
    warn_of_other_name(poses, names, flag, job);
    return transforms;
  }
  const Snapshot trial = files.project(given.front(), job);
  std::ranges::transform(trial->project.bones, std::back_inserter(names), &BoneSource::name);
  std::vector<BoneSource> sources;
  for (const std::size_t bone : bones_of_tracks(poses, names, flag, job))
    sources.push_back(trial->project.bones[bone]);
  for (const Bone& bone : load_bones(sources, job)) {
    if (!bone.bone_from_ct) {
      throw InputError(
          bone.file, fmt::format("nothing says where it lay in its CT; put SlicerAutoscoperM's {}.tfm beside "
                                 "it, or in a folder Transforms beside its own",
                                 utf8_from_path(bone.file.stem())));
    }
    transforms.push_back(*bone.bone_from_ct);
  }
  warn_of_other_name(poses, names, flag, job);
  return transforms;
}

}  // namespace

void declare(OptionTable& table, CtPoseSettings& settings) {
  table.add(settings.to_ct,
            {.name = "--to-ct",
             .help = "Bring poses of cropped TIFF volumes into their CT's coordinates: their trial, or "
                     "SlicerAutoscoperM's .tfm file once for each bone",
             .value_name = "FILE"});
  table.add(settings.from_ct,
            {.name = "--from-ct", .help = "The way back; as --to-ct", .value_name = "FILE"});
}

PoseFile change_coordinates(PoseFile poses, const CtPoseSettings& settings, RunFiles& files, const Job& job) {
  if (settings.to_ct.empty() && settings.from_ct.empty()) return poses;
  const std::vector<Pose> old_from_ct = transforms_of(poses, settings.to_ct, "--to-ct", files, job);
  const std::vector<Pose> new_from_ct = transforms_of(poses, settings.from_ct, "--from-ct", files, job);
  for (int bone = 0; bone < poses.track.bone_count(); ++bone) {
    BoneTrack& track = poses.track.edit(bone);
    for (int frame = track.first_frame(); frame < track.end_frame(); ++frame) {
      PoseRecord record = track.at(frame);
      if (record.pose) record.pose = *record.pose * old_from_ct[bone] * inverse(new_from_ct[bone]);
      track.set(frame, std::move(record));
    }
  }
  // They now belong to other files of the same bones.
  poses.inputs.bones.clear();
  return poses;
}

}  // namespace bonetrack
