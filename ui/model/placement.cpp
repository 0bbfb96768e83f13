#include "ui/model/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libtracker/base/error.h"
#include "ui/model/key_edits.h"
#include "ui/model/tracking.h"

namespace bonetrack::ui {
namespace {

constexpr std::size_t kLandmarks = 3;

}  // namespace

double typical_density(const Volume& volume) {
  // A sample is enough, and a prime stride does not fall in step with the rows.
  const std::size_t stride = volume.voxels.size() > 1'000'000 ? 101 : 1;
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < volume.voxels.size(); i += stride) {
    sum += volume.voxels[i];
    count += volume.voxels[i] > 0 ? 1 : 0;
  }
  return std::max(sum, 1.0) / std::max(count, 1.0);
}

std::optional<Vec3> surface_point(const Bone& bone, const Pose& world_from_bone, const Ray& ray) {
  const Volume& volume = *bone.volume;
  const Pose bone_from_world = inverse(world_from_bone);
  const Affine voxel_from_bone = inverse(volume.bone_from_voxel);
  const double reach = norm(volume.bone_from_voxel.linear *
                            Vec3{1.0 * volume.size[0], 1.0 * volume.size[1], 1.0 * volume.size[2]});
  const Vec3 to_centre = world_from_bone * bone.centre - ray.origin;
  if (norm(cross(to_centre, ray.direction)) > reach) return std::nullopt;
  const double middle = dot(to_centre, ray.direction);
  const double level = 0.3 * typical_density(volume);
  constexpr int kSteps = 4000;
  for (int step = -kSteps; step <= kSteps; ++step) {
    const Vec3 point = bone_from_world * (ray.origin + (middle + reach * step / kSteps) * ray.direction);
    if (sample(volume, voxel_from_bone * point) > level) return point;
  }
  return std::nullopt;
}

std::optional<int> bone_along(const Document& document, const Ray& ray) {
  for (int step = 1; document.has_shapes() && step <= document.bone_count(); ++step) {
    const int bone = (document.bone() + step) % document.bone_count();
    if (document.is_shown(bone) &&
        surface_point(document.trial().bones[bone], document.pose(bone, document.frame()), ray))
      return bone;
  }
  return std::nullopt;
}

Placement::Placement(Session& session)
    : session_(&session),
      subscription_(session.document.observe(kFrame | kSelection, [this] { cancel(); })) {}

void Placement::begin_by_click() {
  begin(false);
}

void Placement::begin_by_landmarks() {
  if (session_->document.trial().views.size() < 2) throw InputError("Landmarks need two cameras.");
  begin(true);
}

void Placement::begin(bool landmarks) {
  const Document& document = session_->document;
  if (const std::string obstacle = document.obstacle(document.bone()); !obstacle.empty())
    throw InputError(obstacle);
  session_->require_idle();
  marks_.clear();
  uses_landmarks_ = landmarks;
  add_mark();
}

void Placement::add_mark() {
  Document& document = session_->document;
  marks_.push_back({document.bone(), document.frame(), {}, Sighting(document.trial().views.size())});
  wants_surface_point_ = uses_landmarks_;
  document.announce(kView);
}

void Placement::cancel() {
  if (!std::exchange(marks_, {}).empty()) session_->document.announce(kView);
}

std::string Placement::instruction() const {
  if (!is_active()) return {};
  const std::string& name = session_->document.source(marks_.back().bone).name;
  const std::string count =
      uses_landmarks_ ? fmt::format("Landmark {} of {}: ", marks_.size(), kLandmarks) : "";
  if (wants_surface_point_)
    return fmt::format("{}click a point of {} in the 3D view that the X-rays show well.", count, name);
  const bool started =
      std::ranges::any_of(marks_.back().pixels, [](const auto& at) { return at.has_value(); });
  if (started) return count + "Click the same point in the other view; it lies on the dashed line.";
  return uses_landmarks_ ? count + "Click that point in a camera's view."
                         : fmt::format("Click the middle of {} in a camera's view.", name);
}

void Placement::click_surface(const Ray& ray) {
  if (!wants_surface_point()) return;
  Document& document = session_->document;
  const int bone = document.bone();
  const std::optional<Vec3> point =
      surface_point(document.trial().bones[bone], document.pose(bone, document.frame()), ray);
  if (!point) return;
  marks_.back().in_bone = *point;
  wants_surface_point_ = false;
  document.announce(kView);
}

void Placement::click_view(int camera, const Vec2& pixel) {
  if (!is_active() || wants_surface_point_) return;
  Sighting& pixels = marks_.back().pixels;
  pixels.at(camera) = pixel;
  // Two views fix a point, and a third may not even show it.
  const auto clicked = std::ranges::count_if(pixels, [](const auto& at) { return at.has_value(); });
  if (clicked < std::min<std::ptrdiff_t>(2, std::ssize(pixels))) {
    session_->document.announce(kView);
  } else if (uses_landmarks_ && marks_.size() < kLandmarks) {
    add_mark();
  } else {
    session_->attempt([this] { finish(); }, Notice::Level::kError);
  }
}

void Placement::finish() {
  Document& document = session_->document;
  const std::vector<Landmark> marks = marks_;
  cancel();
  if (uses_landmarks_) {
    set_pose(document, pose_from_landmarks(document.corrected_trial(), marks), "Place Bone");
    session_->hint("Placed. C fits it to the images.");
    return;
  }
  // The search will rotate this bone alone, so the others must not be given keys beside it.
  document.set_bone(document.bone());
  const Sighting& pixels = marks.front().pixels;
  Pose pose = document.pose(document.bone(), document.frame());
  pose.translation += triangulate(document.corrected_trial().cameras(), pixels) -
                      pose * document.trial().bones[document.bone()].centre;
  set_pose(document, pose, "Place Bone");
  find_at(*session_, pixels);
}

}  // namespace bonetrack::ui
