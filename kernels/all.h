// Every kernel, in the language that CUDA C++, OpenCL C 1.2 and C++ share. A back end includes this file
// after its prelude, which defines:
//
//   KERNEL, FUNCTION        what stands before a kernel's name and before a function's type
//   BOUNDED_KERNEL(n)       KERNEL, with so few registers that n groups run at once on a compute unit
//   GLOBAL, LOCAL, SHARED   the address spaces of pointers, and the declaration of a group's local memory
//   GROUP_ID, ITEM_ID       the group in its launch and the work item in its group; launches are linear
//   GROUP_SIZE              a power of two; 1 on the CPU, where a group is one thread's plain loop
//   BARRIER()               the group waits, and its writes become visible within it
//   UNROLL, UNROLL_BY_FOUR  ask to unroll the loop that follows
//   VOLUMES                 the type of the argument that holds the volumes
//   with TEXTURES           sample_layer, and store_texel with its argument's type, WRITABLE_VOLUMES
//   least, greatest, reciprocal, inverse_sqrt, logarithm, and the C names of the float functions
//   count_up, raise_to      an atomic increment, which returns the old value, and an atomic maximum
//   funnel_shift            for groups of several items: two words shifted right as one, by up to 31 bits
//   for a faster reduction, LANE_SUM, LANE_ID, BUNDLE_ID and BUNDLE_COUNT, or COLLECTIVE_SUM
//   for a faster ray caster, in bundles of 32: FROM_LANE, a shuffle, and ANY_LANE, a vote
//
// The files have no include guards, since the CPU back end compiles them once for each instruction set.

// clang-format off
#include "kernels/algebra.h"
#include "kernels/tiles.h"
#include "kernels/reduce.h"
#include "kernels/view.h"
#include "kernels/atlas.h"
#include "kernels/march.h"

#define SPACE LOCAL
#define IN_SPACE(name) name##_local
#include "kernels/filters.h"
#undef SPACE
#undef IN_SPACE
#define SPACE GLOBAL
#define IN_SPACE(name) name##_global
#include "kernels/filters.h"
#undef SPACE
#undef IN_SPACE

#include "kernels/classic_images.h"
#include "kernels/classic_cost.h"
#include "kernels/classic_search.h"

#include "kernels/pyramid.h"
#include "kernels/patches.h"
#include "kernels/match.h"
#include "kernels/fit_step.h"
#include "kernels/edge_templates.h"
#include "kernels/global_search.h"
#include "kernels/hausdorff.h"
// clang-format on
