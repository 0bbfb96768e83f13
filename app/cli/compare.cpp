#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/compare.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/second_track.h"

namespace bonetrack::cli {
namespace {

Facts facts_of(const std::string& name, const Comparison& comparison) {
  std::vector<Facts> axes;
  for (const Agreement& axis : comparison.agreements) {
    axes.emplace_back()
        .text("name", axis.heading)
        .number("bias", axis.bias)
        .number("precision", axis.precision)
        .numbers("limits_of_agreement", {axis.lower_limit, axis.upper_limit});
  }
  return Facts()
      .text("name", name)
      .number("frames", comparison.frames)
      .number("only_first", comparison.only_first)
      .number("only_second", comparison.only_second)
      .number("share_within", comparison.share_within)
      .number("rms_mm", comparison.root_mean_square.mm)
      .number("rms_degrees", comparison.root_mean_square.degrees)
      .number("worst_mm", comparison.worst.mm)
      .number("worst_degrees", comparison.worst.degrees)
      .list("axes", axes)
      .text("mismatch", comparison.mismatch);
}

std::string text_of(std::string name, const Comparison& c, const PoseError& limits) {
  std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' '; }, ' ');
  std::string text =
      fmt::format("{}: {} frames in both tracks, {} only in the first, {} only in the second\n", name,
                  c.frames, c.only_first, c.only_second);
  if (c.frames == 0) return text;
  text += fmt::format(
      "  {:.1f}% of those in both are within {:g} mm and {:g} degrees\n"
      "  root mean square {:.3f} mm and {:.3f} degrees; worst {:.3f} mm and {:.3f} degrees\n"
      "  {:<12}{:>9}{:>11}{:>24}\n",
      100 * c.share_within, limits.mm, limits.degrees, c.root_mean_square.mm, c.root_mean_square.degrees,
      c.worst.mm, c.worst.degrees, "", "bias", "precision", "limits of agreement");
  for (const Agreement& axis : c.agreements) {
    text += fmt::format("  {:<12}{:>9.3f}{:>11.3f}{:>12.3f}{:>12.3f}\n", axis.heading, axis.bias,
                        axis.precision, axis.lower_limit, axis.upper_limit);
  }
  return c.mismatch.empty() ? text : text + "  " + c.mismatch + ".\n";
}

std::filesystem::path trial_of(const Arguments& arguments) {
  if (arguments.has("--trial")) return arguments.path("--trial");
  for (const char* name : {"FIRST", "SECOND"}) {
    if (is_project_name(arguments.path(name))) return arguments.path(name);
  }
  return {};
}

/// It may be longer than the trial.
NamedTrack read_second(const Arguments& arguments, Inputs& inputs) {
  const PoseFile poses = read_poses(arguments.path("SECOND"), second_reading(arguments.given()),
                                    "the second track", inputs.files, warnings_job());
  return fit_poses(poses, {inputs.loaded.project}, warnings_job(), inputs.selection.bones);
}

void run_compare(const Arguments& arguments) {
  Inputs inputs = read_results(arguments, trial_of(arguments), arguments.path("FIRST"));
  const NamedTrack second = read_second(arguments, inputs);
  if (arguments.has("--output")) inputs.files.claim_output(arguments.path("--output"));
  const auto settings = settings_of<CompareSettings>(arguments);
  const Compared compared =
      compare(inputs.loaded, inputs.track, second, inputs.selection, settings, warnings_job());
  if (arguments.has("--output")) {
    inputs.loaded.warn_of_playback_rate(warnings_job());
    write_file(arguments.path("--output"), format_csv(compared.differences, inputs.loaded.frame_rate()));
  }

  std::vector<Facts> rows;
  std::string text;
  for (const auto& [bone, comparison] : compared.bones) {
    rows.push_back(facts_of(inputs.loaded.trial.bones[bone].name, comparison));
    text += text_of(inputs.loaded.trial.bones[bone].name, comparison, settings.limits);
  }
  fmt::print("{}", arguments.has("--json") ? Facts().list("bones", rows).as_json() + '\n' : text);
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Give the bias, precision and limits of agreement between two tracks",
          .details = "Differences are SECOND less FIRST, at each bone's centre and in the world's axes.",
          .options = joined(
              {{{.name = "FIRST",
                 .kind = Kind::kPath,
                 .help = "The reference: a .tra, an XMALab .csv or a project",
                 .required = true},
                {.name = "SECOND", .kind = Kind::kPath, .help = "The track to judge", .required = true},
                {.name = "--trial",
                 .kind = Kind::kPath,
                 .help = "The trial, for the bones' names and centres",
                 .value_name = "TRIAL"},
                output_option("F.csv", "Write the differences by frame", false)},
               options_of<CompareSettings>(),
               {json_option(), frames_option(), bones_option()},
               options_of<TrialSettings>(),
               options_of<PoseFileSettings>(),
               second_options()}),
          .run = run_compare};
}

}  // namespace bonetrack::cli
