#pragma once

namespace bonetrack::gpu {

inline constexpr int kCudaGroupSize = 256;

/// The entry point of kernel number `kernel`, for cudaLaunchKernel.
const void* cuda_kernel(int kernel, bool shuffle);
const void* cuda_atlas_kernel();

}  // namespace bonetrack::gpu
