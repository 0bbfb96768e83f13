#include "libtracker/estimation/frame_fit.h"

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/disagreement.h"
#include "libtracker/estimation/reflection.h"

namespace bonetrack {
namespace {

// How many candidates are kept, and for how many steps, trades time against the chance of a miss.
constexpr std::size_t kFinalists = 8;
constexpr std::size_t kFew = 24;
constexpr std::size_t kAll = 1000;
constexpr int kSteps = 6;
constexpr double kConvergedPixels = 0.15;
/// A candidate with less of the best one's merit is not taken further.
constexpr double kWorthALook = 0.7;

}  // namespace

FrameFit::FrameFit(const FitContext& context, int slot)
    : context_(context), expectations_(context.skeleton->count()) {
  for (int piece = 0; piece < context.skeleton->count(); ++piece)
    posture_.push_back({.bone = piece, .slot = slot, .role = Role::kContext});
}

const Candidate* FrameFit::leader(int piece) const {
  return posture_[piece].candidates.empty() ? nullptr : &posture_[piece].candidates.front();
}

double FrameFit::merit(int piece) const {
  return leader(piece) != nullptr ? std::max(leader(piece)->merit(), 0.0) : 0;
}

double FrameFit::score(int piece, const Candidate& candidate) const {
  const auto& [matcher, skeleton, limits, job] = context_;
  return image_score(candidate.merit(), *limits) -
         motion_cost(*skeleton, piece, candidate.pose, expectations_[piece], *limits) -
         place_cost(*skeleton, posture_, piece, candidate, *limits);
}

void FrameFit::add_shared_parallax(double mm) {
  if (mm == 0) return;
  shared_parallax_ += mm;
  const std::size_t cameras = context_.matcher->trial().views.size();
  for (HypothesisSet& set : posture_) {
    std::vector<Pose> motions = set.displacement ? *set.displacement : std::vector<Pose>(cameras);
    for (int camera = 0; camera < std::ssize(motions); ++camera)
      motions[camera] = motions[camera] * Pose{.translation = mm * context_.matcher->parallax_axis(camera)};
    set.displacement = std::make_shared<const std::vector<Pose>>(std::move(motions));
  }
}

void FrameFit::share_parallax(std::span<const int> pieces) {
  std::vector<double> all;
  for (const int piece : pieces) {
    if (leader(piece) != nullptr) all.push_back(leader(piece)->parallax);
  }
  const double mm = median(all);
  add_shared_parallax(mm);
  for (HypothesisSet& set : posture_) {
    for (Candidate& candidate : set.candidates) candidate.parallax -= mm;
  }
}

Posture FrameFit::trying(const Proposals& proposals, bool with_leaders) const {
  Posture sets = posture_;
  for (const auto& [piece, candidates] : proposals) {
    HypothesisSet& set = sets[piece];
    set.role = Role::kMoving;
    if (!with_leaders) set.candidates.clear();
    for (Candidate& own : set.candidates) own.first_level = context_.matcher->models().choice_level();
    set.candidates.insert(set.candidates.end(), candidates.begin(), candidates.end());
  }
  return sets;
}

void FrameFit::narrow(Posture& sets, int level, int steps, std::size_t keep, Stage stage) const {
  const auto& [matcher, skeleton, limits, job] = context_;
  Refinement refinement{.level = level,
                        .max_steps = steps,
                        .converged_pixels = steps > kSteps ? kConvergedPixels / 2 : kConvergedPixels,
                        .parallax_spring = stage == Stage::kRough ? 0 : limits->parallax_spring,
                        .slope_removed = is_faint_ ? limits->faint_slope_removed : limits->slope_removed};
  const auto moves = [&](auto is_of_kind) {
    return std::ranges::any_of(
        sets, [&](const HypothesisSet& set) { return set.role == Role::kMoving && is_of_kind(set.bone); });
  };
  // Slopes reach further than detail does. But a whole body is large enough to be found by its detail.
  const bool is_crop = moves([this](int piece) { return context_.skeleton->shape(piece).is_raw_crop; });
  const bool is_whole =
      is_crop || moves([this](int piece) { return context_.skeleton->kind(piece) == PieceKind::kUnused; });
  if (!is_whole && (level > matcher->models().choice_level() || stage == Stage::kRough))
    refinement.slope_removed = 0;
  if (is_crop || (is_whole && is_faint_)) refinement.slope_removed = 1;
  if (!is_whole && stage != Stage::kChoosing &&
      moves([this](int piece) { return context_.skeleton->joints(piece).empty(); }))
    refinement.cost = MatchCost::kGradient;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const auto of_frame = std::span(sets).subspan(i - sets[i].bone, posture_.size());
    if (sets[i].role == Role::kMoving) sets[i].ties = ties_of(*skeleton, of_frame, sets[i].bone, *limits);
  }
  run_stage(*matcher, sets, skeleton->nested_volumes(), refinement, keep);
}

std::vector<int> FrameFit::offer(const Proposals& proposals) {
  const Models& models = context_.matcher->models();
  Posture sets = trying(proposals, true);
  for (int level = models.level_count() - 1; level >= models.choice_level(); --level)
    narrow(sets, level, kSteps, kFinalists);
  std::vector<int> replaced;
  for (const int piece : context_.skeleton->order()) {
    if (!proposals.contains(piece) || sets[piece].candidates.empty()) continue;
    const Candidate best = std::ranges::max(sets[piece].candidates, {}, [&](const Candidate& candidate) {
      return sets[piece].candidates.size() > 1 ? score(piece, candidate) : 0;
    });
    if (leader(piece) == nullptr ||
        pose_distance(best.pose, leader(piece)->pose, context_.skeleton->centre(piece), models.shape(piece)) >
            2 * models.pixel_mm(models.choice_level()))
      replaced.push_back(piece);
    place(piece, best);
  }
  return replaced;
}

void FrameFit::place_together(std::span<FrameFit> fits, std::span<const Proposals> proposals) {
  const Models& models = fits.front().context_.matcher->models();
  Posture sets;
  for (std::size_t i = 0; i < fits.size(); ++i)
    std::ranges::move(fits[i].trying(proposals[i], false), std::back_inserter(sets));
  for (int level = models.level_count() - 1; level >= models.choice_level(); --level)
    fits.front().narrow(sets, level, kSteps, 1);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (!sets[i].candidates.empty())
      fits[i / fits.front().posture_.size()].place(sets[i].bone, sets[i].candidates.front());
  }
}

std::pair<Candidate, double> FrameFit::winner_of(int piece, std::vector<Candidate> candidates) const {
  const FitLimits& limits = *context_.limits;
  const auto rivals = [&](const Candidate& a, const Candidate& b) {
    // A reflection is weighed over several frames.
    return are_rivals(*context_.skeleton, piece, a.pose, b.pose, limits) &&
           !(context_.skeleton->joints(piece).empty() &&
             is_reflection(*context_.skeleton, piece, a.pose, b.pose, limits));
  };
  const auto score_of = [&](const Candidate& one) { return score(piece, one); };
  const Candidate first = std::ranges::max(candidates, {}, score_of);
  double margin = -image_score(kWorthALook, limits);
  const double least = score_of(first) - margin - limits.disagreement_cost;
  std::erase_if(candidates, [&](const Candidate& one) { return score_of(one) < least; });
  if (std::ranges::none_of(candidates, [&](const Candidate& one) { return rivals(first, one); }))
    return {first, margin};

  std::vector<double> scores = disagreements_of(context_, posture_, piece, candidates);
  for (std::size_t i = 0; i < scores.size(); ++i)
    scores[i] = score_of(candidates[i]) - disagreement_cost(scores[i], limits);
  const auto best = std::ranges::max_element(scores) - scores.begin();
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (rivals(candidates[best], candidates[i])) margin = std::min(margin, scores[best] - scores[i]);
  }
  return {candidates[best], margin};
}

std::map<int, double> FrameFit::decide(const Proposals& proposals) {
  const int choice_level = context_.matcher->models().choice_level();
  Posture sets = trying(proposals, true);
  // A long way round its shaft, a bone may need more steps than all of a search's candidates could be given.
  narrow(sets, choice_level, 10, kAll);
  narrow(sets, 0, 4, kAll);
  std::map<int, double> margins;
  for (const int piece : context_.skeleton->order()) {
    std::vector<Candidate>& candidates = sets[piece].candidates;
    if (!proposals.contains(piece) || candidates.empty()) continue;
    const auto [best, margin] = winner_of(piece, candidates);
    margins[piece] = margin;
    place(piece, best);
    candidates = {best};
    sets[piece].role = Role::kMeasured;
  }
  if (choice_level > 0) narrow(sets, choice_level, 1, 1);
  for (const auto& [piece, margin] : margins) place(piece, sets[piece].candidates.front());
  return margins;
}

std::vector<Candidate> FrameFit::at_finest(int piece, const std::vector<Candidate>& others) const {
  Posture sets = trying({{piece, others}}, true);
  for (int level = context_.matcher->models().choice_level() + 1; level >= 0; --level)
    narrow(sets, level, 10, kAll);
  return sets[piece].candidates;
}

std::vector<Candidate> FrameFit::search(int piece, const SearchScope& scope) const {
  const HypothesisSet& own = posture_[piece];
  SearchTarget target{piece, own.slot, scope.region, {}, scope.at_rim, own.displacement, scope.first_level};
  for (const int other : context_.skeleton->order()) {
    const auto part = context_.skeleton->parts().find(other);
    const bool is_drawn_already =
        part != context_.skeleton->parts().end() && leader(part->second.whole) != nullptr;
    if (leader(other) != nullptr && !context_.skeleton->are_nested(piece, other) && !is_drawn_already)
      target.others.push_back(posture_[other].hypothesis(*leader(other), Role::kContext));
  }
  std::size_t count = scope.region ? 300 : 800;
  if (scope.region && scope.region->rotation)
    count = scope.region->radius_mm < context_.skeleton->shape(piece).length_mm ? kFew : 150;
  // Its edges are mostly clutter, so its own place stands out little.
  if (context_.skeleton->shape(piece).is_raw_crop && count > kFew) count = std::max<std::size_t>(count, 400);
  return best_of(piece, search_globally(*context_.matcher, target, count, *context_.job), scope);
}

std::vector<Candidate> FrameFit::best_of(int piece, const std::vector<Candidate>& rough,
                                         const SearchScope& scope) const {
  const Models& models = context_.matcher->models();
  Posture sets = trying({{piece, rough}}, false);
  std::vector<Candidate>& found = sets[piece].candidates;
  const std::size_t count = rough.size();
  const int first = scope.first_level.value_or(models.coarsest_level(piece));
  const int last = scope.last_level.value_or(models.choice_level());
  if (count > kFew) narrow(sets, first, 4, scope.at_rim ? count / 2 : count / 4, Stage::kRough);
  if (scope.at_rim)
    std::erase_if(found, [](const Candidate& candidate) { return candidate.match.share > 0.85; });
  // Look-alikes are as good as the bone at coarse levels, so many get a first few steps at the last.
  for (int level = first; level > last; --level)
    narrow(sets, level, kSteps, std::max<std::size_t>(count / 12, 6) * (level - last),
           level == first ? Stage::kRough : Stage::kSearching);
  if (count > kFew) narrow(sets, last, 3, 3 * scope.finalists, Stage::kSearching);
  if (count > kFew) narrow(sets, last, 4, 2 * scope.finalists, Stage::kSearching);
  narrow(sets, last, kSteps, count > kFew ? scope.finalists : 3);
  const double least = found.empty() ? 0 : kWorthALook * found.front().merit();
  std::erase_if(found, [&](const Candidate& candidate) { return candidate.merit() < least; });
  return found;
}

}  // namespace bonetrack
