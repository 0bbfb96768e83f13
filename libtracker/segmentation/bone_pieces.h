// The automatic split of bone tissue into bones.
#pragma once

#include <map>

#include "libtracker/segmentation/bone_tissue.h"

namespace bonetrack {

/// What is taken for one bone until seeds say otherwise.
struct Piece {
  std::vector<int> voxels{};  ///< The solid ones of the working scan, ascending.
  double depth = 0;           ///< The radius of the greatest ball inside it.
  /// How firmly it is joined to each piece that it touches, where 1 would have made them one.
  std::map<int, double> bonds{};
};

/// Each voxel first joins the bright spot above it, so the borders between these spots run in the dark
/// valleys. Regions then merge while the bone that bridges their border is large beside the smaller one's
/// section, and beside the joint space on that border. The greatest piece comes first.
std::vector<Piece> pieces_of(const WorkingScan& scan, const BoneTissue& tissue);

}  // namespace bonetrack
