#include "libtracker/estimation/depth_search.h"

#include <utility>

namespace bonetrack {
namespace {

constexpr double kTiltDegrees = 4;
constexpr double kDistanceShare = 0.02;

/// `known`, moved to the place and the rotation in the image that `found` has.
Pose in_place_of(const Pose& found, const Pose& known, const Vec3& centre, const Vec3& source) {
  const Vec3 ray = normalized(found * centre - source);
  const Vec3 place = source + norm(known * centre - source) * ray;
  return moved(
      known, centre,
      {place - known * centre, dot(motion_between(known, found, centre).rotation_radians, ray) * ray});
}

std::vector<Pose> poses_to_try(const FrameState& state, int piece, const Vec3& source) {
  const Vec3& centre = state.fit.context().skeleton->centre(piece);
  const Pose& found = state.fit.leader(piece)->pose;
  std::vector<Pose> poses = state.fit.expectation(piece).poses;
  if (const std::optional<Pose> last = state.histories[piece].last_pose()) poses.push_back(*last);
  for (Pose& pose : poses) pose = in_place_of(found, pose, centre, source);

  const Vec3 ray = found * centre - source;
  for (const double sign : {-1.0, 1.0}) {
    poses.push_back(moved(found, centre, {sign * kDistanceShare * ray, {}}));
    for (const Vec3& axis : state.fit.context().skeleton->shape(piece).axes.rows)
      poses.push_back(moved(found, centre, {{}, sign * radians(kTiltDegrees) * (found.rotation * axis)}));
  }
  return poses;
}

}  // namespace

void search_depths(FrameState& state) {
  const auto& [matcher, skeleton, limits, job] = state.fit.context();
  Proposals proposals;
  std::map<int, Expectation> expectations;
  for (const int piece : skeleton->order()) {
    const std::optional<Vec3>& source = skeleton->shape(piece).lone_source;
    if (!source || !skeleton->joints(piece).empty() || !state.work[piece].active ||
        state.fit.leader(piece) == nullptr)
      continue;
    for (const Pose& pose : poses_to_try(state, piece, *source))
      proposals[piece].push_back({.pose = pose, .first_level = matcher->models().choice_level()});
    // The motion would keep it on a wrong tilt, once it has one.
    expectations[piece] = std::exchange(state.fit.expectation(piece), {});
  }
  // Their fits differ too little at any but the finest level.
  if (!proposals.empty()) state.fit.decide(proposals);
  for (auto& [piece, expectation] : expectations) state.fit.expectation(piece) = std::move(expectation);
}

}  // namespace bonetrack
