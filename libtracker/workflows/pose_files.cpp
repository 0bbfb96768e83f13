#include "libtracker/workflows/pose_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "libtracker/io/c3d/c3d_capture.h"
#include "libtracker/io/c3d/c3d_poses.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/format_1_frames.h"
#include "libtracker/workflows/input_stamps.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

bool looks_like_radians(const Tracks& tracks) {
  double greatest = 0;
  for (const Track& track : tracks) {
    for (const std::optional<Pose>& pose : track) {
      const SixNumbers six = pose ? six_from_pose(*pose) : SixNumbers{};
      greatest = std::max({greatest, std::abs(six[3]), std::abs(six[4]), std::abs(six[5])});
    }
  }
  return greatest > 0 && greatest <= 2 * std::numbers::pi;
}

/// A project does not state the length of a track, and may flag frames after its last pose.
PoseFile up_to_last_pose(PoseFile poses) {
  const int end = poses.track.has_keys() ? posed_range(poses.track.poses()).second + 1 : 0;
  for (int bone = 0; bone < poses.track.bone_count(); ++bone) {
    const BoneTrack& whole = poses.track.bone(bone);
    if (whole.end_frame() <= end) continue;
    BoneTrack part;
    for (int frame = whole.first_frame(); frame < end; ++frame) part.set(frame, whole.at(frame));
    poses.track.edit(bone) = std::move(part);
  }
  return poses;
}

/// A C3D's poses are on its own clock and in its own coordinates.
void check_clock(const PoseFile& poses, const Loaded& loaded, const Job& job) {
  const std::optional<double> rate = loaded.frame_rate();
  if (!poses.frame_rate || !rate) return;
  if (std::abs(*poses.frame_rate / *rate - 1) > 1e-4)
    throw InputError(poses.file, fmt::format("it has {:g} poses a second, and the trial {:g} frames; use it "
                                             "without the trial, or export it with --poses-alone",
                                             *poses.frame_rate, *rate));
  if (const auto& link = loaded.project.motion_capture;
      link && (link->frame_at(0, *rate) != 0 || link->world_from_lab != Pose{}))
    job.warn(poses.file.string() +
             ": its poses are taken as they stand, without the offset and the transform of the trial's C3D");
}

/// Empty for any file but a C3D with a ROTATION group.
std::optional<PoseFile> rotations_in(const fs::path& file, const Job& job) {
  if (!is_c3d_name(file) || input_size(file) < 2 * kC3dBlockBytes) return std::nullopt;
  const C3d c3d = read_c3d(file);
  if (c3d.rotations == 0) return std::nullopt;
  PoseFile poses{file, poses_in(c3d, millimetres_of(c3d, "")), c3d.texts("ROTATION", "LABELS")};
  if (std::ssize(poses.names) != c3d.rotations) poses.names.clear();
  poses.frame_rate = c3d.rate * c3d.rotations_per_frame;
  if (c3d.first_frame != 1)
    job.warn(fmt::format("{}: its first frame, {}, is taken as frame 0", file.string(), c3d.first_frame));
  return poses;
}

}  // namespace

void declare(OptionTable& table, PoseFileSettings& settings) {
  table.add(settings.track, {.name = "--track",
                             .help = "Which of a project's tracks to read (default: its current one)",
                             .value_name = "NAME"});
  table.add(settings.unit,
            {.name = "--track-unit", .help = "The unit of the poses that are read", .choices = {"mm", "cm"}});
  table.add(settings.angles, {.name = "--track-angles",
                              .help = "The angles of poses that are read as six numbers",
                              .fallback = "degrees",
                              .choices = {"degrees", "radians"}});
  table.add(settings.layout, {.name = "--track-layout",
                              .help = "The layout of the poses that are read",
                              .choices = {"auto", "rows", "columns", "six"}});
  table.add(
      settings.repeated_poses,
      {.name = "--repeated-poses",
       .help = "What a file's copies of a neighbouring pose are: poses, or frames that were not tracked",
       .fallback = "keep",
       .choices = {"keep", "missing"}});
}

PoseFile poses_of(const Project& project, const std::string& track_name) {
  PoseFile poses{.file = project.file,
                 .track = find_track(project, track_name),
                 .names = bone_names(project),
                 .inputs = project.inputs};
  poses.track.set_bone_count(static_cast<int>(project.bones.size()));
  return poses;
}

PoseFile read_poses(const fs::path& file, const PoseFileSettings& settings, const std::string& role,
                    RunFiles& files, const Job& job) {
  if (is_project_name(file))
    return up_to_last_pose(poses_of(files.project(file, job)->project, settings.track));
  files.add_input(file, role);
  if (std::optional<PoseFile> rotations = rotations_in(file, job)) return std::move(*rotations);
  TrackHints hints{.unit = length_unit(settings.unit), .radians = settings.angles == "radians"};
  if (settings.repeated_poses) hints.repeats_are_missing = settings.repeated_poses == "missing";
  if (settings.layout != "auto") {
    hints.matrix = settings.layout != "six";
    hints.by_rows = settings.layout == "rows";
  }
  TrackFile content = read_track_file(file, hints);
  for (const std::string& warning : content.warnings) job.warn(warning);
  if (content.origin == TrackOrigin::kAutoscoper && !content.layout.matrix && !content.layout.radians &&
      !settings.angles && looks_like_radians(content.tracks)) {
    job.warn(fmt::format(
        "{}: all its angles are small; if they are in radians, say so with --track-angles radians",
        file.string()));
  }
  return {
      file,          NamedTrack::of_poses("", content.tracks), std::move(content.names), content.layout, {},
      content.origin};
}

NamedTrack fit_poses(const PoseFile& poses, const Loaded& loaded, const Job& job,
                     const std::vector<int>& chosen) {
  check_clock(poses, loaded, job);
  const std::vector<std::string> names = bone_names(loaded.project);
  const std::vector<int> places =
      places_of_bones(poses.file, poses.track.bone_count(), poses.names, names, chosen, job);
  std::vector<BoneTrack> bones(names.size());
  TrackInputs inputs{poses.inputs.cameras, std::vector<Stamps>(names.size())};
  for (int index = 0; index < std::ssize(places); ++index) {
    if (places[index] == kNoBone) continue;
    bones[places[index]] = poses.track.bone(index);
    if (index < std::ssize(poses.inputs.bones)) inputs.bones[places[index]] = poses.inputs.bones[index];
  }
  NamedTrack track(poses.track.name, std::move(bones));
  const InputChange change = change_between(inputs, loaded.project.inputs);
  warn_of(change, poses.file, names, job);
  follow(change, track);

  if (loaded.has_videos() && !is_project_name(poses.file) && poses.file != loaded.project.file)
    warn_of_format_1_length(poses.file, poses.track.frame_count(), loaded.project, loaded.trial, job);
  int beyond = 0;
  for (int bone = 0; loaded.has_videos() && bone < track.bone_count(); ++bone) {
    const BoneTrack& records = track.bone(bone);
    if (!is_same_file(poses.file, loaded.project.file) && poses.file != loaded.project.file)
      check_track_length(poses.file, records.poses(), loaded.trial);
    for (int frame = loaded.trial.frame_count(); frame < records.end_frame(); ++frame)
      beyond += records.has_key(frame) ? 1 : 0;
  }
  if (beyond > 0 && is_project_name(poses.file))
    job.warn(fmt::format(
        "{}: {} poses lie after the last frame of the videos; they stay in the project, and are not used",
        poses.file.string(), beyond));
  return track;
}

std::optional<NamedTrack> given_poses(const fs::path& file, const std::string& role,
                                      const PoseFileSettings& settings, const Loaded& loaded,
                                      const std::vector<int>& chosen, RunFiles& files, const Job& job) {
  const bool own = file.empty() || (is_project_name(file) && is_same_file(file, loaded.project.file));
  if (file.empty() && loaded.project.tracks.empty() && settings.track.empty()) return std::nullopt;
  return fit_poses(
      own ? poses_of(loaded.project, settings.track) : read_poses(file, settings, role, files, job), loaded,
      job, chosen);
}

Loaded loaded_from(const PoseFile& poses, std::optional<double> frame_rate) {
  if (!frame_rate) frame_rate = poses.frame_rate;
  Trial trial;
  for (int bone = 0; bone < poses.track.bone_count(); ++bone)
    trial.bones.push_back({.name = poses.names.empty() ? fmt::format("bone{}", bone) : poses.names[bone]});
  Loaded loaded = loaded_from(std::move(trial));
  loaded.project.frame_rate = frame_rate;
  return loaded;
}

void warn_of_lost_flags(const fs::path& file, const NamedTrack& track, const Job& job) {
  int count = 0;
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    const BoneTrack& records = track.bone(bone);
    for (int frame = 0; frame < records.end_frame(); ++frame)
      count += records.has_key(frame) && records.is_suspect(frame) ? 1 : 0;
  }
  if (count == 0) return;
  job.warn(fmt::format(
      "{}: {} flagged as suspect, and this format cannot hold flags; review the poses before you rely on it",
      file.string(), count == 1 ? "1 pose is" : fmt::format("{} poses are", count)));
}

}  // namespace bonetrack
