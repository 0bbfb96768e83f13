// The prelude for CUDA, and the kernels with each of its two reductions.

#include "gpu/cuda/cuda_kernels.h"
#include "kernels/fit_types.h"
#include "kernels/list.h"

#define GROUP_SIZE 256
#define KERNEL __global__ void __launch_bounds__(GROUP_SIZE)
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define MARCHING_KERNEL \
  __global__ void __launch_bounds__(GROUP_SIZE, 4)  // All the threads that Turing holds.
#else
#define MARCHING_KERNEL __global__ void __launch_bounds__(GROUP_SIZE, 6)
#endif
#define FUNCTION __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__ __align__(16)
#define GROUP_ID static_cast<int>(blockIdx.x)
#define ITEM_ID static_cast<int>(threadIdx.x)
#define BARRIER() __syncthreads()
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_FOUR _Pragma("unroll 4")
#define VOLUMES cudaTextureObject_t
#define TEXTURES

static_assert(GROUP_SIZE == bonetrack::gpu::kCudaGroupSize);

namespace bonetrack::kernels {

FUNCTION float least(float a, float b) {
  return fminf(a, b);
}
FUNCTION float greatest(float a, float b) {
  return fmaxf(a, b);
}
FUNCTION float reciprocal(float value) {
  return __fdividef(1, value);
}
FUNCTION float inverse_sqrt(float value) {
  return rsqrtf(value);
}
FUNCTION float logarithm(float value) {
  return __logf(value);
}
FUNCTION void count_up(int* counter) {
  atomicAdd(counter, 1);
}
FUNCTION void raise_to(int* most, int value) {
  atomicMax(most, value);
}
FUNCTION float sample_texture(VOLUMES volumes, float x, float y, float z) {
  const float layer = floorf(z);
  const float2 pair = tex2DLayered<float2>(volumes, x, y, static_cast<int>(layer));
  return pair.x + (z - layer) * (pair.y - pair.x);
}

FUNCTION float warp_sum(float value) {
  UNROLL
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffffU, value, distance);
  return value;
}

#define BONETRACK_ENTRY(name) reinterpret_cast<const void*>(&name),

namespace portable {
#include "kernels/all.h"
const void* const kEntries[] = {BONETRACK_KERNELS(BONETRACK_ENTRY)};
}  // namespace portable

#define LANE_SUM warp_sum
#define LANE_ID (ITEM_ID % 32)
#define BUNDLE_ID (ITEM_ID / 32)
#define BUNDLE_COUNT (GROUP_SIZE / 32)

namespace shuffle {
#include "kernels/all.h"
const void* const kEntries[] = {BONETRACK_KERNELS(BONETRACK_ENTRY)};
}  // namespace shuffle

}  // namespace bonetrack::kernels

namespace bonetrack::gpu {

const void* cuda_kernel(int kernel, bool shuffle) {
  return (shuffle ? kernels::shuffle::kEntries : kernels::portable::kEntries)[kernel];
}

}  // namespace bonetrack::gpu
