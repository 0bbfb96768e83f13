#include "libtracker/estimation/appearance.h"

#include <algorithm>

#include "libtracker/base/parallel.h"
#include "libtracker/base/statistics.h"
#include "libtracker/estimation/glance.h"
#include "libtracker/mesh/material.h"
#include "libtracker/scene/image_changes.h"

namespace bonetrack {
namespace {

bool is_polarity_open(const View& view) {
  return !view.video->decisions().polarity_stated;
}

/// The median over the frames in which that camera sees it; 0 if there are none.
double correlation_in(int camera, std::span<const Measurement> measurements) {
  std::vector<double> correlations;
  for (const Measurement& measurement : measurements) {
    for (const ViewEvidence& view : measurement.views) {
      if (view.camera == camera) correlations.push_back(view.correlation);
    }
  }
  return median(correlations);
}

/// None, all that are open, and each of those alone.
std::vector<std::set<int>> inversions_of(const Trial& trial, Polarities tried) {
  std::set<int> open;
  for (int camera = 0; camera < std::ssize(trial.views); ++camera) {
    if (tried == Polarities::kAll || (tried == Polarities::kOpen && is_polarity_open(trial.views[camera])))
      open.insert(camera);
  }
  std::vector<std::set<int>> inversions(1);
  if (open.size() > 1) inversions.push_back(open);
  for (const int camera : open) inversions.push_back({camera});
  return inversions;
}

Trial all_made_of(const Trial& trial, Appearance appearance, BoneKind kind) {
  for (auto& [bone, own] : appearance.materials) own = kind;
  return with_appearance(trial, appearance);
}

/// `readings` are the trial in each material.
std::set<int> find_inversion(gpu::Device& device, std::span<const Trial> readings, const Plan& plan,
                             const FitLimits& limits, const Job& job, Polarities tried) {
  const std::vector<std::set<int>> inversions = inversions_of(readings.front(), tried);
  std::vector<double> merits(inversions.size());
  for (const Trial& reading : readings.first(inversions.size() > 1 ? readings.size() : 0)) {
    Glance glance(device, reading, leading_bones(reading, plan.bones), plan.starts, limits, job);
    for (std::size_t i = 0; i < inversions.size() && !job.stopped(); ++i) {
      merits[i] = std::max(merits[i],
                           glance.look(with_appearance(reading, {inversions[i]}), frame_to_try(plan)).merit);
    }
    if (std::ranges::max(merits) >= limits.convincing_merit) break;
  }
  const auto best = std::ranges::max_element(merits);
  const bool is_clear =
      image_score(*best, limits) >= image_score(merits.front(), limits) + limits.clear_margin &&
      *best >= limits.least_telling_merit;
  return is_clear ? inversions[best - merits.begin()] : std::set<int>();
}

/// Materials are to be compared at one place. So where `rival` has found a better fit elsewhere, the bone of
/// `reading` is fitted there.
void move_to_rival(gpu::Device& device, const Trial& reading, int frame, const Sight& rival, Sight& sight,
                   const FitLimits& limits, const Job& job) {
  std::vector<int> bones;
  Tracks starts(reading.bones.size(), Track(reading.frame_count()));
  for (const auto& [bone, fit] : rival.fits) {
    const bool is_there = sight.fits.contains(bone) &&
                          pose_error(sight.fits.at(bone).pose, fit.pose, {}).degrees < limits.joint_degrees;
    if (is_there || fit.merit() <= sight.merit_of(bone)) continue;
    bones.push_back(bone);
    starts[bone][frame] = fit.pose;
  }
  if (bones.empty()) return;
  for (const auto& [bone, fit] :
       Glance(device, reading, bones, starts, limits, job).look(reading, frame).fits)
    sight.fits[bone] = fit;
}

}  // namespace

int frame_to_try(const Plan& plan) {
  const auto started = std::ranges::find_if(plan.frames, [&](int frame) {
    return std::ranges::any_of(plan.bones, [&](int bone) { return plan.start_of(bone, frame).has_value(); });
  });
  return started != plan.frames.end() ? *started : plan.frames[plan.frames.size() / 2];
}

bool bears_out_polarity(const Trial& trial, const Plan& plan, const Survey& survey, const FitLimits& limits) {
  std::vector<double> bests(trial.views.size());
  for (int camera = 0; camera < std::ssize(bests); ++camera) {
    for (const int bone : plan.bones)
      bests[camera] = std::max(bests[camera], correlation_in(camera, survey.measurements[bone]));
  }
  const double least =
      std::max(limits.plain_polarity_correlation, limits.plain_polarity_of_best * std::ranges::max(bests));
  for (std::size_t camera = 0; camera < bests.size(); ++camera) {
    if (is_polarity_open(trial.views[camera]) && bests[camera] < least) return false;
  }
  return true;
}

Plan started_where_found(Plan plan, const Survey& survey, const FitLimits& limits) {
  const int frame = plan.frames.front();
  const auto convinces = [&](int bone) {
    return survey.at(bone, frame).finest.merit() >= limits.convincing_merit;
  };
  if (!std::ranges::all_of(plan.bones, convinces)) return plan;
  for (const int bone : plan.bones) plan.starts[bone][frame] = survey.at(bone, frame).pose;
  return plan;
}

Appearance given_appearance(const Trial& trial, std::span<const int> bones) {
  Appearance appearance;
  for (const int bone : bones) {
    if (trial.bones[bone].is_material_open) appearance.materials[bone] = BoneKind::kOpaque;
  }
  return appearance;
}

Appearance find_appearance(gpu::Device& device, const Trial& trial, const Plan& plan, const FitLimits& limits,
                           const Job& job, Polarities tried) {
  Appearance appearance = given_appearance(trial, plan.bones);
  std::vector readings{all_made_of(trial, appearance, BoneKind::kOpaque)};
  if (!appearance.materials.empty()) readings.push_back(all_made_of(trial, appearance, BoneKind::kDensity));
  appearance.inverted = find_inversion(device, readings, plan, limits, job, tried);
  if (appearance.materials.empty()) return appearance;

  std::vector<int> open;
  for (const auto& [bone, kind] : appearance.materials) open.push_back(bone);
  std::vector<Sight> sights;
  const int frame = frame_to_try(plan);
  for (Trial& reading : readings) {
    reading = with_appearance(reading, {appearance.inverted});
    sights.push_back(Glance(device, reading, open, plan.starts, limits, job).look(reading, frame));
  }
  const std::vector<Sight> found = sights;
  for (const int own : {0, 1})
    move_to_rival(device, readings[own], frame, found[1 - own], sights[own], limits, job);
  for (auto& [bone, kind] : appearance.materials) {
    const double metal = sights[0].merit_of(bone);
    const double natural = sights[1].merit_of(bone);
    // Metal is never faint. One that the glance has missed is most likely of the same stuff as the others.
    const bool is_seen = std::max(metal, natural) >= limits.least_telling_merit;
    const bool is_metal = is_seen ? metal > limits.metal_over_bone * natural
                                  : sights[0].merit > std::max(limits.metal_over_bone * sights[1].merit,
                                                               limits.least_telling_merit);
    kind = is_metal ? BoneKind::kOpaque : BoneKind::kDensity;
  }
  return appearance;
}

Trial with_appearance(Trial trial, const Appearance& appearance) {
  for (const int camera : appearance.inverted)
    trial.views[camera].video = inverted(trial.views[camera].video);
  parallel_for(static_cast<int>(trial.bones.size()), [&](int bone) {
    if (const auto found = appearance.materials.find(bone); found != appearance.materials.end())
      trial.bones[bone] =
          (found->second == BoneKind::kOpaque ? as_metal : as_natural_bone)(trial.bones[bone]);
  });
  return trial;
}

}  // namespace bonetrack
