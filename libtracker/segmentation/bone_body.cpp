#include "libtracker/segmentation/bone_body.h"

#include "libtracker/segmentation/enclosure.h"
#include "libtracker/segmentation/operations/operations.h"

namespace bonetrack {
namespace {

/// In the outermost voxels, which are `kSkin` deep, tendons and blur pass the threshold too.
constexpr double kBorderAboveThreshold = 30;
constexpr int kSkin = 3;
/// It closes the gaps of a thin cortex.
constexpr double kBall = 2;

VoxelIndex minus(const VoxelIndex& a, const VoxelIndex& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

}  // namespace

VoxelBlock block_around(std::span<const int> voxels, const VoxelIndex& size, int margin) {
  VoxelBlock block;
  for (const int index : voxels) block.include(place_in(size, index));
  for (int axis = 0; axis < 3; ++axis) {
    block.first[axis] = std::max(block.first[axis] - margin, 1);
    block.end[axis] = std::min(block.end[axis] + margin, size[axis] - 1);
  }
  return block;
}

std::vector<int> filled_body(const WorkingScan& scan, const BoneTissue& tissue, std::span<const int> voxels) {
  if (voxels.empty()) return {};
  const Grid<Tissue>& kinds = tissue.kinds;
  const VoxelBlock tight = block_around(voxels, kinds.size, 0);
  const VoxelBlock block = block_around(voxels, kinds.size, 4);
  CutFaces cut{};
  for (int axis = 0; axis < 3; ++axis)
    cut[axis] = {tight.first[axis] == 1, tight.end[axis] == kinds.size[axis] - 1};
  Mask bone(block.size());
  for (const int index : voxels) {
    const bool is_bright = scan.values[index] > scan.threshold + kBorderAboveThreshold;
    if (kinds[index] != Tissue::kGap && (is_bright || tissue.squared_depths[index] >= kSkin * kSkin))
      bone[bone.index(minus(kinds.place(index), block.first))] = 1;
  }
  // Dark voxels count only where they lie under the surface, so the border stays at the threshold.
  const Mask closed = closed_from_outside(bone, kBall);
  const Mask enclosed = enclosed_by(closed, 250, 3, cut);
  const Mask inner = eroded(closed_from_outside(enclosed, kBall), 1);
  const Mask body = closed_from_outside(
      mask_of(bone.size, [&](int index) { return bone[index] != 0 || inner[index] != 0; }), 0);
  std::vector<int> filled;
  for_each_place(block, [&](const VoxelIndex& at) {
    if (body[body.index(minus(at, block.first))] != 0) filled.push_back(kinds.index(at));
  });
  return filled;
}

void append_voxel(std::vector<VoxelRun>& runs, const VoxelIndex& at) {
  const auto narrow = [](int value) { return static_cast<std::uint16_t>(value); };
  if (runs.empty() || runs.back().end != at[0] || runs.back().row != at[1] || runs.back().page != at[2])
    runs.push_back({narrow(at[2]), narrow(at[1]), narrow(at[0]), narrow(at[0])});
  ++runs.back().end;
}

std::vector<VoxelRun> runs_in_ct(const WorkingScan& scan, const VoxelIndex& ct_size,
                                 std::span<const int> voxels) {
  if (voxels.empty()) return {};
  const VoxelBlock block = block_around(voxels, scan.values.size, 1);
  Mask inside(block.size());
  for (const int index : voxels) inside[inside.index(minus(scan.values.place(index), block.first))] = 1;
  const Affine ct_from_inside = scan.ct_from_voxel * Affine{.offset = position(block.first)};
  const Affine inside_from_ct = inverse(ct_from_inside);
  const Vec3 low = ct_from_inside * Vec3{-1, -1, -1};
  const Vec3 high = ct_from_inside * position(inside.size);
  VoxelBlock covered;
  for (int axis = 0; axis < 3; ++axis) {
    covered.first[axis] = std::max(0, static_cast<int>(std::ceil(low[axis])));
    covered.end[axis] = std::min(ct_size[axis], static_cast<int>(high[axis]) + 1);
  }
  std::vector<VoxelRun> runs;
  for_each_place(covered, [&](const VoxelIndex& at) {
    // Rounding must not give a voxel to both of two bones.
    if (interpolate(inside, inside_from_ct * position(at)) > 0.5 + 1e-6) append_voxel(runs, at);
  });
  return runs;
}

}  // namespace bonetrack
