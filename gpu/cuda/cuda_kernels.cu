// The prelude for CUDA, and the kernels with each of its two reductions.

#include "gpu/cuda/cuda_kernels.h"
#include "kernels/fit_types.h"
#include "kernels/list.h"

#define GROUP_SIZE 256
#define KERNEL __global__ void __launch_bounds__(GROUP_SIZE)
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
// Turing holds the threads of four groups.
#define BOUNDED_KERNEL(groups) __global__ void __launch_bounds__(GROUP_SIZE, (groups) < 4 ? (groups) : 4)
#else
#define BOUNDED_KERNEL(groups) __global__ void __launch_bounds__(GROUP_SIZE, groups)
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
#define WRITABLE_VOLUMES cudaSurfaceObject_t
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
FUNCTION int count_up(int* counter) {
  return atomicAdd(counter, 1);
}
FUNCTION void raise_to(int* most, int value) {
  atomicMax(most, value);
}
FUNCTION unsigned int funnel_shift(unsigned int low, unsigned int high, int bits) {
  return __funnelshift_r(low, high, bits);
}
FUNCTION float sample_layer(VOLUMES volumes, float x, float y, float z, float* below, float* above) {
  // The sum's low bits are the whole part of z. Rounding and converting would take the slow units.
  constexpr float kNoFraction = 1 << 23;
  const float sum = __fadd_rd(z, kNoFraction);
  const float2 pair = tex2DLayered<float2>(volumes, x, y, __float_as_int(sum) & 0xffff);
  *below = pair.x;
  *above = pair.y;
  return z - (sum - kNoFraction);
}
FUNCTION void store_texel(WRITABLE_VOLUMES atlas, int x, int y, int layer, unsigned short below,
                          unsigned short above) {
  surf2DLayeredwrite(make_ushort2(below, above), atlas, x * static_cast<int>(sizeof(ushort2)), y, layer);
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
#define FROM_LANE(value, lane) __shfl_sync(0xffffffffU, value, lane)
#define ANY_LANE(condition) __any_sync(0xffffffffU, condition)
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

const void* cuda_atlas_kernel() {
  return reinterpret_cast<const void*>(&kernels::portable::fill_atlas);
}

}  // namespace bonetrack::gpu
