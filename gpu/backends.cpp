#include "gpu/backends.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "gpu/cpu/cpu_backend.h"
#include "gpu/cuda/cuda_backend.h"
#include "gpu/opencl/opencl_backend.h"

namespace bonetrack::gpu {
namespace {

std::unique_ptr<Device> open(DeviceInfo info, const DeviceChoice& choice) {
  constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();
  if (info.memory_bytes == 0) info.memory_bytes = info.largest_buffer_bytes = kUnlimited;
  info.memory_bytes = std::min(info.memory_bytes, choice.memory_bytes.value_or(kUnlimited));
  if (!info.problem.empty()) throw DeviceError(fmt::format("{} cannot be used: {}", info.name, info.problem));
  const Reduction reduction = choice.reduction.value_or(info.reductions.front());
  if (std::ranges::find(info.reductions, reduction) == info.reductions.end()) {
    throw DeviceError(fmt::format("{} has no {} reduction; `bonetrack devices` lists those that it has",
                                  info.name, name_of(reduction)));
  }
#ifdef BONETRACK_CUDA
  if (info.backend == Backend::kCuda) return open_cuda(info, reduction);
#endif
#ifdef BONETRACK_OPENCL
  if (info.backend == Backend::kOpenCl) return open_opencl(info, reduction);
#endif
  return open_cpu(info, choice.threads, choice.simd);
}

std::unique_ptr<Device> open_named(Backend backend, const DeviceChoice& choice) {
  const BackendStatus status = survey(backend);
  if (status.devices.empty()) {
    throw DeviceError(fmt::format("the {} back end is absent: {}", name_of(backend), status.absence));
  }
  const int count = static_cast<int>(status.devices.size());
  if (choice.index && (*choice.index < 0 || *choice.index >= count)) {
    throw DeviceError(fmt::format("the {} back end has no device {}; `bonetrack devices` lists its {}",
                                  name_of(backend), *choice.index, count));
  }
  const auto rank = [](const DeviceInfo& info) { return std::pair(info.problem.empty(), info.is_gpu); };
  return open(
      choice.index ? status.devices[*choice.index] : *std::ranges::max_element(status.devices, {}, rank),
      choice);
}

}  // namespace

BackendStatus survey(Backend backend) {
  if (backend == Backend::kCpu) return survey_cpu();
#ifdef BONETRACK_CUDA
  if (backend == Backend::kCuda) return survey_cuda();
#endif
#ifdef BONETRACK_OPENCL
  if (backend == Backend::kOpenCl) return survey_opencl();
#endif
#ifdef _WIN32
  if (backend == Backend::kCuda)
    return {.backend = backend, .absence = "on Windows, NVIDIA's cards are reached through OpenCL"};
#endif
  return {
      .backend = backend,
      .absence =
          backend == Backend::kCuda
              ? "this build has no CUDA code; install NVIDIA's CUDA toolkit and build with BONETRACK_CUDA=ON"
              : "this build has no OpenCL code; build with BONETRACK_OPENCL=ON"};
}

std::unique_ptr<Device> open_device(const DeviceChoice& choice,
                                    const std::function<void(const std::string&)>& on_skipped) {
  if (choice.backend) return open_named(*choice.backend, choice);
  for (const Backend backend : {Backend::kCuda, Backend::kOpenCl}) {
    for (const DeviceInfo& info : survey(backend).devices) {
      // OpenCL on a processor is slower than the CPU back end.
      if (!info.is_gpu || choice.index.value_or(info.index) != info.index) continue;
      try {
        return open(info, choice);
      } catch (const DeviceError& error) {
        if (on_skipped)
          on_skipped(fmt::format("not using {} device {}: {}", name_of(backend), info.index, error.what()));
      }
    }
  }
  return open_named(Backend::kCpu, choice);
}

}  // namespace bonetrack::gpu
