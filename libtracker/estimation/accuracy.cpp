#include "libtracker/estimation/accuracy.h"

#include <algorithm>

#include "libtracker/base/statistics.h"

namespace bonetrack {

namespace {

bool is_known(const PoseReport& report, const Tracks& truth) {
  const Track& known = truth.at(report.bone);
  return report.frame < std::ssize(known) && known[report.frame];
}

}  // namespace

std::optional<PoseError> error_of(const PoseReport& report, const TrackResult& result, const Tracks& truth,
                                  const Trial& trial) {
  const std::optional<Pose>& pose = result.tracks[report.bone][report.frame];
  if (!pose || !is_known(report, truth)) return std::nullopt;
  return pose_error(*pose, *truth[report.bone][report.frame], trial.bones[report.bone].centre);
}

Accuracy accuracy_of(const TrackResult& result, const Tracks& truth, const Trial& trial, PoseError limits) {
  Accuracy accuracy;
  std::vector<double> distances;
  std::vector<double> angles;
  for (const PoseReport& report : result.poses) {
    if (!is_known(report, truth)) continue;
    const std::optional<PoseError> error = error_of(report, result, truth, trial);
    const bool good = error && error->within(limits.mm, limits.degrees);
    if (error) {
      distances.push_back(error->mm);
      angles.push_back(error->degrees);
    }
    ++accuracy.poses;
    accuracy.good += good ? 1 : 0;
    (good ? accuracy.good_flagged : accuracy.wrong_flagged) += report.suspect() ? 1 : 0;
  }
  accuracy.compared = static_cast<int>(distances.size());
  if (distances.empty()) return accuracy;
  accuracy.median = {median(distances, QuantileMethod::kHigher), median(angles, QuantileMethod::kHigher)};
  accuracy.worst = {std::ranges::max(distances), std::ranges::max(angles)};
  return accuracy;
}

}  // namespace bonetrack
