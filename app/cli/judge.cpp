#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/inputs.h"
#include "app/cli/track_report.h"
#include "libtracker/base/strings.h"
#include "libtracker/workflows/judge.h"

namespace bonetrack::cli {
namespace {

void run_judge(const Arguments& arguments) {
  const auto settings = settings_of<JudgeSettings>(arguments);
  Inputs inputs = read_scene(arguments);
  TerminalTools run(arguments, "Judging");
  for (const auto& [name, record] :
       judge_project(inputs.loaded, arguments.has("--track") ? arguments.text("--track") : "",
                     inputs.selection, settings, inputs.files, run.tools)) {
    fmt::print("Judged {} poses of the track {}; {} suspect\n{}", record.poses.size(), excerpt(name),
               std::ranges::count_if(record.poses, &PoseReport::suspect),
               review_text(inputs.loaded.trial, record.poses));
  }
  run.finish("the tracks that were finished are saved");
}

}  // namespace

Command judge_command() {
  const Options own{
      {.name = "TRIAL", .kind = Kind::kPath, .help = "A .bonetrack project", .required = true},
      {.name = "--track",
       .help = "The track to judge (default: the current one, and any other that has unchecked poses)",
       .value_name = "NAME"},
      frames_option(),
      bones_option()};
  return {
      .name = "judge",
      .summary = "Check a project's poses against the images, and store their flags",
      .details = "No pose moves. Use it after an import, or after an input has changed.",
      .options = with_device_options(joined({own, options_of<JudgeSettings>(), options_of<TrialSettings>()})),
      .run = run_judge};
}

}  // namespace bonetrack::cli
