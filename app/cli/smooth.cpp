#include "libtracker/analysis/smooth.h"

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/facts.h"
#include "app/cli/frame/selection.h"
#include "app/cli/tracked_bones.h"
#include "libtracker/analysis/compare.h"
#include "libtracker/base/error.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/project_edits.h"

namespace bonetrack::cli {
namespace {

void check_raw_track_is_kept(const Arguments& arguments, const TrackedBones& tracked) {
  const std::filesystem::path output = arguments.path("--output");
  check_output(arguments, "--residual", {"INPUT", "--poses", "--output"});
  if (!is_project_name(output)) {
    check_output(arguments, "--output", {"INPUT", "--poses"});
    return;
  }
  tracked.require_shapes("saving in a project");
  check_poses_can_be_saved(output, tracked.project);
  std::error_code ignored;
  if (!std::filesystem::equivalent(output, arguments.path(arguments.has("--poses") ? "--poses" : "INPUT"),
                                   ignored))
    return;
  const std::string name = arguments.text("--save-as");
  const Project project = open_project(arguments, output);
  if (find_track(project, arguments.has("--track") ? arguments.text("--track") : "").name == name) {
    throw InputError(output, fmt::format("the track '{}' would replace itself; choose the raw one with "
                                         "--track, or another name with --save-as",
                                         name));
  }
}

PoseSettings settings_of(const Arguments& arguments) {
  PoseSettings settings{{"max-gap", arguments.text("--max-gap")}};
  if (arguments.has("--cutoff"))
    settings.insert({{"cutoff", arguments.text("--cutoff")}, {"order", arguments.text("--order")}});
  return settings;
}

void run_smooth(const Arguments& arguments) {
  const bool filter = arguments.has("--cutoff");
  if (filter == arguments.has("--fill-only"))
    throw InputError("give either the filter's cutoff, as in --cutoff 20, or --fill-only");
  const TrackedBones raw = read_tracked_bones(arguments, "--bones");
  check_raw_track_is_kept(arguments, raw);
  const SmoothOptions options{.frame_rate = filter ? raw.required_rate() : 0,
                              .cutoff_hz = filter ? arguments.number("--cutoff") : 0,
                              .order = arguments.integer("--order"),
                              .longest_gap = arguments.integer("--max-gap")};
  Tracks result = raw.tracks;
  Curves residuals;
  std::vector<Facts> rows;
  for (const int index : posed_bones(arguments, raw)) {
    const Bone& bone = raw.bones[index];
    const Track& track = raw.tracks[index];
    result[index] = filter ? smoothed(track, bone.centre, options)
                           : with_gaps_filled(track, bone.centre, options.longest_gap);
    append_curves(residuals, bone.name, difference_curves(result[index], track, bone.centre));
    const Comparison change = compare_tracks(result[index], track, bone.centre);
    rows.emplace_back()
        .text("name", bone.name)
        .number("filled_frames", change.only_first)
        .number("rms_residual_mm", change.root_mean_square.mm)
        .number("rms_residual_degrees", change.root_mean_square.degrees)
        .number("worst_residual_mm", change.worst.mm)
        .number("worst_residual_degrees", change.worst.degrees);
  }
  raw.warn_of_unknown_centres();
  save_poses(arguments, arguments.path("--output"), raw.project, result, settings_of(arguments));
  if (arguments.has("--residual"))
    write_file(arguments.path("--residual"), format_csv(residuals, raw.frame_rate));
  const Facts summary = Facts().list("bones", rows);
  fmt::print("{}\n", arguments.has("--json") ? summary.as_json() : summary.as_text());
}

}  // namespace

Command smooth_command() {
  const SmoothOptions usual;
  Option save_as = save_as_option();
  save_as.fallback = "smoothed";
  return {
      .name = "smooth",
      .summary = "Fill short gaps in a track and filter it without lag",
      .details = "Prints how far the raw poses lie from the smooth ones. The raw track is never replaced.",
      .options = with_result_options(
          {{.name = "-o,--output",
            .kind = Kind::kPath,
            .help = "A .tra, an XMALab .csv, or a .bonetrack project",
            .value_name = "OUT.tra",
            .required = true},
           {.name = "--cutoff",
            .kind = Kind::kNumber,
            .help = "Of the Butterworth filter, which halves motion of this frequency",
            .value_name = "HZ"},
           {.name = "--order",
            .kind = Kind::kInteger,
            .help = "Of each of the filter's two passes",
            .value_name = "N",
            .fallback = std::to_string(usual.order),
            .least = 1,
            .greatest = kGreatestFilterOrder},
           {.name = "--max-gap",
            .kind = Kind::kInteger,
            .help = "Fill gaps of up to this many frames",
            .value_name = "N",
            .fallback = std::to_string(usual.longest_gap),
            .least = 0},
           {.name = "--fill-only", .kind = Kind::kFlag, .help = "Fill the gaps, and do not filter"},
           {.name = "--residual",
            .kind = Kind::kPath,
            .help = "Write the raw track less the smooth one, by frame",
            .value_name = "F.csv"},
           {.name = "--json", .kind = Kind::kFlag, .help = "Print JSON"},
           bones_option(),
           save_as}),
      .run = run_smooth};
}

}  // namespace bonetrack::cli
