#include "libtracker/mesh/triangles.h"

#include <algorithm>
#include <limits>

namespace bonetrack {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();

double clamped_ratio(double part, double whole) {
  return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0;
}

/// Between p + s u and q + t v, for s and t in 0..1.
double segment_distance(const Vec3& p, const Vec3& u, const Vec3& q, const Vec3& v) {
  const Vec3 w = q - p;
  const Vec3 normal = cross(u, v);
  double s = clamped_ratio(dot(cross(w, v), normal), dot(normal, normal));
  const double t = clamped_ratio(dot(s * u - w, v), dot(v, v));
  s = clamped_ratio(dot(w + t * v, u), dot(u, u));
  return norm(w + t * v - s * u);
}

bool lies_over(const Triangle& face, const Vec3& normal, const Vec3& point) {
  for (int i = 0; i < 3; ++i) {
    if (dot(cross(face[(i + 1) % 3] - face[i], point - face[i]), normal) < 0) return false;
  }
  return true;
}

/// From the inside of `face` to the corners of `other`, and to its edges where they pass through.
double face_distance(const Triangle& face, const Triangle& other) {
  const Vec3 normal = cross(face[1] - face[0], face[2] - face[0]);
  const double length = norm(normal);
  double least = kFar;
  for (int i = 0; i < 3 && length > 0; ++i) {
    const Vec3& from = other[i];
    const Vec3& to = other[(i + 1) % 3];
    const double height = dot(from - face[0], normal);
    const double next_height = dot(to - face[0], normal);
    if (height * next_height < 0 &&
        lies_over(face, normal, from + height / (height - next_height) * (to - from)))
      return 0;
    if (lies_over(face, normal, from)) least = std::min(least, std::abs(height) / length);
  }
  return least;
}

}  // namespace

double triangle_distance(const Triangle& a, const Triangle& b) {
  double least = std::min(face_distance(a, b), face_distance(b, a));
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j)
      least = std::min(least, segment_distance(a[i], a[(i + 1) % 3] - a[i], b[j], b[(j + 1) % 3] - b[j]));
  }
  return least;
}

}  // namespace bonetrack
