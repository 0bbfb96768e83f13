#pragma once

#include "libtracker/scene/video.h"

namespace bonetrack {

/// Each undoes a way in which a recording may have been saved.
struct ImageChanges {
  bool invert = false;  ///< Bone is bright.
  bool mirror = false;  ///< Left and right are swapped.
  bool flip_vertical = false;

  bool operator==(const ImageChanges&) const = default;
};

/// Files of 16 bits often hold 10, 12 or 14, so an image is inverted within the fewest of these that hold it.
Frame changed(Frame frame, const ImageChanges& changes);

/// The same video with every frame inverted.
std::shared_ptr<const Video> inverted(std::shared_ptr<const Video> video);

}  // namespace bonetrack
