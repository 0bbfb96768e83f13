#include "libtracker/estimation/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "libtracker/base/error.h"

namespace bonetrack {
namespace {

void require_index(std::string_view what, int index, std::size_t count) {
  if (index < 0 || static_cast<std::size_t>(index) >= count) {
    throw InputError(fmt::format("there is no {} {}: the trial has {}, counted from 0", what, index, count));
  }
}

Cost resolved_cost(const TrackOptions& options) {
  const bool classic_method = options.method != Method::kAuto;
  if (options.cost == Cost::kAuto) return classic_method ? Cost::kNcc : Cost::kAuto;
  const bool classic_cost = options.cost == Cost::kNcc || options.cost == Cost::kSad;
  if (classic_method && !classic_cost)
    throw InputError(
        "the methods pso and simplex take the costs ncc and sad; the other costs go with the method auto");
  return options.cost;
}

void add_hints(Plan& plan, const Trial& trial, const Hints& hints) {
  const auto place_of = [&](const auto& hint) {
    require_index("bone", hint.bone, trial.bones.size());
    require_index("frame", hint.frame, trial.frame_count());
    if (std::ranges::find(plan.bones, hint.bone) == plan.bones.end())
      throw InputError(fmt::format("a hint is for {}, which is not among the bones to track",
                                   trial.bones[hint.bone].name));
    const auto [low, high] = std::minmax(plan.frames.front(), plan.frames.back());
    if (hint.frame < low || hint.frame > high)
      throw InputError(fmt::format("a hint is for frame {}, which is not among those to track", hint.frame));
    return std::pair(hint.bone, hint.frame);
  };
  for (const PointHint& hint : hints.points)
    plan.clicks[place_of(hint)] = triangulate(trial.cameras(), hint.pixels);
  std::map<std::pair<int, int>, std::vector<Landmark>> groups;
  for (const Landmark& landmark : hints.landmarks) groups[place_of(landmark)].push_back(landmark);
  for (const auto& [place, landmarks] : groups)
    plan.starts[place.first][place.second] = pose_from_landmarks(trial, landmarks);
}

}  // namespace

Vec3 focus_of(const Trial& trial, const Tracks& tracks) {
  const std::vector<Camera> cameras = trial.cameras();
  Vec3 sum{};
  int count = 0;
  // Two cameras know where they look, and that does not depend on how good a start is.
  for (std::size_t bone = 0; cameras.size() == 1 && bone < std::min(tracks.size(), trial.bones.size());
       ++bone) {
    const std::optional<Pose> pose = pose_at(tracks[bone], 0, trial.bones[bone].centre);
    if (!pose || depth_of(cameras.front(), *pose * trial.bones[bone].centre) < 1) continue;
    sum += *pose * trial.bones[bone].centre;
    ++count;
  }
  return count > 0 ? sum / count : common_focus(cameras);
}

std::optional<Pose> Plan::start_of(int piece, int frame) const {
  const bool exists = piece < std::ssize(starts) && frame >= 0 && frame < std::ssize(starts[piece]);
  return exists ? starts[piece][frame] : std::nullopt;
}

Plan make_plan(const Trial& trial, const TrackOptions& options, const Job& job) {
  const int frame_count = trial.frame_count();
  if (frame_count == 0) throw InputError("the trial has no frames");
  if (trial.bones.empty()) throw InputError("the trial has no bones");
  Plan plan{.bones = options.bones, .cost = resolved_cost(options), .keys = options.start};
  if (plan.bones.empty()) {
    plan.bones.resize(trial.bones.size());
    std::iota(plan.bones.begin(), plan.bones.end(), 0);
  }
  std::ranges::sort(plan.bones);
  plan.bones.erase(std::unique(plan.bones.begin(), plan.bones.end()), plan.bones.end());
  for (const int bone : plan.bones) require_index("bone", bone, trial.bones.size());

  const int first = options.first_frame.value_or(0);
  const int last = options.last_frame.value_or(frame_count - 1);
  require_index("frame", first, frame_count);
  require_index("frame", last, frame_count);
  for (int i = 0; i <= std::abs(last - first); ++i)
    plan.frames.push_back(first <= last ? first + i : first - i);

  if (plan.keys.empty()) plan.keys.resize(trial.bones.size());
  if (plan.keys.size() != trial.bones.size()) {
    throw InputError(fmt::format("the starting poses are for {} bones, but the trial has {}",
                                 plan.keys.size(), trial.bones.size()));
  }
  if (std::ssize(plan.keys.front()) > frame_count) {
    job.warn(fmt::format("the starting poses have {} frames and the trial only {}; the rest are ignored",
                         plan.keys.front().size(), frame_count));
  }
  for (Track& keys : plan.keys) keys.resize(frame_count);
  plan.starts = plan.keys;
  add_hints(plan, trial, options.hints);
  plan.focus = focus_of(trial, plan.starts);
  return plan;
}

}  // namespace bonetrack
