#include "libtracker/segmentation/bone_tissue.h"

#include <Eigen/Eigenvalues>
#include <queue>

#include "libtracker/base/parallel.h"
#include "libtracker/geometry/eigen.h"
#include "libtracker/segmentation/operations/operations.h"
#include "libtracker/segmentation/solid_tissue.h"

namespace bonetrack {
namespace {

/// For each solid voxel, the brightest value that must be crossed to reach it from outside. The marrow of a
/// thin bone is a dark sheet as a joint space is, but a closed one, and so is levelled.
Grid<std::int16_t> flood_levels(const Grid<float>& values, const Grid<Tissue>& kinds) {
  constexpr std::int16_t kDry = std::numeric_limits<std::int16_t>::max();
  auto levels = grid_of<std::int16_t>(
      values.size, [&](int index) { return is_solid(kinds[index]) ? kDry : std::lround(values[index]); });
  const auto [column, row, page] = values.strides();
  const std::array steps{column,        row,           page,       column + row, column - row,
                         column + page, column - page, row + page, row - page};
  std::priority_queue<std::pair<int, int>> front;
  const auto reach = [&](int index, int level) {
    levels[index] = static_cast<std::int16_t>(std::max<long>(level, std::lround(values[index])));
    front.emplace(-levels[index], index);
  };
  for (int index = 0; index < values.count(); ++index) {
    if (is_solid(kinds[index]) && std::ranges::any_of(steps, [&](int step) {
          return !is_solid(kinds[index - step]) || !is_solid(kinds[index + step]);
        }))
      reach(index, -1000);
  }
  while (!front.empty()) {
    const int index = front.top().second;
    front.pop();
    for (const int step : steps) {
      for (const int next : {index - step, index + step}) {
        if (levels[next] == kDry) reach(next, levels[index]);
      }
    }
  }
  return levels;
}

/// The shape of the values around a voxel, across the direction in which they curve upwards most.
struct Sheet {
  double curvature = 0;
  double excess = 0;  ///< Over the curvature in the next direction: a dark tube or spot has none.
  double rim = 0;     ///< The lower of the highest values on its two sides.
};

Sheet sheet_at(const WorkingScan& scan, int index) {
  const Grid<float>& blurred = scan.blurred;
  const std::array<int, 3> strides = blurred.strides();
  Eigen::Matrix3d hessian;
  for (int axis = 0; axis < 3; ++axis) {
    const int before = index - strides[axis];
    const int after = index + strides[axis];
    hessian(axis, axis) = blurred[before] + blurred[after] - 2 * blurred[index];
    for (int other = 0; other < axis; ++other) {
      const int step = strides[other];
      hessian(axis, other) = hessian(other, axis) =
          (blurred[after + step] + blurred[before - step] - blurred[after - step] - blurred[before + step]) /
          4;
    }
  }
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(hessian);
  const double curvature = solver.eigenvalues()[2];
  const Vec3 normal = from_eigen(Eigen::Vector3d(solver.eigenvectors().col(2)));
  const Vec3 centre = position(blurred.place(index));
  const auto highest = [&](double side) {
    const auto at = [&](double away) { return interpolate(scan.values, centre + side * away * normal); };
    return std::max({at(1), at(2), at(3)});
  };
  return {curvature, std::max(0.0, curvature - std::max(solver.eigenvalues()[1], 0.0)),
          std::min(highest(-1), highest(1))};
}

/// The geometric mean of its depth and its sharpness, each relative to the bone there. The constant keeps the
/// noise in weak bone from counting as much as a joint space between two cortices.
double valley_of(const Sheet& sheet, double value, double level) {
  constexpr double kWeakBone = 300;
  constexpr double kEvenOdds = 0.04;
  const double depth = std::max(sheet.rim - level, 0.0) / (std::max(sheet.rim, 100.0) + kWeakBone);
  return std::sqrt(depth * sheet.excess / (std::max(value, 100.0) + kWeakBone)) / kEvenOdds;
}

void measure_valleys(const WorkingScan& scan, const Mask& solid, BoneTissue& tissue) {
  const VoxelIndex& size = solid.size;
  const Grid<std::int16_t> levels = flood_levels(scan.values, tissue.kinds);
  const Mask near = dilated(solid, kSmallBall);
  tissue.valleys = Mask(size);
  std::vector<std::vector<std::pair<int, float>>> pages(size[2]);
  parallel_for(size[2] - 2, [&](int page) {
    for_each_place({{1, 1, page + 1}, {size[0] - 1, size[1] - 1, page + 2}}, [&](const VoxelIndex& at) {
      const int index = solid.index(at);
      if (near[index] == 0) return;
      const Sheet sheet = sheet_at(scan, index);
      const double value = scan.values[index];
      if (solid[index] == 0) {
        if (sheet.rim < scan.threshold || value > 0.8 * sheet.rim) return;
        tissue.kinds[index] = Tissue::kJointSpace;
      }
      tissue.valleys[index] =
          static_cast<std::uint8_t>(std::min(255.0, kValleyUnit * valley_of(sheet, value, levels[index])));
      pages[page].emplace_back(index, static_cast<float>(value - sheet.curvature));
    });
  });
  for (const auto& page : pages) {
    for (const auto& [index, height] : page) {
      tissue.members.push_back(index);
      tissue.heights.push_back(height);
    }
  }
}

}  // namespace

BoneTissue bone_tissue_of(const WorkingScan& scan, const Job& job) {
  BoneTissue tissue;
  std::tie(tissue.kinds, tissue.hollow_count) = solid_tissue_of(scan, job);
  job.progress(3, 5);
  if (job.stopped()) return {};
  const Mask solid = mask_of(scan.values.size, [&](int index) { return is_solid(tissue.kinds[index]); });
  if (scan.sharpening == 0)
    measure_valleys(scan, solid, tissue);
  else
    measure_valleys(sharpened(scan), solid, tissue);
  job.progress(4, 5);
  if (job.stopped()) return {};
  tissue.squared_depths = squared_depths(solid, kGreatestDepth);
  return tissue;
}

}  // namespace bonetrack
