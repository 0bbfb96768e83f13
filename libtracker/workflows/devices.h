// How a user chooses a device, and learns which there are.
#pragma once

#include <memory>

#include "gpu/device.h"
#include "libtracker/base/job.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/options.h"

namespace bonetrack {

struct DeviceSettings {
  std::optional<std::string> backend{};
  std::optional<int> index{};
  std::optional<int> threads{};
  std::optional<int> memory_mib{};
  std::string reduction = "auto";
  bool profile = false;

  [[nodiscard]] gpu::DeviceChoice choice() const;
};
void declare(OptionTable& table, DeviceSettings& settings);

std::unique_ptr<gpu::Device> open_chosen_device(const DeviceSettings& settings, const Job& job);

/// A line for each kernel; empty unless the settings asked for a profile.
std::string profile_text(const gpu::Device& device);

struct DeviceList {
  Facts facts{};
  std::string text{};
};

/// Every back end with its devices, or why it has none.
DeviceList list_devices();

}  // namespace bonetrack
