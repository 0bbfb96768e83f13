#include "libtracker/estimation/outline_fit.h"

#include <algorithm>
#include <numeric>

#include "libtracker/geometry/matrix6.h"
#include "libtracker/registration/hausdorff.h"

namespace bonetrack {
namespace {

constexpr int kGenerations = 10;
constexpr int kOffspring = 17;  ///< The parent, and pairs on opposite sides of it.
constexpr int kParents = 4;
constexpr double kUnseen = 1e9;

Motion motion_of(const Vector6& v, double scale) {
  return {scale * Vec3{v[0], v[1], v[2]}, scale * Vec3{v[3], v[4], v[5]}};
}

double mean_distance(std::span<const std::optional<double>> distances) {
  double sum = 0;
  int count = 0;
  for (const std::optional<double>& distance : distances) {
    sum += distance.value_or(0);
    count += distance ? 1 : 0;
  }
  return count > 0 ? sum / count : kUnseen;
}

/// Up to a factor, for a translation in mm and a rotation in radians.
Matrix6 information_of(const Hypothesis& hypothesis, double radius_mm) {
  Matrix6 information{};
  for (const ViewLinearisation& view : hypothesis.linearisations) {
    for (int i = 0; i < 36; ++i)
      information[i / 6][i % 6] +=
          view.pixels * (i / 6 < 3 ? 1 : radius_mm) * (i % 6 < 3 ? 1 : radius_mm) * view.hessian[i];
  }
  return information;
}

/// `count` copies of one of the hypotheses, followed by the bones that are subtracted for it.
std::vector<Hypothesis> copies_of(std::span<const Hypothesis> hypotheses, const Hypothesis& one, int count) {
  const auto bare = [](const Hypothesis& of, Role role) {
    return Hypothesis{.bone = of.bone,
                      .slot = of.slot,
                      .pose = of.pose,
                      .role = role,
                      .displacement = of.displacement,
                      .parallax = of.parallax};
  };
  std::vector<Hypothesis> batch(count, bare(one, Role::kMeasured));
  for (const int other : one.others) {
    for (Hypothesis& copy : std::span(batch).first(count))
      copy.others.push_back(static_cast<int>(batch.size()));
    batch.push_back(bare(hypotheses[other], Role::kContext));
  }
  return batch;
}

}  // namespace

std::optional<std::pair<Pose, double>> fit_outline(Matcher& matcher, std::span<const Hypothesis> hypotheses,
                                                   std::size_t index, Random random) {
  const Hypothesis& start = hypotheses[index];
  const Vec3& centre = matcher.trial().bones[start.bone].centre;
  const std::size_t cameras = matcher.trial().views.size();
  Hausdorff hausdorff(matcher);
  hausdorff.set_frame(start.slot);

  std::vector<Hypothesis> batch = copies_of(hypotheses, start, kOffspring);

  // Steps move the outline alike in every direction, by a tenth of a pixel at first.
  const Matrix6 information = information_of(start, matcher.models().shape(start.bone).radius_mm);
  const double sideways = (information[0][0] + information[1][1] + information[2][2]) / 3 + 1e-9;
  const Matrix6 steps = matrix_power(information, -0.5, 0.01 * sideways);
  double scale = 0.1 * matcher.models().pixel_mm(hausdorff.level()) * std::sqrt(sideways);

  Pose parent = start.pose;
  std::pair<Pose, double> best{parent, kUnseen};
  for (int generation = 0; generation < kGenerations; ++generation, scale *= 0.85) {
    std::vector<Vector6> moves(kOffspring);
    for (int i = 1; i < kOffspring; i += 2) {
      std::ranges::generate(moves[i], [&] { return random.normal(); });
      moves[i] = multiply(steps, moves[i]);
      std::ranges::transform(moves[i], moves[i + 1].begin(), std::negate{});
    }
    for (int i = 0; i < kOffspring; ++i) batch[i].pose = moved(parent, centre, motion_of(moves[i], scale));
    const std::vector<std::optional<double>> distances = hausdorff.distances(batch);
    std::vector<std::pair<double, int>> ranked(kOffspring);
    for (int i = 0; i < kOffspring; ++i)
      ranked[i] = {mean_distance(std::span(distances).subspan(i * cameras, cameras)), i};
    std::ranges::sort(ranked);
    if (ranked.front().first < best.second) best = {batch[ranked.front().second].pose, ranked.front().first};
    Vector6 sum{};
    for (int i = 0; i < kParents; ++i)
      std::ranges::transform(sum, moves[ranked[i].second], sum.begin(), std::plus{});
    parent = moved(parent, centre, motion_of(sum, scale / kParents));
  }
  return best.second < kUnseen ? std::optional(best) : std::nullopt;
}

std::optional<double> outline_distance(Matcher& matcher, std::span<const Hypothesis> hypotheses,
                                       std::size_t index) {
  Hausdorff hausdorff(matcher);
  hausdorff.set_frame(hypotheses[index].slot);
  const std::vector<std::optional<double>> distances =
      hausdorff.distances(copies_of(hypotheses, hypotheses[index], 1));
  const double mean = mean_distance(std::span(distances).first(matcher.trial().views.size()));
  return mean < kUnseen ? std::optional(mean) : std::nullopt;
}

}  // namespace bonetrack
