// A limb that is made and tracked in seconds.
#pragma once

#include <gmock/gmock.h>

#include "gpu/backends.h"
#include "libtracker/estimation/accuracy.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/synthetic/limb_files.h"
#include "libtracker/workflows/track.h"

namespace bonetrack::test {

/// A chain of three bones in flesh, each of a few balls with a cortex.
inline LabelledCt chain() {
  struct Ball {
    int bone;
    Vec3 centre;
    double radius;
  };
  constexpr std::array<Ball, 12> kBalls{{{1, {22, 20, 14}, 8},
                                         {1, {24, 21, 24}, 7},
                                         {1, {20, 20, 34}, 9},
                                         {1, {31, 23, 33}, 5},
                                         {2, {22, 23, 52}, 7},
                                         {2, {25, 31, 58}, 7},
                                         {2, {15, 27, 58}, 5},
                                         {2, {28, 22, 61}, 4},
                                         {3, {23, 42, 68}, 6},
                                         {3, {21, 49, 72}, 6},
                                         {3, {29, 48, 69}, 4},
                                         {3, {22, 44, 77}, 4}}};
  LabelledCt source{.ct = {.size = {48, 66, 92}}, .names = {"first", "second", "third"}};
  source.ct.bone_from_voxel = tiff_bone_from_voxel(66, {1.5, 1.5, 1.5});
  for (int index = 0; index < 48 * 66 * 92; ++index) {
    const std::div_t column = std::div(index, 48);
    const std::div_t row = std::div(column.quot, 66);
    const auto outside = [&](const Ball& ball) {
      return norm(Vec3{1.0 * column.rem, 1.0 * row.rem, 1.0 * row.quot} - ball.centre) - ball.radius;
    };
    const Ball nearest = std::ranges::min(kBalls, {}, outside);
    const double distance = outside(nearest);
    const double bone = 1200 * std::exp(-std::pow(distance + 1, 2)) + (distance < -1 ? 250 : 0);
    source.labels.push_back(static_cast<std::uint16_t>(distance < 0.5 ? nearest.bone : 0));
    source.ct.voxels.push_back(static_cast<std::uint16_t>(distance < 6 ? 1030 + bone : 0));
  }
  return source;
}

inline SyntheticTrial limb(LimbOptions options) {
  options.size = 256;
  options.trim = 0;
  options.warp_mm = 3;
  return synthesize_limb(chain(), options).made;
}

inline TrackResult on_cpu(const Trial& trial, const TrackOptions& options) {
  return track(*gpu::open_device({.backend = gpu::Backend::kCpu}), trial, options);
}

/// Only the first bone's first pose.
inline Tracks one_key(const SyntheticTrial& made) {
  Tracks start(made.truth.size(), Track(1));
  start[0][0] = made.truth[0][0];
  return start;
}

inline void expect_all_good(const TrackResult& result, const SyntheticTrial& made, int count) {
  const Accuracy accuracy = accuracy_of(result, made.truth, made.trial);
  EXPECT_EQ(accuracy.good, count) << "worst: " << accuracy.worst.mm << " mm, " << accuracy.worst.degrees
                                  << " degrees";
  EXPECT_EQ(accuracy.good_flagged, 0) << ranges_to_review(result.poses).front().flag;
}

}  // namespace bonetrack::test
