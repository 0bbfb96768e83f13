#include "libtracker/estimation/reflection.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr int kReachFrames = 4;
/// A pose that moves steadily, with its reflection this far away, cannot have changed over; so more frames
/// speak for it.
constexpr double kApartDegrees = 30;
constexpr int kLongestReachFrames = 30;
constexpr double kDeviations = 2;
/// Far enough from a pose that a fit does not slide back to it.
constexpr double kTiltDegrees = 15;

Mat3 mirror_across(const Vec3& normal) {
  const Mat3 unit;
  return from_rows(unit[0] - 2 * normal.x * normal, unit[1] - 2 * normal.y * normal,
                   unit[2] - 2 * normal.z * normal);
}

/// A bent bone has no plane of symmetry, so its other tilt may lie near none of its reflections. It is also
/// sought with the long axis tipped towards the source, and away from it.
std::vector<Candidate> other_tilts(const Skeleton& skeleton, int piece, const Pose& pose) {
  std::vector<Candidate> poses = reflections_of(skeleton, piece, pose);
  const Shape& shape = skeleton.shape(piece);
  const Vec3 place = pose * skeleton.centre(piece);
  const Vec3 hinge = cross(normalized(place - shape.lone_source.value()), pose.rotation * shape.axes[0]);
  // Seen end on, a tilt shows across the ray.
  if (norm(hinge) < 0.5) return poses;
  for (const double tilt : {-kTiltDegrees, kTiltDegrees})
    poses.push_back({moved(pose, skeleton.centre(piece), {{}, radians(tilt) * normalized(hinge)})});
  return poses;
}

void offer_tilt(FrameState& state, int piece, const Pose& pose) {
  FrameFit& fit = state.fit;
  PieceWork& work = state.work[piece];
  work.led_to.push_back(pose);
  fit.expectation(piece).poses.push_back(pose);
  fit.offer({{piece, {{.pose = pose, .first_level = fit.context().matcher->models().choice_level()}}}});
  if (work.searched && fit.leader(piece) != nullptr) work.searched->first = fit.leader(piece)->pose;
}

void weigh_reflection(FrameState& state, int piece) {
  FrameFit& fit = state.fit;
  PieceWork& work = state.work[piece];
  const auto& [matcher, skeleton, limits, job] = fit.context();
  const Pose pose = fit.leader(piece)->pose;
  std::vector<Candidate> rivals = fit.at_finest(piece, other_tilts(*skeleton, piece, pose));
  const auto degrees_from = [](const Pose& a, const Candidate& b) {
    return pose_error(a, b.pose, {}).degrees;
  };
  const Candidate own =
      std::ranges::min(rivals, {}, [&](const Candidate& one) { return degrees_from(pose, one); });
  // A fit can stall on the flat slope between two tilts. The margins below are those of where it slides to.
  if (degrees_from(pose, own) > limits->rival_degrees) {
    offer_tilt(state, piece, own.pose);
    const double apart = fit.leader(piece) != nullptr ? degrees_from(fit.leader(piece)->pose, own) : 0;
    if (apart > limits->rival_degrees) {
      work.reflection = {.degrees = apart, .has_stalled = true};
      return;
    }
  }
  std::erase_if(rivals, [&](const Candidate& one) {
    return degrees_from(own.pose, one) < limits->least_reflection_degrees;
  });
  if (rivals.empty()) return;

  const Candidate& rival = rivals.front();
  const auto margin_over = [&](const Candidate& one) {
    return image_score(own.merit(), *fit.context().limits) - image_score(one.merit(), *fit.context().limits);
  };
  const double margin = margin_over(rival);
  work.reflection = {degrees_from(own.pose, rival), margin};
  for (const Candidate& one : rivals) {
    if (margin_over(one) < limits->mirror_margin)
      work.reflection->farthest_degrees =
          std::max(work.reflection->farthest_degrees, degrees_from(own.pose, one));
  }
  if (state.histories[piece].keeps_side(margin) || work.told) return;
  work.reflection->margin = -margin;
  fit.remove(piece);
  offer_tilt(state, piece, rival.pose);
}

}  // namespace

std::vector<Candidate> reflections_of(const Skeleton& skeleton, int piece, const Pose& pose) {
  const Shape& shape = skeleton.shape(piece);
  std::vector<Candidate> poses;
  if (!shape.lone_source) return poses;
  const Vec3 place = pose * skeleton.centre(piece);
  for (const Vec3& axis : shape.axes.rows) {
    const Mat3 rotation =
        mirror_across(normalized(place - *shape.lone_source)) * pose.rotation * mirror_across(axis);
    poses.push_back({{rotation, place - rotation * skeleton.centre(piece)}});
  }
  return poses;
}

bool is_reflection(const Skeleton& skeleton, int piece, const Pose& a, const Pose& b,
                   const FitLimits& limits) {
  return std::ranges::any_of(reflections_of(skeleton, piece, a), [&](const Candidate& one) {
    return apparent_error(one.pose, b, skeleton.centre(piece), skeleton.shape(piece))
        .within(2 * limits.rival_pixels * skeleton.pixel_mm(), 2 * limits.rival_degrees);
  });
}

void weigh_reflections(FrameState& state) {
  const Skeleton& skeleton = *state.fit.context().skeleton;
  for (const int piece : skeleton.order()) {
    // A bone among many of its CT is held on its side by its joints.
    if (skeleton.shape(piece).lone_source && !skeleton.is_surrounded(piece) && state.work[piece].active &&
        skeleton.kind(piece) == PieceKind::kListed && state.standing(piece) != Standing::kLost)
      weigh_reflection(state, piece);
  }
}

bool beats_reflection(std::span<const Measurement> measurements, int frame, const FitLimits& limits) {
  if (measurements[frame].reflection.value().has_stalled) return false;
  double sum = 0;
  double squares = 0;
  double count = 0;
  const auto add = [&](const Measurement& one, int side) {
    const double margin = side * std::min(one.reflection.value().margin, limits.mirror_margin);
    sum += margin;
    squares += margin * margin;
    ++count;
  };
  add(measurements[frame], 1);
  for (const int step : {-1, 1}) {
    const Measurement* last = &measurements[frame];
    int side = 1;
    bool may_have_crossed = false;
    for (int other = frame + step; other >= 0 && other < std::ssize(measurements); other += step) {
      const Measurement& one = measurements[other];
      const double apart = one.reflection ? one.reflection->degrees : 0;
      const bool changes_over =
          one.reflection &&
          pose_error(one.pose.value(), last->pose.value(), {}).degrees > std::max(apart / 2, kApartDegrees);
      may_have_crossed = may_have_crossed || changes_over || apart < kApartDegrees;
      if (std::abs(other - frame) > (may_have_crossed ? kReachFrames : kLongestReachFrames)) break;
      if (!one.reflection) continue;
      // What speaks for a frame on the other side speaks against this one.
      side = changes_over ? -side : side;
      add(one, side);
      last = &one;
    }
  }
  const double variance = std::max(squares / count - std::pow(sum / count, 2), 0.0) +
                          std::pow(limits.least_reflection_scatter, 2);
  return sum > kDeviations * std::sqrt(count * variance);
}

}  // namespace bonetrack
