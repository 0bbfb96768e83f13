// Spheres, cylinders, planes and hinges by least squares. Each throws InputError if its data fix none.
#pragma once

#include <span>

#include "libtracker/scene/track.h"

namespace bonetrack {

struct FittedShape {
  Vec3 centre{};     ///< Of a cylinder, on its axis and midway between the ends of the points.
  Vec3 direction{};  ///< Of a cylinder's axis, from the first point towards the last; or a plane's normal.
  double radius_mm = 0;
  double residual_mm = 0;  ///< The root mean square.
};

FittedShape fit_sphere(std::span<const Vec3> points);
FittedShape fit_cylinder(std::span<const Vec3> points);
/// Seen from where its normal points, the points go round anticlockwise on the whole.
FittedShape fit_plane(std::span<const Vec3> points);

/// The line in a bone that moves least under its poses, with the point of it that is nearest to `centre`. The
/// greatest rotation from the first pose is positive about it. The residual is the motion of that point.
FittedShape mean_helical_axis(std::span<const Pose> other_from_bone, const Vec3& centre);

}  // namespace bonetrack
