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
  if (options.grood_suntay) {
    return {{"flexion", "degrees"}, {"adduction", "degrees"}, {"external_rotation", "degrees"},
            {"lateral", "mm"},      {"anterior", "mm"},       {"distraction", "mm"}};
  }
  Curves curves;
  for (const int axis : options.order) curves.push_back({{'r', "xyz"[axis]}, "degrees"});
  for (const char axis : {'x', 'y', 'z'}) curves.push_back({{'t', axis}, "mm"});
  return curves;
}

/// Grood and Suntay's translations are projections on the proximal x axis, the floating axis and the distal z
/// axis; the others lie along the proximal axes.
Vec3 joint_translation(const Pose& pose, const JointOptions& options) {
  const Vec3& translation = pose.translation;
  if (!options.grood_suntay) return translation;
  const double about_x = radians(cardan_angles(pose.rotation, {0, 1, 2}).x);
  const Vec3 floating{0, std::cos(about_x), std::sin(about_x)};
  return {translation.x, dot(translation, floating), -dot(translation, pose.rotation.column(2))};
}

}  // namespace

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
    angles = cardan_angles(whole.rotation * transposed(neutral.rotation),
                           options.grood_suntay ? AxisOrder{0, 1, 2} : options.order, angles);
    // The axes of projection move with the joint, so each pose is projected on its own before the two are
    // compared.
    const Vec3 translation = joint_translation(whole, options) - joint_translation(neutral, options);
    const double sign = options.grood_suntay ? -1 : 1;
    const SixNumbers values{sign * angles.x, angles.y,      sign * angles.z,
                            translation.x,   translation.y, translation.z};
    for (std::size_t i = 0; i < values.size(); ++i) curves[i].values[frame] = values[i];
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
