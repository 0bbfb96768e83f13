#include "libtracker/estimation/follower.h"

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/body_search.h"
#include "libtracker/estimation/bone_search.h"
#include "libtracker/estimation/parallax_search.h"

namespace bonetrack {
namespace {

constexpr int kCarryingRounds = 3;
/// With so many frames, a trial is taken for a video before its motion shows.
constexpr int kFramesOfAVideo = 12;
/// Proposals that are closer than this are the same.
constexpr double kSamePixels = 1;

double total_merit(const FrameFit& fit) {
  double sum = 0;
  for (const int piece : fit.context().skeleton->order()) sum += fit.merit(piece);
  return sum;
}

bool has_faint_body(const FrameFit& fit) {
  const Skeleton& skeleton = *fit.context().skeleton;
  std::vector<double> correlations;
  for (const int piece : skeleton.order()) {
    if (skeleton.kind(piece) == PieceKind::kListed && !skeleton.joints(piece).empty() &&
        fit.leader(piece) != nullptr)
      correlations.push_back(fit.leader(piece)->match.correlation);
  }
  return !correlations.empty() && median(correlations) < fit.context().limits->faint_correlation;
}

}  // namespace

Follower::Follower(const FitContext& context, const Plan& plan, Survey& survey, const Pass& pass)
    : context_(context),
      plan_(&plan),
      survey_(&survey),
      afresh_(pass.afresh),
      trusts_rig_(pass.trusts_rig),
      is_first_(pass.trajectories->empty()) {
  for (int piece = 0; piece < context.skeleton->count(); ++piece)
    histories_.emplace_back(*context.skeleton, piece, *context.limits);
}

std::optional<Pose> Follower::start_of(int piece, int frame) const {
  const bool exists =
      piece < std::ssize(plan_->starts) && frame >= 0 && frame < std::ssize(plan_->starts[piece]);
  return exists ? plan_->starts[piece][frame] : std::nullopt;
}

/// A bone whose first key or hint is still to come is left to the pass back from there.
bool Follower::awaits_key(int piece) const {
  return !histories_[piece].last_pose() && std::ranges::any_of(plan_->frames, [&](int frame) {
    return start_of(piece, frame) || plan_->clicks.contains({piece, frame});
  });
}

bool Follower::is_suspect(int piece, int frame) const {
  const History& history = histories_[piece];
  const Measurement& old = survey_->at(piece, frame);
  return !history.is_long_gone() && !start_of(piece, frame) && !plan_->clicks.contains({piece, frame}) &&
         (old.standing != Standing::kGood || history.judge(old.choice, 0) != Standing::kGood ||
          (just_moved_.contains(piece) &&
           (history.is_predictable() || old.margin < context_.limits->clear_margin)));
}

bool Follower::wants(int frame) {
  const Skeleton& skeleton = *context_.skeleton;
  if (afresh_ || std::ranges::any_of(skeleton.order(), [&](int piece) {
        return skeleton.kind(piece) == PieceKind::kListed && is_suspect(piece, frame);
      }))
    return true;
  just_moved_.clear();
  for (const int piece : skeleton.order()) {
    const Measurement& old = survey_->at(piece, frame);
    const std::optional<Pose> predicted = histories_[piece].predict(frame);
    if (old.rescued) just_moved_.insert(piece);
    histories_[piece].add(frame, old,
                          predicted && old.pose
                              ? std::optional(skeleton.lengths_between(piece, *predicted, *old.pose))
                              : std::nullopt);
  }
  return false;
}

Standing Follower::standing(const FrameFit& fit, int piece) const {
  const Candidate* leader = fit.leader(piece);
  if (leader == nullptr) return Standing::kLost;
  if (context_.skeleton->kind(piece) == PieceKind::kHeld) return Standing::kGood;
  const double cost =
      motion_cost(*context_.skeleton, piece, leader->pose, fit.expectation(piece), *context_.limits);
  return histories_[piece].judge(leader->match, cost);
}

std::optional<double> Follower::miss_lengths(const FrameFit& fit, int piece) const {
  std::optional<double> least;
  if (fit.leader(piece) == nullptr) return least;
  for (const Pose& pose : work_[piece].led_to) {
    const double lengths = context_.skeleton->lengths_between(piece, pose, fit.leader(piece)->pose);
    least = std::min(least.value_or(lengths), lengths);
  }
  return least;
}

double Follower::margin(const FrameFit& fit, int piece, int frame) const {
  const auto& [matcher, skeleton, limits, job] = context_;
  if (fit.leader(piece) == nullptr) return 0;
  const Pose& pose = fit.leader(piece)->pose;
  const Work& work = work_[piece];
  if (work.told &&
      skeleton->lengths_between(piece, fit.expectation(piece).poses.front(), pose) < limits->leap_lengths)
    return kTold;
  // The wider a prediction misses, the likelier a look-alike has caught it.
  const double reach = histories_[piece].is_predictable() || survey_->frame_count >= kFramesOfAVideo
                           ? limits->leap_lengths
                           : limits->nearby_lengths / 2;
  double best = miss_lengths(fit, piece).value_or(reach) < reach ? histories_[piece].margin() : 0;
  const Measurement& old = survey_->at(piece, frame);
  if (old.is_seen() && !are_rivals(*skeleton, piece, *old.pose, pose, *limits))
    best = std::max(best, old.margin);
  if (work.searched && !are_rivals(*skeleton, piece, work.searched->first, pose, *limits))
    best = std::max(best, work.searched->second);
  return best;
}

void Follower::expect(Expectation& expectation, int piece, int frame) {
  const FitLimits& limits = *context_.limits;
  const Measurement& old = survey_->at(piece, frame);
  Work& work = work_[piece];
  std::optional<Pose> told = start_of(piece, frame);
  // Keys just outside the frames to track are its neighbours too.
  if (!told && frame == plan_->frames.front()) told = start_of(piece, frame - plan_->step());
  work.told = told.has_value();
  if (const std::optional<Pose> predicted = histories_[piece].predict(frame))
    work.led_to.push_back(*predicted);
  expectation.poses = told ? std::vector{*told} : work.led_to;
  if (old.is_seen() && old.margin >= limits.close_margin) expectation.poses.push_back(*old.pose);
  const History& history = histories_[piece];
  expectation.is_sure =
      history.is_predictable() && !history.is_long_gone() && history.margin() >= limits.close_margin;
  expectation.spread_lengths = told ? limits.first_spread_lengths : histories_[piece].spread_lengths();
}

void Follower::open(FrameFit& fit, int frame) {
  const auto& [matcher, skeleton, limits, job] = context_;
  const int choice_level = matcher->models().choice_level();
  work_.assign(skeleton->count(), {});
  fit.set_faint(survey_->is_faint);
  fit.add_shared_parallax(shared_parallax_);
  Proposals proposals;
  for (const int piece : skeleton->order()) {
    const Measurement& old = survey_->at(piece, frame);
    Work& work = work_[piece];
    expect(fit.expectation(piece), piece, frame);
    if (skeleton->kind(piece) == PieceKind::kHeld) {
      if (const std::optional<Pose> key = start_of(piece, frame)) fit.place(piece, {*key, {1, 1, 1}});
      continue;
    }
    if (old.is_seen()) fit.place(piece, {*old.pose, old.choice});
    work.active = afresh_ || is_suspect(piece, frame);
    if (!work.active) continue;
    std::vector<Candidate>& candidates = proposals[piece];
    if (!work.told && work.led_to.empty()) continue;
    const Pose& guess = fit.expectation(piece).poses.front();
    // Coarse levels can lead a good guess astray in its weak directions.
    candidates = {{guess}, {.pose = guess, .first_level = choice_level}};
    // After an impact, a bone is nearer to where it was than to where it was heading.
    if (!work.told && skeleton->kind(piece) == PieceKind::kListed)
      candidates.push_back({*histories_[piece].last_pose()});
  }
  fit.offer(proposals);
  for (const auto& [piece, candidates] : proposals) {
    if (fit.leader(piece) != nullptr) work_[piece].followed = fit.leader(piece)->pose;
  }
}

/// Where it is if it has moved with its nearest large neighbour since it last fitted well, and if their joint
/// is as it was scanned.
std::vector<Pose> Follower::carried_poses(const FrameFit& fit, int piece) const {
  const Skeleton& skeleton = *context_.skeleton;
  const auto fits = [&](int other) { return other != piece && standing(fit, other) == Standing::kGood; };
  std::vector<Pose> poses;
  if (const std::optional<int> then = histories_[piece].last_good_frame()) {
    const Pose& own = *survey_->at(piece, *then).pose;
    double nearest = 1e300;
    for (const int other : skeleton.order()) {
      const Measurement& before = survey_->at(other, *then);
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

std::vector<Candidate> Follower::carried(FrameFit& fit, int piece, std::vector<Pose>& tried) {
  const Skeleton& skeleton = *context_.skeleton;
  const Models& models = context_.matcher->models();
  std::vector<Pose> poses = carried_poses(fit, piece);
  if (!poses.empty() && histories_[piece].last_good_frame()) work_[piece].led_to.push_back(poses.front());
  const auto part = skeleton.parts().find(piece);
  const bool is_part = part != skeleton.parts().end();
  if (is_part && fit.leader(part->second.whole) != nullptr)
    poses = {fit.leader(part->second.whole)->pose * part->second.whole_from_part};
  if (fit.leader(piece) != nullptr) tried.push_back(fit.leader(piece)->pose);
  const bool is_good = standing(fit, piece) == Standing::kGood;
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

void Follower::carry(FrameFit& fit) {
  std::vector<std::vector<Pose>> tried(context_.skeleton->count());
  for (int round = 0; round < kCarryingRounds; ++round) {
    Proposals proposals;
    for (const int piece : context_.skeleton->order()) {
      if (!work_[piece].active || work_[piece].told) continue;
      if (std::vector<Candidate> some = carried(fit, piece, tried[piece]); !some.empty())
        proposals[piece] = std::move(some);
    }
    if (proposals.empty() || fit.offer(proposals).empty()) return;
  }
}

void Follower::search_near(FrameFit& fit, int frame) {
  const auto& [matcher, skeleton, limits, job] = context_;
  for (const int piece : skeleton->order()) {
    Work& work = work_[piece];
    if (!work.active || skeleton->kind(piece) != PieceKind::kListed) continue;
    if (const auto click = plan_->clicks.find({piece, frame}); click != plan_->clicks.end()) {
      fit.expectation(piece).poses.clear();
      work.told = false;
      search_at_click(fit, piece, click->second);
      if (fit.leader(piece) != nullptr) work.searched = {fit.leader(piece)->pose, kTold};
      continue;
    }
    const std::vector<Pose>& expected = fit.expectation(piece).poses;
    const bool is_good = standing(fit, piece) == Standing::kGood;
    const bool is_known = survey_->at(piece, frame).is_seen();
    if (expected.empty() ||
        (is_good && (is_known || miss_lengths(fit, piece).value_or(1) < limits->video_lengths)))
      continue;
    // Its own motion says more than a neighbour's, for as long as it has been fitting well.
    const bool by_itself = work.told || work.led_to.empty() ||
                           (histories_[piece].is_predictable() &&
                            std::abs(histories_[piece].last_good_frame().value_or(-9) - frame) == 1);
    if (search_nearby(fit, piece, by_itself ? Pose(expected.front()) : Pose(work.led_to.back()))) carry(fit);
  }
}

void Follower::search_joints(FrameFit& fit, int frame, const Body& body, std::vector<int> due) {
  const auto& [matcher, skeleton, limits, job] = context_;
  double body_margin = 0;
  for (const int piece : body.pieces) {
    if (skeleton->kind(piece) != PieceKind::kUnreported && standing(fit, piece) == Standing::kGood)
      body_margin = std::max(body_margin, margin(fit, piece, frame));
  }
  const bool is_lost = body_margin < limits->close_margin;
  if (is_lost) {
    if (std::ranges::any_of(body.pieces, [&](int piece) {
          return skeleton->kind(piece) == PieceKind::kListed && awaits_key(piece);
        }))
      return;
    for (const int piece : body.pieces)
      fit.expectation(piece).is_doubted = margin(fit, piece, frame) < limits->clear_margin;
    body_margin = search_body(fit, body);
  }
  std::vector<int> wanted = skeleton->order();
  std::erase_if(wanted, [&](int piece) {
    const bool is_new = skeleton->kind(piece) == PieceKind::kUnreported && !histories_[piece].last_pose();
    return std::ranges::find(body.pieces, piece) == body.pieces.end() || !work_[piece].active ||
           !(is_lost || is_new || std::ranges::find(due, piece) != due.end());
  });
  for (const auto& [piece, own] : articulate(fit, body, wanted)) {
    work_[piece].searched = {fit.leader(piece)->pose, std::min(own, body_margin)};
  }
}

void Follower::search_alone(FrameFit& fit, const std::vector<int>& pieces) {
  const auto& [matcher, skeleton, limits, job] = context_;
  std::map<int, Found> found;
  // A bone that has been followed out of the field is waited for; any other may have been at its rim all
  // along.
  const auto is_unclear = [&](int piece) {
    const double enough = found[piece].margin >= limits->clear_margin ? limits->convincing_merit
                                                                      : limits->convincing_merit_in_a_tie;
    return histories_[piece].margin() < limits->clear_margin &&
           (fit.merit(piece) < enough || found[piece].margin < limits->close_margin);
  };
  const FrameFit before = fit;
  for (const int piece : pieces) {
    found[piece] = search_everywhere(fit, piece);
    if (piece == skeleton->order().front() && !histories_[piece].last_pose() && !is_unclear(piece))
      fit.share_parallax({&piece, 1});
  }
  std::vector<int> again = pieces;
  std::erase_if(again, [&](int other) {
    return std::ranges::none_of(
        pieces, [&](int piece) { return is_unclear(piece) && skeleton->are_twins(piece, other); });
  });
  if (again.size() > 1 || (again.size() == 1 && again.front() != pieces.back())) reassign(fit, again, found);
  for (const int piece : pieces) {
    if (is_unclear(piece)) search_thoroughly(fit, piece, found[piece]);
    // While something hides a bone that has once won, its look-alikes fit better, but none stands out.
    if (fit.expectation(piece).lead >= limits->close_margin && found[piece].margin < limits->close_margin &&
        standing(before, piece) == Standing::kWeak) {
      fit.place(piece, *before.leader(piece));
      continue;
    }
    if (standing(fit, piece) == Standing::kLost) continue;
    // A look-alike that wins in one frame wins in the next too, so leads do not add up.
    const std::optional<Pose>& followed = work_[piece].followed;
    const bool has_kept_lead =
        followed && !are_rivals(*skeleton, piece, *followed, fit.leader(piece)->pose, *limits);
    work_[piece].searched = {fit.leader(piece)->pose,
                             found[piece].margin - (has_kept_lead ? fit.expectation(piece).lead : 0)};
  }
}

void Follower::search_far(FrameFit& fit, int frame) {
  const auto& [matcher, skeleton, limits, job] = context_;
  const bool in_video =
      std::ranges::any_of(histories_, &History::is_predictable) ||
      (survey_->frame_count >= kFramesOfAVideo && std::ranges::none_of(histories_, &History::is_erratic));
  std::vector<int> due;
  for (const int piece : skeleton->order()) {
    const Standing now = standing(fit, piece);
    const double known = margin(fit, piece, frame);
    const bool is_vouched_for =
        known == kTold && (work_[piece].told || work_[piece].searched) && now != Standing::kLost;
    if (skeleton->kind(piece) != PieceKind::kListed || is_vouched_for || skeleton->parts().contains(piece) ||
        (now == Standing::kGood && known >= limits->clear_margin) ||
        !histories_[piece].is_search_due(now, in_video))
      continue;
    due.push_back(piece);
    fit.expectation(piece).is_doubted = now != Standing::kLost && known < limits->clear_margin;
  }
  for (const Body& body : skeleton->bodies()) {
    const bool has_unplaced = frame == plan_->frames.front() &&
                              std::ranges::any_of(body.pieces, [&](int piece) { return work_[piece].told; });
    if (has_unplaced || std::ranges::find_first_of(due, body.pieces) != due.end())
      search_joints(fit, frame, body, due);
  }
  std::vector<int> alone = due;
  std::erase_if(alone, [&](int piece) {
    return !skeleton->joints(piece).empty() || (awaits_key(piece) && !work_[piece].told);
  });
  for (const int piece : alone) {
    Expectation& expectation = fit.expectation(piece);
    expectation.lead = expectation.is_doubted ? margin(fit, piece, frame) : 0;
  }
  search_alone(fit, alone);
  if (!due.empty()) carry(fit);
}

bool Follower::commit(FrameFit& fit, int frame) {
  const auto& [matcher, skeleton, limits, job] = context_;
  std::set<int> moved;
  std::vector<int> fitting;
  bool changed = afresh_;
  for (const int piece : skeleton->order()) {
    Measurement& old = survey_->at(piece, frame);
    const Candidate* leader = fit.leader(piece);
    const std::optional<double> miss = miss_lengths(fit, piece);
    Measurement fresh{.standing = standing(fit, piece), .margin = margin(fit, piece, frame)};
    if (const auto part = skeleton->parts().find(piece); part != skeleton->parts().end())
      fresh.margin = std::max(fresh.margin, survey_->at(part->second.whole, frame).margin);
    if (leader != nullptr) {
      fresh.pose = leader->pose;
      fresh.choice = leader->match;
      fresh.rescued = !work_[piece].followed ||
                      are_rivals(*skeleton, piece, *work_[piece].followed, leader->pose, *limits);
    }
    const bool is_new =
        fresh.is_seen() &&
        (!old.is_seen() || pose_distance(*old.pose, *fresh.pose, skeleton->centre(piece),
                                         skeleton->shape(piece)) > 2 * kSamePixels * skeleton->pixel_mm());
    if (old.rescued || is_new) moved.insert(piece);
    if (is_new || (afresh_ && (fresh.is_seen() || !old.is_seen()))) {
      old = std::move(fresh);
      changed = true;
    }
    if (!old.is_seen()) fit.remove(piece);
    if (old.is_seen() && (leader == nullptr || leader->pose != *old.pose))
      fit.place(piece, {*old.pose, old.choice});
    if (old.standing == Standing::kGood && skeleton->kind(piece) == PieceKind::kListed &&
        old.margin >= limits->close_margin)
      fitting.push_back(piece);
    histories_[piece].add(frame, old, miss);
  }
  if (!trusts_rig_) {
    fit.share_parallax(fitting);
    shared_parallax_ = fit.shared_parallax();
  }
  survey_->parallaxes[frame - survey_->first_frame] = static_cast<float>(fit.shared_parallax());
  just_moved_ = std::move(moved);
  return changed;
}

void Follower::doubt(int piece) {
  if (histories_[piece].margin() != kTold) histories_[piece].limit_margin(context_.limits->close_margin);
}

void Follower::place(FrameFit& fit, int frame) {
  open(fit, frame);
  carry(fit);
  search_near(fit, frame);
  if (afresh_) search_far(fit, frame);
}

void Follower::place_first(FrameFit& fit, int frame) {
  const FrameFit empty = fit;
  const std::vector<History> histories = histories_;
  const auto place_again = [&] {
    histories_ = histories;
    fit = empty;
    place(fit, frame);
  };
  place(fit, frame);
  if (const std::optional<double> parallax = trusts_rig_ ? std::nullopt : search_parallax(fit)) {
    std::pair without(*this, fit);
    shared_parallax_ = *parallax;
    place_again();
    if (total_merit(fit) < total_merit(without.second)) std::tie(*this, fit) = std::move(without);
  }
  if (is_first_ && !survey_->is_faint && has_faint_body(fit)) {
    survey_->is_faint = true;
    place_again();
  }
}

bool Follower::follow(int frame, FrameFit& fit) {
  if (afresh_ &&
      std::ranges::none_of(histories_, [](const History& one) { return one.last_pose().has_value(); })) {
    place_first(fit, frame);
  } else {
    place(fit, frame);
  }
  // Its searches may have been cut short.
  return !context_.job->stopped() && commit(fit, frame);
}

}  // namespace bonetrack
