#include "app/cli/device_options.h"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/backends.h"

namespace bonetrack::cli {

std::vector<Option> with_device_options(std::vector<Option> own) {
  const std::vector<Option> shared{
      backend_option(),
      {.name = "--device",
       .kind = Kind::kInteger,
       .help = "The index that `bonetrack devices` shows",
       .value_name = "N",
       .least = 0},
      {.name = "--threads",
       .kind = Kind::kInteger,
       .help = "Threads for the CPU back end and for decoding (default: all cores)",
       .value_name = "N",
       .least = 1,
       .greatest = 1024},
      {.name = "--reduction",
       .help = "Force one way of adding up within a group",
       .fallback = "auto",
       .choices = {"auto", "portable", "shuffle", "sub-group", "collective"}},
      {.name = "--profile",
       .kind = Kind::kFlag,
       .help = "Print the time spent in each kernel; this slows the run"}};
  for (const Option& option : shared) {
    if (std::ranges::find(own, option.name, &Option::name) == own.end()) own.push_back(option);
  }
  return own;
}

gpu::DeviceChoice device_choice(const Arguments& arguments, const std::string& backend) {
  return {.backend = gpu::backend_named(backend),
          .index = arguments.has("--device") ? std::optional(arguments.integer("--device")) : std::nullopt,
          .reduction = gpu::reduction_named(arguments.text("--reduction")),
          .threads = arguments.has("--threads") ? arguments.integer("--threads") : 0};
}

std::unique_ptr<gpu::Device> open_device(const Arguments& arguments) {
  std::unique_ptr<gpu::Device> device =
      gpu::open_device(device_choice(arguments, arguments.text("--backend")), warnings_job().on_warning);
  fmt::print(stderr, "Using {}: {} ({})\n", gpu::name_of(device->info().backend), device->info().name,
             device->variant());
  if (arguments.has("--profile")) device->start_profile();
  return device;
}

void print_profile(const gpu::Device& device) {
  for (const auto& [name, time] : device.profile()) {
    fmt::print(stderr, "{:<22}{:>8} launches{:>11.2f} ms{:>11.1f} us each\n", name, time.launches,
               1e3 * time.seconds, 1e6 * time.seconds / time.launches);
  }
}

TerminalTools::TerminalTools(const Arguments& arguments, std::string activity)
    : terminal(std::move(activity)), tools{terminal.job(), [this, &arguments]() -> gpu::Device& {
                                             if (!device_) device_ = open_device(arguments);
                                             return *device_;
                                           }} {}

void TerminalTools::finish(const std::string& what_is_kept) const {
  if (device_) print_profile(*device_);
  if (tools.job.stopped()) throw Interrupted(what_is_kept);
}

}  // namespace bonetrack::cli
