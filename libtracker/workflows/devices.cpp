#include "libtracker/workflows/devices.h"

#include <fmt/core.h>

#include "gpu/backends.h"
#include "libtracker/workflows/tools.h"

namespace bonetrack {
namespace {

Facts describe_device(const gpu::DeviceInfo& info) {
  std::string reductions;
  for (const gpu::Reduction reduction : info.reductions)
    reductions += fmt::format("{}{}", reductions.empty() ? "" : ", ", gpu::name_of(reduction));
  Facts facts;
  facts.number("index", info.index)
      .text("name", info.name)
      .text("driver", info.driver)
      .flag("gpu", info.is_gpu)
      .number("compute_units", info.compute_units)
      .number("memory_mib", static_cast<double>(info.memory_bytes >> 20U))
      .number("largest_buffer_mib", static_cast<double>(info.largest_buffer_bytes >> 20U));
  if (info.backend != gpu::Backend::kCpu) {
    facts.number("local_memory_kib", static_cast<double>(info.local_memory_bytes >> 10U))
        .number("group_size", info.group_size);
  }
  if (info.largest_texture > 0) facts.number("longest_volume_edge", info.largest_texture);
  facts.text("reductions", reductions);
  if (!info.problem.empty()) facts.text("unusable", info.problem);
  return facts;
}

}  // namespace

gpu::DeviceChoice DeviceSettings::choice() const {
  return {.backend = gpu::backend_named(backend.value_or("auto")),
          .index = index,
          .reduction = gpu::reduction_named(reduction),
          .threads = threads.value_or(0),
          .memory_bytes =
              memory_mib ? std::optional(static_cast<std::size_t>(*memory_mib) << 20U) : std::nullopt};
}

void declare(OptionTable& table, DeviceSettings& settings) {
  table.add(settings.backend, backend_option());
  table.add(settings.index, {.name = "--device",
                             .help = "The index that `bonetrack devices` shows",
                             .value_name = "N",
                             .least = 0});
  table.add(settings.threads, {.name = "--threads",
                               .help = "Threads for the CPU back end and for decoding (default: all cores)",
                               .value_name = "N",
                               .least = 1,
                               .greatest = 1024});
  table.add(
      settings.memory_mib,
      {.name = "--device-memory",
       .help =
           "Allocate at most this much on the device, by taking smaller batches (default: all that it has)",
       .value_name = "MIB",
       .least = 1});
  table.add(settings.reduction, {.name = "--reduction",
                                 .help = "Force one way of adding up within a group",
                                 .choices = {"auto", "portable", "shuffle", "sub-group", "collective"}});
  table.add(settings.profile,
            {.name = "--profile", .help = "Print the time spent in each kernel; this slows the run"});
}

std::unique_ptr<gpu::Device> open_chosen_device(const DeviceSettings& settings, const Job& job) {
  std::unique_ptr<gpu::Device> device = gpu::open_device(settings.choice(), job.on_warning);
  if (settings.profile) device->start_profile();
  return device;
}

std::string profile_text(const gpu::Device& device) {
  std::string text;
  for (const auto& [name, time] : device.profile()) {
    text += fmt::format("{:<22}{:>8} launches{:>11.2f} ms{:>11.1f} us each\n", name, time.launches,
                        1e3 * time.seconds, 1e6 * time.seconds / time.launches);
  }
  return text;
}

DeviceList list_devices() {
  std::vector<Facts> backends;
  std::string text;
  for (const gpu::Backend backend : {gpu::Backend::kCuda, gpu::Backend::kOpenCl, gpu::Backend::kCpu}) {
    const gpu::BackendStatus status = gpu::survey(backend);
    const std::string name(gpu::name_of(backend));
    std::vector<Facts> devices;
    devices.reserve(status.devices.size());
    for (const gpu::DeviceInfo& info : status.devices) devices.push_back(describe_device(info));
    Facts& facts = backends.emplace_back()
                       .text("backend", name)
                       .flag("available", !devices.empty())
                       .list("devices", devices);
    if (devices.empty()) facts.text("reason", status.absence);
    text += devices.empty() ? fmt::format("{}: absent: {}\n", name, status.absence)
                            : Facts().list(name, devices).as_text() + "\n";
  }
  return {Facts().list("backends", backends), text};
}

}  // namespace bonetrack
