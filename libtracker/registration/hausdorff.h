#pragma once

#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// The Hausdorff distance between projected outlines and the edges of one frame.
class Hausdorff {
 public:
  static constexpr int kReachPixels = 6;
  static constexpr float kPercentile = 75;

  explicit Hausdorff(Matcher& matcher);

  /// Finds the edges in a slot's frame. The hypotheses that follow must be of that slot.
  void set_frame(int slot);

  /// For each hypothesis and camera, by hypothesis, in mm; empty where no outline is in view.
  std::vector<std::optional<double>> distances(std::span<const Hypothesis> hypotheses);

  [[nodiscard]] int level() const { return level_; }
  /// The two sets of points of the last call, in pixels of `level()`: the frame's edges, and the outline of
  /// one hypothesis.
  [[nodiscard]] std::vector<Vec2> edge_points(int camera) const;
  [[nodiscard]] std::vector<Vec2> outline_points(int hypothesis, int camera) const;

 private:
  Matcher* matcher_;
  int level_;
  kernels::HausdorffSettings settings_{0, kReachPixels, kPercentile};
  const Matcher::Drawn* drawn_ = nullptr;
  gpu::Array<kernels::SubPixel> edges_;
  gpu::Array<kernels::SubPixel> outlines_;
  gpu::Array<float> distances_;
};

}  // namespace bonetrack
