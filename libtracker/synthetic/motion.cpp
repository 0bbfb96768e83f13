#include "libtracker/synthetic/motion.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "libtracker/base/error.h"
#include "libtracker/synthetic/joints.h"
#include "libtracker/synthetic/streams.h"

namespace bonetrack::synthetic {
namespace {

constexpr Vec3 kLimbRadians{radians(18), radians(8), radians(8)};  // About its length, width and depth.
constexpr double kTravelShare = 0.15;                              // Of the field's radius, on each axis.
constexpr double kFastestRate = 1.2;  // Radians of a sway a frame; faster motion would no longer look smooth.
constexpr double kLeavingShare = 0.4;  // Of the trial, each way.

/// A value up to `most` at which `fits` is about to fail; `most` if it never does.
double greatest_fitting(double most, const std::function<bool(double)>& fits) {
  if (fits(most)) return most;
  double low = 0;
  for (int round = 0; round < 20; ++round) {
    const double middle = (low + most) / 2;
    (fits(middle) ? low : most) = middle;
  }
  return low;
}

/// The limb's path, apart from how fast it is followed.
struct Path {
  Vec3 pivot{};  ///< The middle of the listed bones, at rest.
  Vec3 home{};   ///< The place in the world about which the pivot travels.
  Sway rotation_radians{};
  Sway travel_mm{};
  Vec3 excursion_mm{};  ///< Where it goes when it leaves the field.
};

Vec3 middle_of(const Skeleton& skeleton, const std::vector<int>& listed) {
  Vec3 middle;
  for (const Vec3& axis : skeleton.base().body.axes.rows) {
    std::vector<double> positions;
    for (const int index : listed) {
      for (const Vec3& point : skeleton.members[index].body.surface) positions.push_back(dot(point, axis));
    }
    const auto [low, high] = std::ranges::minmax(positions);
    middle += (low + high) / 2 * axis;
  }
  return middle;
}

/// Towards the limb's base, and as nearly across all views as can be.
Vec3 way_out(const Skeleton& skeleton, const Field& field, const Vec3& pivot) {
  const Member& base = skeleton.base();
  const Vec3 towards_base = shaft_direction(base).value_or(base.centre - pivot);
  const Vec3 first = normalized(field.middle - source_position(field.cameras.front()));
  const Vec3 across = cross(first, normalized(field.middle - source_position(field.cameras.back())));
  if (norm(across) < 0.2) return rotation_towards(first, towards_base).column(0);
  return (dot(across, towards_base) < 0 ? -1 : 1) * normalized(across);
}

/// How far the limb must go for every listed bone to be outside every image, however it sways.
double leaving_distance(const Skeleton& skeleton, const std::vector<int>& listed, const Field& field,
                        const Path& path, const Vec3& way) {
  double reach_mm = 0;
  for (const int index : listed) {
    for (const Vec3& point : skeleton.members[index].body.surface) {
      reach_mm = std::max(reach_mm, norm(point - path.pivot));
    }
  }
  double image_mm = 0;
  for (const Camera& camera : field.cameras) {
    const Vec3 in_image = camera.camera_from_world.rotation * way;
    const double half_extent =
        (std::abs(in_image.x) * camera.width + std::abs(in_image.y) * camera.height) / 2;
    image_mm = std::max(image_mm, half_extent * pixel_size_at(camera, field.middle));
  }
  return 1.1 * image_mm + reach_mm + path.travel_mm.amplitude.z;
}

Path make_path(const Skeleton& skeleton, const std::vector<int>& listed, const Field& field,
               const MotionOptions& options, Random& random) {
  Path path{.pivot = middle_of(skeleton, listed), .home = field.middle};
  const Vec3 way = way_out(skeleton, field, path.pivot);
  const double travel_mm = kTravelShare * field.radius_mm;
  path.rotation_radians = random_sway(skeleton.base().body.axes, kLimbRadians, random);
  path.travel_mm = random_sway(transposed(rotation_towards(way, field.depth)),
                               {travel_mm, travel_mm, 0.7 * travel_mm}, random);
  if (options.impact) path.travel_mm.phase = {};

  if (options.placement == Placement::kHalfOut) {
    path.travel_mm.amplitude.z /= 2;  // Or it would at times be wholly out.
    const Vec3 base = field.middle + skeleton.base().body.middle - path.pivot;
    path.home += greatest_fitting(4 * field.radius_mm,
                                  [&](double mm) {
                                    return std::ranges::all_of(field.cameras, [&](const Camera& camera) {
                                      return field_position(camera, base + mm * way) < 0.97;
                                    });
                                  }) *
                 way;
  } else if (options.placement == Placement::kLeaving) {
    if (options.peak_mm == 0) throw InputError("a limb that does not move cannot leave the field; add speed");
    const double distance_mm = leaving_distance(skeleton, listed, field, path, way);
    // A smooth step peaks at 1.5 times its mean speed, and a tenth of the peak is left for the sway.
    const double step_frames_mm = 1.5 * distance_mm / (0.9 * kLeavingShare);
    if (options.peak_mm * (options.frames - 1) < step_frames_mm) {
      throw InputError(fmt::format(
          "leaving the field and returning takes {:.0f} frames at {} mm a frame, not {}; add frames or speed",
          std::ceil(step_frames_mm / options.peak_mm) + 1, options.peak_mm, options.frames));
    }
    path.excursion_mm = distance_mm * way;
  }
  return path;
}

std::vector<Moves> turning(const Path& path, const Joints& joints, int frames, double rate) {
  std::vector<Moves> motion(frames);
  for (int frame = 0; frame < frames; ++frame) {
    const double from_middle = std::abs(frame / std::max(1.0, frames - 1.0) - 0.5);
    const double away = std::clamp((0.05 + kLeavingShare - from_middle) / kLeavingShare, 0.0, 1.0);
    const Vec3 shift = path.home - path.pivot + away * away * (3 - 2 * away) * path.excursion_mm;
    const Pose limb = moved({}, path.pivot, {shift, path.rotation_radians.at(rate * frame)});
    motion[frame] = joints.at(rate * frame);
    for (Pose& move : motion[frame]) move = limb * move;
  }
  return motion;
}

std::vector<Moves> travelling(std::vector<Moves> motion, const Path& path, bool impact, double rate) {
  const int frames = static_cast<int>(motion.size());
  for (int frame = 0; frame < frames; ++frame) {
    const Vec3 shift = path.travel_mm.at(rate * (impact ? std::abs(frame - frames / 2) : frame));
    for (Pose& move : motion[frame]) move.translation += shift;
  }
  return motion;
}

PoseError peak_step(const std::vector<Moves>& motion, const Skeleton& skeleton,
                    const std::vector<int>& listed) {
  PoseError peak;
  for (std::size_t frame = 1; frame < motion.size(); ++frame) {
    for (const int index : listed) {
      const PoseError step =
          pose_error(motion[frame - 1][index], motion[frame][index], skeleton.members[index].centre);
      peak = {std::max(peak.mm, step.mm), std::max(peak.degrees, step.degrees)};
    }
  }
  return peak;
}

}  // namespace

std::vector<Moves> make_motion(const Skeleton& skeleton, const std::vector<int>& listed, const Field& field,
                               const MotionOptions& options, std::uint64_t seed, const Job& job) {
  Random random = random_for(seed, Stream::kMotion);
  const Path path = make_path(skeleton, listed, field, options, random);
  const Joints joints(skeleton, random);

  // Turning moves the bones' centres too, so its pace is settled first and travel takes what is left.
  const double turn_rate = greatest_fitting(kFastestRate, [&](double rate) {
    return peak_step(turning(path, joints, options.frames, rate), skeleton, listed)
        .within(options.peak_mm, options.peak_degrees);
  });
  const std::vector<Moves> turned = turning(path, joints, options.frames, turn_rate);
  const double travel_rate = greatest_fitting(kFastestRate, [&](double rate) {
    return peak_step(travelling(turned, path, options.impact, rate), skeleton, listed).mm <= options.peak_mm;
  });
  std::vector<Moves> motion = travelling(turned, path, options.impact, travel_rate);

  const PoseError peak = peak_step(motion, skeleton, listed);
  if (options.frames > 1 &&
      (peak.mm < 0.95 * options.peak_mm || peak.degrees < 0.95 * options.peak_degrees)) {
    job.warn(fmt::format(
        "smooth motion of these bones reaches {:.2f} mm and {:.2f} degrees a frame, not {} and {}", peak.mm,
        peak.degrees, options.peak_mm, options.peak_degrees));
  }
  return motion;
}

}  // namespace bonetrack::synthetic
