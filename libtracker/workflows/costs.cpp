#include "libtracker/workflows/costs.h"

#include <algorithm>
#include <set>

#include "libtracker/autoscoper/scorer.h"
#include "libtracker/base/error.h"
#include "libtracker/estimation/finest.h"
#include "libtracker/estimation/frame_reader.h"
#include "libtracker/estimation/plan.h"
#include "libtracker/workflows/drawn_poses.h"

#include <fmt/core.h>

namespace bonetrack {
namespace {

using Costs = std::vector<std::optional<double>>;
/// The costs of poses in the present frame, by pose and camera.
using Scorer = std::function<Costs(const std::vector<Hypothesis>&)>;

std::vector<Hypothesis> hypotheses_in(const Tracks& tracks, int frame) {
  std::vector<Hypothesis> hypotheses;
  for (int bone = 0; bone < std::ssize(tracks); ++bone) {
    if (const std::optional<Pose>& pose = tracks[bone][frame])
      hypotheses.push_back({.bone = bone, .pose = *pose, .role = Role::kMeasured});
  }
  return hypotheses;
}

/// Each camera has its own poses to score; where they are those of the camera before, once is enough.
void append(std::vector<PoseCost>& all, const DrawnPoses& drawn, int frame, const Scorer& score) {
  const auto first = std::ssize(all);
  const auto is_same = [](const Hypothesis& a, const Hypothesis& b) {
    return a.bone == b.bone && a.pose == b.pose;
  };
  std::vector<Hypothesis> scored;
  Costs costs;
  for (int camera = 0; camera < std::ssize(drawn); ++camera) {
    const std::vector<Hypothesis> own = hypotheses_in(drawn[camera], frame);
    if (own.empty()) continue;
    if (!std::ranges::equal(own, scored, is_same)) costs = score(scored = own);
    for (std::size_t i = 0; i < own.size(); ++i)
      all.push_back({frame, own[i].bone, camera, costs[i * drawn.size() + camera]});
  }
  std::ranges::stable_sort(all.begin() + first, all.end(), {}, &PoseCost::bone);
}

std::vector<PoseCost> classic_costs(gpu::Device& device, const Trial& trial, const DrawnPoses& drawn,
                                    const std::vector<int>& frames, ClassicCost cost, const Job& job) {
  ClassicScene scene(device, trial, job);
  ClassicScorer scorer(scene);
  std::vector<PoseCost> all;
  for (int i = 0; i < std::ssize(frames) && !job.stopped(); ++i) {
    job.progress(i, static_cast<int>(frames.size()));
    try {
      scene.set_frame(frames[i]);
    } catch (const InputError& error) {
      if (frames[i] == 0) throw;
      job.warn(error.what());
      continue;
    }
    append(all, drawn, frames[i], [&](const std::vector<Hypothesis>& hypotheses) {
      Costs costs;
      for (const Hypothesis& one : hypotheses)
        std::ranges::copy(scorer.costs(one.bone, {&one.pose, 1}, cost), std::back_inserter(costs));
      return costs;
    });
  }
  return all;
}

}  // namespace

std::vector<PoseCost> costs_of(gpu::Device& device, const Trial& trial, const NamedTrack& track,
                               const Selection& selection, Cost cost, const Job& job) {
  const DrawnPoses drawn = drawn_poses(trial, track, selection);
  std::set<int> posed;
  std::vector<int> frames;
  for (int frame = 0; frame < trial.frame_count(); ++frame) {
    for (const Tracks& tracks : drawn) {
      for (const Hypothesis& hypothesis : hypotheses_in(tracks, frame)) {
        posed.insert(hypothesis.bone);
        if (frames.empty() || frames.back() != frame) frames.push_back(frame);
      }
    }
  }
  if (frames.empty()) return {};
  if (is_classic(cost)) {
    return classic_costs(device, trial, drawn, frames,
                         cost == Cost::kNcc ? ClassicCost::kNcc : ClassicCost::kSad, job);
  }

  const std::vector<int> bones(posed.begin(), posed.end());
  Matcher matcher(device, trial, bones, focus_of(trial, drawn.front()), 1);
  matcher.pyramid().set_fields(find_fields(trial, 0));
  FrameReader reader(trial, frames, 0, device.info().is_gpu ? 8 : 0);
  std::vector<PoseCost> all;
  for (int i = 0; i < std::ssize(frames) && !job.stopped(); ++i) {
    job.progress(i, static_cast<int>(frames.size()));
    const std::vector<FrameSet> sets = reader.take(1, job);
    if (std::ranges::find(sets.front(), nullptr) != sets.front().end()) continue;
    matcher.pyramid().load(sets);
    append(all, drawn, frames[i],
           [&](const std::vector<Hypothesis>& hypotheses) { return match_costs(matcher, hypotheses, cost); });
  }
  return all;
}

std::string format_costs(const std::vector<PoseCost>& costs, const std::string& out_of_view) {
  std::string table = "frame,bone,camera,cost\n";
  for (const auto& [frame, bone, camera, cost] : costs)
    table +=
        fmt::format("{},{},{},{}\n", frame, bone, camera, cost ? fmt::format("{:.6f}", *cost) : out_of_view);
  return table;
}

void declare(OptionTable& table, CostSettings& settings) {
  table.add(settings.cost, {.name = "--cost",
                            .help = "auto is zncc for a CT bone and gradient for a mesh",
                            .choices = cost_names()});
}

}  // namespace bonetrack
