#pragma once

// How bones lie to each other before anything has placed them.

#include <span>

#include "libtracker/scene/trial.h"

namespace bonetrack::ui {

/// Sorts bones into bodies: those of one CT, and those that have a stored arrangement.
class Arrangement {
 public:
  Arrangement() = default;
  /// A bone without a volume is a body by itself.
  explicit Arrangement(std::span<const Bone> bones);

  [[nodiscard]] bool share_body(int a, int b) const { return places_.at(a).body == places_.at(b).body; }
  /// For two bones of one body.
  [[nodiscard]] Pose other_from_own(int own, int other) const;
  /// `world_from_bone` with the middle of the bone's body at `focus`.
  [[nodiscard]] Pose pose_around(int bone, const Vec3& focus) const;
  /// The nearest bone of its body that `is_placed`; -1 if there is none.
  [[nodiscard]] int nearest_placed(int bone, const std::vector<bool>& is_placed) const;

 private:
  struct Place {
    int body = -1;
    Pose body_from_bone{};
    Vec3 centre{};  ///< In the body's coordinate system.
  };

  std::vector<Place> places_;
};

}  // namespace bonetrack::ui
