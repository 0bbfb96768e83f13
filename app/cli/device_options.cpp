#include "app/cli/device_options.h"
#include "libtracker/workflows/devices.h"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/backends.h"

namespace bonetrack::cli {
namespace {

std::unique_ptr<gpu::Device> announced(std::unique_ptr<gpu::Device> device) {
  fmt::print(stderr, "Using {}: {} ({})\n", gpu::name_of(device->info().backend), device->info().name,
             device->variant());
  return device;
}

}  // namespace

std::vector<Option> with_device_options(std::vector<Option> own) {
  for (const Option& option : options_of<DeviceSettings>()) {
    if (std::ranges::find(own, option.name, &Option::name) == own.end()) own.push_back(option);
  }
  return own;
}

Option device_option(std::string_view name) {
  const std::vector<Option> options = options_of<DeviceSettings>();
  return *std::ranges::find(options, name, &Option::name);
}

gpu::DeviceChoice device_choice(const Arguments& arguments, const std::string& backend) {
  OptionValues values = arguments.given();
  values["--backend"] = {backend};
  return settings_from<DeviceSettings>(values).choice();
}

std::unique_ptr<gpu::Device> open_device(const Arguments& arguments) {
  return announced(open_chosen_device(settings_from<DeviceSettings>(arguments.given()), warnings_job()));
}

EarlyDevice open_early(const Arguments& arguments) {
  return std::async(std::launch::async, [settings = settings_from<DeviceSettings>(arguments.given())] {
    std::unique_ptr<gpu::Device> device;
    const std::optional<gpu::Backend> backend = settings.choice().backend;
    if (backend ? backend == gpu::Backend::kCpu : gpu::survey(gpu::Backend::kCuda).devices.empty())
      return device;
    bool has_warned = false;
    device = open_chosen_device(settings, {.on_warning = [&](const std::string&) { has_warned = true; }});
    if (has_warned) device.reset();
    return device;
  });
}

void print_profile(const gpu::Device& device) {
  fmt::print(stderr, "{}", profile_text(device));
}

TerminalTools::TerminalTools(const Arguments& arguments, std::string activity, EarlyDevice early)
    : terminal(std::move(activity)),
      tools{terminal.job(),
            [this, &arguments]() -> gpu::Device& {
              if (device_) return *device_;
              if (early_.valid()) device_ = early_.get();
              device_ = device_ ? announced(std::move(device_)) : open_device(arguments);
              return *device_;
            }},
      early_(std::move(early)) {}

void TerminalTools::finish(const std::string& what_is_kept) const {
  if (device_) print_profile(*device_);
  if (tools.job.stopped()) throw Interrupted(what_is_kept);
}

}  // namespace bonetrack::cli
