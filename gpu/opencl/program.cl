// The prelude for OpenCL C, and the kernels. The build pastes the includes in and embeds the text.
// The host defines GROUP_SIZE, TEXTURES on a GPU, and the reduction.

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define BOUNDED_KERNEL(groups) KERNEL
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define GROUP_ID ((int)get_group_id(0))
#define ITEM_ID ((int)get_local_id(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define UNROLL _Pragma("unroll")

#define sqrtf sqrt
#define sinf sin
#define cosf cos
#define atan2f atan2
#define powf pow
#define fabsf fabs
#define ceilf ceil
#define floorf floor
#define count_up atomic_inc
#define raise_to atomic_max

FUNCTION float least(float a, float b) {
  return fmin(a, b);
}
FUNCTION float greatest(float a, float b) {
  return fmax(a, b);
}
FUNCTION unsigned int funnel_shift(unsigned int low, unsigned int high, int bits) {
  return (unsigned int)(upsample(high, low) >> (bits & 31));
}

#ifdef TEXTURES
#define UNROLL_BY_FOUR _Pragma("unroll 4")
#define reciprocal native_recip
#define inverse_sqrt native_rsqrt
#define logarithm native_log
#define VOLUMES __read_only image2d_array_t
__constant sampler_t kBilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
FUNCTION float sample_layer(VOLUMES volumes, float x, float y, float z, float* below, float* above) {
  const float layer = floor(z);
  const float4 pair = read_imagef(volumes, kBilinear, (float4)(x, y, layer, 0));
  *below = pair.x;
  *above = pair.y;
  return z - layer;
}
#define WRITABLE_VOLUMES __write_only image2d_array_t
FUNCTION void store_texel(WRITABLE_VOLUMES atlas, int x, int y, int layer, ushort below, ushort above) {
  write_imagef(atlas, (int4)(x, y, layer, 0), (float4)((float)below, (float)above, 0, 0) * (1.0f / 65535));
}
#else
// A processor gains nothing by it, and PoCL 7.1 crashes while compiling such loops between barriers.
#define UNROLL_BY_FOUR
#define reciprocal(value) (1.0f / (value))
#define inverse_sqrt(value) (1.0f / sqrt(value))
#define logarithm log
#define VOLUMES __global const unsigned short*
#endif

#if defined(REDUCE_BY_SHUFFLE)
// NVIDIA's OpenCL has no sub-groups, but takes PTX.
FUNCTION float warp_sum(float value) {
  UNROLL
  for (int distance = 16; distance > 0; distance /= 2) {
    float other;
    asm volatile("shfl.sync.down.b32 %0, %1, %2, 31, 0xffffffff;" : "=f"(other) : "f"(value), "r"(distance));
    value += other;
  }
  return value;
}
FUNCTION float warp_shuffle(float value, int lane) {
  float other;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=f"(other) : "f"(value), "r"(lane));
  return other;
}
FUNCTION int warp_vote(int condition) {
  int lanes;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
               : "=r"(lanes)
               : "r"(condition));
  return lanes != 0;
}
#define LANE_SUM warp_sum
#define FROM_LANE warp_shuffle
#define ANY_LANE warp_vote
#define LANE_ID (ITEM_ID % 32)
#define BUNDLE_ID (ITEM_ID / 32)
#define BUNDLE_COUNT (GROUP_SIZE / 32)
#elif defined(REDUCE_BY_SUB_GROUP)
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define LANE_SUM sub_group_reduce_add
#define LANE_ID ((int)get_sub_group_local_id())
#define BUNDLE_ID ((int)get_sub_group_id())
#define BUNDLE_COUNT ((int)get_num_sub_groups())
#elif defined(REDUCE_BY_COLLECTIVE)
#define COLLECTIVE_SUM work_group_reduce_add
#endif

// clang-format off
#include "kernels/fit_types.h"
#include "kernels/all.h"
// clang-format on
