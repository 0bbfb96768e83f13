#include "libtracker/estimation/motion_prior.h"

#include <algorithm>

#include "libtracker/base/parallel.h"
#include "libtracker/estimation/smoother.h"
#include "libtracker/geometry/eigen.h"

namespace bonetrack {
namespace {

/// A prior whose stiffness is being fitted, for each of the six parameters by itself.
struct PriorFit {
  MotionPrior prior{};
  std::array<std::vector<double>, 6> values{};
  std::array<std::vector<double>, 6> weights{};
  std::array<Stiffness, 6> stiffness{};

  /// How badly it predicts.
  [[nodiscard]] double error() const {
    double sum = 0;
    for (const Stiffness& one : stiffness) sum += one.validation_error;
    return sum;
  }
};

void gather(PriorFit& fit, const MotionSeries& series, std::span<const TwistMatrix> covariances) {
  for (int i = 0; i < fit.prior.run.count; ++i) {
    const Twist variances =
        (series.rates[i] * covariances[fit.prior.run.first + i] * series.rates[i].transpose()).diagonal();
    for (int k = 0; k < 6; ++k) {
      fit.values[k].push_back(series.values[i][k]);
      fit.weights[k].push_back(1 / variances[k]);
    }
  }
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

std::vector<MotionPrior> motion_priors(const Skeleton& skeleton, const Trajectories& trajectories,
                                       std::span<const std::vector<TwistMatrix>> covariances) {
  std::vector<PriorFit> fits;
  for (int piece = 0; piece < std::ssize(covariances); ++piece) {
    if (covariances[piece].empty()) continue;
    for (const Run& run : trajectories[piece].runs) {
      fits.push_back({{.piece = piece, .run = run}});
      if (const std::optional<int> neighbour = neighbour_of(skeleton, trajectories, piece, run))
        fits.push_back({{piece, neighbour, run}});
    }
  }
  const int count = static_cast<int>(fits.size());
  parallel_for(count, [&](int i) {
    gather(fits[i], series_of(skeleton, trajectories, fits[i].prior), covariances[fits[i].prior.piece]);
  });
  parallel_for(6 * count, [&](int task) {
    PriorFit& fit = fits[task / 6];
    fit.stiffness[task % 6] = stiffness_of(fit.values[task % 6], fit.weights[task % 6]);
  });

  std::vector<MotionPrior> priors;
  for (int i = 0; i < count; ++i) {
    MotionPrior& prior = fits[i].prior;
    if (std::ranges::any_of(fits[i].stiffness, [](const Stiffness& one) { return one.weights.empty(); }))
      continue;
    prior.stiffness.resize(fits[i].stiffness[0].weights.size());
    for (std::size_t index = 0; index < prior.stiffness.size(); ++index) {
      for (int k = 0; k < 6; ++k) prior.stiffness[index][k] = fits[i].stiffness[k].weights[index];
    }
    // One against a neighbour follows that of the same run in the world.
    if (!prior.neighbour) {
      priors.push_back(prior);
    } else if (!fits[i - 1].prior.stiffness.empty() && fits[i].error() < fits[i - 1].error()) {
      priors.back() = prior;
    }
  }
  return priors;
}

}  // namespace bonetrack
