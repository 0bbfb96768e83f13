#include "libtracker/segmentation/working_scan.h"

#include "libtracker/base/parallel.h"
#include "libtracker/base/statistics.h"
#include "libtracker/segmentation/operations/operations.h"

namespace bonetrack {
namespace {

constexpr double kBoneAboveSoftTissue = 90;
/// It bounds the memory and the time: a scan that would have more gets larger voxels.
constexpr double kMostVoxels = 45e6;
constexpr int kLeastSide = 10;
constexpr int kMargin = 8;
/// Metal is taken as no denser than this, so that it does not outshine the joints beside it.
constexpr double kGreatestValue = 3000;

/// Around the small cubes whose mean is bone, so that noise does not widen it.
VoxelBlock block_of_bone(const Scan& ct, double threshold) {
  std::vector<VoxelBlock> blocks((ct.size[2] + 1) / 2);
  parallel_for(static_cast<int>(blocks.size()), [&](int pair) {
    const std::array pages{2 * pair, std::min(2 * pair + 1, ct.size[2] - 1)};
    for (int row = 0; row + 1 < ct.size[1]; row += 2) {
      for (int column = 0; column + 1 < ct.size[0]; column += 2) {
        int sum = 0;
        for (int corner = 0; corner < 8; ++corner)
          sum += ct.at(column + corner % 2, row + corner / 2 % 2, pages[corner / 4]);
        if (sum > 8 * threshold) blocks[pair].include({column, row, pages[0]});
      }
    }
  });
  VoxelBlock all;
  for (const VoxelBlock& block : blocks) {
    if (block.empty()) continue;
    all.include(block.first);
    all.include(block.end);
  }
  return all;
}

double voxel_edge(const Vec3& spacing, const VoxelBlock& bone, const SegmentationOptions& options) {
  const double finest = std::min({spacing.x, spacing.y, spacing.z});
  const Vec3 extent = diagonal(spacing) * position(bone.size());
  const double longest = std::max({extent.x, extent.y, extent.z});
  const bool is_clinical = finest >= 0.15 && longest >= 80;
  const double wanted = is_clinical ? 1.0 : std::min(1.0, std::max(finest, longest / 300));
  return std::max(options.detail_mm.value_or(wanted),
                  std::cbrt(extent.x * extent.y * extent.z / kMostVoxels));
}

/// The CT's voxels that make one working voxel along an axis.
struct Taps {
  int first = 0;
  std::vector<float> weights{};
};

/// The mean over `step` voxels, or a linear interpolation where that is less than one.
Taps taps_at(double centre, double step, int side) {
  const double half = std::max(step, 1.0) / 2;
  centre = std::clamp(centre, 0.0, side - 1.0);
  const double low = std::max(centre - half, -0.5);
  const double high = std::min(centre + half, side - 0.5);
  Taps taps{.first = static_cast<int>(std::floor(low + 0.5))};
  for (int at = taps.first; at < side && at - 0.5 < high; ++at)
    taps.weights.push_back(
        static_cast<float>((std::min(high, at + 0.5) - std::max(low, at - 0.5)) / (high - low)));
  return taps;
}

Grid<float> resampled(const Scan& ct, const VoxelIndex& size, const WorkingScan& scan) {
  std::array<std::vector<Taps>, 3> taps;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = scan.ct_from_voxel.linear[axis][axis];
    for (int at = 0; at < size[axis]; ++at)
      taps[axis].push_back(taps_at(scan.ct_from_voxel.offset[axis] + step * at, step, ct.size[axis]));
  }
  Grid<float> grid(size);
  parallel_for(size[2], [&](int page) {
    std::vector<float> line(ct.size[0]);
    for (int row = 0; row < size[1]; ++row) {
      std::ranges::fill(line, 0.0F);
      for (int ct_page = taps[2][page].first; const float page_weight : taps[2][page].weights) {
        for (int ct_row = taps[1][row].first; const float row_weight : taps[1][row].weights) {
          for (int column = 0; column < ct.size[0]; ++column)
            line[column] += page_weight * row_weight * static_cast<float>(ct.at(column, ct_row, ct_page));
          ++ct_row;
        }
        ++ct_page;
      }
      for (int column = 0; column < size[0]; ++column) {
        double sum = 0;
        for (int at = taps[0][column].first; const float weight : taps[0][column].weights)
          sum += weight * line[at++];
        grid[grid.index({column, row, page})] =
            static_cast<float>(std::clamp(scan.scale(sum), -1000.0, kGreatestValue));
      }
    }
  });
  return grid;
}

/// The standard deviation of the noise around the bones, from the differences of voxels that lie two apart.
double noise_of(const Grid<float>& values, const WorkingScan& scan) {
  std::vector<float> differences;
  for (int index = 0; index + 2 < values.count(); index += 1 + values.count() / 100'003) {
    if (std::abs(scan.blurred[index] - kSoftTissue) < 60 && values[index] != values[index + 2])
      differences.push_back(std::abs(values[index] - values[index + 2]));
  }
  return 1.05 * median(std::move(differences));
}

/// A soft kernel or coarse voxels fill the joint spaces. They also flatten the dark spots inside the bones,
/// by which that is measured. Noise and slices of over two voxels cannot be undone.
double sharpening_for(const WorkingScan& scan, double noise) {
  constexpr double kUsualDepth = 0.075;
  const Mat3& steps = scan.ct_from_voxel.linear;
  if (std::min({steps[0].x, steps[1].y, steps[2].z}) < 0.49) return 0;
  std::vector<float> depths;
  for (int index = 0; index < scan.values.count(); ++index) {
    if (scan.blurred[index] > scan.threshold + 50)
      depths.push_back((scan.blurred[index] - scan.values[index]) /
                       (std::max(scan.values[index], 100.0F) + 300));
  }
  if (depths.empty()) return 0;
  const auto deep = depths.begin() + std::ssize(depths) * 4 / 5;
  std::ranges::nth_element(depths, deep);
  return std::clamp((kUsualDepth - *deep) / 0.045, 0.0, 0.8) * std::clamp((45 - noise) / 15, 0.0, 1.0);
}

}  // namespace

WorkingScan sharpened(WorkingScan scan) {
  const auto amount = static_cast<float>(std::exchange(scan.sharpening, 0));
  for (Grid<float>* grid : {&scan.values, &scan.blurred}) {
    const Grid<float> soft = smoothed(*grid, 1);
    for (int index = 0; index < soft.count(); ++index)
      (*grid)[index] += amount * ((*grid)[index] - soft[index]);
  }
  return scan;
}

WorkingScan working_scan_of(const Scan& ct, const SegmentationOptions& options) {
  WorkingScan scan{.scale = intensity_scale_of(ct)};
  const double threshold =
      options.threshold ? scan.scale(*options.threshold) : kSoftTissue + kBoneAboveSoftTissue;
  scan.threshold = static_cast<float>(threshold);
  const VoxelBlock bone = block_of_bone(ct, scan.scale.stored(threshold));
  if (bone.empty()) return scan;

  const Mat3& axes = ct.patient_from_voxel.linear;
  const Vec3 spacing{norm(axes.column(0)), norm(axes.column(1)), norm(axes.column(2))};
  scan.voxel_mm = voxel_edge(spacing, bone, options);
  VoxelIndex size{};
  for (int axis = 0; axis < 3; ++axis) {
    const double step = scan.voxel_mm / spacing[axis];
    const double margin = std::ceil(kMargin * step);
    const double first = std::max(bone.first[axis] - margin, 0.0);
    const double end = std::min<double>(bone.end[axis] + margin, ct.size[axis]);
    size[axis] = std::max(static_cast<int>(std::lround((end - first) / step)) + 2, kLeastSide);
    scan.ct_from_voxel.linear[axis][axis] = step;
    scan.ct_from_voxel.offset[axis] = (first + end - 1) / 2 - step * (size[axis] - 1) / 2;
  }
  Grid<float> sharp = resampled(ct, size, scan);
  scan.blurred = smoothed(sharp, 1);
  constexpr double kHarmlessNoise = 35;
  const double noise = noise_of(sharp, scan);
  scan.values = smoothed(sharp, std::clamp(0.5 * std::sqrt(noise / kHarmlessNoise), 0.5, 1.0));
  scan.sharpening = sharpening_for(scan, noise);
  return scan;
}

}  // namespace bonetrack
