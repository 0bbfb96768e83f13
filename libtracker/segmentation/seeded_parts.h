// What seeds make of the pieces of a scan.
#pragma once

#include "libtracker/segmentation/scan_bones.h"
#include "libtracker/segmentation/seeded_growth.h"

namespace bonetrack {

/// Voxels of the working scan that are of one bone.
struct Part {
  std::vector<int> voxels{};
  int owner = -1;   ///< That of its seeds, or -1.
  int piece = -1;   ///< The piece that it is, if it has no seed and is whole.
  int middle = -1;  ///< Where a seed would take it, if it has none.
};

/// Each bone, and each other piece that has a seed. A piece with seeds of several owners is split, and a
/// seeded one takes in its processes: the thin, short pieces that hang on it, as the arch does on a
/// vertebra's body. Each seed must lie in a piece. Those of the owner `dropped` take in nothing.
std::vector<Part> seeded_parts(const ScanBones& found, std::span<const Source> seeds, int dropped);

}  // namespace bonetrack
