#include "libtracker/estimation/reacquisition.h"

#include <algorithm>

#include "libtracker/estimation/body_search.h"
#include "libtracker/estimation/bone_search.h"
#include "libtracker/estimation/prediction.h"

namespace bonetrack {
namespace {

using OnSearch = std::function<void(const std::vector<int>& bones)>;

bool is_video(const FrameState& state) {
  return std::ranges::any_of(state.histories, &History::is_predictable) ||
         (state.survey->frame_count >= kFramesOfAVideo &&
          std::ranges::none_of(state.histories, &History::is_erratic));
}

/// Also marks those that may be look-alikes as doubted.
std::vector<int> due_pieces(FrameState& state) {
  const auto& [matcher, skeleton, limits, job] = state.fit.context();
  const bool in_video = is_video(state);
  std::vector<int> due;
  for (const int piece : skeleton->order()) {
    const Standing now = state.standing(piece);
    const double known = state.margin(piece);
    const PieceWork& work = state.work[piece];
    const bool is_vouched_for = known == kTold && (work.told || work.searched) && now != Standing::kLost;
    if (skeleton->kind(piece) != PieceKind::kListed || is_vouched_for || skeleton->parts().contains(piece) ||
        (now == Standing::kGood && known >= limits->clear_margin) ||
        !state.histories[piece].is_search_due(now, in_video))
      continue;
    due.push_back(piece);
    state.fit.expectation(piece).is_doubted = now != Standing::kLost && known < limits->clear_margin;
  }
  return due;
}

void search_jointed(FrameState& state, const Body& body, const std::vector<int>& due) {
  FrameFit& fit = state.fit;
  const auto& [matcher, skeleton, limits, job] = fit.context();
  double body_margin = 0;
  for (const int piece : body.pieces) {
    if (skeleton->kind(piece) != PieceKind::kUnreported && state.standing(piece) == Standing::kGood)
      body_margin = std::max(body_margin, state.margin(piece));
  }
  const bool is_lost = body_margin < limits->close_margin;
  if (is_lost) {
    if (std::ranges::any_of(body.pieces, [&](int piece) {
          return skeleton->kind(piece) == PieceKind::kListed && state.awaits_key(piece);
        }))
      return;
    for (const int piece : body.pieces)
      fit.expectation(piece).is_doubted = state.margin(piece) < limits->clear_margin;
    body_margin = search_body(fit, body);
  }
  std::vector<int> wanted = skeleton->order();
  std::erase_if(wanted, [&](int piece) {
    const bool is_new =
        skeleton->kind(piece) == PieceKind::kUnreported && !state.histories[piece].last_pose();
    return std::ranges::find(body.pieces, piece) == body.pieces.end() || !state.work[piece].active ||
           !(is_lost || is_new || std::ranges::find(due, piece) != due.end());
  });
  for (const auto& [piece, own] : articulate(fit, body, wanted))
    state.work[piece].searched = {fit.leader(piece)->pose, std::min(own, body_margin)};
}

/// Gives each piece the lead that its present pose has won. Returns those poses that have a lead and fit
/// weakly, as when something hides the bone: its look-alikes then fit better, but none stands out.
std::map<int, Candidate> take_leads(FrameState& state, const std::vector<int>& pieces) {
  std::map<int, Candidate> hidden;
  for (const int piece : pieces) {
    Expectation& expectation = state.fit.expectation(piece);
    expectation.lead = expectation.is_doubted ? state.margin(piece) : 0;
    if (expectation.lead >= state.fit.context().limits->close_margin &&
        state.standing(piece) == Standing::kWeak)
      hidden[piece] = *state.fit.leader(piece);
  }
  return hidden;
}

/// Whether, in a trial of one camera, it fits far worse than another bone of its kind.
bool lags_in_one_view(const FrameFit& fit, int piece) {
  const Skeleton& skeleton = *fit.context().skeleton;
  return skeleton.shape(piece).lone_source && std::ranges::any_of(skeleton.order(), [&](int other) {
           return skeleton.kind(other) == PieceKind::kListed &&
                  skeleton.bone(other).kind == skeleton.bone(piece).kind &&
                  fit.merit(piece) < fit.context().limits->lone_convincing_of_best * fit.merit(other);
         });
}

void search_alone(FrameState& state, const std::vector<int>& pieces, const OnSearch& tell) {
  FrameFit& fit = state.fit;
  const auto& [matcher, skeleton, limits, job] = fit.context();
  const std::map<int, Candidate> hidden = take_leads(state, pieces);
  std::map<int, Found> found;
  // A bone that has been followed out of the field is waited for; any other may have been at its rim all
  // along.
  const auto is_unclear = [&](int piece) {
    const double enough = found[piece].margin >= limits->clear_margin ? limits->convincing_merit
                                                                      : limits->convincing_merit_in_a_tie;
    return state.histories[piece].margin() < limits->clear_margin &&
           (fit.merit(piece) < enough || found[piece].margin < limits->close_margin ||
            lags_in_one_view(fit, piece));
  };
  for (const int piece : pieces) {
    tell({piece});
    found[piece] = search_everywhere(fit, piece, is_video(state));
    if (piece == skeleton->order().front() && !state.histories[piece].last_pose() && !is_unclear(piece))
      fit.share_parallax({&piece, 1});
  }
  std::vector<int> again = pieces;
  std::erase_if(again, [&](int other) {
    return std::ranges::none_of(
        pieces, [&](int piece) { return is_unclear(piece) && skeleton->are_twins(piece, other); });
  });
  if (again.size() > 1 || (again.size() == 1 && again.front() != pieces.back())) reassign(fit, again, found);
  for (const int piece : pieces) {
    if (is_unclear(piece)) {
      tell({piece});
      search_thoroughly(fit, piece, found[piece]);
    }
    if (lags_in_one_view(fit, piece)) found[piece].margin = 0;
    if (hidden.contains(piece) && found[piece].margin < limits->close_margin) {
      fit.place(piece, hidden.at(piece));
      continue;
    }
    if (state.standing(piece) == Standing::kLost) continue;
    // A look-alike that wins in one frame wins in the next too, so leads do not add up.
    PieceWork& work = state.work[piece];
    const bool has_kept_lead =
        work.followed && !are_rivals(*skeleton, piece, *work.followed, fit.leader(piece)->pose, *limits);
    work.searched = {fit.leader(piece)->pose,
                     found[piece].margin - (has_kept_lead ? fit.expectation(piece).lead : 0)};
  }
}

}  // namespace

void reacquire(FrameState& state, const OnSearch& on_search) {
  const OnSearch tell = on_search ? on_search : [](const std::vector<int>&) {};
  const Skeleton& skeleton = *state.fit.context().skeleton;
  const std::vector<int> due = due_pieces(state);
  for (const Body& body : skeleton.bodies()) {
    const bool has_unplaced =
        state.frame == state.plan->frames.front() &&
        std::ranges::any_of(body.pieces, [&](int piece) { return state.work[piece].told; });
    std::vector<int> missing = due;
    std::erase_if(missing, [&](int piece) { return std::ranges::count(body.pieces, piece) == 0; });
    if (!missing.empty()) tell(missing);
    if (has_unplaced || !missing.empty()) search_jointed(state, body, due);
  }
  std::vector<int> alone = due;
  std::erase_if(alone, [&](int piece) {
    return !skeleton.joints(piece).empty() || (state.awaits_key(piece) && !state.work[piece].told);
  });
  search_alone(state, alone, tell);
  if (due.empty()) return;
  tell({});
  carry(state);
}

}  // namespace bonetrack
