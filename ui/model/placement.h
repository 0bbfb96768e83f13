#pragma once

#include "libtracker/estimation/hints.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

/// Puts the current bone in place by clicks: one on it in each view, or three landmarks, each first on the
/// bone's surface and then in each view. Going to another bone or frame ends it.
class Placement {
 public:
  explicit Placement(Session& session);

  /// These two throw InputError where the bone cannot be placed.
  void begin_by_click();
  void begin_by_landmarks();
  void cancel();

  [[nodiscard]] bool is_active() const { return !marks_.empty(); }
  [[nodiscard]] bool wants_surface_point() const { return is_active() && wants_surface_point_; }
  /// What to click next.
  [[nodiscard]] std::string instruction() const;
  /// The last is the one being clicked.
  [[nodiscard]] const std::vector<Landmark>& marks() const { return marks_; }
  [[nodiscard]] bool uses_landmarks() const { return uses_landmarks_; }

  /// Takes the first point of the bone along a ray in the world, if it meets the bone.
  void click_surface(const Ray& ray);
  void click_view(int camera, const Vec2& pixel);

 private:
  void begin(bool landmarks);
  void add_mark();
  void finish();

  Session* session_;
  std::vector<Landmark> marks_;
  bool uses_landmarks_ = false;
  bool wants_surface_point_ = false;
  Subscription subscription_;
};

/// The mean of the voxels that are not 0.
double typical_density(const Volume& volume);
/// Where a ray in the world first enters a bone, in the bone's frame.
std::optional<Vec3> surface_point(const Bone& bone, const Pose& world_from_bone, const Ray& ray);

/// The shown bone that a ray meets. Of several, the one after the current bone, so that clicks go round them.
std::optional<int> bone_along(const Document& document, const Ray& ray);

}  // namespace bonetrack::ui
