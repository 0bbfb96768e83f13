#include "libtracker/estimation/temporal_smoothing.h"

#include <algorithm>

#include "libtracker/estimation/history.h"
#include "libtracker/estimation/smoother.h"
#include "libtracker/registration/descent.h"

namespace bonetrack {
namespace {

constexpr double kMostDeviations = 5.0;

/// Six series for a run of frames: the centre's position in the world, and the rotations about the bone's own
/// axes, added up from frame to frame.
struct Series {
  std::array<std::vector<double>, 6> values;
  std::array<std::vector<double>, 6> weights;
};

Series series_of(std::span<const Measurement> run, const Vec3& centre, const Shape& shape) {
  Series series;
  Vec3 total_rotation{};
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Pose& pose = run[i].pose;
    if (i > 0)
      total_rotation += shape.axes * rotation_vector(transposed(run[i - 1].pose.rotation) * pose.rotation);
    const Matrix6 covariance = covariance_of(run[i].evidence);
    for (int k = 0; k < 6; ++k) {
      const Vec3 axis = k < 3 ? Mat3{}[k] : pose.rotation * shape.axes[k - 3];
      const int block = k / 3 * 3;
      double variance = 0;
      for (int entry = 0; entry < 9; ++entry)
        variance += axis[entry / 3] * axis[entry % 3] * covariance[block + entry / 3][block + entry % 3];
      series.values[k].push_back(k < 3 ? (pose * centre)[k] : total_rotation[k - 3]);
      series.weights[k].push_back(1 / variance);
    }
  }
  return series;
}

void smooth_run(std::span<const Measurement> run, const Vec3& centre, const Shape& shape,
                std::span<std::optional<Pose>> poses) {
  const Series series = series_of(run, centre, shape);
  std::vector<Motion> corrections(run.size());
  for (int k = 0; k < 6; ++k) {
    const std::vector<double> smooth = smooth_series(series.values[k], series.weights[k]);
    for (std::size_t i = 0; i < run.size(); ++i) {
      const double limit = kMostDeviations / std::sqrt(series.weights[k][i]);
      const double change = std::clamp(smooth[i] - series.values[k][i], -limit, limit);
      if (k < 3) {
        corrections[i].translation_mm[k] = change;
      } else {
        corrections[i].rotation_radians += change * (run[i].pose.rotation * shape.axes[k - 3]);
      }
    }
  }
  for (std::size_t i = 0; i < run.size(); ++i) poses[i] = moved(run[i].pose, centre, corrections[i]);
}

}  // namespace

Track smoothed_over_time(std::span<const Measurement> measurements, const Vec3& centre, const Shape& shape) {
  Track track(measurements.size());
  for (std::size_t first = 0; first < measurements.size();) {
    std::size_t end = first;
    const auto continues = [&] {
      return end == first || pose_distance(measurements[end - 1].pose, measurements[end].pose, centre,
                                           shape) < kLeapLengths * shape.length_mm;
    };
    while (end < measurements.size() && is_seen(measurements[end]) && continues()) ++end;
    if (end > first)
      smooth_run(measurements.subspan(first, end - first), centre, shape, std::span(track).subspan(first));
    first = std::max(end, first + 1);
  }
  return track;
}

}  // namespace bonetrack
