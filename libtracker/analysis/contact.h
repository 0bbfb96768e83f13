#pragma once

#include <algorithm>
#include <span>

#include "libtracker/mesh/signed_distance.h"
#include "libtracker/mesh/surface_distance.h"
#include "libtracker/scene/curve.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

struct ContactOptions {
  double threshold_mm = 3;  ///< Nearer than this counts as contact.
  double reach_mm = 10;     ///< Greater distances may be cut off.

  /// Where the colour scale of the maps ends.
  [[nodiscard]] double greatest_shown_mm() const {
    return threshold_mm > 0 ? std::clamp(reach_mm, threshold_mm, 2 * threshold_mm) : reach_mm;
  }
};

struct ContactFrame {
  /// Where the surfaces overlap it is negative: the depth of the mapped one's deepest point.
  double least_mm = kNoValue;
  double area_mm2 = kNoValue;
  /// Of that area, with each part weighted by how far it is within the threshold. In the mapped bone.
  Vec3 centre{kNoValue, kNoValue, kNoValue};
};

/// The distances from the points of one bone's surface to another's. Threads may share it.
class Contact {
 public:
  /// The poses tell the outside of an open surface: it is the side that mostly faces the mapped one.
  Contact(const Mesh& mapped, const Mesh& other, const Track& mapped_from_other,
          const ContactOptions& options);

  /// The mapped surface. Its triangles are divided where they are too large to show a contact.
  [[nodiscard]] const Mesh& surface() const { return surface_; }
  [[nodiscard]] int open_edges_of_other() const { return other_.open_edges(); }

  /// For each vertex of `surface`: negative within the other bone, and NaN where it is cut off.
  [[nodiscard]] std::vector<float> distances(const Pose& mapped_from_other) const;
  [[nodiscard]] ContactFrame measure(const Pose& mapped_from_other, std::span<const float> map) const;

  /// How many separate patches hold a fifth or more of the area within the threshold each.
  [[nodiscard]] int patch_count(std::span<const float> map) const;

 private:
  double longest_edge_mm_;
  Mesh surface_;
  SignedDistance other_;
  SurfaceDistance between_;
  double threshold_mm_;
  double reach_mm_;
};

}  // namespace bonetrack
