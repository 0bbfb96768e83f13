#include "libtracker/registration/hull.h"

#include <algorithm>
#include <span>

#include "libtracker/base/random.h"
#include "libtracker/geometry/algebra.h"

namespace bonetrack {
namespace {

struct Extent {
  double low = 1e300;
  double high = -1e300;
};

Extent extent_along(std::span<const Vec3> points, const Vec3& direction) {
  Extent extent;
  for (const Vec3& point : points) {
    const double position = dot(point, direction);
    extent = {std::min(extent.low, position), std::max(extent.high, position)};
  }
  return extent;
}

/// Points spread through the box around `points`, by which the space that a plane cuts off is measured.
std::vector<Vec3> probes_around(std::span<const Vec3> points, const Mat3& axes, Random& random) {
  std::vector<Vec3> probes(1500);
  for (int axis = 0; axis < 3; ++axis) {
    const Extent extent = extent_along(points, axes[axis]);
    for (Vec3& probe : probes) probe += random.uniform(extent.low, extent.high) * axes[axis];
  }
  return probes;
}

}  // namespace

std::vector<Vec3> row_ends(const Volume& volume, int stride) {
  std::vector<Vec3> ends;
  for (int page = 0; page < volume.size[2]; page += stride) {
    for (int row = 0; row < volume.size[1]; row += stride) {
      const std::uint16_t* values = &volume.voxels[volume.index(0, row, page)];
      int first = 0;
      int last = volume.size[0] - 1;
      while (first <= last && values[first] == 0) ++first;
      if (first > last) continue;
      while (values[last] == 0) --last;
      ends.push_back({1.0 * first, 1.0 * row, 1.0 * page});
      ends.push_back({1.0 * last, 1.0 * row, 1.0 * page});
    }
  }
  return ends;
}

HullDirections choose_hull(const Volume& volume) {
  HullDirections hull;
  hull.slabs.fill({1, 0, 0});
  std::vector<Vec3> points =
      row_ends(volume, 1 + static_cast<int>(std::sqrt(volume.size[1] * volume.size[2] / 2500.0)));
  if (points.empty()) return hull;
  for (Vec3& point : points) point = volume.bone_from_voxel * point;
  const PrincipalAxes shape = principal_axes(spread_of(points).covariance);
  hull.box = shape.axes;

  // Candidates are even in the space where the bone is round, so a long bone gets planes along its shaft.
  Random random(1);
  std::vector<Vec3> candidates(shape.axes.rows.begin(), shape.axes.rows.end());
  const double floor = 1e-3 * shape.values.x + 1e-12;
  while (candidates.size() < 250) {
    Vec3 direction{};
    for (int axis = 0; axis < 3; ++axis)
      direction += random.normal() / std::sqrt(shape.values[axis] + floor) * shape.axes[axis];
    candidates.push_back(normalized(direction));
  }
  std::vector<Extent> extents(candidates.size());
  std::ranges::transform(candidates, extents.begin(),
                         [&](const Vec3& normal) { return extent_along(points, normal); });
  const auto cuts_off = [&](std::size_t candidate, const Vec3& probe) {
    const double position = dot(probe, candidates[candidate]);
    return position < extents[candidate].low || position > extents[candidate].high;
  };

  const Mat3 grid_normals = inverse(volume.bone_from_voxel.linear);
  std::vector<Vec3> probes = probes_around(points, shape.axes, random);
  for (const Vec3& normal : grid_normals.rows) {
    const Extent extent = extent_along(points, normal);
    std::erase_if(probes, [&](const Vec3& probe) {
      return dot(probe, normal) < extent.low || dot(probe, normal) > extent.high;
    });
  }
  for (std::size_t slab = 0; slab < hull.slabs.size(); ++slab) {
    // The box's two narrow pairs of sides come first, so that the probes stand for all that is left.
    std::size_t best = 2 - slab;
    std::ptrdiff_t most = -1;
    for (std::size_t candidate = 0; slab >= 2 && candidate < candidates.size(); ++candidate) {
      const auto count =
          std::ranges::count_if(probes, [&](const Vec3& probe) { return cuts_off(candidate, probe); });
      if (count > most) best = candidate;
      most = std::max(most, count);
    }
    hull.slabs[slab] = candidates[best];
    std::erase_if(probes, [&](const Vec3& probe) { return cuts_off(best, probe); });
  }
  return hull;
}

}  // namespace bonetrack
