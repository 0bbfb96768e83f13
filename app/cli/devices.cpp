#include <fmt/core.h>

#include "app/cli/commands.h"
#include "libtracker/workflows/devices.h"

namespace bonetrack::cli {
namespace {

void run_devices(const Arguments& arguments) {
  const DeviceList list = list_devices();
  fmt::print("{}", arguments.has("--json") ? list.facts.as_json() + "\n" : list.text);
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .summary = "List every back end and device, and say why one is absent",
          .options = {{.name = "--json", .kind = Kind::kFlag, .help = "Print JSON"}},
          .run = run_devices};
}

}  // namespace bonetrack::cli
