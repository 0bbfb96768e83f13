#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/selection.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/tracked_bones.h"
#include "libtracker/analysis/joints.h"
#include "libtracker/base/error.h"
#include "libtracker/io/export/gltf.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/pictures.h"

namespace bonetrack::cli {
namespace {

/// Each of the `chosen` bones keeps its place, and so its colour.
Tracks tracks_of(const TrackedBones& tracked, const std::vector<int>& chosen) {
  Tracks tracks(tracked.tracks.size(), Track(tracked.tracks.front().size()));
  for (const int bone : chosen) tracks[bone] = tracked.tracks[bone];
  return tracks;
}

std::string xmalab_table(const Arguments& arguments, const TrackedBones& tracked,
                         const std::vector<int>& chosen) {
  Tracks tracks;
  std::vector<std::string> names;
  for (const int bone : chosen) {
    tracks.push_back(tracked.tracks[bone]);
    names.push_back(tracked.bones[bone].name);
  }
  return format_xmalab_tracks(tracks, names, length_unit(arguments, "--unit"));
}

std::string opensim_table(const TrackedBones& tracked, const std::vector<int>& chosen) {
  Curves curves;
  for (const int bone : chosen)
    append_curves(curves, tracked.bones[bone].name, world_curves(tracked.tracks[bone], {}));
  return format_mot(curves, tracked.required_rate());
}

std::string gltf_scene(const Arguments& arguments, const TrackedBones& tracked,
                       const std::vector<int>& chosen, bool binary) {
  tracked.require_shapes("glTF");
  double rate = arguments.number("--playback");
  if (!arguments.has("--playback") && !tracked.frame_rate) {
    warnings_job().warn(fmt::format(
        "the frame rate is unknown, so the animation plays {:g} frames a second; give it with --frame-rate",
        rate));
  }
  if (!arguments.has("--playback")) rate = tracked.frame_rate.value_or(rate);
  return format_gltf(tracked.bones, tracks_of(tracked, chosen), rate, binary);
}

void write_video(const Arguments& arguments, const TrackedBones& tracked, const std::vector<int>& chosen) {
  tracked.require_shapes("a video");
  const Trial trial = load_trial(tracked.project, {});
  const std::unique_ptr<gpu::Device> device = open_device(arguments);
  const TerminalJob terminal("Drawing");
  write_overlay_video(arguments.path("--output"), *device, trial, tracks_of(tracked, chosen),
                      {arguments.integer("--width"), arguments.number("--playback")}, terminal.job());
  print_profile(*device);
  if (terminal.job().stopped()) throw Interrupted("the video holds the frames so far");
}

void run_export(const Arguments& arguments) {
  const std::filesystem::path output = arguments.path("--output");
  const std::string kind = extension_of(output);
  const bool gltf = kind == ".glb" || kind == ".gltf";
  if (!gltf && kind != ".csv" && kind != ".mot" && kind != ".mp4")
    throw InputError(output, "its extension says what to write, and must be .glb, .gltf, .csv, .mot or .mp4");
  if (arguments.has("--unit") && kind != ".csv")
    throw InputError(output, "--unit is for a .csv; glTF and OpenSim files are always in metres");
  check_output(arguments, "--output", {"INPUT", "--poses"});
  const TrackedBones tracked = read_tracked_bones(arguments, "--bones");
  const std::vector<int> chosen = posed_bones(arguments, tracked);
  if (kind == ".mp4") {
    write_video(arguments, tracked, chosen);
  } else if (gltf) {
    write_file(output, gltf_scene(arguments, tracked, chosen, kind == ".glb"));
  } else {
    write_file(output,
               kind == ".csv" ? xmalab_table(arguments, tracked, chosen) : opensim_table(tracked, chosen));
  }
  fmt::print(stderr, "Wrote {}\n", output.string());
}

}  // namespace

Command export_command() {
  const VideoOptions usual;
  return {
      .name = "export",
      .summary = "Write an animated glTF, an XMALab CSV, an OpenSim motion or an overlay video",
      .details =
          "The extension chooses: .glb or .gltf (the bones' surfaces, animated), .csv (XMALab's table, for\n"
          "the Maya and Blender tools), .mot (OpenSim), or .mp4 (outlines on the X-rays).",
      .options = with_device_options(with_result_options(
          {{.name = "-o,--output",
            .kind = Kind::kPath,
            .help = "The file to write",
            .value_name = "OUT",
            .required = true},
           {.name = "--unit", .help = "Of a .csv", .fallback = "mm", .choices = {"mm", "cm"}},
           {.name = "--playback",
            .kind = Kind::kNumber,
            .help = "Frames shown a second; without it, a glTF runs in real time if the rate is known",
            .fallback = fmt::format("{}", usual.frame_rate),
            .least = 0.1,
            .greatest = 10000},
           {.name = "--width",
            .kind = Kind::kInteger,
            .help = "Of each camera's picture in a video, in pixels",
            .fallback = std::to_string(usual.width),
            .least = 16,
            .greatest = 4096},
           bones_option()})),
      .run = run_export};
}

}  // namespace bonetrack::cli
