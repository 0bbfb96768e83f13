// What is drawn to explain the images: more than the bones that were asked for.
#pragma once

#include "libtracker/estimation/plan.h"

namespace bonetrack {

/// Pieces whose arrangement in one CT is known.
struct Body {
  std::vector<int> pieces{};
  /// Coarse volumes in the CT's coordinates, to search for: the listed bones as one, and all the pieces as
  /// one.
  std::vector<int> wholes{};
};

struct Pieces {
  /// The given trial, whose bones are followed by the unlisted pieces and the bodies' wholes.
  Trial trial{};
  std::vector<int> listed{};      ///< Tracked and reported.
  std::vector<int> held{};        ///< Other bones of the trial, drawn at their given poses.
  std::vector<int> unreported{};  ///< The rest of the listed bones' CTs, which is tracked too.
  std::vector<Body> bodies{};

  /// All but the listed ones, and the wholes.
  [[nodiscard]] std::vector<int> helpers() const;
};

Pieces pieces_of(const Trial& trial, const Plan& plan);
/// With nothing drawn but the plan's bones.
Pieces listed_pieces_of(const Trial& trial, const Plan& plan);

/// Masked copies of one stack share their grid, and so their coordinates.
bool may_share_ct(const Bone& a, const Bone& b);

inline Pose ct_from_bone(const Bone& bone) {
  return inverse(bone.bone_from_ct.value_or(Pose{}));
}

}  // namespace bonetrack
