#pragma once

#include <optional>
#include <vector>

#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Where one point is seen in each camera; empty where it is not.
using Sighting = std::vector<std::optional<Vec2>>;

/// Any point on a bone, clicked in each view.
struct PointHint {
  int bone = 0;
  int frame = 0;
  Sighting pixels{};
};

struct Landmark {
  int bone = 0;
  int frame = 0;
  Vec3 in_bone{};
  Sighting pixels{};
};

struct Hints {
  std::vector<PointHint> points{};
  std::vector<Landmark> landmarks{};  ///< Three or more for a bone in a frame.
};

/// The world point of a sighting. With one view it is the point of that ray nearest to where the cameras
/// look. Throws InputError if a pixel is outside its image, or if there is none.
Vec3 triangulate(const std::vector<Camera>& cameras, const Sighting& pixels);

/// From the landmarks of one bone in one frame. Throws InputError if they are too few or lie on a line.
Pose pose_from_landmarks(const Trial& trial, std::span<const Landmark> landmarks);

}  // namespace bonetrack
