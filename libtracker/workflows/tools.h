#pragma once

#include <functional>

#include "gpu/device.h"
#include "libtracker/base/job.h"
#include "libtracker/workflows/options.h"

namespace bonetrack {

/// What a front end lends to a workflow that may compute.
struct Tools {
  Job job{};
  /// Called only when a device is needed, and then perhaps often.
  std::function<gpu::Device&()> device{};
};

inline Option backend_option() {
  return {.name = "--backend",
          .help = "Where to compute; auto takes the fastest that works",
          .fallback = "auto",
          .choices = {"auto", "cuda", "opencl", "cpu"}};
}

}  // namespace bonetrack
