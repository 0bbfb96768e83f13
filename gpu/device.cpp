#include "gpu/device.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace bonetrack::gpu {

Device::Device(DeviceInfo info, std::string variant, const Device* first)
    : info_(std::move(info)),
      variant_(std::move(variant)),
      used_bytes_(first != nullptr ? first->used_bytes_ : std::make_shared<std::atomic<std::size_t>>(0)) {}

std::size_t Device::batch_bytes() const {
  // An array that grows takes a quarter more than it needs, and its pixels are counted in an int.
  return std::min({info_.memory_bytes / 4, info_.largest_buffer_bytes / 2, std::size_t{4} << 30U});
}

Memory Device::counted(std::size_t bytes, const std::function<Memory()>& make) {
  const std::size_t before = used_bytes_->fetch_add(bytes);
  const std::shared_ptr<Memory> owner(new Memory, [used = used_bytes_, bytes](const Memory* memory) {
    delete memory;
    *used -= bytes;
  });
  if (bytes > info_.memory_bytes || before > info_.memory_bytes - bytes) {
    throw DeviceError(fmt::format(
        "there is not enough memory for {} MiB more, with {} of {} MiB in use; track fewer bones at a time, "
        "or allow more if you gave --device-memory",
        (bytes >> 20U) + 1, before >> 20U, info_.memory_bytes >> 20U));
  }
  *owner = make();
  return {owner, owner->get()};
}

void Device::launch_timed(Kernel kernel, int groups, std::span<const Argument> arguments) {
  if (groups <= 0) return;
  if (!profiling_) {
    enqueue(kernel, groups, arguments);
    return;
  }
  finish();
  const auto start = std::chrono::steady_clock::now();
  enqueue(kernel, groups, arguments);
  finish();
  KernelTime& time = profile_[kKernelNames.at(static_cast<std::size_t>(kernel))];
  ++time.launches;
  time.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace bonetrack::gpu
