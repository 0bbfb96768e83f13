#include "libtracker/analysis/joints.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"

namespace bonetrack {
namespace {

Pose between_anatomies(const Pose& proximal_from_distal, const JointOptions& options) {
  const Pose pose =
      inverse(options.proximal_from_anatomy) * proximal_from_distal * options.distal_from_anatomy;
  if (!options.mirror_axis) return pose;
  Mat3 mirror;
  mirror[*options.mirror_axis][*options.mirror_axis] = -1;
  return {mirror * pose.rotation * mirror, mirror * pose.translation};
}

Curves empty_curves(Curves curves, std::size_t frames) {
  for (Curve& curve : curves) curve.values.assign(frames, kNoValue);
  return curves;
}

Curves joint_headings(const JointOptions& options) {
  Curves curves;
  if (options.clinical != nullptr) {
    for (const ClinicalAngle& angle : options.clinical->angles) curves.push_back({angle.name, "degrees"});
    for (const char* name : options.clinical->translations) curves.push_back({name, "mm"});
    return curves;
  }
  for (const int axis : options.order) curves.push_back({{'r', "xyz"[axis]}, "degrees"});
  for (const char axis : {'x', 'y', 'z'}) curves.push_back({{'t', axis}, "mm"});
  return curves;
}

/// A joint coordinate system's translations are projections on its three axes of rotation; the others lie
/// along the proximal axes.
Vec3 joint_translation(const Pose& pose, const JointOptions& options) {
  const Vec3& translation = pose.translation;
  if (options.clinical == nullptr || options.is_euler()) return translation;
  const auto [right, forwards, up] = options.order;
  const double first = radians(cardan_angles(pose.rotation, options.order).x);
  return {translation[right], std::cos(first) * translation[forwards] + std::sin(first) * translation[up],
          -dot(translation, pose.rotation.column(up))};
}

/// The a, b and c of Ry(a) Rx(-b) Ry(c), with b from 0 to 180, and a and c within 180 of those of `previous`.
Vec3 euler_angles(const Mat3& rotation, const Vec3& previous) {
  const double sine = std::hypot(rotation[0].y, rotation[2].y);
  // With no elevation only the sum of the other two is known.
  const double plane = sine < 1e-9 ? radians(previous.x) : std::atan2(-rotation[0].y, -rotation[2].y);
  const double elevation = std::atan2(sine, rotation[1].y);
  const Mat3 rest = rotation_from_vector({elevation, 0, 0}) * rotation_from_vector({0, -plane, 0}) * rotation;
  Vec3 angles{degrees(plane), degrees(elevation), degrees(std::atan2(rest[0].z, rest[0].x))};
  for (const int i : {0, 2}) angles[i] += 360 * std::round((previous[i] - angles[i]) / 360);
  return angles;
}

}  // namespace

void JointOptions::set_angles(std::string_view name) {
  clinical = angle_set_named(name);
  order = clinical != nullptr ? body_axes(clinical->lettering) : parse_axis_order(name);
}

Track relative_track(const Track& proximal, const Track& distal) {
  Track relative(std::max(proximal.size(), distal.size()));
  for (std::size_t frame = 0; frame < std::min(proximal.size(), distal.size()); ++frame) {
    if (proximal[frame] && distal[frame]) relative[frame] = inverse(*proximal[frame]) * *distal[frame];
  }
  return relative;
}

Pose neutral_pose(const Track& proximal, const Track& distal, int frame) {
  const Track relative = relative_track(proximal, distal);
  if (frame < 0 || frame >= std::ssize(relative) || !relative[frame])
    throw InputError(fmt::format("frame {} cannot be the neutral one: both bones need a pose in it", frame));
  return *relative[frame];
}

Curves joint_curves(const Track& proximal, const Track& distal, const JointOptions& options) {
  const Track relative = relative_track(proximal, distal);
  const Pose neutral = options.neutral ? between_anatomies(*options.neutral, options) : Pose{};
  Curves curves = empty_curves(joint_headings(options), relative.size());
  Vec3 angles;
  for (std::size_t frame = 0; frame < relative.size(); ++frame) {
    if (!relative[frame]) continue;
    const Pose whole = between_anatomies(*relative[frame], options);
    const Mat3 rotation = whole.rotation * transposed(neutral.rotation);
    angles =
        options.is_euler() ? euler_angles(rotation, angles) : cardan_angles(rotation, options.order, angles);
    // The axes of projection move with the joint, so each pose is projected on its own before the two are
    // compared.
    const Vec3 translation = joint_translation(whole, options) - joint_translation(neutral, options);
    for (int i = 0; i < 3; ++i) {
      curves[i].values[frame] =
          (options.clinical != nullptr ? options.clinical->angles[i].sign : 1) * angles[i];
      curves[3 + i].values[frame] = translation[i];
    }
  }
  return curves;
}

Curves helical_curves(const Track& proximal, const Track& distal, const JointOptions& options) {
  if (options.helical_step < 0) throw InputError("the helical axis's step cannot be negative");
  const Track relative = relative_track(proximal, distal);
  Curves curves = empty_curves({{"helical_turn", "degrees"},
                                {"helical_slide", "mm"},
                                {"helical_direction_x"},
                                {"helical_direction_y"},
                                {"helical_direction_z"},
                                {"helical_point_x", "mm"},
                                {"helical_point_y", "mm"},
                                {"helical_point_z", "mm"}},
                               relative.size());
  std::optional<Pose> from = options.neutral;
  for (int frame = options.helical_step; frame < std::ssize(relative); ++frame) {
    if (options.helical_step > 0 || !from) from = relative[frame - options.helical_step];
    if (!from || !relative[frame]) continue;
    const Pose motion =
        between_anatomies(*relative[frame], options) * inverse(between_anatomies(*from, options));
    curves[0].values[frame] = degrees(norm(rotation_vector(motion.rotation)));
    const std::optional<HelicalAxis> axis = helical_axis(motion);
    if (!axis) continue;
    curves[1].values[frame] = axis->slide_mm;
    for (int i = 0; i < 3; ++i) {
      curves[2 + i].values[frame] = axis->direction[i];
      curves[5 + i].values[frame] = axis->point[i];
    }
  }
  return curves;
}

Curves world_curves(const Track& track, const Pose& bone_from_frame) {
  return joint_curves(Track(track.size(), Pose{}), track, {.distal_from_anatomy = bone_from_frame});
}

}  // namespace bonetrack
