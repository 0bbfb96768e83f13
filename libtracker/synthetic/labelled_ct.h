#pragma once

#include <string>
#include <vector>

#include "libtracker/base/random.h"
#include "libtracker/segmentation/voxel_grid.h"

namespace bonetrack {

/// The value of water in a CT whose air is 0.
constexpr int kWaterValue = 1000;

/// A CT and its bones, on one grid.
struct LabelledCt {
  Volume ct{};                          ///< Hounsfield units plus `kWaterValue`.
  std::vector<std::uint16_t> labels{};  ///< For each voxel, its bone's index plus 1, or 0.
  std::vector<std::string> names{};     ///< Of the bones.
};

}  // namespace bonetrack

namespace bonetrack::synthetic {

/// The block around each of `count` bones; empty for one that has no voxel.
std::vector<VoxelBlock> bone_blocks(const Volume& grid, const std::vector<std::uint16_t>& labels, int count);

/// The part within `margin_mm` of the block around the `listed` bones.
LabelledCt cropped_around(const LabelledCt& source, const std::vector<int>& listed, double margin_mm);

/// The labels, each grown by about `mm` into the voxels that no other reaches first.
std::vector<std::uint16_t> grown_labels(const LabelledCt& source, double mm);

/// What the X-rays pass through. At rest the layers add up to the CT.
struct Layers {
  static constexpr int kNoExcess = 2048;

  /// For each bone, `kNoExcess` plus what it has above soft tissue; 0 outside, and no voxels if it has none.
  std::vector<Volume> bones{};
  Volume flesh{};  ///< With soft tissue in the place of the bones.
};

/// All but the `listed` bones fades out towards the faces at which the CT cuts the body.
Layers split_layers(const LabelledCt& source, const std::vector<int>& listed);

/// The CT as the tracker gets it: blurred, noisy, shorter by up to `trim` of its pages at each end, and in
/// Hounsfield units with the negative ones as 0. Its bones are the `listed` ones, in that order. Only a bone
/// that the source already cuts is shortened, and by at most half.
LabelledCt rescanned(const LabelledCt& source, const std::vector<int>& listed, double trim, Random random);

/// The CT's values in one bone and 0 elsewhere, on the whole grid or `cropped` around the bone.
Volume masked_bone(const LabelledCt& source, int bone, bool cropped);

}  // namespace bonetrack::synthetic
