#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/smooth.h"
#include "libtracker/workflows/track_output.h"

namespace bonetrack::cli {
namespace {

Facts summary_of(const Smoothed& result, const Trial& trial) {
  std::vector<Facts> rows;
  for (const auto& [bone, change] : result.changes) {
    rows.emplace_back()
        .text("name", trial.bones[bone].name)
        .number("filled_frames", change.only_first)
        .number("rms_residual_mm", change.root_mean_square.mm)
        .number("rms_residual_degrees", change.root_mean_square.degrees)
        .number("worst_residual_mm", change.worst.mm)
        .number("worst_residual_degrees", change.worst.degrees);
  }
  return Facts().list("bones", rows);
}

void run_smooth(const Arguments& arguments) {
  const Job job = warnings_job();
  Inputs inputs = read_results(arguments);
  const std::filesystem::path file = arguments.path("--output");
  const std::string name = arguments.text("--save-as");
  const TrackOutput output({file, name}, inputs.loaded, inputs.files, job);
  if (arguments.has("--residual")) inputs.files.claim_output(arguments.path("--residual"));

  const Smoothed result =
      smooth(inputs.loaded, inputs.track, inputs.selection, settings_of<SmoothSettings>(arguments), job);
  if (is_same_file(file, arguments.path(arguments.has("--poses") ? "--poses" : "INPUT")) &&
      inputs.track.name == name)
    check_raw_poses_are_kept(inputs.files.project(file, job)->project, name, result.update);
  output.save(result.update, false, job);
  if (arguments.has("--residual")) {
    write_file(arguments.path("--residual"), format_csv(result.residuals, inputs.loaded.frame_rate()));
    warn_of_lost_flags(arguments.path("--residual"), result.update.results, job);
  }
  const Facts summary = summary_of(result, inputs.loaded.trial);
  fmt::print("{}\n", arguments.has("--json") ? summary.as_json() : summary.as_text());
}

}  // namespace

Command smooth_command() {
  return {
      .name = "smooth",
      .summary = "Fill short gaps in a track and filter it without lag",
      .details = "Prints how far the raw poses lie from the smooth ones. The raw track is never replaced.",
      .options = with_result_options(
          joined({{output_option("OUT.tra", "A .tra, an XMALab .csv, or a .bonetrack project")},
                  options_of<SmoothSettings>(),
                  {{.name = "--residual",
                    .kind = Kind::kPath,
                    .help = "Write the raw track less the smooth one, by frame",
                    .value_name = "F.csv"},
                   json_option(),
                   bones_option(),
                   save_as_option("smoothed")}})),
      .run = run_smooth};
}

}  // namespace bonetrack::cli
