#pragma once

#include <string>
#include <vector>

#include "libtracker/base/random.h"
#include "libtracker/scene/volume.h"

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

using Index = std::array<int, 3>;

/// Voxels from `first` up to but not including `end`.
struct Block {
  Index first{};
  Index end{};

  [[nodiscard]] bool empty() const { return first[0] >= end[0] || first[1] >= end[1] || first[2] >= end[2]; }
  [[nodiscard]] Index size() const { return {end[0] - first[0], end[1] - first[1], end[2] - first[2]}; }
};

inline Vec3 position(const Index& at) {
  return {1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
}

/// Calls `visit(at, index)` for the block's voxels, in the order in which `grid` stores them.
template <class Visit>
void for_each_voxel(const Volume& grid, const Block& block, const Visit& visit) {
  for (int page = block.first[2]; page < block.end[2]; ++page) {
    for (int row = block.first[1]; row < block.end[1]; ++row) {
      for (int column = block.first[0]; column < block.end[0]; ++column)
        visit(Index{column, row, page}, grid.index(column, row, page));
    }
  }
}

/// The block around each of `count` bones; empty for one that has no voxel.
std::vector<Block> bone_blocks(const Volume& grid, const std::vector<std::uint16_t>& labels, int count);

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
