// A coordinate system from an origin and two directions, each named in a few words. docs/axes.md lists them.
#pragma once

#include <array>
#include <functional>

#include "libtracker/analysis/shape_fits.h"
#include "libtracker/scene/anatomy.h"

namespace bonetrack {

struct AxesRecipe {
  std::string origin = "centre";
  /// Such as "z=ankle,knee". The first is kept as it is, and the second is made square to it.
  std::array<std::string, 2> axes{};
};

/// What the words stand for, in the bone's coordinates. The functions are called only if they are named.
struct AxesFeatures {
  NamedPoints landmarks{};
  Vec3 centre{};
  std::function<Pose()> inertia{};
  std::function<Pose()> reference{};
  std::function<FittedShape()> helical{};
};

struct BuiltAxes {
  Pose bone_from_anatomy{};
  std::map<std::string, FittedShape> shapes{};  ///< By their words, such as "sphere.head".
};

/// Throws InputError for words that name nothing, and for directions that are nearly parallel.
BuiltAxes build_axes(const AxesRecipe& recipe, const AxesFeatures& features);

/// The landmarks that it needs, in its order.
std::vector<std::string> landmarks_in(const AxesRecipe& recipe);

}  // namespace bonetrack
