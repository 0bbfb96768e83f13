#include "libtracker/estimation/measurement.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr double kSeenShare = 0.15;

}  // namespace

double similarity(const Match& finest, const Match& coarser) {
  const double loss = std::max(coarser.correlation - finest.correlation, 0.0);

  // The clearer the images, the better a piece of any shaft matches.
  const double share_power = 0.15 + 0.6 * std::max(finest.correlation - 0.6, 0.0);
  return std::max(finest.correlation - loss, 0.2 * finest.correlation) * std::pow(finest.share, share_power) *
         (0.5 + 0.5 * std::clamp(finest.detail, 0.0, 1.0));
}

Evidence evidence_of(const Hypothesis& hypothesis, const Shape& shape) {
  // Neighbouring pixels share their noise and their clutter, so about this many count as one.
  constexpr double kPixelsPerSample = 12;
  Evidence evidence{.match = hypothesis.match, .weakest_camera = 1};
  for (const kernels::Linearisation& linearisation : hypothesis.linearisations) {
    const double correlation = std::clamp<double>(linearisation.correlation, 0, 0.95);
    if (linearisation.share >= kSeenShare)
      evidence.weakest_camera = std::min(evidence.weakest_camera, correlation);
    const double signal_to_noise = correlation * correlation / (1 - correlation * correlation);
    for (int i = 0; i < 36; ++i) {
      const double units = (i / 6 < 3 ? 1 : shape.radius_mm) * (i % 6 < 3 ? 1 : shape.radius_mm);
      evidence.information[i / 6][i % 6] +=
          signal_to_noise * linearisation.pixels / kPixelsPerSample * units * linearisation.hessian[i];
    }
  }
  return evidence;
}

Matrix6 covariance_of(const Evidence& evidence) {
  return matrix_power(evidence.information, -1, 1e-4);
}

PoseError uncertainty_of(const Evidence& evidence) {
  const Matrix6 c = covariance_of(evidence);
  return {std::sqrt(c[0][0] + c[1][1] + c[2][2]),
          std::min(degrees(std::sqrt(c[3][3] + c[4][4] + c[5][5])), 180.0)};
}

}  // namespace bonetrack
