#pragma once

// What kernels/all.h needs to compile as C++, inside a struct with the member `group_id`. A group has one
// item, so its loops are plain loops, which the compiler vectorises.

#include <bit>
#include <cmath>
#include <cstddef>

#include "kernels/fit_types.h"

#if defined(__clang__)
#define UNROLL _Pragma("unroll")
#elif defined(__GNUC__)
#define UNROLL _Pragma("GCC unroll 64")
#else
#define UNROLL
#endif

#ifdef __GNUC__
#define BONETRACK_INLINE [[gnu::always_inline]]
#define KERNEL [[gnu::noinline]] void
#else
#define BONETRACK_INLINE
#define KERNEL void
#endif

#define BOUNDED_KERNEL(groups) KERNEL
#define UNROLL_BY_FOUR UNROLL
#define FUNCTION BONETRACK_INLINE static
#define GLOBAL
#define LOCAL
#define SHARED alignas(64)
#define GROUP_ID group_id
#define ITEM_ID 0
#define GROUP_SIZE 1
#define BARRIER() static_cast<void>(0)
#define VOLUMES const unsigned short*

namespace bonetrack::kernels {

BONETRACK_INLINE inline float least(float a, float b) {
  return a < b ? a : b;
}
BONETRACK_INLINE inline float greatest(float a, float b) {
  return a > b ? a : b;
}
BONETRACK_INLINE inline float reciprocal(float value) {
  return 1 / value;
}
BONETRACK_INLINE inline float inverse_sqrt(float value) {
  return 1 / sqrtf(value);
}
BONETRACK_INLINE inline int count_up(int* counter) {
  return (*counter)++;
}
BONETRACK_INLINE inline void raise_to(int* most, int value) {
  *most = *most > value ? *most : value;
}

/// Of a positive number, to 1e-7. The C library's would keep its loop from being vectorised.
BONETRACK_INLINE inline float logarithm(float value) {
  const int bits = std::bit_cast<int>(value);
  const int exponent = (bits - 0x3f3504f3) >> 23;  // Leaves the rest between sqrt(1/2) and sqrt(2).
  const auto rest = std::bit_cast<float>(bits - exponent * (1 << 23));
  const float s = (rest - 1) / (rest + 1);
  const float square = s * s;
  return 0.69314718F * static_cast<float>(exponent) +
         s * (2 + square * (2.0F / 3 + square * (0.4F + square * (2.0F / 7))));
}

}  // namespace bonetrack::kernels
