#pragma once

// Between the world, a camera's image and a view on the screen.

#include "libtracker/geometry/camera.h"
#include "libtracker/scene/volume.h"
#include "ui/model/view_state.h"

namespace bonetrack::ui {

/// The part of an image that a view shows. Places on the screen count from the view's top-left corner.
struct Viewport {
  int width = 0;
  int height = 0;
  double scale = 1;  ///< Pixels of the screen for one of the image.
  double left = 0;   ///< The view's corner, from the image's top-left corner, in the image's pixels.
  double top = 0;

  [[nodiscard]] Vec2 to_screen(const Vec2& pixel) const {
    return {(pixel.x + 0.5 - left) * scale, (pixel.y + 0.5 - top) * scale};
  }
  [[nodiscard]] Vec2 to_image(const Vec2& place) const {
    return {place.x / scale + left - 0.5, place.y / scale + top - 0.5};
  }
  bool operator==(const Viewport&) const = default;
};

Viewport viewport_of(const Camera& camera, const CameraLook& look, int width, int height);
/// Puts `pixel` in the middle, or as near to it as the image reaches.
void centre_on(CameraLook& look, const Camera& camera, const Vec2& pixel);

/// Eight points in the bone's frame whose box holds the volume.
std::array<Vec3, 8> corners_of(const Volume& volume);

inline constexpr double kEyeAngleDegrees = 30;
/// The 3D view's eye as a camera.
Camera eye_of(const Orbit& orbit, int width, int height);
/// After a drag by `offset` pixels of `eye`, which either rotates or pans.
Orbit dragged(Orbit orbit, const Camera& eye, const Vec2& offset, bool rotates);
Orbit zoomed(Orbit orbit, double notches);
/// From between the sources, with the image planes behind the subject.
Orbit overview(std::span<const Camera> cameras, const Vec3& focus);
/// Where the 3D view draws a camera's image, clockwise from its top-left corner. A calibration does not say
/// where the detector is, so this is just behind the subject.
std::array<Vec3, 4> image_plane(const Camera& camera, const Vec3& focus);

}  // namespace bonetrack::ui
