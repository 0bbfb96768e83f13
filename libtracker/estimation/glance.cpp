#include "libtracker/estimation/glance.h"

#include <algorithm>

#include "libtracker/estimation/body_search.h"
#include "libtracker/estimation/bone_search.h"
#include "libtracker/estimation/frame_reader.h"

namespace bonetrack {
namespace {

constexpr std::size_t kMostOfOneCt = 8;

double cubic_mm_of(const Volume& volume) {
  return std::abs(determinant(volume.bone_from_voxel.linear)) *
         static_cast<double>(
             std::ranges::count_if(volume.voxels, [](std::uint16_t value) { return value > 0; }));
}

}  // namespace

Glance::Glance(gpu::Device& device, const Trial& trial, const std::vector<int>& bones, const Tracks& starts,
               const FitLimits& limits, const Job& job)
    : plan_(make_plan(trial, {.bones = bones, .start = starts}, {})),
      pieces_(listed_pieces_of(trial, plan_)),
      matcher_(device, pieces_.trial, pieces_.listed, plan_.focus, 1, pieces_.helpers()),
      skeleton_(pieces_, matcher_.models(), plan_),
      context_{&matcher_, &skeleton_, &limits, &job} {}

void Glance::place(FrameFit& fit, int frame) const {
  for (const int bone : skeleton_.order()) {
    const std::optional<Pose> start = plan_.start_of(bone, frame);
    if (!start) continue;
    fit.offer({{bone, {{*start}, {.pose = *start, .first_level = matcher_.models().choice_level()}}}});
    if (fit.merit(bone) < context_.limits->convincing_merit) search_nearby(fit, bone, *start, true);
  }
  const auto is_placed = [&](int bone) { return fit.leader(bone) != nullptr; };
  for (const Body& body : skeleton_.bodies()) {
    if (std::ranges::none_of(body.pieces, is_placed)) search_body_briefly(fit, body);
  }
  for (const int bone : skeleton_.order()) {
    if (!is_placed(bone)) search_everywhere(fit, bone, true);
  }
}

Sight Glance::look(const Trial& shown, int frame) {
  const std::vector<FrameSet> images = FrameReader(shown, {frame}, 0, 0).take(1, {}, true);
  std::vector<Field> fields;
  for (const std::shared_ptr<const Frame>& image : images.front()) fields.push_back(find_field({&image, 1}));
  matcher_.pyramid().set_fields(fields);
  matcher_.pyramid().load(images);
  FrameFit fit(context_, 0);
  place(fit, frame);

  Posture posture = fit.posture();
  for (HypothesisSet& set : posture) set.role = Role::kMeasured;
  run_stage(matcher_, posture, skeleton_.nested_volumes(),
            {.cost = MatchCost::kZncc, .slope_removed = context_.limits->slope_removed}, 1);
  Sight sight;
  double sizes = 0;
  for (const int bone : skeleton_.order()) {
    sizes += skeleton_.size_mm(bone);
    if (posture[bone].candidates.empty()) continue;
    sight.fits[bone] = posture[bone].candidates.front();
    sight.merit += skeleton_.size_mm(bone) * std::max(sight.merit_of(bone), 0.0);
    sight.parallax_cost +=
        skeleton_.size_mm(bone) * parallax_cost(skeleton_, sight.fits[bone], *context_.limits);
  }
  sight.merit /= sizes;
  sight.parallax_cost /= sizes;
  return sight;
}

std::vector<int> leading_bones(const Trial& trial, std::vector<int> bones) {
  std::map<int, double> sizes;
  for (const int bone : bones) sizes[bone] = cubic_mm_of(*trial.bones[bone].volume);
  std::ranges::stable_sort(bones, std::greater{}, [&](int bone) { return sizes.at(bone); });
  std::vector<int> of_its_ct = bones;
  std::erase_if(of_its_ct,
                [&](int bone) { return !may_share_ct(trial.bones[bones.front()], trial.bones[bone]); });
  if (of_its_ct.size() > 1) bones = of_its_ct;
  bones.resize(std::min(bones.size(), of_its_ct.size() > 1 ? kMostOfOneCt : 2));
  return bones;
}

}  // namespace bonetrack
