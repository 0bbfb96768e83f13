#include "libtracker/estimation/prediction.h"

#include <algorithm>

#include "libtracker/estimation/bone_search.h"

namespace bonetrack {
namespace {

constexpr int kCarryingRounds = 3;

void expect(FrameState& state, int piece) {
  const FitLimits& limits = *state.fit.context().limits;
  const Plan& plan = *state.plan;
  const int frame = state.frame;
  const Measurement& old = state.survey->at(piece, frame);
  const History& history = state.histories[piece];
  PieceWork& work = state.work[piece];
  std::optional<Pose> told = plan.start_of(piece, frame);
  // Keys just outside the frames to track are its neighbours too.
  if (!told && frame == plan.frames.front()) told = plan.start_of(piece, frame - plan.step());
  work.told = told.has_value();
  if (const std::optional<Pose> predicted = history.predict(frame)) work.led_to.push_back(*predicted);
  Expectation& expectation = state.fit.expectation(piece);
  expectation.poses = told ? std::vector{*told} : work.led_to;
  if (old.is_seen() && old.margin >= limits.close_margin) expectation.poses.push_back(*old.pose);
  expectation.is_sure =
      history.is_predictable() && !history.is_long_gone() && history.margin() >= limits.close_margin;
  expectation.spread_lengths = told ? limits.first_spread_lengths : history.spread_lengths();
}

/// Places a piece where it was scouted, if it fits well there and its motion leads there.
bool take_scouted(FrameState& state, int piece) {
  const Skeleton& skeleton = *state.fit.context().skeleton;
  PieceWork& work = state.work[piece];
  if (!work.scouted || work.told) return false;
  FrameFit& fit = state.fit;
  const std::optional<Candidate> before =
      fit.leader(piece) != nullptr ? std::optional(*fit.leader(piece)) : std::nullopt;
  fit.place(piece, *work.scouted);
  // Unlisted bone that fits weakly is tried where its neighbours carry it in any case.
  const Standing least = skeleton.kind(piece) == PieceKind::kListed ? Standing::kGood : Standing::kWeak;
  work.is_as_scouted =
      state.standing(piece) >= least &&
      state.miss_lengths(piece).value_or(1) < fit.expectation(piece).spread_lengths &&
      !(before && are_rivals(skeleton, piece, before->pose, work.scouted->pose, *fit.context().limits));
  if (work.is_as_scouted) {
    work.followed = work.scouted->pose;
  } else if (before) {
    fit.place(piece, *before);
  } else {
    fit.remove(piece);
  }
  return work.is_as_scouted;
}

void follow_own_motion(FrameState& state) {
  FrameFit& fit = state.fit;
  const auto& [matcher, skeleton, limits, job] = fit.context();
  Proposals proposals;
  for (const int piece : skeleton->order()) {
    const Measurement& old = state.survey->at(piece, state.frame);
    const PieceWork& work = state.work[piece];
    expect(state, piece);
    if (skeleton->kind(piece) == PieceKind::kHeld) {
      if (const std::optional<Pose> key = state.plan->start_of(piece, state.frame))
        fit.place(piece, {*key, {1, 1, 1}});
      continue;
    }
    if (old.is_seen()) fit.place(piece, {*old.pose, old.choice});
    if (!work.active || take_scouted(state, piece)) continue;
    std::vector<Candidate>& candidates = proposals[piece];
    if (!work.told && work.led_to.empty()) continue;
    const Pose& guess = fit.expectation(piece).poses.front();
    // Coarse levels can lead a good guess astray in its weak directions.
    candidates = {{guess}, {.pose = guess, .first_level = matcher->models().choice_level()}};
    // After an impact, a bone is nearer to where it was than to where it was heading.
    if (!work.told && skeleton->kind(piece) == PieceKind::kListed)
      candidates.push_back({*state.histories[piece].last_pose()});
  }
  if (!proposals.empty()) fit.offer(proposals);
  for (const auto& [piece, candidates] : proposals) {
    if (fit.leader(piece) != nullptr) state.work[piece].followed = fit.leader(piece)->pose;
  }
}

/// Where it is if it has moved with its nearest large neighbour since it last fitted well, and if their joint
/// is as it was scanned.
std::vector<Pose> carried_poses(const FrameState& state, int piece) {
  const FrameFit& fit = state.fit;
  const Skeleton& skeleton = *fit.context().skeleton;
  const auto fits = [&](int other) { return other != piece && state.standing(other) == Standing::kGood; };
  std::vector<Pose> poses;
  if (const std::optional<int> then = state.histories[piece].last_good_frame()) {
    const Pose& own = *state.survey->at(piece, *then).pose;
    double nearest = 1e300;
    for (const int other : skeleton.order()) {
      const Measurement& before = state.survey->at(other, *then);
      if (!before.is_seen() || !fits(other)) continue;
      const double distance = norm(*before.pose * skeleton.centre(other) - own * skeleton.centre(piece)) /
                              skeleton.size_mm(other);
      if (distance < nearest) poses = {fit.leader(other)->pose * inverse(*before.pose) * own};
      nearest = std::min(nearest, distance);
    }
  }
  const Joint* largest = nullptr;
  for (const Joint& joint : skeleton.joints(piece)) {
    if (fits(joint.other) &&
        (largest == nullptr || skeleton.size_mm(joint.other) > skeleton.size_mm(largest->other)))
      largest = &joint;
  }
  if (largest != nullptr) poses.push_back(fit.leader(largest->other)->pose * largest->other_from_own);
  return poses;
}

/// Those of `carried_poses` that are worth trying, and are not among `tried`.
std::vector<Candidate> carried(FrameState& state, int piece, std::vector<Pose>& tried) {
  FrameFit& fit = state.fit;
  const Skeleton& skeleton = *fit.context().skeleton;
  const Models& models = fit.context().matcher->models();
  std::vector<Pose> poses = carried_poses(state, piece);
  if (!poses.empty() && state.histories[piece].last_good_frame())
    state.work[piece].led_to.push_back(poses.front());
  const auto part = skeleton.parts().find(piece);
  const bool is_part = part != skeleton.parts().end();
  if (is_part && fit.leader(part->second.whole) != nullptr)
    poses = {fit.leader(part->second.whole)->pose * part->second.whole_from_part};
  if (fit.leader(piece) != nullptr) tried.push_back(fit.leader(piece)->pose);
  const bool is_good = state.standing(piece) == Standing::kGood;
  // A bone in a tight joint can creep off in a direction that hardly costs it any fit.
  const bool is_worth_trying =
      !is_good || is_part || (!skeleton.joints(piece).empty() && skeleton.kind(piece) == PieceKind::kListed);
  std::vector<Candidate> candidates;
  for (const Pose& pose : poses) {
    const auto is_same = [&](const Pose& other) {
      return pose_distance(pose, other, skeleton.centre(piece), skeleton.shape(piece)) <
             kSamePixels * models.pixel_mm(models.choice_level());
    };
    if (!fit.expectation(piece).poses.empty()) fit.expectation(piece).poses.push_back(pose);
    if (!is_worth_trying || std::ranges::any_of(tried, is_same)) continue;
    tried.push_back(pose);
    candidates.push_back({.pose = pose, .first_level = models.choice_level()});
    if (!is_good) candidates.push_back({pose});
  }
  return candidates;
}

void search_near(FrameState& state, int piece) {
  FrameFit& fit = state.fit;
  PieceWork& work = state.work[piece];
  const History& history = state.histories[piece];
  const auto& clicks = state.plan->clicks;
  if (const auto click = clicks.find({piece, state.frame}); click != clicks.end()) {
    fit.expectation(piece).poses.clear();
    work.told = false;
    search_at_click(fit, piece, click->second);
    if (fit.leader(piece) != nullptr) work.searched = {fit.leader(piece)->pose, kTold};
    return;
  }
  const std::vector<Pose>& expected = fit.expectation(piece).poses;
  const bool is_as_expected = state.survey->at(piece, state.frame).is_seen() ||
                              state.miss_lengths(piece).value_or(1) < fit.context().limits->video_lengths;
  if (work.told && !is_as_expected && fit.context().skeleton->shape(piece).is_raw_crop) {
    const double margin = search_around_start(fit, piece, expected.front());
    if (fit.leader(piece) == nullptr) return;
    // A start vouches only for a place that stands out around it.
    work.told = margin >= fit.context().limits->close_margin;
    work.searched = {fit.leader(piece)->pose, margin};
    fit.expectation(piece).poses = {fit.leader(piece)->pose};
    return;
  }
  if (expected.empty() || (state.standing(piece) == Standing::kGood && is_as_expected)) return;
  // Its own motion says more than a neighbour's, for as long as it has been fitting well.
  const bool by_itself =
      work.told || work.led_to.empty() ||
      (history.is_predictable() && std::abs(history.last_good_frame().value_or(-9) - state.frame) == 1);
  if (search_nearby(fit, piece, by_itself ? Pose(expected.front()) : Pose(work.led_to.back()), work.told))
    carry(state);
}

}  // namespace

void place_as_predicted(FrameState& state) {
  const Skeleton& skeleton = *state.fit.context().skeleton;
  follow_own_motion(state);
  carry(state);
  for (const int piece : skeleton.order()) {
    if (state.work[piece].active && skeleton.kind(piece) == PieceKind::kListed) search_near(state, piece);
  }
}

void carry(FrameState& state) {
  const Skeleton& skeleton = *state.fit.context().skeleton;
  std::vector<std::vector<Pose>> tried(skeleton.count());
  for (int round = 0; round < kCarryingRounds; ++round) {
    Proposals proposals;
    for (const int piece : skeleton.order()) {
      if (!state.work[piece].active || state.work[piece].told) continue;
      if (std::vector<Candidate> some = carried(state, piece, tried[piece]); !some.empty())
        proposals[piece] = std::move(some);
    }
    if (proposals.empty() || state.fit.offer(proposals).empty()) return;
  }
}

}  // namespace bonetrack
