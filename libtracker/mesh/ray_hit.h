#pragma once

#include <optional>

#include "libtracker/geometry/camera.h"
#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// How far along a ray it first meets a surface.
std::optional<double> first_hit(const Mesh& surface, const Ray& ray);

/// Up to `most` points spread over the surface within `radius_mm` of a point on it, that point first. They
/// lie on the same side of a thin part.
std::vector<Vec3> patch_around(const Mesh& surface, const Vec3& point, double radius_mm, int most);

}  // namespace bonetrack
