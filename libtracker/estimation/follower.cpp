#include "libtracker/estimation/follower.h"

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/depth_search.h"
#include "libtracker/estimation/parallax_search.h"
#include "libtracker/estimation/prediction.h"
#include "libtracker/estimation/reacquisition.h"
#include "libtracker/estimation/reflection.h"

namespace bonetrack {
namespace {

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
    : context_(context), plan_(&plan), survey_(&survey), pass_(pass) {
  for (int piece = 0; piece < context.skeleton->count(); ++piece)
    histories_.emplace_back(*context.skeleton, piece, *context.limits);
}

bool Follower::is_suspect(int piece, int frame) const {
  const History& history = histories_[piece];
  const Measurement& old = survey_->at(piece, frame);
  return !history.is_long_gone() && !plan_->is_hinted(piece, frame) &&
         (old.standing != Standing::kGood || history.judge(old.choice, 0) != Standing::kGood ||
          (just_moved_.contains(piece) &&
           (history.is_predictable() || old.margin < context_.limits->clear_margin)));
}

bool Follower::wants(int frame) {
  const Skeleton& skeleton = *context_.skeleton;
  if (pass_.afresh || std::ranges::any_of(skeleton.order(), [&](int piece) {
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

FrameState Follower::placed(int frame, const FrameFit& empty, std::span<const EmptyFrame> later) {
  const Skeleton& skeleton = *context_.skeleton;
  FrameState state{plan_, survey_, frame, empty, histories_, std::vector<PieceWork>(skeleton.count())};
  for (const int piece : skeleton.order())
    state.work[piece].active =
        skeleton.kind(piece) != PieceKind::kHeld && (pass_.afresh || is_suspect(piece, frame));
  state.fit.set_faint(survey_->is_faint);
  state.fit.add_shared_parallax(shared_parallax_);
  if (pass_.afresh) scout_.propose(state, later);
  place_as_predicted(state);
  scout_.review(state);
  if (pass_.afresh) reacquire(state, pass_.on_search);
  search_depths(state);
  weigh_reflections(state);
  return state;
}

FrameState Follower::placed_first(int frame, const FrameFit& empty) {
  FrameState best = placed(frame, empty);
  if (const std::optional<double> parallax = pass_.trusts_rig ? std::nullopt : search_parallax(best.fit)) {
    const double before = std::exchange(shared_parallax_, *parallax);
    if (FrameState other = placed(frame, empty); total_merit(other.fit) >= total_merit(best.fit)) {
      best = std::move(other);
    } else {
      shared_parallax_ = before;
    }
  }
  if (!pass_.is_first() || survey_->is_faint || !has_faint_body(best.fit)) return best;
  survey_->is_faint = true;
  return placed(frame, empty);
}

bool Follower::commit(FrameState& state) {
  const auto& [matcher, skeleton, limits, job] = context_;
  FrameFit& fit = state.fit;
  const int frame = state.frame;
  std::set<int> moved;
  std::vector<int> fitting;
  bool changed = pass_.afresh;
  for (const int piece : skeleton->order()) {
    Measurement& old = survey_->at(piece, frame);
    const Candidate* leader = fit.leader(piece);
    const std::optional<double> miss = state.miss_lengths(piece);
    Measurement fresh{.standing = state.standing(piece), .margin = state.margin(piece)};
    if (const auto part = skeleton->parts().find(piece); part != skeleton->parts().end())
      fresh.margin = std::max(fresh.margin, survey_->at(part->second.whole, frame).margin);
    if (leader != nullptr) {
      fresh.pose = leader->pose;
      fresh.choice = leader->match;
      fresh.reflection = state.work[piece].reflection;
      const std::optional<Pose>& followed = state.work[piece].followed;
      fresh.rescued = !followed || are_rivals(*skeleton, piece, *followed, leader->pose, *limits);
    }
    // A look-alike that is wholly in view would otherwise spread back over a bone that was followed to the
    // rim.
    const bool is_outranked = !pass_.afresh && old.is_seen() && old.margin >= limits->clear_margin &&
                              fresh.margin < limits->close_margin;
    const bool is_new =
        fresh.is_seen() && !is_outranked &&
        (!old.is_seen() || pose_distance(*old.pose, *fresh.pose, skeleton->centre(piece),
                                         skeleton->shape(piece)) > 2 * kSamePixels * skeleton->pixel_mm());
    if (old.rescued || is_new) moved.insert(piece);
    if (is_new || (pass_.afresh && (fresh.is_seen() || !old.is_seen()))) {
      old = std::move(fresh);
      changed = true;
    } else if (fresh.is_seen() && !is_outranked) {
      // The same pose, for which the frames on this side vouch too.
      old.margin = std::max(old.margin, fresh.margin);
    }
    if (!old.is_seen()) fit.remove(piece);
    if (old.is_seen() && (leader == nullptr || leader->pose != *old.pose))
      fit.place(piece, {*old.pose, old.choice});
    if (old.standing == Standing::kGood && skeleton->kind(piece) == PieceKind::kListed &&
        old.margin >= limits->close_margin)
      fitting.push_back(piece);
    state.histories[piece].add(frame, old, miss);
  }
  histories_ = std::move(state.histories);
  if (!pass_.trusts_rig) {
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

bool Follower::follow(int frame, FrameFit& fit, std::span<const EmptyFrame> later) {
  const bool is_first = pass_.afresh && std::ranges::none_of(histories_, [](const History& one) {
                          return one.last_pose().has_value();
                        });
  FrameState state = is_first ? placed_first(frame, fit) : placed(frame, fit, later);
  // Its searches may have been cut short.
  if (context_.job->stopped()) return false;
  const bool changed = commit(state);
  fit = std::move(state.fit);
  return changed;
}

}  // namespace bonetrack
