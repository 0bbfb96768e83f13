#include "app/cli/device_options.h"
#include "libtracker/workflows/devices.h"

#include <fmt/core.h>

#include <algorithm>

namespace bonetrack::cli {

std::vector<Option> with_device_options(std::vector<Option> own) {
  for (const Option& option : options_of<DeviceSettings>()) {
    if (std::ranges::find(own, option.name, &Option::name) == own.end()) own.push_back(option);
  }
  return own;
}

gpu::DeviceChoice device_choice(const Arguments& arguments, const std::string& backend) {
  OptionValues values = arguments.given();
  values["--backend"] = {backend};
  return settings_from<DeviceSettings>(values).choice();
}

std::unique_ptr<gpu::Device> open_device(const Arguments& arguments) {
  std::unique_ptr<gpu::Device> device =
      open_chosen_device(settings_from<DeviceSettings>(arguments.given()), warnings_job());
  fmt::print(stderr, "Using {}: {} ({})\n", gpu::name_of(device->info().backend), device->info().name,
             device->variant());
  return device;
}

void print_profile(const gpu::Device& device) {
  fmt::print(stderr, "{}", profile_text(device));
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
