#include "libtracker/workflows/batch_scorer.h"

#include <numeric>

#include "libtracker/estimation/finest.h"
#include "libtracker/estimation/frame_reader.h"
#include "libtracker/estimation/plan.h"

namespace bonetrack {

ClassicScorer& BatchScorer::classic_at(int frame) {
  if (!classic_) classic_.emplace(scene_.emplace(*device_, *trial_));
  if (frame != scene_frame_) scene_->set_frame(frame);
  scene_frame_ = frame;
  return *classic_;
}

Matcher& BatchScorer::matcher_at(int frame, const Tracks& typical) {
  if (!matcher_) {
    std::vector<int> bones(trial_->bones.size());
    std::iota(bones.begin(), bones.end(), 0);
    const std::vector<Field> fields = find_fields(*trial_, 0);
    matcher_.emplace(*device_, *trial_, bones, focus_of(*trial_, typical), 1).pyramid().set_fields(fields);
  }
  if (frame != matcher_frame_) {
    FrameSet images;
    for (const View& view : trial_->views) images.push_back(view.video->read(frame));
    matcher_->pyramid().load({&images, 1});
  }
  matcher_frame_ = frame;
  return *matcher_;
}

std::vector<std::optional<double>> BatchScorer::costs(int bone, int frame, std::span<const Pose> poses,
                                                      Cost cost) {
  if (poses.empty()) return {};
  if (is_classic(cost))
    return classic_at(frame).costs(bone, poses, cost == Cost::kNcc ? ClassicCost::kNcc : ClassicCost::kSad);
  Tracks typical(trial_->bones.size());
  typical[bone] = {poses.front()};
  Matcher& matcher = matcher_at(frame, typical);
  std::vector<Hypothesis> hypotheses;
  for (const Pose& pose : poses) hypotheses.push_back({bone, 0, pose, Role::kMeasured});
  return match_costs(matcher, std::move(hypotheses), cost);
}

}  // namespace bonetrack
