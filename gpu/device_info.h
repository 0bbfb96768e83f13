#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bonetrack::gpu {

enum class Backend : std::uint8_t { kCuda, kOpenCl, kCpu };

/// How a group adds up its items' values.
enum class Reduction : std::uint8_t { kPortable, kShuffle, kSubGroup, kCollective };

/// The names that flags and reports use.
std::string_view name_of(Backend backend);
std::string_view name_of(Reduction reduction);
std::optional<Backend> backend_named(std::string_view name);
std::optional<Reduction> reduction_named(std::string_view name);

struct DeviceInfo {
  Backend backend = Backend::kCpu;
  int index = 0;  ///< Within the back end.
  std::string name{};
  std::string driver{};
  bool is_gpu = false;
  int compute_units = 0;
  std::size_t memory_bytes = 0;  ///< 0 if unknown. Of an open device, what it may use.
  std::size_t largest_buffer_bytes = 0;
  std::size_t local_memory_bytes = 0;
  int group_size = 1;
  int largest_texture = 0;              ///< The longest edge of a volume; 0 where volumes are plain buffers.
  std::vector<Reduction> reductions{};  ///< Fastest first.
  std::string problem{};                ///< Why it cannot be used; empty if it can.
};

struct BackendStatus {
  Backend backend = Backend::kCpu;
  std::vector<DeviceInfo> devices{};
  std::string absence{};  ///< With no device: why, and what to install.
};

/// Which device to open. What is left unset is chosen for speed.
struct DeviceChoice {
  std::optional<Backend> backend{};
  std::optional<int> index{};
  std::optional<Reduction> reduction{};
  int threads = 0;                            ///< For the CPU back end; 0 takes all cores.
  bool simd = true;                           ///< For the CPU back end; false gives the scalar reference.
  std::optional<std::size_t> memory_bytes{};  ///< The most that it may allocate.
};

}  // namespace bonetrack::gpu
