#pragma once

#include "libtracker/estimation/nested_volumes.h"
#include "libtracker/estimation/pieces.h"

namespace bonetrack {

/// Where a piece meets another in their CT.
struct Joint {
  int other = 0;
  Pose other_from_own{};
  Vec3 point{};  ///< In the piece's own coordinates.
};

enum class PieceKind : std::uint8_t { kUnused, kListed, kHeld, kUnreported };

/// The pieces' sizes, and how they hang together. A piece is named by its index among the trial's bones.
class Skeleton {
 public:
  /// `pieces` and `models` must outlive it.
  Skeleton(const Pieces& pieces, const Models& models, const Plan& plan);

  /// One more than the greatest index.
  [[nodiscard]] int count() const { return static_cast<int>(kinds_.size()); }
  /// The large before the small, which are harder to find and explain less; the unreported last.
  [[nodiscard]] const std::vector<int>& order() const { return order_; }
  [[nodiscard]] PieceKind kind(int piece) const { return kinds_[piece]; }
  [[nodiscard]] const Bone& bone(int piece) const { return pieces_->trial.bones[piece]; }
  [[nodiscard]] const Vec3& centre(int piece) const { return bone(piece).centre; }
  [[nodiscard]] const Shape& shape(int piece) const { return models_->shape(piece); }
  /// The root of the area that it covers.
  [[nodiscard]] double size_mm(int piece) const;
  [[nodiscard]] double pixel_mm() const { return models_->pixel_mm(0); }
  /// How far apart two poses put a piece's points, in its lengths.
  [[nodiscard]] double lengths_between(int piece, const Pose& a, const Pose& b) const;
  /// The share of a piece that lies within another; 0 where one belongs there, as a part or an implant does.
  [[nodiscard]] double overlap(int piece, const Pose& pose, int other, const Pose& other_pose) const;

  [[nodiscard]] const std::vector<Body>& bodies() const { return pieces_->bodies; }
  /// Empty unless it belongs to a body.
  [[nodiscard]] const std::vector<Joint>& joints(int piece) const { return joints_[piece]; }
  /// Whether enough of its CT is drawn to explain what lies around it in the images, and to hold it in place.
  [[nodiscard]] bool is_surrounded(int piece) const;
  /// That of the thinner of its two pieces.
  [[nodiscard]] double joint_width_mm(int piece, const Joint& joint) const {
    return std::min(shape(piece).width_mm, shape(joint.other).width_mm);
  }
  [[nodiscard]] const std::map<int, Part>& parts() const { return parts_; }
  [[nodiscard]] const NestedVolumes& nested_volumes() const { return nested_volumes_; }
  /// Whether they are of about the same size, and so may be taken for each other.
  [[nodiscard]] bool are_twins(int a, int b) const;
  [[nodiscard]] bool are_nested(int a, int b) const;

 private:
  void join(const Body& body);

  const Pieces* pieces_;
  const Models* models_;
  std::vector<PieceKind> kinds_;
  std::vector<int> order_;
  std::vector<Shape> probes_;  ///< Only a few of the points.
  std::vector<std::vector<Joint>> joints_;
  std::map<int, Part> parts_;
  NestedVolumes nested_volumes_;
};

}  // namespace bonetrack
