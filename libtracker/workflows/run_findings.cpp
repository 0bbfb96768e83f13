#include "libtracker/workflows/run_findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/statistics.h"
#include "libtracker/workflows/check.h"
#include "libtracker/workflows/misfit.h"
#include "libtracker/workflows/mistakes.h"

namespace bonetrack {
namespace {

/// A trial fits badly if this share of its bones does.
constexpr double kBadBones = 0.25;
/// The depths that the cameras prefer show about a tenth of such an error.
constexpr double kOddApparentSize = 0.0022;

bool fits_badly(const TrackResult& result) {
  std::set<int> bones;
  for (const PoseReport& report : result.poses) bones.insert(report.bone);
  return !bones.empty() && static_cast<double>(ill_fitting_bones(result).size()) >=
                               kBadBones * static_cast<double>(bones.size());
}

/// Wrong sizes and lenses leave the fit good.
bool hints_at_fine_mistake(const Loaded& loaded, const TrackResult& result, const std::vector<Finding>& own) {
  std::map<int, double> sizes;
  for (const PoseReport& report : result.poses) {
    if (has_ct_densities(loaded.trial.bones[report.bone]))
      sizes[report.bone] = result.apparent_sizes.at(report.bone) - 1;
  }
  std::vector<double> errors;
  for (const auto& [bone, error] : sizes) errors.push_back(error);
  return std::abs(median(errors)) > kOddApparentSize ||
         (std::ranges::count(own, "calibration", &Finding::cause) > 0 && !mistakes_of_lenses(loaded).empty());
}

void flag_passed(std::vector<PoseReport>& poses, std::optional<int> bone, const char* flag) {
  for (PoseReport& report : poses) {
    if (!report.suspect() && bone.value_or(report.bone) == report.bone) report.quality.flag = flag;
  }
}

/// Empty if it did not finish. It must not cost the run its poses.
std::optional<std::vector<Finding>> checked(gpu::Device& device, const Loaded& loaded,
                                            const TrackOptions& options, const Job& job,
                                            const std::optional<Appearance>& fitting) {
  const auto give_up = [&](const std::exception& error) {
    job.warn(fmt::format("the set-up could not be checked: {}", error.what()));
    return std::nullopt;
  };
  try {
    if (job.stopped()) return std::nullopt;
    std::vector<Finding> findings = check_setup(device, loaded, options, job, fitting);
    return job.stopped() ? std::nullopt : std::optional(std::move(findings));
  } catch (const InputError& error) {
    return give_up(error);
  } catch (const gpu::DeviceError& error) {
    return give_up(error);
  }
}

}  // namespace

std::vector<Finding> findings_of(gpu::Device& device, const Trial& trial, Tracked& tracked,
                                 TrackOptions options, const RunPlace& place, const Job& job) {
  TrackResult& result = tracked.result;
  if (place.loaded == nullptr || !has_files(*place.loaded)) return bare_findings(trial, result, tracked.rig);
  std::vector<Finding> own = findings_of_run(*place.loaded, result, tracked.rig);
  if (place.held || options.keep_keys) return own;
  if (resolved(options).method != Method::kAuto) {
    if (!result.stopped &&
        2 * std::ranges::count_if(result.poses, &PoseReport::suspect) > std::ssize(result.poses))
      job.warn(
          "most poses are suspect; `bonetrack check` names the mistakes of a set-up, such as bright bone");
    return own;
  }
  const bool is_explained = std::ranges::any_of(
      result.poses, [](const PoseReport& report) { return report.quality.flag == kFaultyRigFlag; });
  const bool fits = !fits_badly(result);
  if (is_explained || (fits && !hints_at_fine_mistake(*place.loaded, result, own))) return own;

  // It takes no hints, so it starts from what they have led to.
  if (fits || !options.hints.points.empty() || !options.hints.landmarks.empty())
    options.start = trusted_poses(result);
  const std::optional<std::vector<Finding>> found =
      checked(device, *place.loaded, options, job, fits ? std::optional(result.appearance) : std::nullopt);
  result.stopped = job.stopped();
  if (!found) {
    flag_passed(result.poses, {}, kUnfinishedCheckFlag);
    return own;
  }
  bool has_news = false;
  for (const Finding& finding : *found) {
    // A run measures the calibration as well as a check does.
    if (finding.cause == "calibration" || std::ranges::count(own, finding.cause, &Finding::cause) > 0)
      continue;
    has_news = true;
    flag_passed(result.poses, finding.bone, kSetupFlag);
  }
  return has_news ? *found : own;
}

}  // namespace bonetrack
