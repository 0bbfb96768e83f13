#include "libtracker/workflows/export.h"

#include <fmt/format.h>

#include "libtracker/analysis/joints.h"
#include "libtracker/base/error.h"
#include "libtracker/io/export/gltf.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/track_output.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

std::string xmalab_table(const fs::path& file, const Loaded& loaded, const NamedTrack& track,
                         const std::vector<int>& bones, const ExportSettings& settings) {
  std::vector<BoneTrack> tracks;
  std::vector<std::string> names;
  for (const int bone : bones) {
    tracks.push_back(track.bone(bone));
    names.push_back(loaded.trial.bones[bone].name);
  }
  return format_track(file, {"", std::move(tracks)}, track.frame_count(), names, {.unit = settings.unit});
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

}  // namespace

void declare(OptionTable& table, ExportSettings& settings) {
  table.add(settings.unit,
            {.name = "--unit", .help = "Of a .csv", .fallback = "mm", .choices = {"mm", "cm"}});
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
}

fs::path export_track(const fs::path& file, const Loaded& loaded, const NamedTrack& track,
                      const Selection& selection, const ExportSettings& settings, RunFiles& files,
                      const Tools& tools) {
  const std::string kind = extension_of(file);
  const bool gltf = kind == ".glb" || kind == ".gltf";
  if (!gltf && kind != ".csv" && kind != ".mot" && kind != ".mp4")
    throw InputError(file, "its extension says what to write, and must be .glb, .gltf, .csv, .mot or .mp4");
  if (settings.unit && kind != ".csv")
    throw InputError(file, "--unit is for a .csv; glTF and OpenSim files are always in metres");
  files.claim_output(file, kind == ".mp4" ? std::optional(FileKind::kImages) : std::nullopt);

  const NamedTrack chosen = selected(track, selection, loaded.frame_count(track));
  const std::vector<int> bones = posed_bones(chosen, selection, loaded.trial.bones);
  fs::path written = file;
  if (kind == ".mp4") {
    loaded.require_videos("a video");
    written = write_overlay_video(file, tools.device(), loaded.trial, chosen.poses(),
                                  {settings.width, settings.playback.value_or(VideoOptions{}.frame_rate)},
                                  tools.job);
  } else if (gltf) {
    write_file(file, gltf_scene(loaded, chosen, settings, kind == ".glb", tools.job));
  } else {
    write_file(file, kind == ".csv" ? xmalab_table(file, loaded, chosen, bones, settings)
                                    : opensim_table(loaded, chosen, bones));
  }
  warn_of_lost_flags(written, chosen, tools.job);
  return written;
}

}  // namespace bonetrack
