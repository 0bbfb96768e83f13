#include "libtracker/workflows/costs.h"

#include <algorithm>

#include "libtracker/autoscoper/scorer.h"
#include "libtracker/base/error.h"
#include "libtracker/estimation/finest.h"
#include "libtracker/estimation/frame_reader.h"
#include "libtracker/estimation/plan.h"

#include <fmt/core.h>

namespace bonetrack {
namespace {

/// The poses of each frame that has any.
using Poses = std::map<int, std::vector<Hypothesis>>;

void append(std::vector<PoseCost>& all, int frame, std::span<const Hypothesis> hypotheses,
            std::span<const std::optional<double>> costs) {
  const int cameras = static_cast<int>(costs.size() / hypotheses.size());
  for (int i = 0; i < std::ssize(costs); ++i)
    all.push_back({frame, hypotheses[i / cameras].bone, i % cameras, costs[i]});
}

std::vector<PoseCost> classic_costs(gpu::Device& device, const Trial& trial, const Poses& poses,
                                    ClassicCost cost, const Job& job) {
  ClassicScene scene(device, trial, job);
  ClassicScorer scorer(scene);
  std::vector<PoseCost> all;
  int done = 0;
  for (const auto& [frame, hypotheses] : poses) {
    if (job.stopped()) break;
    job.progress(done++, static_cast<int>(poses.size()));
    try {
      scene.set_frame(frame);
    } catch (const InputError& error) {
      if (frame == 0) throw;
      job.warn(error.what());
      continue;
    }
    for (const Hypothesis& hypothesis : hypotheses)
      append(all, frame, {&hypothesis, 1}, scorer.costs(hypothesis.bone, {&hypothesis.pose, 1}, cost));
  }
  return all;
}

}  // namespace

std::vector<PoseCost> costs_of(gpu::Device& device, const Trial& trial, const Tracks& tracks, Cost cost,
                               const Job& job) {
  Poses poses;
  std::vector<int> bones;
  for (int bone = 0; bone < std::min(std::ssize(tracks), std::ssize(trial.bones)); ++bone) {
    for (int frame = 0; frame < std::min<std::ptrdiff_t>(std::ssize(tracks[bone]), trial.frame_count());
         ++frame) {
      const std::optional<Pose>& pose = tracks[bone][frame];
      if (!pose) continue;
      poses[frame].push_back({bone, 0, *pose, Role::kMeasured});
      if (bones.empty() || bones.back() != bone) bones.push_back(bone);
    }
  }
  if (poses.empty()) return {};
  if (is_classic(cost)) {
    return classic_costs(device, trial, poses, cost == Cost::kNcc ? ClassicCost::kNcc : ClassicCost::kSad,
                         job);
  }

  Matcher matcher(device, trial, bones, focus_of(trial, tracks), 1);
  matcher.pyramid().set_fields(find_fields(trial, 0));
  std::vector<int> frames;
  for (const auto& [frame, hypotheses] : poses) frames.push_back(frame);
  FrameReader reader(trial, frames, 0, device.info().is_gpu ? 8 : 0);
  std::vector<PoseCost> all;
  for (int i = 0; i < std::ssize(frames) && !job.stopped(); ++i) {
    job.progress(i, static_cast<int>(frames.size()));
    const std::vector<FrameSet> sets = reader.take(1, job);
    if (std::ranges::find(sets.front(), nullptr) != sets.front().end()) continue;
    matcher.pyramid().load(sets);
    append(all, frames[i], poses[frames[i]], match_costs(matcher, poses[frames[i]], cost));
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
