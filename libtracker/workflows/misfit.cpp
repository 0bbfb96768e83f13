#include "libtracker/workflows/misfit.h"

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/estimate.h"

namespace bonetrack {
namespace {

/// A bone is bad if this share of its poses speaks of the set-up.
constexpr double kBadPoses = 0.6;
/// An outlier never fits better than this share of the next worst bone's usual fit.
constexpr double kOutlierFit = 0.65;

/// A shaft may pass for another bone's with no flag, but it then fits far worse than the trial's other bones.
std::vector<int> outliers(const TrackResult& result) {
  std::map<int, std::vector<double>> fits;
  for (const PoseReport& report : result.poses) {
    if (report.quality.cost) fits[report.bone].push_back(1 - *report.quality.cost);
  }
  std::vector<int> bones;
  for (const auto& [bone, own] : fits) {
    double worst_other = fits.size() > 2 ? 1 : 0;
    for (const auto& [other, others] : fits)
      worst_other = other == bone ? worst_other : std::min(worst_other, median(others));
    if (std::ranges::max(own) < kOutlierFit * worst_other) bones.push_back(bone);
  }
  return bones;
}

}  // namespace

bool has_ct_densities(const Bone& bone) {
  return bone.kind == BoneKind::kDensity && !bone.is_material_open && !bone.has_guessed_densities;
}

std::vector<int> bad_bones(const TrackResult& result) {
  std::map<int, double> balances;
  for (const PoseReport& report : result.poses)
    balances[report.bone] += (may_come_of_setup(report.quality) ? 1 : 0) - kBadPoses;
  std::vector<int> bones;
  for (const auto& [bone, balance] : balances) {
    if (balance > 0) bones.push_back(bone);
  }
  return bones;
}

std::vector<int> ill_fitting_bones(const TrackResult& result) {
  std::vector<int> bones = bad_bones(result);
  for (const int bone : outliers(result)) {
    if (std::ranges::count(bones, bone) == 0) bones.push_back(bone);
  }
  return bones;
}

bool is_all_in_doubt(const TrackResult& result) {
  return std::ranges::all_of(result.poses,
                             [](const PoseReport& report) { return comes_of_a_search(report.quality.flag); });
}

double mean_cost(const TrackResult& result, std::optional<int> bone) {
  double sum = 0;
  double count = 1e-9;
  for (const PoseReport& report : result.poses) {
    if (report.bone != bone.value_or(report.bone)) continue;
    sum += report.quality.cost.value_or(1);
    ++count;
  }
  return sum / count;
}

Tracks trusted_poses(const TrackResult& result) {
  Tracks tracks = result.tracks;
  for (const PoseReport& report : result.poses) {
    if (may_come_of_setup(report.quality)) tracks[report.bone][report.frame].reset();
  }
  return tracks;
}

}  // namespace bonetrack
