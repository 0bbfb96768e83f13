#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/cli/commands.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/synth_limb.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/trial_writer.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/io/volumes/tiff_axes.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMarkerName = "synthetic.txt";
constexpr std::string_view kMarker = "bonetrack synth made the trial in this folder, and may replace it.\n";
/// Follows it where the files of `kLimbFiles` are synth's too.
constexpr std::string_view kLimbMarker = "That includes trial.bonetrack, ct.tif and labels.tif.\n";

std::string disturbance_list() {
  std::string list;
  for (const DisturbanceName& entry : kDisturbanceNames) list += fmt::format("{}, ", entry.name);
  return list + "or all";
}

void switch_disturbances(const Arguments& arguments, const std::string& flag, bool on,
                         Disturbances& disturbances) {
  for (const std::string& list : arguments.texts(flag)) {
    for (const std::string& name : split_list(list)) {
      if (name != "all" && std::ranges::count(kDisturbanceNames, name, &DisturbanceName::name) == 0) {
        throw InputError(
            fmt::format("{}: there is no disturbance '{}'; use {}", flag, name, disturbance_list()));
      }
      for (const DisturbanceName& entry : kDisturbanceNames) {
        if (name == "all" || name == entry.name) disturbances.*entry.enabled = on;
      }
    }
  }
}

SynthOptions read_options(const Arguments& arguments) {
  SynthOptions options =
      arguments.text("--preset") == "hard" ? SynthOptions::hard() : SynthOptions::ordinary();
  options.seed = arguments.integer("--seed");
  options.motion.frames = arguments.integer("--frames");
  options.motion.impact = arguments.has("--impact");
  if (arguments.has("--size")) options.size = arguments.integer("--size");
  if (arguments.has("--dose")) options.dose = arguments.number("--dose");
  if (arguments.has("--peak-mm")) options.motion.peak_mm = arguments.number("--peak-mm");
  if (arguments.has("--peak-degrees")) options.motion.peak_degrees = arguments.number("--peak-degrees");
  if (arguments.has("--placement")) {
    const std::map<std::string, Placement> placements{
        {"inside", Placement::kInside}, {"half-out", Placement::kHalfOut}, {"leaving", Placement::kLeaving}};
    options.motion.placement = placements.at(arguments.text("--placement"));
  }
  switch_disturbances(arguments, "--without", false, options.disturbances);
  switch_disturbances(arguments, "--with", true, options.disturbances);
  return options;
}

std::vector<int> chosen_bones(const Arguments& arguments, const Trial& trial) {
  return arguments.has("--bones") ? parse_bones(arguments.text("--bones"), trial.bones)
                                  : Selection{}.bones_of(trial.bones.size());
}

Tracks read_placement(const fs::path& file, const Trial& trial, const Job& job) {
  TrackFile content = read_track_file(file);
  for (const std::string& warning : std::exchange(content.warnings, {})) job.warn(warning);
  if (content.names.empty()) return std::move(content.tracks);
  return match_bones(file, std::move(content), bone_names(trial), {}, job);
}

/// Also sets the bones that `options` lists.
SynthModel read_model(const Arguments& arguments, SynthOptions& options) {
  if (arguments.has("--from") != arguments.has("--poses")) {
    throw InputError("--from and --poses go together: a trial, and a track that says how its bones lie");
  }
  if (!arguments.has("--from")) {
    SynthModel model =
        procedural_model(arguments.integer("--bone-count"), arguments.integer("--cameras"), options.seed);
    options.bones = chosen_bones(arguments, model.trial);
    return model;
  }
  if (arguments.has("--bone-count") || arguments.has("--cameras")) {
    throw InputError(
        "--bone-count and --cameras are for procedural trials; with --from, choose bones with --bones");
  }
  const Job job = warnings_job();
  const Trial trial = load_trial(arguments.path("--from"), job);
  const Tracks poses = read_placement(arguments.path("--poses"), trial, job);
  options.bones = chosen_bones(arguments, trial);
  try {
    return model_from_trial(trial, poses, options.bones);
  } catch (const InputError& error) {
    throw InputError(arguments.path("--poses"), error.what());
  }
}

std::string limb_marker() {
  return std::string(kMarker).append(kLimbMarker);
}

bool is_marked(const fs::path& folder, std::string_view marker) {
  return is_present(folder / kMarkerName) && read_head(folder / kMarkerName, marker.size()) == marker;
}

/// Refuses a folder in which the trial would replace anything but an earlier synthetic one.
void check_folder(const fs::path& folder, const Arguments& arguments) {
  if (!is_folder(folder)) return;
  for (const char* flag : {"--from", "--poses", "--ct", "--labels"}) {
    if (arguments.has(flag) && is_present(folder / kMarkerName) &&
        is_same_file(absolute_path(arguments.path(flag)).parent_path(), folder)) {
      throw InputError(arguments.path(flag),
                       "the new trial would replace its own source; choose another folder");
    }
  }
  std::vector<std::string> names;
  if (!is_marked(folder, kMarker)) {
    names = {kMarkerName, "trial.cfg", "truth.tra", "start.tra", "calibration", "volumes"};
    for (int camera = 1; camera <= kMaxCameras; ++camera) names.push_back(fmt::format("cam{}", camera));
  }
  if (wants_limb(arguments) && !is_marked(folder, limb_marker()))
    names.insert(names.end(), kLimbFiles.begin(), kLimbFiles.end());
  for (const std::string& name : names) {
    if (is_present(folder / name)) {
      throw InputError(folder / name,
                       "synth did not make this and will not replace it; choose another folder");
    }
  }
}

void note_written(TerminalJob& terminal, const fs::path& file, const Trial& trial) {
  const Camera& camera = trial.views.front().camera;
  terminal.note(fmt::format("Wrote {}: frames {}, bones {}, cameras {}, {} x {} pixels", file.string(),
                            trial.frame_count(), trial.bones.size(), trial.views.size(), camera.width,
                            camera.height));
}

void run_limb(const Arguments& arguments, const fs::path& folder) {
  const LimbTrial limb = make_limb(arguments);
  make_folder(folder);
  write_file(folder / kMarkerName, limb_marker());
  TerminalJob terminal("Rendering");
  const bool cropped = arguments.has("--cropped");
  if (!write_limb_trial(folder, limb, cropped, terminal.job()))
    throw Interrupted("the trial is incomplete, and has no trial.cfg");
  note_written(terminal, folder / (cropped ? "trial.cfg" : "trial.bonetrack"), limb.made.trial);
}

void run_synth(const Arguments& arguments) {
  const fs::path folder = arguments.path("--output");
  check_kind_of_trial(arguments);
  check_folder(folder, arguments);
  if (wants_limb(arguments)) return run_limb(arguments, folder);
  SynthOptions options = read_options(arguments);
  SynthModel model = read_model(arguments, options);
  for (const int bone : options.bones) move_to_tiff_axes(model.trial.bones[bone], model.poses[bone]);
  const SyntheticTrial made = synthesize(model, options, warnings_job());

  make_folder(folder);
  if (is_marked(folder, limb_marker())) {
    for (const char* name : kLimbFiles) fs::remove(folder / name);
  }
  write_file(folder / kMarkerName, kMarker);
  // The .cfg goes first and comes back last, so that one is never beside the truth of another trial.
  fs::remove(folder / "trial.cfg");
  write_tracks(folder / "truth.tra", made.truth);
  write_tracks(folder / "start.tra", made.start());
  TerminalJob terminal("Rendering");
  write_cfg_trial(folder / "trial.cfg", made.trial, terminal.job());
  if (!is_present(folder / "trial.cfg")) throw Interrupted("the trial is incomplete, and has no trial.cfg");
  note_written(terminal, folder / "trial.cfg", made.trial);
}

Option ranged(const char* name, Kind kind, double least, double greatest, const char* help,
              const char* fallback = "") {
  return {
      .name = name, .kind = kind, .help = help, .fallback = fallback, .least = least, .greatest = greatest};
}

}  // namespace

Command synth_command() {
  Command command{
      .name = "synth",
      .summary = "Make a synthetic trial with its true poses",
      .details =
          "Writes DIR/trial.cfg, truth.tra, and start.tra with the first frame's poses.\n"
          "With --ct or --limb it makes a whole limb, soft tissue included, and also writes "
          "trial.bonetrack.\n"
          "Disturbances: " +
          disturbance_list() + ".",
      .options = {{.name = "-o,--output",
                   .kind = Kind::kPath,
                   .help = "The folder to write",
                   .value_name = "DIR",
                   .required = true},
                  {.name = "--from",
                   .kind = Kind::kPath,
                   .help = "Use this trial's bones and cameras, not procedural ones",
                   .value_name = "TRIAL"},
                  {.name = "--poses",
                   .kind = Kind::kPath,
                   .help = "How that trial's bones lie: its first complete frame is used",
                   .value_name = "F.tra"},
                  {.name = "--bones",
                   .help = "List only these bones, by name or index; the others are drawn unlisted",
                   .value_name = "a,b"},
                  ranged("--bone-count", Kind::kInteger, 1, kMostProceduralBones, "Procedural bones", "3"),
                  ranged("--cameras", Kind::kInteger, 1, kMaxCameras, "Procedural cameras", "2"),
                  ranged("--frames", Kind::kInteger, 1, 100'000, "The number of frames; 40 for a whole limb",
                         "60"),
                  ranged("--size", Kind::kInteger, 16, kMaxImageSide,
                         "The images' width (default 880, the trial's own, or 768 for a whole limb)"),
                  ranged("--seed", Kind::kInteger, 0, std::numeric_limits<int>::max(),
                         "Sets shapes, motion and noise", "1"),
                  {.name = "--preset",
                   .help = "Sets the speeds, the dose, the placement and the crossing limb",
                   .fallback = "ordinary",
                   .choices = {"ordinary", "hard"}},
                  ranged("--peak-mm", Kind::kNumber, 0, 100,
                         "A bone's greatest step between frames (ordinary 4, hard 9)"),
                  ranged("--peak-degrees", Kind::kNumber, 0, 45,
                         "A bone's greatest turn between frames (ordinary 2, hard 5)"),
                  ranged("--dose", Kind::kNumber, 0.001, 1000,
                         "1 has a real wrist's noise (ordinary 1, hard 0.25)"),
                  {.name = "--placement",
                   .help = "The limb in the field (ordinary inside, hard half-out)",
                   .choices = {"inside", "half-out", "leaving"}},
                  {.name = "--impact",
                   .kind = Kind::kFlag,
                   .help = "Reverse the limb's travel abruptly in the middle frame"},
                  {.name = "--without",
                   .help = "Switch these disturbances off",
                   .value_name = "a,b",
                   .repeated = true},
                  {.name = "--with",
                   .help = "Switch these on, after --without",
                   .value_name = "a,b",
                   .repeated = true}},
      .run = run_synth};
  std::ranges::move(limb_options(), std::back_inserter(command.options));
  return command;
}

}  // namespace bonetrack::cli
