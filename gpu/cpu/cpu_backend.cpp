#include "gpu/cpu/cpu_backend.h"

#include <algorithm>
#include <new>

#include "gpu/cpu/kernel_table.h"
#include "gpu/volume_layout.h"
#include "libtracker/base/parallel.h"
#include "libtracker/base/thread_team.h"
#include "libtracker/platform/system.h"

namespace bonetrack::gpu {
namespace {

std::string variant_name(int threads, bool simd) {
  if (simd) return threads > 1 ? "simd-threads" : "simd";
  return threads > 1 ? "threads" : "scalar";
}

class CpuDevice final : public Device {
 public:
  CpuDevice(const DeviceInfo& info, bool simd)
      : Device(info, variant_name(info.compute_units, simd)),
        kernels_(simd ? vector_kernels() : scalar_kernels()) {}

  Memory allocate(std::size_t bytes) override {
    return counted(bytes, [bytes]() -> Memory {
      constexpr std::align_val_t kCacheLine{64};
      void* memory = ::operator new(bytes, kCacheLine, std::nothrow);
      if (memory == nullptr)
        throw DeviceError("there is not enough memory for " + std::to_string(bytes >> 20U) + " MiB more");
      return {memory, [](void* pointer) { ::operator delete(pointer, kCacheLine); }};
    });
  }

  void write(const Memory& to, std::size_t offset, const void* source, std::size_t bytes) override {
    // One core cannot use all of the memory's speed.
    constexpr std::size_t kPart = 96 << 10;
    parallel_for(
        static_cast<int>((bytes + kPart - 1) / kPart),
        [&](int part) {
          const std::size_t first = part * kPart;
          std::memcpy(static_cast<char*>(to.get()) + offset + first, static_cast<const char*>(source) + first,
                      std::min(kPart, bytes - first));
        },
        info().compute_units);
  }

  void read(const Memory& from, std::size_t offset, void* destination, std::size_t bytes) override {
    std::memcpy(destination, static_cast<const char*>(from.get()) + offset, bytes);
  }

  VolumeSet upload_volumes(std::span<const HostVolume> volumes) override {
    const auto cells = std::make_shared<Cells>(pack_cells(volumes));
    return {counted(cells->bytes(), [&] { return Memory(cells, cells->values.data()); }), cells->storage};
  }

  void finish() override {}

 private:
  void enqueue(Kernel kernel, int groups, std::span<const Argument> arguments) override {
    const GroupFunction run = kernels_.at(static_cast<std::size_t>(kernel));
    const int threads = info().compute_units;
    const int chunk = 1 + groups / (64 * threads);
    parallel_for((groups + chunk - 1) / chunk,
                 [&](int part) {
                   const int end = std::min((part + 1) * chunk, groups);
                   for (int group = part * chunk; group < end; ++group) run(arguments, group);
                 },
                 threads);
  }

  KernelTable kernels_;
};

}  // namespace

BackendStatus survey_cpu() {
  const std::string model = processor_name();
  const std::size_t memory = installed_memory_bytes();
  return {.backend = Backend::kCpu,
          .devices = {{.backend = Backend::kCpu,
                       .name = model.empty() ? "CPU" : model,
                       .driver = std::string("Highway, ") + vector_instruction_set(),
                       .compute_units = available_threads(),
                       .memory_bytes = memory,
                       .largest_buffer_bytes = memory,
                       .reductions = {Reduction::kPortable}}}};
}

std::unique_ptr<Device> open_cpu(const DeviceInfo& info, int threads, bool simd) {
  DeviceInfo used = info;
  if (threads > 0) used.compute_units = thread_team::size(threads);
  return std::make_unique<CpuDevice>(used, simd);
}

}  // namespace bonetrack::gpu
