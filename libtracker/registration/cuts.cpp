#include "libtracker/registration/cuts.h"

#include <algorithm>

#include "libtracker/base/parallel.h"
#include "libtracker/geometry/algebra.h"
#include "libtracker/registration/convert.h"

namespace bonetrack {
namespace {

// A natural end widens from a point: its outer layer holds about a fifth of what its third does, and the side
// of a shaft two fifths. A cut's holds as much.
constexpr double kFlatRatio = 0.68;

/// The non-zero voxels, thinned out evenly to about `limit`.
std::vector<Vec3> voxel_positions(const Volume& volume, double limit) {
  const auto count = std::ranges::count_if(volume.voxels, [](std::uint16_t value) { return value > 0; });
  const auto threshold =
      static_cast<std::uint32_t>(0xffffffffU * std::min(limit / static_cast<double>(count), 1.0));
  std::vector<Vec3> positions;
  std::uint32_t draw = 0;
  for (int page = 0; page < volume.size[2]; ++page) {
    for (int row = 0; row < volume.size[1]; ++row) {
      for (int column = 0; column < volume.size[0]; ++column) {
        if (volume.at(column, row, page) == 0) continue;
        draw += 0x9e3779b9U;
        if (draw <= threshold)
          positions.push_back(volume.bone_from_voxel * Vec3{1.0 * column, 1.0 * row, 1.0 * page});
      }
    }
  }
  return positions;
}

double farthest(const std::vector<Vec3>& points, const Vec3& normal) {
  double top = -1e300;
  for (const Vec3& point : points) top = std::max(top, dot(point, normal));
  return top;
}

/// Points by coordinate, which vectorises, and measured from the first.
struct Cloud {
  std::array<std::vector<float>, 3> coordinates{};

  explicit Cloud(const std::vector<Vec3>& points) {
    for (int axis = 0; axis < 3; ++axis) {
      coordinates[axis].reserve(points.size());
      for (const Vec3& point : points)
        coordinates[axis].push_back(static_cast<float>(point[axis] - points.front()[axis]));
    }
  }
};

/// The outer layer's count over the third layer's.
double flatness(const Cloud& cloud, const Vec3& normal, double layer_mm) {
  // Heights are whole numbers, whose greatest the vectoriser may find; a layer has this many.
  constexpr int kLayer = 4096;
  const auto& [xs, ys, zs] = cloud.coordinates;
  const kernels::Float3 rate = to_kernel(kLayer / layer_mm * normal);
  const auto height = [&, x = xs.data(), y = ys.data(), z = zs.data()](std::size_t i) {
    return static_cast<int>(rate.x * x[i] + rate.y * y[i] + rate.z * z[i]);
  };
  int top = 0;
  for (std::size_t i = 0; i < xs.size(); ++i) top = std::max(top, height(i));
  top += kLayer / 1000;
  int outer = 0;
  int third = 0;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const int layer = (top - height(i)) / kLayer;
    outer += layer == 0 ? 1 : 0;
    third += layer == 2 ? 1 : 0;
  }
  return outer < 20 ? 0 : 1.0 * outer / std::max(third, outer);
}

CutFace face_at(std::vector<Vec3> points, const Vec3& normal, double layer_mm) {
  const double top = farthest(points, normal);
  std::erase_if(points, [&](const Vec3& point) { return dot(point, normal) < top - 2 * layer_mm; });
  for (Vec3& point : points) point += (top - dot(point, normal)) * normal;
  const Spread spread = spread_of(points);
  const PrincipalAxes ellipse = principal_axes(spread.covariance);
  const double major = 2 * std::sqrt(std::max(ellipse.values.x, 0.0));
  const double minor = 2 * std::sqrt(std::max(ellipse.values.y, 0.0));
  return {spread.mean,
          normal,
          {major * ellipse.axes[0], minor * ellipse.axes[1]},
          std::numbers::pi * major * minor};
}

/// The flattest direction within 40 degrees of one end of the long axis: a cut made by hand, or one of a scan
/// that has been resampled, does not follow the grid.
Vec3 flattest_near(const Cloud& end, const Mat3& axes, double side, double layer_mm) {
  Vec3 best = side * axes[0];
  double most = 0;
  for (const double spacing : {0.16, 0.04}) {
    const int steps = spacing > 0.1 ? 5 : 3;
    std::vector<Vec3> normals;
    for (int u = -steps; u <= steps; ++u) {
      for (int v = -steps; v <= steps; ++v)
        normals.push_back(normalized(best + spacing * u * axes[1] + spacing * v * axes[2]));
    }
    std::vector<double> flat(normals.size());
    parallel_for(static_cast<int>(flat.size()),
                 [&](int i) { flat[i] = flatness(end, normals[i], layer_mm); });
    const auto flattest = std::ranges::max_element(flat);
    if (*flattest > most) best = normals[flattest - flat.begin()];
    most = std::max(most, *flattest);
  }
  return best;
}

/// A flat face may be a natural one, as a vertebra's is. Then the CT shows tissue beyond it.
bool ends_scan(const Volume& scan, const CutFace& face, double layer_mm) {
  const Affine voxel_from_bone = inverse(scan.bone_from_voxel);
  int empty = 0;
  for (int i = 0; i < 25; ++i) {
    const std::div_t step = std::div(i, 5);
    const Vec3 beyond = face.centre + 2 * layer_mm * face.normal + (step.quot - 2) * 0.8 * face.radii[0] +
                        (step.rem - 2) * 0.8 * face.radii[1];
    empty += sample(scan, voxel_from_bone * beyond) > 0 ? 0 : 1;
  }
  return empty > 22;
}

}  // namespace

std::vector<CutFace> find_cuts(const Bone& bone, const Shape& shape) {
  if (bone.kind == BoneKind::kOpaque || shape.is_raw_crop) return {};
  const std::vector<Vec3> points = voxel_positions(*bone.volume, 60000);
  const Vec3 voxel = voxel_size(*bone.volume);
  const double layer_mm = std::max(1.5 * std::max({voxel.x, voxel.y, voxel.z}), shape.width_mm / 16);
  const Cloud cloud(points);
  std::vector<CutFace> cuts;
  const auto consider = [&](const Vec3& normal, double layer) {
    const bool known =
        std::ranges::any_of(cuts, [&](const CutFace& cut) { return dot(cut.normal, normal) > 0.7; });
    if (known || flatness(cloud, normal, layer) < kFlatRatio) return;
    const CutFace face = face_at(points, normal, layer);
    if (!bone.scan || ends_scan(*bone.scan, face, layer)) cuts.push_back(face);
  };
  for (const Vec3& rate : inverse(bone.volume->bone_from_voxel.linear).rows) {
    const double whole_slices = std::ceil(layer_mm * norm(rate)) / norm(rate);
    for (const double side : {-1.0, 1.0}) consider(side * normalized(rate), whole_slices);
  }
  for (const double side : {-1.0, 1.0}) {
    const Vec3 outward = side * shape.axes[0];
    const double from = farthest(points, outward) - shape.width_mm - 3 * layer_mm;
    std::vector<Vec3> end;
    std::ranges::copy_if(points, std::back_inserter(end),
                         [&](const Vec3& point) { return dot(point, outward) > from; });
    consider(flattest_near(Cloud(end), shape.axes, side, layer_mm), layer_mm);
  }
  std::ranges::sort(cuts, std::greater{}, &CutFace::area_mm2);
  cuts.resize(std::min<std::size_t>(cuts.size(), 2));
  return cuts;
}

}  // namespace bonetrack
