#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "gpu/device_info.h"
#include "gpu/error.h"
#include "kernels/list.h"
#include "kernels/types.h"

namespace bonetrack::gpu {

enum class Kernel : std::uint8_t {
#define BONETRACK_ENUMERATOR(name) name,
  BONETRACK_KERNELS(BONETRACK_ENUMERATOR)
#undef BONETRACK_ENUMERATOR
};

/// In the order of `Kernel`.
inline constexpr std::array kKernelNames{
#define BONETRACK_NAME(name) #name,
    BONETRACK_KERNELS(BONETRACK_NAME)
#undef BONETRACK_NAME
};

/// Memory on a device, as the back end's own handle, which frees it. It must not outlive its device.
using Memory = std::shared_ptr<void>;

/// Stored values with the column varying fastest, and two layers of zeros on every side.
struct HostVolume {
  std::array<int, 3> size{};
  std::vector<std::uint16_t> voxels{};
};

/// Several volumes behind one kernel argument, so that one launch can draw any of them.
struct VolumeSet {
  Memory memory{};
  std::vector<kernels::Storage> storage{};
};

/// One argument of a kernel: memory, or a value that is copied.
struct Argument {
  const void* value = nullptr;
  std::size_t size = 0;
  void* memory = nullptr;  ///< Used when `value` is null.
};

template <class T>
class Array;

template <class T>
Argument as_argument(const T& value) {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) == 4, "kernels take words of four bytes");
  return {.value = &value, .size = sizeof value};
}
template <class T>
Argument as_argument(const Array<T>& array) {
  return {.memory = array.memory().get()};
}
inline Argument as_argument(const VolumeSet& volumes) {
  return {.memory = volumes.memory.get()};
}

struct KernelTime {
  int launches = 0;
  double seconds = 0;
};

/// One queue on one device. Writes and launches run in the order given and may return before they are done;
/// `read` and `finish` wait. One thread may use it at a time. Failures throw DeviceError.
class Device {
 public:
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  /// What was chosen where the back end has a choice, such as "shuffle" or "simd-threads".
  [[nodiscard]] const std::string& variant() const { return variant_; }
  /// The memory that the images of one batch may take.
  [[nodiscard]] std::size_t batch_bytes() const;

  /// Its content is undefined.
  virtual Memory allocate(std::size_t bytes) = 0;
  /// `source` may change as soon as this returns.
  virtual void write(const Memory& to, std::size_t offset, const void* source, std::size_t bytes) = 0;
  virtual void read(const Memory& from, std::size_t offset, void* destination, std::size_t bytes) = 0;
  virtual VolumeSet upload_volumes(std::span<const HostVolume> volumes) = 0;
  virtual void finish() = 0;
  /// A second queue with the same memory, for another thread; null where the two would only share the same
  /// cores. What one has written, the other may use after its `finish`.
  [[nodiscard]] virtual std::unique_ptr<Device> another_queue() const { return nullptr; }

  /// Runs `groups` groups of a kernel, with the arguments that it declares.
  template <class... Arguments>
  void launch(Kernel kernel, int groups, const Arguments&... arguments) {
    const std::array<Argument, sizeof...(Arguments)> list{as_argument(arguments)...};
    launch_timed(kernel, groups, list);
  }

  /// From now on each launch is waited for and timed, which slows short ones.
  void start_profile() { profiling_ = true; }
  [[nodiscard]] bool is_profiled() const { return profiling_; }
  [[nodiscard]] const std::map<std::string_view, KernelTime>& profile() const { return profile_; }

 protected:
  /// A second queue is given the `first`, whose memory it shares.
  Device(DeviceInfo info, std::string variant, const Device* first = nullptr);
  /// What `make` allocates counts against the device's memory for as long as it lives.
  Memory counted(std::size_t bytes, const std::function<Memory()>& make);
  virtual void enqueue(Kernel kernel, int groups, std::span<const Argument> arguments) = 0;

 private:
  void launch_timed(Kernel kernel, int groups, std::span<const Argument> arguments);

  DeviceInfo info_;
  std::string variant_;
  std::shared_ptr<std::atomic<std::size_t>> used_bytes_;
  bool profiling_ = false;
  std::map<std::string_view, KernelTime> profile_;
};

}  // namespace bonetrack::gpu
