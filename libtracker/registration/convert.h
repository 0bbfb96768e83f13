#pragma once

// Between the library's geometry and the kernels'.

#include "kernels/classic_types.h"
#include "libtracker/geometry/camera.h"
#include "libtracker/scene/image.h"

namespace bonetrack {

inline kernels::Float3 to_kernel(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
inline Vec3 from_kernel(const kernels::Float3& v) {
  return {v.x, v.y, v.z};
}

inline kernels::Transform to_kernel(const Affine& a) {
  return {to_kernel(a.linear[0]), to_kernel(a.linear[1]), to_kernel(a.linear[2]), to_kernel(a.offset)};
}

/// Kernels put the origin of a bone's coordinate system at its centre.
inline kernels::Transform to_kernel(const Pose& pose, const Vec3& centre) {
  return to_kernel(Affine{pose.rotation, pose * centre});
}

/// The rotation is made orthonormal again, so that single precision does not build up from frame to frame. A
/// mirror image stays one.
inline Pose from_kernel(const kernels::Transform& t, const Vec3& centre) {
  const Vec3 x = normalized(from_kernel(t.row_x));
  const Vec3 z = normalized(cross(x, from_kernel(t.row_y)));
  const Mat3 rotation = from_rows(x, cross(z, x), dot(z, from_kernel(t.row_z)) < 0 ? -z : z);
  return {rotation, from_kernel(t.offset) - rotation * centre};
}

inline kernels::Projector to_kernel(const Camera& camera) {
  const kernels::Float3 across = to_kernel(camera.intrinsics[0]);
  const kernels::Float3 down = to_kernel(camera.intrinsics[1]);
  return {to_kernel(to_affine(camera.camera_from_world)),
          across.x,
          across.y,
          across.z,
          down.y,
          down.z,
          camera.width,
          camera.height};
}

inline kernels::FrameFormat format_of(const Frame& frame) {
  return {frame.width, frame.height, frame.bytes_per_sample, static_cast<float>(frame.white)};
}

/// How many tiles with this edge cover a rectangle.
inline int tiles_over(int width, int height, int edge) {
  return ((width + edge - 1) / edge) * ((height + edge - 1) / edge);
}

}  // namespace bonetrack
