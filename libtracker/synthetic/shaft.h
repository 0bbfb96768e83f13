#pragma once

#include <optional>

#include "libtracker/scene/volume.h"

namespace bonetrack::synthetic {

/// A flat end where the scan stops and the bone does not.
struct Cut {
  int axis = 0;  ///< Of the grid.
  int slice = 0;
  /// One slice outwards along the shaft, in voxels: 1 or -1 on `axis`, and the shaft's drift on the others.
  Vec3 step{};
};

constexpr double kContinuedShaftMm = 220;

/// The flattest such end, if the bone has one.
std::optional<Cut> find_cut(const Volume& volume);
/// The volume with its shaft continued for `kContinuedShaftMm`, in the same frame.
Volume continued(const Volume& volume, const Cut& cut);

}  // namespace bonetrack::synthetic
