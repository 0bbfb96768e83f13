#include "libtracker/estimation/view_evidence.h"

#include <algorithm>

#include "libtracker/geometry/eigen.h"

namespace bonetrack {
namespace {

/// As in the steps of a fit, so that a direction that the images hardly tell is not followed far.
constexpr float kDamping = 3e-4F;

}  // namespace

std::vector<ViewEvidence> view_evidence(const Hypothesis& hypothesis, const Vec3& centre,
                                        const FitLimits& limits) {
  using Matrix = Eigen::Matrix<float, 6, 6>;
  using Vector = Eigen::Matrix<float, 6, 1>;
  std::vector<ViewEvidence> views;
  for (int camera = 0; camera < std::ssize(hypothesis.linearisations); ++camera) {
    const ViewLinearisation& linearisation = hypothesis.linearisations[camera];
    if (linearisation.share < limits.least_share || linearisation.pixels < 1) continue;
    // What the DRR leaves unexplained is the noise.
    const float correlation = std::clamp(linearisation.correlation, 0.2F, 0.95F);
    const float scale = linearisation.weight / static_cast<float>(limits.pixels_per_sample);
    Matrix axes = Matrix::Zero();
    axes.topLeftCorner<3, 3>() = axes.bottomRightCorner<3, 3>() =
        to_eigen(linearisation.camera_from_axes).cast<float>();
    const Matrix hessian = axes * Eigen::Map<const Matrix>(linearisation.hessian) * axes.transpose();
    if (!hessian.allFinite()) continue;
    ViewEvidence& view = views.emplace_back(ViewEvidence{camera, 0, linearisation.camera_from_bone,
                                                         linearisation.correlation, linearisation.share});
    // With one camera the depth is left to the bone's size, however little that tells.
    Matrix damping = Matrix::Identity();
    const Eigen::Vector3f ray = to_eigen(normalized(linearisation.camera_from_bone * centre)).cast<float>();
    if (hypothesis.linearisations.size() == 1) damping.topLeftCorner<3, 3>() -= ray * ray.transpose();
    Eigen::Map<Matrix>(view.information.data()) =
        scale * correlation * (hessian + kDamping * hessian.trace() / 6 * damping);
    Eigen::Map<Vector>(view.pull.data()) = scale * axes * Eigen::Map<const Vector>(linearisation.gradient);
  }
  return views;
}

}  // namespace bonetrack
