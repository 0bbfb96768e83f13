#pragma once

#include <span>

#include "libtracker/geometry/camera.h"
#include "libtracker/scene/image.h"

namespace bonetrack::synthetic {

/// The points within 1 of the z axis between -`half_length` and `half_length`, stretched into the world.
struct Capsule {
  Affine world_from_unit{};
  double half_length = 0;
};

/// A capsule between two points. `radii` are across, in depth and along it; `across` need not be square to
/// it.
Capsule capsule_between(const Vec3& from, const Vec3& to, const Vec3& across, const Vec3& radii);
Capsule sphere(const Vec3& centre, double radius);

/// Adds `attenuation` times the length of each pixel's ray in the capsule.
void add_capsule(Image& image, const Camera& camera, const Capsule& capsule, float attenuation);
/// The same for capsules that merge into one body: where they overlap, the length counts once.
void add_merged(Image& image, const Camera& camera, std::span<const Capsule> capsules, float attenuation);

}  // namespace bonetrack::synthetic
