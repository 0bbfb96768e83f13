#include "libtracker/registration/hull.h"

#include <algorithm>
#include <bitset>
#include <span>

#include "libtracker/base/parallel.h"
#include "libtracker/base/random.h"
#include "libtracker/geometry/algebra.h"

namespace bonetrack {
namespace {

constexpr std::size_t kProbes = 1500;
using ProbeSet = std::bitset<kProbes>;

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
  std::vector<Vec3> probes(kProbes);
  for (int axis = 0; axis < 3; ++axis) {
    const Extent extent = extent_along(points, axes[axis]);
    for (Vec3& probe : probes) probe += random.uniform(extent.low, extent.high) * axes[axis];
  }
  return probes;
}

/// The probes that the slab around `points` cuts off.
ProbeSet cut_off(std::span<const Vec3> probes, std::span<const Vec3> points, const Vec3& normal) {
  const Extent extent = extent_along(points, normal);
  ProbeSet outside;
  for (std::size_t i = 0; i < kProbes; ++i) {
    const double position = dot(probes[i], normal);
    outside[i] = position < extent.low || position > extent.high;
  }
  return outside;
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
  const std::vector<Vec3> probes = probes_around(points, shape.axes, random);
  std::vector<ProbeSet> cuts(candidates.size());
  parallel_for(static_cast<int>(cuts.size()),
               [&](int i) { cuts[i] = cut_off(probes, points, candidates[i]); });

  ProbeSet gone;
  const Mat3 grid_normals = inverse(volume.bone_from_voxel.linear);
  for (const Vec3& normal : grid_normals.rows) gone |= cut_off(probes, points, normal);
  for (std::size_t slab = 0; slab < hull.slabs.size(); ++slab) {
    // The box's two narrow pairs of sides come first, so that the probes stand for all that is left.
    const auto gain = [&](const ProbeSet& cut) { return (cut & ~gone).count(); };
    const std::size_t best = slab < 2 ? 2 - slab : std::ranges::max_element(cuts, {}, gain) - cuts.begin();
    hull.slabs[slab] = candidates[best];
    gone |= cuts[best];
  }
  return hull;
}

}  // namespace bonetrack
