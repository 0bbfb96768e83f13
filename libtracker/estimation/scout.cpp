#include "libtracker/estimation/scout.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr std::size_t kLongestReach = 8;
constexpr std::size_t kMostPieces = 6;

/// Thin bones that are alike can drift together where the images hardly tell them apart, and a parabola would
/// carry that on; so can a depth that only one view shows. Many bones fill a GPU by themselves anyway.
bool may_drift(const FitContext& context) {
  const std::vector<int>& pieces = context.skeleton->order();
  const auto has_twin = [&](int piece) {
    return std::ranges::any_of(pieces, [&](int other) {
      return !context.skeleton->are_nested(piece, other) && context.skeleton->are_twins(piece, other);
    });
  };
  return context.matcher->trial().views.size() < 2 || pieces.size() > kMostPieces ||
         (context.matcher->models().choice_level() == 0 && std::ranges::any_of(pieces, has_twin));
}

bool are_most_steady(const FrameState& state) {
  const Skeleton& skeleton = *state.fit.context().skeleton;
  int balance = 0;
  for (const int piece : skeleton.order()) {
    const History& history = state.histories[piece];
    if (skeleton.kind(piece) == PieceKind::kListed && !history.is_long_gone())
      balance += history.is_steady() ? 1 : -1;
  }
  return balance > 0;
}

}  // namespace

void Scout::look_ahead(const FrameState& state, std::span<const EmptyFrame> later) {
  const auto& [matcher, skeleton, limits, job] = state.fit.context();
  std::vector<int> frames{state.frame};
  std::vector<FrameFit> fits{state.fit};
  for (const auto& [frame, fit] : later.first(std::min(later.size(), reach_ - 1))) {
    frames.push_back(frame);
    fits.push_back(fit);
    fits.back().add_shared_parallax(state.fit.shared_parallax());
  }
  std::vector<Proposals> proposals(fits.size());
  for (std::size_t i = 0; i < fits.size(); ++i) {
    for (const int piece : skeleton->order()) {
      const History& history = state.histories[piece];
      if (skeleton->kind(piece) == PieceKind::kHeld) {
        if (const std::optional<Pose> key = state.plan->start_of(piece, frames[i]))
          fits[i].place(piece, {*key});
      } else if (!history.is_long_gone()) {
        const std::optional<Pose> guess =
            history.is_steady() ? history.extrapolate(frames[i]) : history.predict(frames[i]);
        proposals[i][piece] = {{.pose = guess.value(), .first_level = matcher->models().choice_level()}};
        if (fits.size() > 1) proposals[i][piece].push_back({*guess});
      }
    }
  }
  FrameFit::place_together(fits, proposals);
  for (std::size_t i = 0; i < fits.size(); ++i) ahead_.push_back({frames[i], std::move(fits[i])});
  borne_out_ = 0;
}

void Scout::propose(FrameState& state, std::span<const EmptyFrame> later) {
  if (ahead_.empty() && !may_drift(state.fit.context()) && are_most_steady(state)) look_ahead(state, later);
  if (ahead_.empty()) return;
  const FrameFit& fit = ahead_.front().fit;
  for (const int piece : fit.context().skeleton->order()) {
    if (fit.leader(piece) == nullptr) continue;
    Candidate& scouted = state.work[piece].scouted.emplace(*fit.leader(piece));
    scouted.parallax += fit.shared_parallax() - state.fit.shared_parallax();
  }
}

void Scout::review(const FrameState& state) {
  if (ahead_.empty()) return;
  ahead_.pop_front();
  const FitContext& context = state.fit.context();
  const bool has_missed = std::ranges::any_of(context.skeleton->order(), [&](int piece) {
    const PieceWork& work = state.work[piece];
    return context.skeleton->kind(piece) == PieceKind::kListed && work.scouted && !work.is_as_scouted;
  });
  if (has_missed) {
    ahead_.clear();
    reach_ = std::max<std::size_t>(borne_out_, 1);
  } else if (++borne_out_ == reach_ && context.matcher->device().info().is_gpu) {
    reach_ = std::min(reach_ + 1, kLongestReach);
  }
}

}  // namespace bonetrack
