#include "libtracker/workflows/joint_checks.h"

#include <fmt/core.h>

#include <algorithm>

namespace bonetrack {
namespace {

/// The two poses' errors are taken as independent, and alike in every direction. A rotation about a bone's
/// centre moves the distal origin with two of its three components.
std::optional<PoseError> joint_uncertainty(const std::array<PoseRecord, 2>& records,
                                           const std::array<Vec3, 2>& centres, const Vec3& origin_in_distal) {
  if (!std::ranges::all_of(records,
                           [](const PoseRecord& one) { return one.pose && one.quality.uncertainty; }))
    return std::nullopt;
  PoseError both;
  for (int side = 0; side < 2; ++side) {
    const PoseError& own = *records[side].quality.uncertainty;
    const double lever_mm = norm(*records[1].pose * origin_in_distal - *records[side].pose * centres[side]);
    both = {std::hypot(both.mm, own.mm, std::sqrt(2.0 / 3) * lever_mm * radians(own.degrees)),
            std::hypot(both.degrees, own.degrees)};
  }
  return std::isfinite(both.mm + both.degrees) ? std::optional(both) : std::nullopt;
}

std::array<double, 2> trusted_range(const Curve& curve, const Curve& suspect) {
  std::array range{kNoValue, kNoValue};
  for (std::size_t frame = 0; frame < curve.values.size(); ++frame) {
    if (suspect.values[frame] == 0)
      range = {std::fmin(range[0], curve.values[frame]), std::fmax(range[1], curve.values[frame])};
  }
  return range;
}

std::string in_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

void warn_of_ranges(const Curves& curves, const Curve& suspect, const AngleSet& set, bool has_neutral,
                    const Job& job) {
  std::string beyond;
  for (int index = 0; index < 3; ++index) {
    const ClinicalAngle& angle = set.angles[index];
    const auto [least, greatest] = trusted_range(curves[index], suspect);
    // A neutral pose may lie anywhere in the joint's range.
    const double span = has_neutral ? angle.greatest - angle.least : 0;
    const bool is_low = least < std::min(angle.least, -span);
    if (!is_low && !(greatest > std::max(angle.greatest, span))) continue;
    beyond += fmt::format("{}{} reaches {:.0f} degrees", beyond.empty() ? "" : " and ", in_words(angle.name),
                          is_low ? least : greatest);
  }
  if (!beyond.empty()) {
    job.warn(fmt::format(
        "{}, which is implausible for a {}; look at the axes, which must have {}, and check the side and "
        "which bone is proximal",
        beyond, set.joint, lettering_text(set.lettering)));
    return;
  }
  constexpr double kMostKneeSwayDegrees = 15;
  const auto [least, greatest] = trusted_range(curves[1], suspect);
  if (set.lettering == Lettering::kGroodSuntay && greatest - least > kMostKneeSwayDegrees)
    job.warn(fmt::format(
        "adduction changes by {:.0f} degrees, which is implausible for a knee; flexion likely leaks into it, "
        "so look at the femur's x axis",
        greatest - least));
}

}  // namespace

Curves uncertainty_curves(const NamedTrack& track, const std::array<int, 2>& joint,
                          const std::vector<Bone>& bones, const JointOptions& options, const Curves& curves) {
  Curves all{{"uncertainty", "mm"}, {"uncertainty", "degrees"}};
  for (int angle = 0; angle < 3; ++angle) all.push_back({curves[angle].name + "_uncertainty", "degrees"});
  for (Curve& curve : all) curve.values.assign(track.frame_count(), kNoValue);
  for (int frame = 0; frame < track.frame_count(); ++frame) {
    const std::optional<PoseError> both = joint_uncertainty(
        {track.bone(joint[0]).at(frame), track.bone(joint[1]).at(frame)},
        {bones[joint[0]].centre, bones[joint[1]].centre}, options.distal_from_anatomy.translation);
    if (!both) continue;
    const double about_one_axis = both->degrees / std::sqrt(3.0);
    // As the first and the third axis come together, a small rotation takes ever more of both.
    const double middle = radians(curves[1].values[frame]);
    const double apart = std::abs(options.is_euler() ? std::sin(middle) : std::cos(middle));
    const double outer = std::min(about_one_axis / std::max(apart, 1e-9), 180.0);
    const std::array values{both->mm, both->degrees, outer, about_one_axis, outer};
    for (std::size_t index = 0; index < values.size(); ++index) all[index].values[frame] = values[index];
  }
  return all;
}

void warn_of_implausible(const Curves& curves, const Curve& suspect, const JointOptions& options,
                         const Job& job) {
  if (options.is_euler()) {
    if (std::ranges::any_of(curves[1].values, [](double elevation) { return elevation < 10; }))
      job.warn(
          "the elevation comes within 10 degrees of 0, where its plane and the rotation are poorly defined; "
          "for those "
          "frames use Cardan angles");
  } else if (std::ranges::any_of(curves[1].values, [](double middle) { return std::abs(middle) > 80; })) {
    job.warn(
        "the second angle comes within 10 degrees of 90, where the other two are poorly defined; choose "
        "another order with --angles, or give --neutral");
  }
  if (options.clinical != nullptr)
    warn_of_ranges(curves, suspect, *options.clinical, options.neutral.has_value(), job);
}

}  // namespace bonetrack
