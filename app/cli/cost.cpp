#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/inputs.h"
#include "libtracker/workflows/costs.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/track_request.h"

namespace bonetrack::cli {
namespace {

std::string json_of(const std::vector<PoseCost>& costs) {
  std::vector<Facts> rows;
  for (const auto& [frame, bone, camera, cost] : costs) {
    rows.emplace_back()
        .number("frame", frame)
        .number("bone", bone)
        .number("camera", camera)
        .number("cost", cost.value_or(kOutOfViewCost))
        .flag("in_view", cost.has_value());
  }
  return Facts().list("costs", rows).as_json() + '\n';
}

void run_cost(const Arguments& arguments) {
  Inputs inputs = read_scene(arguments);
  const Trial& trial = inputs.loaded.trial;
  const NamedTrack poses = read_required_poses(arguments, inputs);
  const Cost kind = cost_from(arguments.given(), warnings_job());

  const TerminalTools run(arguments, "Scoring");
  const std::vector<PoseCost> costs =
      costs_of(run.tools.device(), trial, poses, inputs.selection, kind, run.tools.job);
  run.tools.job.progress(1, 1);
  fmt::print("{}", arguments.has("--json") ? json_of(costs)
                                           : format_costs(costs, fmt::format("{:.6f}", kOutOfViewCost)));
  const auto unseen = std::ranges::count_if(costs, [](const PoseCost& row) { return !row.cost; });
  if (unseen > 0)
    run.tools.job.warn(
        fmt::format("in {} rows the bone is out of view; their cost is {}", unseen, kOutOfViewCost));
  run.finish("the table is incomplete");
}

}  // namespace

Command cost_command() {
  return {
      .name = "cost",
      .summary = "Print the cost of given poses in each camera, as CSV",
      .details = "Lower is better. A camera that does not see the bone gives 9999.",
      .options = with_scene_options(joined({{poses_option()}, options_of<CostSettings>(), {json_option()}})),
      .run = run_cost};
}

}  // namespace bonetrack::cli
