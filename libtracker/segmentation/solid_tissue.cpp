#include "libtracker/segmentation/solid_tissue.h"

#include "libtracker/segmentation/enclosure.h"
#include "libtracker/segmentation/operations/operations.h"

namespace bonetrack {
namespace {

/// The share of each part's surface that has air close outside it.
std::vector<double> shares_in_air(const WorkingScan& scan, const Components& parts) {
  constexpr int kAway = 3;
  std::vector<double> faces(parts.sizes.size(), 1);
  std::vector<double> in_air(parts.sizes.size());
  const Grid<std::uint32_t>& numbers = parts.numbers;
  for_each_place(inner_block(numbers.size), [&](const VoxelIndex& at) {
    const std::uint32_t part = numbers[numbers.index(at)];
    for (int side = 0; side < 6 && part != 0; ++side) {
      const int axis = side / 2;
      const int sign = side % 2 * 2 - 1;
      if (numbers[numbers.index(at) + sign * numbers.strides()[axis]] != 0) continue;
      VoxelIndex outside = at;
      outside[axis] = std::clamp(at[axis] + sign * kAway, 0, numbers.size[axis] - 1);
      ++faces[part];
      in_air[part] += scan.values[numbers.index(outside)] < -400 ? 1 : 0;
    }
  });
  std::ranges::transform(in_air, faces, in_air.begin(), std::divides());
  return in_air;
}

/// Without specks. A cast or a tube goes to `casing`, since all that it encloses would be taken for marrow.
Mask bright_voxels(const WorkingScan& scan, Mask& casing) {
  constexpr int kSpeck = 100;
  const Components parts = components_of(mask_of(scan.values.size, [&](int index) {
    return scan.values[index] > scan.threshold && scan.blurred[index] > scan.threshold - 30;
  }));
  const std::vector<double> in_air = shares_in_air(scan, parts);
  bool has_flesh = false;
  for (std::size_t part = 1; part < in_air.size(); ++part)
    has_flesh = has_flesh || (parts.sizes[part] > 20 * kSpeck && in_air[part] < 0.1);
  casing = mask_of(scan.values.size, [&](int index) {
    return has_flesh && in_air[parts.numbers[index]] > 0.3 &&
           parts.sizes[parts.numbers[index]] > 100 * kSpeck;
  });
  return mask_of(scan.values.size,
                 [&](int index) { return parts.sizes[parts.numbers[index]] > kSpeck && casing[index] == 0; });
}

/// The parts of `pockets` that hardly open onto anything but `walls`, and are dark enough. The spinal canal
/// has its foramina.
Mask closed_pockets(const WorkingScan& scan, const Mask& pockets, const Mask& walls, double greatest_opening,
                    double greatest_mean) {
  const Components parts = components_of(pockets);
  std::vector<std::array<int, 2>> faces(parts.sizes.size());
  std::vector<double> excess(parts.sizes.size());
  for_each_place(inner_block(pockets.size), [&](const VoxelIndex& at) {
    const int index = pockets.index(at);
    if (pockets[index] == 0) return;
    excess[parts.numbers[index]] += scan.values[index] - greatest_mean;
    for (const int stride : pockets.strides()) {
      for (const int next : {index - stride, index + stride})
        faces[parts.numbers[index]][walls[next]] += pockets[next] == 0 ? 1 : 0;
    }
  });
  return mask_of(pockets.size, [&](int index) {
    const auto [open, walled] = faces[parts.numbers[index]];
    return open < greatest_opening * (open + walled) && excess[parts.numbers[index]] < 0;
  });
}

/// Weak bone is little more than its fatty marrow, inside a cortex that may not reach the threshold. Nothing
/// else that is as dark is so nearly enclosed. `taken` is what is bone or joint space already.
Mask fatty_marrow(const WorkingScan& scan, const Mask& taken, const Mask& casing, int& hollow_count) {
  constexpr int kWidestBone = 120;
  const double faint = (kSoftTissue + scan.threshold) / 2;
  const Mask near_casing = dilated(casing, 3);
  const Mask walls = mask_of(taken.size, [&](int index) {
    return taken[index] != 0 ||
           (scan.values[index] > faint && scan.blurred[index] > faint - 15 && near_casing[index] == 0);
  });
  const Mask enclosed = enclosed_by(walls, kWidestBone, 2);
  const Mask pockets = mask_of(taken.size, [&](int index) { return enclosed[index] > walls[index]; });
  const Mask marrow = closed_pockets(scan, pockets, walls, 0.1, kSoftTissue - 25);
  const Mask wide = eroded(mask_of(taken.size, [&](int index) { return pockets[index] > marrow[index]; }), 3);
  hollow_count = static_cast<int>(std::ranges::count(wide.values, 1));
  const Mask near = dilated(marrow, kSmallBall);
  return mask_of(taken.size, [&](int index) {
    return marrow[index] != 0 || (near[index] != 0 && walls[index] > taken[index]);
  });
}

}  // namespace

std::pair<Grid<Tissue>, int> solid_tissue_of(const WorkingScan& scan, const Job& job) {
  const VoxelIndex& size = scan.values.size;
  Mask casing;
  const Mask bright = bright_voxels(scan, casing);
  Mask enclosed = enclosed_by(bright, 45, 2);
  job.progress(1, 5);
  if (job.stopped()) return {};
  // A curved joint space is enclosed too, but has dense bone close by on both sides. The spinal canal is
  // darker than weak bone.
  constexpr double kDim = 50;
  constexpr double kHalfJointSpace = 3.5;
  Mask bone = mask_of(
      size, [&](int index) { return scan.values[index] > scan.threshold + 170 && casing[index] == 0; });
  const Mask between_dense = eroded(dilated(bone, kHalfJointSpace), kHalfJointSpace);
  bone = mask_of(size, [&](int index) {
    return bright[index] != 0 ||
           (enclosed[index] != 0 && between_dense[index] == 0 && scan.blurred[index] > scan.threshold - kDim);
  });
  const auto taken = [&] {
    return mask_of(size, [&](int index) {
      return bone[index] != 0 || (between_dense[index] != 0 && enclosed[index] != 0);
    });
  };
  const Mask pockets =
      mask_of(size, [&](int index) { return enclosed[index] > bone[index] + between_dense[index]; });
  const Mask marrow = closed_pockets(scan, pockets, taken(), 0.05, scan.threshold);
  for (int index = 0; index < bone.count(); ++index) bone[index] |= marrow[index];
  if (job.stopped()) return {};
  int hollow_count = 0;
  const Mask fatty = fatty_marrow(scan, taken(), casing, hollow_count);
  for (int index = 0; index < bone.count(); ++index) {
    bone[index] |= fatty[index];
    enclosed[index] |= fatty[index];
  }
  job.progress(2, 5);
  if (job.stopped()) return {};
  const Mask solid = closed_from_outside(bone, kSmallBall);
  Grid<Tissue> kinds(size);
  for_each_place(inner_block(size), [&](const VoxelIndex& at) {
    const int index = kinds.index(at);
    if (solid[index] == 0) return;
    const Tissue as_bone = enclosed[index] != 0 ? Tissue::kInnerBone : Tissue::kOpenBone;
    kinds[index] = bone[index] != 0 ? as_bone : Tissue::kGap;
  });
  return {std::move(kinds), hollow_count};
}

}  // namespace bonetrack
