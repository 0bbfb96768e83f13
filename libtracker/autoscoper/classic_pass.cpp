#include "libtracker/autoscoper/classic_pass.h"

#include <algorithm>

#include "libtracker/autoscoper/guess.h"
#include "libtracker/autoscoper/scorer.h"
#include "libtracker/base/error.h"
#include "libtracker/base/random.h"

namespace bonetrack {
namespace {

/// One frame, the direction that it is reached in, and the bones to fit there.
struct Visit {
  int frame = 0;
  int step = 1;
  std::vector<int> bones{};
};

/// Each bone goes on from its first key, and then back over the frames before that.
std::vector<Visit> visits_of(const Plan& plan) {
  const std::size_t count = plan.frames.size();
  std::vector<Visit> visits(2 * count);
  for (std::size_t i = 0; i < count; ++i) {
    visits[i] = {plan.frames[i], plan.step()};
    visits[2 * count - 1 - i] = {plan.frames[i], -plan.step()};
  }
  for (const int bone : plan.bones) {
    const Track& starts = plan.starts[bone];
    const auto has_key = [&](int frame) {
      return frame >= 0 && frame < std::ssize(starts) && starts[frame].has_value();
    };
    const auto key = std::ranges::find_if(plan.frames, has_key);
    const bool from_outside = key == plan.frames.end() || has_key(plan.frames.front() - plan.step());
    const std::size_t first = from_outside ? 0 : key - plan.frames.begin();
    for (std::size_t i = 0; i < count; ++i) visits[i >= first ? i : 2 * count - 1 - i].bones.push_back(bone);
  }
  std::erase_if(visits, [](const Visit& visit) { return visit.bones.empty(); });
  return visits;
}

/// False for a frame that cannot be read; the check of the poses then names the file and flags the frame.
bool show_frame(ClassicScene& scene, int frame) {
  try {
    scene.set_frame(frame);
    return true;
  } catch (const InputError&) {
    if (frame == 0) throw;
    return false;
  }
}

}  // namespace

ClassicPass run_classic(gpu::Device& device, const Trial& trial, const Plan& plan,
                        const TrackOptions& options, const Job& job) {
  ClassicScene scene(device, trial, job);
  ClassicScorer scorer(scene);
  ClassicOptions search{.cost = plan.cost == Cost::kSad ? ClassicCost::kSad : ClassicCost::kNcc,
                        .use_swarm = options.method != Method::kSimplex,
                        .swarm = options.swarm,
                        .repeats = options.repeats};
  ClassicPass pass{.tracks = Tracks(trial.bones.size(), Track(trial.frame_count()))};
  Tracks known = plan.starts;
  const Tracks& guessed_from = options.guess == Guess::kSpline ? plan.starts : known;
  int done = 0;
  for (const auto& [frame, step, bones] : visits_of(plan)) {
    if (!show_frame(scene, frame)) continue;
    for (const int bone : bones) {
      const bool held = options.keep_keys && plan.keys[bone][frame];
      const std::optional<Pose> guess =
          held ? plan.keys[bone][frame]
               : guess_pose(guessed_from[bone], frame, step, options.guess, trial.bones[bone].centre);
      if (!guess) continue;
      search.seed = Random(options.seed, frame * 1024ULL + bone).bits();
      const ClassicResult result =
          held ? scorer.measure(bone, *guess, search.cost) : scorer.optimise(bone, *guess, search, job);
      if (job.stopped()) return pass;
      job.progress(++done, static_cast<int>(plan.frames.size() * plan.bones.size()));
      if (!result.cost && !held) continue;
      known[bone][frame] = pass.tracks[bone][frame] = result.pose;
      if (result.cost) pass.costs[{bone, frame}] = *result.cost;
      if (options.on_pose) options.on_pose(frame, bone, result.pose);
    }
  }
  return pass;
}

}  // namespace bonetrack
