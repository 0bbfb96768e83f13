#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <span>

#include "libtracker/geometry/camera.h"
#include "libtracker/scene/image.h"

namespace bonetrack::synthetic {

/// The first index at or after a position, kept within 0..`end`.
inline int first_at_or_after(double position, int end) {
  const double kept = std::clamp(position, 0.0, static_cast<double>(end));
  const int whole = static_cast<int>(kept);
  return whole < kept ? whole + 1 : whole;
}

struct Bounds {
  Vec2 low{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  Vec2 high{-low.x, -low.y};

  void include(const Vec2& point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
};

/// Pixels, up to but not including `right` and `bottom`.
struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  [[nodiscard]] bool empty() const { return left >= right || top >= bottom; }
};

/// `low` comes first and `high` last.
std::array<Vec3, 8> box_corners(const Vec3& low, const Vec3& high);
/// The pixels under some points; none if one is behind the source.
Box image_box(const Camera& camera, const Affine& world_from_local, std::span<const Vec3> points);

/// Gives each row of the same view on another grid, top first: bilinear when it is finer, and the mean over
/// each pixel when it is coarser. `take` may change the row.
void resample(const Image& image, int width, int height,
              const std::function<void(int y, std::span<float> row)>& take);
Image resampled(const Image& image, int width, int height);

/// A Gaussian blur, with the edges repeated.
void blur(Image& image, double sigma_pixels);

}  // namespace bonetrack::synthetic
