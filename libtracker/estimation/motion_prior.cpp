#include "libtracker/estimation/motion_prior.h"

#include "libtracker/estimation/smoother.h"
#include "libtracker/geometry/eigen.h"

namespace bonetrack {
namespace {

/// Fills in the stiffness, and returns how badly it predicts; empty if the run is too short.
std::optional<double> fit_stiffness(MotionPrior& prior, const MotionSeries& series,
                                    std::span<const TwistMatrix> covariances) {
  std::array<std::vector<double>, 6> values;
  std::array<std::vector<double>, 6> weights;
  for (int i = 0; i < prior.run.count; ++i) {
    const Twist variances =
        (series.rates[i] * covariances[prior.run.first + i] * series.rates[i].transpose()).diagonal();
    for (int k = 0; k < 6; ++k) {
      values[k].push_back(series.values[i][k]);
      weights[k].push_back(1 / variances[k]);
    }
  }
  double error = 0;
  for (int k = 0; k < 6; ++k) {
    const Stiffness stiffness = stiffness_of(values[k], weights[k]);
    if (stiffness.weights.empty()) return std::nullopt;
    prior.stiffness.resize(stiffness.weights.size());
    for (std::size_t i = 0; i < stiffness.weights.size(); ++i) prior.stiffness[i][k] = stiffness.weights[i];
    error += stiffness.validation_error;
  }
  return error;
}

}  // namespace

Twist MotionSeries::third_difference(int index) const {
  Twist sum = Twist::Zero();
  for (int k = 0; k < std::ssize(kThirdDifference); ++k) sum += kThirdDifference[k] * values[index + k];
  return sum;
}

MotionSeries series_of(const Skeleton& skeleton, const Trajectories& trajectories, const MotionPrior& prior) {
  const Shape& shape = skeleton.shape(prior.piece);
  MotionSeries series;
  Mat3 previous{};
  Vec3 total_rotation{};
  for (int frame = prior.run.first; frame < prior.run.end(); ++frame) {
    const Pose& pose = trajectories[prior.piece].poses[frame];
    const Pose base = prior.neighbour ? trajectories[*prior.neighbour].poses[frame] : Pose{};
    const Pose relative = inverse(base) * pose;
    if (frame > prior.run.first)
      total_rotation += shape.axes * rotation_vector(transposed(previous) * relative.rotation);
    previous = relative.rotation;
    series.values.push_back(
        twist_of({relative * skeleton.centre(prior.piece), total_rotation}, shape.radius_mm));

    TwistMatrix& own = series.rates.emplace_back(TwistMatrix::Zero());
    own.topLeftCorner<3, 3>() = to_eigen(transposed(base.rotation));
    own.bottomRightCorner<3, 3>() = to_eigen(shape.axes * transposed(pose.rotation));
  }
  return series;
}

std::vector<MotionPrior> motion_priors(const Skeleton& skeleton, const Trajectories& trajectories, int piece,
                                       std::span<const TwistMatrix> covariances) {
  std::vector<MotionPrior> priors;
  for (const Run& run : trajectories[piece].runs) {
    MotionPrior alone{.piece = piece, .run = run};
    const std::optional<double> error =
        fit_stiffness(alone, series_of(skeleton, trajectories, alone), covariances);
    if (!error) continue;
    MotionPrior beside{piece, neighbour_of(skeleton, trajectories, piece, run), run};
    const bool is_better =
        beside.neighbour &&
        fit_stiffness(beside, series_of(skeleton, trajectories, beside), covariances) < error;
    priors.push_back(std::move(is_better ? beside : alone));
  }
  return priors;
}

}  // namespace bonetrack
