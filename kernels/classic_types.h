#ifndef BONETRACK_KERNELS_CLASSIC_TYPES_H
#define BONETRACK_KERNELS_CLASSIC_TYPES_H

#include "kernels/types.h"

BEGIN_KERNEL_TYPES

/// A Gaussian or a sharpen filter is two passes: across into the spare image, then down and back.
enum { kPassSobel, kPassContrast, kPassBlurAcross, kPassBlurDown, kPassSharpenDown };

STRUCT(FilterPass) {
  int kind;
  int reach_x, reach_y;
  int first_weight;  // Of a blur's 2 reach + 1 weights.
  // Sobel: the factors of the gradient and the pixel. Contrast: the exponents of the mean and the pixel.
  // Sharpen: the strength.
  float first, second;
};

STRUCT(Size) {
  int width, height;
};

STRUCT(FrameFormat) {
  int width, height, bytes_per_sample;
  float white;
};

enum { kCombineMerge, kCombineMultiply, kCombineMasked };

STRUCT(ClassicCamera) {
  Projector projector;
  Marching marching;
  int first_pass, pass_count;  // The DRR's filters.
  int reach;                   // Of all of them together.
};

enum {
  kCostNcc,
  kCostSad,
};

enum { kSumCount, kSumDrr, kSumRadiograph, kSumDrrSquared, kSumRadiographSquared, kSumProduct, kClassicSums };

/// Views are ordered by pose, then camera, and each is shared among `groups_per_view` groups.
STRUCT(ClassicBatch) {
  int pose_count, camera_count, groups_per_view;
  int cost;
  int tile;        // The edge of a tile with its halo; small tiles finish a small batch sooner.
  int first_view;  // Of a launch that takes a part of the batch.
};

enum { kPhaseSwarm, kPhaseSimplexStart, kPhaseSimplexStep, kPhaseSimplexShrink, kPhaseDone };
CONSTANT(kSimplexVertices, 7);

/// A move from the guess in the pivot's coordinate system: a translation in mm, then an axis times degrees.
STRUCT(Move) {
  float value[6];
};

STRUCT(Particle) {
  Move position, velocity, best;
  float cost, best_cost;
};

STRUCT(ClassicSearch) {
  Transform world_from_pivot, pivot_from_bone;
  unsigned int seed;
  int ignored_cameras;  // One bit each.
  int max_epochs, max_stalls;
  float low, high;  // The range in which particles start.
  Move simplex_edges;

  int phase;
  int epoch, stalls, simplex_steps, evaluations;
  float inertia;
  Move best;
  float best_cost;
  Move vertices[kSimplexVertices];  // Best first.
  float vertex_costs[kSimplexVertices];
};

END_KERNEL_TYPES

#endif
