#include "libtracker/estimation/searches.h"

#include <algorithm>

#include "libtracker/estimation/measurement.h"

namespace bonetrack {
namespace {

constexpr std::size_t kFinalists = 8;
constexpr double kSettledPixels = 0.15;
/// A candidate with less of the best one's merit is not taken to the finest level.
constexpr double kWorthALook = 0.7;

/// The frame with only one bone moving, from `candidates`.
std::vector<Contest> alone_in(std::vector<Contest> frame, std::size_t index,
                              std::vector<Candidate> candidates) {
  for (Contest& contest : frame) contest.role = Role::kContext;
  frame[index].role = Role::kMoving;
  frame[index].candidates = std::move(candidates);
  return frame;
}

/// The leaders that are subtracted for one contest.
std::vector<Attempt> others_of(const std::vector<Contest>& frame, std::size_t index, const Kinship& kinship) {
  std::vector<Attempt> attempts{{frame[index].bone, frame[index].slot}};
  std::vector<int> leaders;
  for (const Contest& contest : frame) {
    if (contest.candidates.empty()) continue;
    leaders.push_back(static_cast<int>(attempts.size()));
    attempts.push_back({contest.bone, contest.slot, contest.candidates.front().pose, Role::kContext});
  }
  link_attempts(attempts, leaders, kinship);
  std::vector<Attempt> others;
  for (const int other : attempts.front().others) others.push_back(attempts[other]);
  return others;
}

}  // namespace

Searches::Searches(Matcher& matcher, Kinship kinship) : matcher_(&matcher), kinship_(std::move(kinship)) {}

void Searches::narrow(std::vector<Contest>& frame, int level, int steps, std::size_t keep) {
  run_stage(*matcher_, frame, kinship_,
            {.level = level, .max_steps = steps, .settled_pixels = kSettledPixels}, keep);
}

void Searches::narrow_coarsely(std::vector<Contest>& frame, int steps, std::size_t keep) {
  for (int level = matcher_->models().level_count() - 1; level > choice_level(); --level)
    narrow(frame, level, steps, keep * (level - choice_level()));
}

void Searches::descend(std::vector<Contest>& frame) {
  narrow_coarsely(frame, 6, 2);
  narrow(frame, choice_level(), 6, kFinalists);
}

std::vector<Candidate> Searches::search(const std::vector<Contest>& frame, std::size_t index,
                                        const std::optional<Region>& region, const Job& job, bool at_rim) {
  const Contest& own = frame[index];
  const bool is_local = region && region->rotation;
  std::vector<Contest> contests =
      alone_in(frame, index,
               sweep_poses(*matcher_, {own.bone, own.slot, region, others_of(frame, index, kinship_), at_rim},
                           is_local ? 24 : (region ? 300 : 800), job));
  if (is_local) {
    narrow_coarsely(contests, 8, 6);
    narrow(contests, choice_level(), 8, 3);
  } else {
    narrow(contests, matcher_->models().coarsest_level(own.bone), 4, at_rim ? 400 : 200);
    if (at_rim)
      std::erase_if(contests[index].candidates,
                    [](const Candidate& candidate) { return candidate.match.share > 0.85; });
    // Look-alikes are as good as the bone at coarse levels, so many get a first few steps at the choice
    // level.
    narrow_coarsely(contests, 6, region ? 32 : 64);
    narrow(contests, choice_level(), 3, 16);
    narrow(contests, choice_level(), 5, kFinalists);
  }
  std::vector<Candidate>& found = contests[index].candidates;
  const double least = found.empty() ? 0 : kWorthALook * found.front().merit();
  std::erase_if(found, [&](const Candidate& candidate) { return candidate.merit() < least; });
  return found;
}

std::vector<Searches::Finalist> Searches::compare(const std::vector<Contest>& frame, std::size_t index,
                                                  std::vector<Candidate> rivals) {
  const std::size_t all = rivals.size();
  std::vector<Contest> contests = alone_in(frame, index, std::move(rivals));
  // A long way round its shaft, a bone may need more steps than all of a search's candidates could be given.
  run_stage(*matcher_, contests, kinship_, {.level = choice_level(), .max_steps = 10, .settled_pixels = 0.08},
            all);
  narrow(contests, 0, 4, all);
  const std::vector<Candidate> finest = contests[index].candidates;
  contests[index].role = Role::kMeasured;
  run_stage(*matcher_, contests, kinship_, {.level = choice_level()}, all);
  std::vector<Finalist> finalists;
  for (const Candidate& coarser : contests[index].candidates)
    finalists.push_back(
        {coarser, likeness(std::ranges::find(finest, coarser.pose, &Candidate::pose)->match, coarser.match)});
  return finalists;
}

}  // namespace bonetrack
