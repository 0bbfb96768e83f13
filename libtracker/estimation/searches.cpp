#include "libtracker/estimation/searches.h"

#include <algorithm>

#include "libtracker/estimation/measurement.h"

namespace bonetrack {
namespace {

constexpr std::size_t kFinalists = 8;
constexpr double kConvergedPixels = 0.15;
/// A candidate with less of the best one's merit is not taken to the finest level.
constexpr double kWorthALook = 0.7;

/// The frame with only one bone moving, from `candidates`.
std::vector<HypothesisSet> alone_in(std::vector<HypothesisSet> frame, std::size_t index,
                                    std::vector<Candidate> candidates) {
  for (HypothesisSet& hypothesis_set : frame) hypothesis_set.role = Role::kContext;
  frame[index].role = Role::kMoving;
  frame[index].candidates = std::move(candidates);
  return frame;
}

/// The leaders that are subtracted for one bone.
std::vector<Hypothesis> others_of(const std::vector<HypothesisSet>& frame, std::size_t index,
                                  const NestedVolumes& nested_volumes) {
  std::vector<Hypothesis> hypotheses{{frame[index].bone, frame[index].slot}};
  std::vector<int> leaders;
  for (const HypothesisSet& hypothesis_set : frame) {
    if (hypothesis_set.candidates.empty()) continue;
    leaders.push_back(static_cast<int>(hypotheses.size()));
    hypotheses.push_back(
        {hypothesis_set.bone, hypothesis_set.slot, hypothesis_set.candidates.front().pose, Role::kContext});
  }
  link_hypotheses(hypotheses, leaders, nested_volumes);
  std::vector<Hypothesis> others;
  for (const int other : hypotheses.front().others) others.push_back(hypotheses[other]);
  return others;
}

}  // namespace

Searches::Searches(Matcher& matcher, NestedVolumes nested_volumes)
    : matcher_(&matcher), nested_volumes_(std::move(nested_volumes)) {}

void Searches::narrow(std::vector<HypothesisSet>& frame, int level, int steps, std::size_t keep) {
  run_stage(*matcher_, frame, nested_volumes_,
            {.level = level, .max_steps = steps, .converged_pixels = kConvergedPixels}, keep);
}

void Searches::narrow_coarsely(std::vector<HypothesisSet>& frame, int steps, std::size_t keep) {
  for (int level = matcher_->models().level_count() - 1; level > choice_level(); --level)
    narrow(frame, level, steps, keep * (level - choice_level()));
}

void Searches::descend(std::vector<HypothesisSet>& frame) {
  narrow_coarsely(frame, 6, 2);
  narrow(frame, choice_level(), 6, kFinalists);
}

std::vector<Candidate> Searches::search(const std::vector<HypothesisSet>& frame, std::size_t index,
                                        const std::optional<Region>& region, const Job& job, bool at_rim) {
  const HypothesisSet& own = frame[index];
  const bool is_local = region && region->rotation;
  std::vector<HypothesisSet> hypothesis_sets =
      alone_in(frame, index,
               search_globally(*matcher_,
                               {own.bone, own.slot, region, others_of(frame, index, nested_volumes_), at_rim},
                               is_local ? 24 : (region ? 300 : 800), job));
  if (is_local) {
    narrow_coarsely(hypothesis_sets, 8, 6);
    narrow(hypothesis_sets, choice_level(), 8, 3);
  } else {
    narrow(hypothesis_sets, matcher_->models().coarsest_level(own.bone), 4, at_rim ? 400 : 200);
    if (at_rim)
      std::erase_if(hypothesis_sets[index].candidates,
                    [](const Candidate& candidate) { return candidate.match.share > 0.85; });
    // Look-alikes are as good as the bone at coarse levels, so many get a first few steps at the choice
    // level.
    narrow_coarsely(hypothesis_sets, 6, region ? 32 : 64);
    narrow(hypothesis_sets, choice_level(), 3, 16);
    narrow(hypothesis_sets, choice_level(), 5, kFinalists);
  }
  std::vector<Candidate>& found = hypothesis_sets[index].candidates;
  const double least = found.empty() ? 0 : kWorthALook * found.front().merit();
  std::erase_if(found, [&](const Candidate& candidate) { return candidate.merit() < least; });
  return found;
}

std::vector<Searches::Finalist> Searches::compare(const std::vector<HypothesisSet>& frame, std::size_t index,
                                                  std::vector<Candidate> rivals) {
  const std::size_t all = rivals.size();
  std::vector<HypothesisSet> hypothesis_sets = alone_in(frame, index, std::move(rivals));
  // A long way round its shaft, a bone may need more steps than all of a search's candidates could be given.
  run_stage(*matcher_, hypothesis_sets, nested_volumes_,
            {.level = choice_level(), .max_steps = 10, .converged_pixels = 0.08}, all);
  narrow(hypothesis_sets, 0, 4, all);
  const std::vector<Candidate> finest = hypothesis_sets[index].candidates;
  hypothesis_sets[index].role = Role::kMeasured;
  run_stage(*matcher_, hypothesis_sets, nested_volumes_, {.level = choice_level()}, all);
  std::vector<Finalist> finalists;
  for (const Candidate& coarser : hypothesis_sets[index].candidates)
    finalists.push_back({coarser, similarity(std::ranges::find(finest, coarser.pose, &Candidate::pose)->match,
                                             coarser.match)});
  return finalists;
}

}  // namespace bonetrack
