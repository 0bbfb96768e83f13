#pragma once

// What a camera's view shows, as layers that are ready to be drawn.

#include <memory>

#include "libtracker/scene/trial.h"
#include "ui/model/viewport.h"

namespace bonetrack::ui {

class Document;

/// A grid of cells over a part of a camera's image. Lengths are in the image's pixels, from its corner.
struct Patch {
  double left = 0;
  double top = 0;
  double cell_width = 1;
  double cell_height = 1;
  int columns = 0;
  int rows = 0;

  [[nodiscard]] bool is_empty() const { return columns <= 0 || rows <= 0; }
  bool operator==(const Patch&) const = default;
};

struct Layer {
  Patch patch{};
  std::shared_ptr<const Image> image{};  ///< Null where there is nothing to draw.
  bool operator==(const Layer&) const = default;
};

struct ShownBone {
  int bone = 0;
  Pose pose{};
  std::array<double, 3> colour{};
  bool is_current = false;
  bool is_placed = false;        ///< It, or a bone that it follows, has a key in some frame.
  std::vector<Pose> in_views{};  ///< For each camera as it is calibrated, the pose to draw on its image.
  bool is_selected = false;
  bool operator==(const ShownBone&) const = default;
};

/// Those that are shown, in the current frame, with the current one last.
std::vector<ShownBone> shown_bones(const Document& document);

struct BoneLayer {
  ShownBone shown{};
  Layer drr{};
  double edge = 0;  ///< The DRR's value on the bone's outline.
  double gain = 1;  ///< What the view's mode multiplies the DRR by.
  bool operator==(const BoneLayer&) const = default;
};

/// Added to a radiograph before its logarithm is taken.
inline constexpr double kDarkLevel = 0.03;

struct Picture {
  Viewport viewport{};
  CameraLook look{};
  ViewMode mode = ViewMode::kOutlines;
  /// In the composite it is inverted and filtered; else it is stretched over the frame's own range.
  Layer radiograph{};
  Layer background{};  ///< The composite's mask; absent without a threshold.
  std::vector<BoneLayer> bones{};
  std::shared_ptr<const Image> thumbnail{};  ///< Of the whole frame.
  std::string problem{};                     ///< Why there is no radiograph.
  bool operator==(const Picture&) const = default;
};

}  // namespace bonetrack::ui
