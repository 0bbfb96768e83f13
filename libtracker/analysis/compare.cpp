#include "libtracker/analysis/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "libtracker/geometry/algebra.h"

namespace bonetrack {
namespace {

using Pairs = std::vector<std::pair<Pose, Pose>>;

/// Frame f of the first track with frame f + `delay` of the second.
Pairs pairs_of(const Track& first, const Track& second, int delay = 0) {
  Pairs pairs;
  for (int frame = std::max(0, -delay); frame < std::min(std::ssize(first), std::ssize(second) - delay);
       ++frame) {
    if (first[frame] && second[frame + delay]) pairs.emplace_back(*first[frame], *second[frame + delay]);
  }
  return pairs;
}

PoseError root_mean_square(const Pairs& pairs, const Vec3& centre) {
  PoseError sum;
  for (const auto& [a, b] : pairs) {
    const PoseError error = pose_error(a, b, centre);
    sum = {sum.mm + error.mm * error.mm, sum.degrees + error.degrees * error.degrees};
  }
  const auto count = static_cast<double>(pairs.size());
  return {std::sqrt(sum.mm / count), std::sqrt(sum.degrees / count)};
}

Agreement agreement_of(const Curve& curve) {
  std::vector<double> values = curve.values;
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const auto count = static_cast<double>(values.size());
  const double bias = count > 0 ? std::accumulate(values.begin(), values.end(), 0.0) / count : kNoValue;
  double squares = 0;
  for (const double value : values) squares += (value - bias) * (value - bias);
  const double precision = count > 1 ? std::sqrt(squares / (count - 1)) : kNoValue;
  return {curve.heading(), bias, precision, bias - 1.96 * precision, bias + 1.96 * precision};
}

/// The pairs with the one offset taken out of the second poses that best explains the difference, either in
/// the bone's coordinate system or in the world.
Pairs without_offset(Pairs pairs, const Vec3& centre, bool in_world) {
  constexpr double kReachMm = 20;
  std::vector<Vec3> from;
  std::vector<Vec3> to;
  for (const auto& [a, b] : pairs) {
    for (const Vec3& arm : diagonal({kReachMm, kReachMm, kReachMm}).rows) {
      for (const Vec3& point : {centre + arm, centre - arm}) {
        from.push_back(in_world ? b * point : point);
        to.push_back(in_world ? a * point : inverse(b) * (a * point));
      }
    }
  }
  const Pose offset = fit_pose(from, to);
  for (auto& [a, b] : pairs) b = in_world ? offset * b : b * offset;
  return pairs;
}

std::string find_mismatch(const Track& first, const Track& second, const Vec3& centre,
                          const PoseError& limits) {
  constexpr std::size_t kFewestFrames = 3;
  const Pairs pairs = pairs_of(first, second);
  const auto size_of = [&](const Pairs& some) {
    const PoseError error = root_mean_square(some, centre);
    return std::hypot(error.mm / limits.mm, error.degrees / limits.degrees);
  };
  if (pairs.size() < kFewestFrames || size_of(pairs) < 0.5) return "";
  double least = size_of(pairs) / 3;
  std::string mismatch;
  const auto consider = [&](const Pairs& mended, const std::string& cause) {
    if (mended.size() < kFewestFrames || size_of(mended) >= least) return;
    // A later cause must explain clearly more, as a bone that hardly moves fits several.
    least = 0.8 * size_of(mended) - 1e-6;
    const PoseError rest = root_mean_square(mended, centre);
    mismatch = fmt::format("{}. Without that, they differ by {:.2f} mm and {:.2f} degrees", cause, rest.mm,
                           rest.degrees);
  };
  consider(without_offset(pairs, centre, false),
           "A constant offset in the bone: the tracks likely use different frames for the bone");
  consider(without_offset(pairs, centre, true),
           "A constant offset in the world: the tracks likely use different world coordinate systems");
  for (const int delay : {1, -1, 2, -2}) {
    consider(pairs_of(first, second, delay),
             fmt::format("A constant offset in time: frame f of the first track is frame f{:+} of the second",
                         delay));
  }
  return mismatch;
}

}  // namespace

Curves difference_curves(const Track& first, const Track& second, const Vec3& centre) {
  Curves curves{{"x", "mm"},       {"y", "mm"},       {"z", "mm"},        {"rx", "degrees"},
                {"ry", "degrees"}, {"rz", "degrees"}, {"distance", "mm"}, {"angle", "degrees"}};
  for (Curve& curve : curves) curve.values.assign(std::max(first.size(), second.size()), kNoValue);
  for (std::size_t frame = 0; frame < std::min(first.size(), second.size()); ++frame) {
    if (!first[frame] || !second[frame]) continue;
    const Motion motion = motion_between(*first[frame], *second[frame], centre);
    for (int axis = 0; axis < 3; ++axis) {
      curves[axis].values[frame] = motion.translation_mm[axis];
      curves[3 + axis].values[frame] = degrees(motion.rotation_radians[axis]);
    }
    curves[6].values[frame] = norm(motion.translation_mm);
    curves[7].values[frame] = degrees(norm(motion.rotation_radians));
  }
  return curves;
}

Comparison compare_tracks(const Track& first, const Track& second, const Vec3& centre,
                          const PoseError& limits) {
  const Pairs pairs = pairs_of(first, second);
  const auto unpaired = [&](const Track& track) {
    return static_cast<int>(std::ssize(track) - std::count(track.begin(), track.end(), std::nullopt) -
                            std::ssize(pairs));
  };
  Comparison result{.frames = static_cast<int>(pairs.size()),
                    .only_first = unpaired(first),
                    .only_second = unpaired(second),
                    .mismatch = find_mismatch(first, second, centre, limits)};
  const Curves curves = difference_curves(first, second, centre);
  for (int i = 0; i < 6; ++i) result.agreements.push_back(agreement_of(curves[i]));
  if (pairs.empty()) return result;
  double within = 0;
  result.worst = {};
  for (const auto& [a, b] : pairs) {
    const PoseError error = pose_error(a, b, centre);
    within += error.within(limits.mm, limits.degrees) ? 1 : 0;
    result.worst = {std::max(result.worst.mm, error.mm), std::max(result.worst.degrees, error.degrees)};
  }
  result.share_within = within / result.frames;
  result.root_mean_square = root_mean_square(pairs, centre);
  return result;
}

}  // namespace bonetrack
