#include "libtracker/workflows/export.h"

#include <fmt/format.h>

#include "libtracker/analysis/joints.h"
#include "libtracker/base/error.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/export/gltf.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/io/tracks/jointtrack.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/calibration_output.h"
#include "libtracker/workflows/motion_capture.h"
#include "libtracker/workflows/result_output.h"
#include "libtracker/workflows/rig_findings.h"
#include "libtracker/workflows/track_output.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// The chosen bones alone, in the file's own coordinate system.
void write_bones(const fs::path& file, const Loaded& loaded, const NamedTrack& track,
                 const std::vector<int>& bones, const Pose& file_from_world, const TrackFormat& format,
                 RunFiles& files, const Job& job) {
  Tracks tracks;
  std::vector<std::string> names;
  for (const int bone : bones) {
    for (std::optional<Pose>& pose : tracks.emplace_back(track.bone(bone).poses())) {
      if (pose) pose = file_from_world * *pose;
    }
    names.push_back(loaded.trial.bones[bone].name);
  }
  const NamedTrack chosen = NamedTrack::of_poses("", tracks);
  claim_track_files(file, chosen, names, format, files);
  write_track(file, chosen, track.frame_count(), names, format, job);
}

/// JointTrack knows one camera, which is also its world, so the poses go with that camera's calibration.
void write_jointtrack(const fs::path& file, const Loaded& loaded, const NamedTrack& track,
                      const Selection& selection, const std::vector<int>& bones, int camera_index,
                      RunFiles& files, const Job& job) {
  loaded.require_videos("JointTrack's calibration");
  if (camera_index >= std::ssize(loaded.trial.views))
    throw InputError(
        fmt::format("--camera {}: the cameras are 0 to {}", camera_index, loaded.trial.views.size() - 1));
  const Camera& camera = loaded.trial.views[camera_index].camera;
  constexpr double kUsualDetectorDistanceMm = 1200;
  std::optional<double> pixel_mm;
  if (camera_index < std::ssize(loaded.project.cameras))
    pixel_mm = read_calibration(loaded.project.cameras[camera_index].calibration).pixel_mm;
  const std::string calibration = format_jointtrack_calibration(
      camera, pixel_mm.value_or(kUsualDetectorDistanceMm / camera.intrinsics[0].x));
  const fs::path calibration_file = fs::path(file).replace_filename(file.stem() += "_calibration.txt");
  files.claim_output(calibration_file, FileKind::kCalibration);
  const NamedTrack seen = NamedTrack::of_poses("", drawn_poses(loaded.trial, track, selection)[camera_index]);
  write_bones(file, loaded, seen, bones, jointtrack_from_world(camera), {}, files, job);
  write_file(calibration_file, calibration);
}

std::string opensim_table(const Loaded& loaded, const NamedTrack& track, const std::vector<int>& bones) {
  Curves curves;
  for (const int bone : bones)
    append_curves(curves, loaded.trial.bones[bone].name, world_curves(track.bone(bone).poses(), {}));
  return format_mot(curves, loaded.required_frame_rate());
}

std::string gltf_scene(const Loaded& loaded, const NamedTrack& track, const ExportSettings& settings,
                       bool binary, const Job& job) {
  loaded.require_shapes("glTF");
  const double rate = settings.playback.value_or(loaded.frame_rate().value_or(VideoOptions{}.frame_rate));
  if (!settings.playback && !loaded.frame_rate())
    job.warn(fmt::format(
        "the frame rate is unknown, so the animation plays at {:g} Hz; give it with --frame-rate", rate));
  return format_gltf(loaded.trial.bones, track.poses(), rate, binary);
}

void check_kind(const fs::path& file, const ExportSettings& settings) {
  const std::string kind = extension_of(file);
  const bool gltf = kind == ".glb" || kind == ".gltf";
  const bool jointtrack = is_jointtrack_name(file);
  if (!gltf && !jointtrack && kind != ".csv" && kind != ".mot" && kind != ".mp4" && kind != ".c3d")
    throw InputError(
        file, "its extension says what to write, and must be .glb, .gltf, .csv, .jts, .mot, .c3d or .mp4");
  if (settings.unit && kind != ".csv")
    throw InputError(file, "--unit is for a .csv; glTF and OpenSim files are always in metres");
  const bool blender = settings.layout == "blender";
  if (blender && kind != ".csv") throw InputError(file, "--layout is for a .csv");
  if ((settings.poses_alone || settings.anatomical) && kind != ".c3d")
    throw InputError(file, "--poses-alone and --anatomical are for a .c3d");
}

fs::path export_poses(const fs::path& file, const Loaded& loaded, const NamedTrack& track,
                      const Selection& selection, const ExportSettings& settings, RunFiles& files,
                      const Tools& tools) {
  check_kind(file, settings);
  const std::string kind = extension_of(file);
  const bool gltf = kind == ".glb" || kind == ".gltf";
  const bool jointtrack = is_jointtrack_name(file);
  const bool blender = settings.layout == "blender";
  if (kind != ".csv" && !jointtrack)
    files.claim_output(file, kind == ".mp4" ? std::optional(FileKind::kImages) : std::nullopt);

  const NamedTrack chosen = selected(track, selection, loaded.frame_count(track));
  const std::vector<int> bones = posed_bones(chosen, selection, loaded.trial.bones);
  fs::path written = file;
  if (kind == ".mp4") {
    loaded.require_videos("a video");
    written = write_overlay_video(
        file, tools.device(), loaded.trial, drawn_poses(loaded.trial, track, selection),
        {settings.width, settings.playback.value_or(VideoOptions{}.frame_rate)}, tools.job);
  } else if (gltf) {
    write_file(file, gltf_scene(loaded, chosen, settings, kind == ".glb", tools.job));
  } else if (kind == ".c3d") {
    write_file(file,
               format_c3d_poses(file, loaded, chosen, bones, settings.poses_alone, settings.anatomical));
  } else if (jointtrack) {
    write_jointtrack(file, loaded, track, selection, bones, settings.camera, files, tools.job);
  } else if (kind == ".csv") {
    const TrackFormat format{.layout = blender ? std::optional(settings.layout) : std::nullopt,
                             .unit = settings.unit};
    write_bones(file, loaded, chosen, bones, {}, format, files, tools.job);
  } else {
    write_file(file, opensim_table(loaded, chosen, bones));
  }
  if (kind == ".mot" || kind == ".c3d" || (gltf && !settings.playback))
    loaded.warn_of_playback_rate(tools.job);
  if (kind != ".c3d") warn_of_lost_flags(written, chosen, tools.job);
  if (kind == ".c3d" && std::ranges::count(marks_of(chosen, bones).suspect.values, 1) > 0)
    tools.job.warn(file.string() +
                   ": its suspect poses have a reliability of 0, which other programs may not heed");
  if (kind == ".csv" && settings.calibrations.empty())
    warn_of_lost_rig(written.string(), rigs_of(chosen), tools.job);
  return written;
}

}  // namespace

void declare(OptionTable& table, ExportSettings& settings) {
  table.add(settings.unit,
            {.name = "--unit", .help = "Of a .csv", .fallback = "mm", .choices = {"mm", "cm"}});
  table.add(settings.layout,
            {.name = "--layout",
             .help = "Of a .csv: XMALab's, which Maya's XROMM tools read, or a file for each bone "
                     "for Blender's",
             .choices = {"xmalab", "blender"}});
  table.add(settings.camera,
            {.name = "--camera", .help = "The camera of a .jts", .value_name = "N", .least = 0});
  table.add(
      settings.playback,
      {.name = "--playback",
       .help = "The frame rate of the playback; without it, a glTF runs in real time if the rate is known",
       .fallback = fmt::to_string(VideoOptions{}.frame_rate),
       .least = 0.1,
       .greatest = 10000});
  table.add(settings.width, {.name = "--width",
                             .help = "Of each camera's picture in a video, in pixels",
                             .least = 16,
                             .greatest = 4096});
  table.add(settings.poses_alone,
            {.name = "--poses-alone",
             .help = "Make a .c3d of the poses alone, and not a copy of the project's C3D with them"});
  table.add(settings.anatomical,
            {.name = "--anatomical", .help = "In a .c3d, give the poses of the bones' stored axes"});
  table.add(settings.calibrations, calibrations_option());
}

fs::path export_track(const fs::path& file, const Loaded& loaded, const NamedTrack& track,
                      const Selection& selection, const ExportSettings& settings, RunFiles& files,
                      const Tools& tools) {
  if (file.empty() && settings.calibrations.empty())
    throw InputError("name the file to write with -o, or a folder with --write-calibrations");
  const CalibrationOutput calibrations(settings.calibrations, loaded, files);
  fs::path written = file.empty() ? settings.calibrations
                                  : export_poses(file, loaded, track, selection, settings, files, tools);
  if (!calibrations.is_wanted()) return written;
  const std::vector<SharedRig> rigs = rigs_of(selected(track, selection, loaded.frame_count(track)));
  calibrations.save(rigs.empty() ? nullptr : rigs.front(), false, tools.job);
  if (rigs.size() > 1 && !std::ranges::all_of(rigs, is_sound)) {
    tools.job.warn(
        fmt::format("{}: the poses belong to {} different corrections of the cameras, and this is that of "
                    "most; track the "
                    "whole trial again to give them one",
                    settings.calibrations.string(), rigs.size()));
  }
  return written;
}

}  // namespace bonetrack
