#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/facts.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/scene_options.h"
#include "libtracker/workflows/costs.h"
#include "libtracker/workflows/names.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::cli {
namespace {

void print_costs(const std::vector<PoseCost>& costs, bool json) {
  if (!json) fmt::print("frame,bone,camera,cost\n");
  std::vector<Facts> rows;
  for (const auto& [frame, bone, camera, cost] : costs) {
    if (json) {
      rows.emplace_back()
          .number("frame", frame)
          .number("bone", bone)
          .number("camera", camera)
          .number("cost", cost.value_or(kOutOfViewCost))
          .flag("in_view", cost.has_value());
    } else {
      fmt::print("{},{},{},{:.6f}\n", frame, bone, camera, cost.value_or(kOutOfViewCost));
    }
  }
  if (json) fmt::print("{}\n", Facts().list("costs", rows).as_json());
}

void run_cost(const Arguments& arguments) {
  const Project project = open_scene(arguments);
  const Trial trial = load_trial(project, warnings_job());
  const Tracks poses = selected_poses(arguments, project, trial);
  if (arguments.has("--filters") && arguments.text("--cost") != "ncc" && arguments.text("--cost") != "sad")
    warnings_job().warn("--filters only changes the classic costs; add --cost ncc or sad to use them");
  const std::unique_ptr<gpu::Device> device = open_device(arguments);
  std::vector<PoseCost> costs;
  bool stopped = false;
  {
    const TerminalJob terminal("Scoring");
    costs = costs_of(*device, trial, poses, choice_named<Cost>(cost_names(), arguments.text("--cost")),
                     terminal.job());
    stopped = terminal.job().stopped();
  }
  print_costs(costs, arguments.has("--json"));
  const auto unseen = std::ranges::count_if(costs, [](const PoseCost& row) { return !row.cost; });
  if (unseen > 0)
    warnings_job().warn(
        fmt::format("in {} rows the bone is out of view; their cost is {}", unseen, kOutOfViewCost));
  print_profile(*device);
  if (stopped) throw Interrupted("the table is incomplete");
}

}  // namespace

Command cost_command() {
  return {.name = "cost",
          .summary = "Print the cost of given poses in each camera, as CSV",
          .details = "Lower is better. A camera that does not see the bone gives 9999.",
          .options = with_scene_options({poses_option(),
                                         {.name = "--cost",
                                          .help = "auto is zncc for a CT bone and gradient for a mesh",
                                          .fallback = "auto",
                                          .choices = cost_names()},
                                         {.name = "--json", .kind = Kind::kFlag, .help = "Print JSON"}}),
          .run = run_cost};
}

}  // namespace bonetrack::cli
