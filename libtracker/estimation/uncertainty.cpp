#include "libtracker/estimation/uncertainty.h"

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/slips.h"
#include "libtracker/geometry/eigen.h"

namespace bonetrack {
namespace {

// Enough samples for a median, of what is measured in each frame and of what is measured in some.
constexpr int kReachFrames = 4;
constexpr int kTwistReachFrames = 12;
constexpr int kSizedFrames = 40;

using Samples = std::vector<std::optional<double>>;

std::vector<double> around(const Samples& samples, int frame, int reach) {
  std::vector<double> near;
  for (int other = std::max(frame - reach, 0); other <= frame + reach && other < std::ssize(samples);
       ++other) {
    if (samples[other]) near.push_back(*samples[other]);
  }
  return near;
}

PoseError error_of(const TwistMatrix& covariance, double radius_mm) {
  return {std::sqrt(covariance.topLeftCorner<3, 3>().trace()),
          std::min(degrees(std::sqrt(covariance.bottomRightCorner<3, 3>().trace()) / radius_mm), 180.0)};
}

/// With the deviations of its translation across the ray multiplied by `share`.
TwistMatrix scaled_across(const TwistMatrix& covariance, const Eigen::Vector3d& ray, double share) {
  TwistMatrix scale = TwistMatrix::Identity();
  scale.topLeftCorner<3, 3>() *= share;
  scale.topLeftCorner<3, 3>() += (1 - share) * ray * ray.transpose() / ray.squaredNorm();
  return scale * covariance * scale;
}

/// Where a bone's own images clearly speak against what its joints say, either may be right.
TwistMatrix overruled_by_joints(std::span<const ImageTerm> terms, double variance, const FitLimits& limits) {
  Twist pull = Twist::Zero();
  for (const ImageTerm& term : terms) pull += term.pull;
  const Twist step = covariance_of(information_of(terms)) * pull;
  const double by_chance = limits.clear_deviations * limits.clear_deviations * variance;
  return (1 - by_chance / std::max(step.dot(pull), by_chance)) * step * step.transpose();
}

/// By frame: how many times more of the bone is usually in view, and 1 at the least.
std::vector<double> shortfalls_of(std::span<const Measurement> measurements) {
  std::vector<double> shares;
  for (const Measurement& one : measurements) {
    if (one.is_seen()) shares.push_back(one.finest.share);
  }
  const double usual = quantile(shares, 2.0 / 3);
  std::vector<double> shortfalls;
  for (const Measurement& one : measurements)
    shortfalls.push_back(one.finest.share > 0 ? std::max(usual / one.finest.share, 1.0) : 1);
  return shortfalls;
}

/// By frame, where no second camera tells.
std::vector<double> lone_misfits_of(const Evidence& evidence, int piece, const Samples& scatter) {
  const auto& [skeleton, survey, limits] = evidence;
  std::vector<double> misfits(survey->frame_count, limits->lone_view_misfit);
  if (skeleton->bone(piece).kind != BoneKind::kOpaque) {
    for (int frame = 0; frame < std::ssize(scatter); ++frame) {
      const std::vector<double> near = around(scatter, frame, kReachFrames);
      // A pose that is not smoothed lies on its curve, which tells nothing.
      if (std::ssize(near) <= kReachFrames || median(near) < 1e-6) continue;
      misfits[frame] = std::min(
          misfits[frame], limits->lone_lasting_misfit + limits->lone_misfit_of_scatter * quantile(near, 0.7));
    }
    return misfits;
  }
  std::vector<double> costs;
  for (const Measurement& one : survey->measurements[piece]) {
    if (one.is_seen()) costs.push_back(1 - one.finest.correlation);
  }
  const double usual = quantile(costs, 0.25) + 1e-6;
  for (int frame = 0; frame < survey->frame_count; ++frame) {
    const double excess =
        std::max((1 - survey->measurements[piece][frame].finest.correlation) / usual - 1, 0.0);
    misfits[frame] *= limits->lone_outline_misfit * (1 + std::pow(excess / limits->telling_excess_cost, 2));
  }
  return misfits;
}

/// What `slips_of` takes, for the frames of a video in which two cameras see the bone.
std::vector<std::optional<Twist>> offsets_in_joints(const Skeleton& skeleton, const Fitted& fitted,
                                                    const std::vector<std::vector<ImageTerm>>& terms) {
  const double radius = skeleton.shape(fitted.piece).radius_mm;
  std::vector<std::optional<Twist>> offsets(terms.size());
  for (int frame = 0; frame < std::ssize(fitted.joints); ++frame) {
    if (terms[frame].size() < 2 || !fitted.unsmoothed->run_at(frame)->is_video) continue;
    const auto& [around, pull, information] = fitted.joints[frame];
    const TwistMatrix covariance = covariance_of(information);
    if (error_of(covariance, radius).mm > radius) continue;
    const auto [translation, rotation] = motion_of(covariance * pull / skeleton.pixel_mm(), 1);
    offsets[frame] =
        twist_of({transposed(around.rotation) * translation, transposed(around.rotation) * rotation}, 1);
  }
  return offsets;
}

/// Chi-squared for each degree of freedom, by frame.
struct Residuals {
  Samples between_cameras{};
  Samples from_curve{};
  Samples twists{};
};

Residuals residuals_of(const Evidence& evidence, const Fitted& fitted,
                       const std::vector<std::vector<ImageTerm>>& terms) {
  Residuals residuals{Samples(terms.size()), Samples(terms.size())};
  for (std::size_t frame = 0; frame < terms.size(); ++frame) {
    residuals.twists.push_back(evidence.survey->measurements[fitted.piece][frame].twist_degrees);
    residuals.between_cameras[frame] = misfit_between_cameras(terms[frame]);
    if (terms[frame].empty() || fitted.smoothed == nullptr) continue;
    const Twist apart = twist_of(motion_between(fitted.unsmoothed->poses[frame],
                                                fitted.smoothed->poses[frame], fitted.smoothed->centre),
                                 evidence.skeleton->shape(fitted.piece).radius_mm);
    residuals.from_curve[frame] = apart.dot(information_of(terms[frame]) * apart) / 6;
  }
  return residuals;
}

}  // namespace

std::vector<PoseDoubt> doubts_of(const Evidence& evidence, const ViewGeometry& geometry, const Fitted& fitted,
                                 const RigDoubt& rig) {
  const auto& [skeleton, survey, limits] = evidence;
  const std::vector<std::vector<ImageTerm>> terms =
      image_terms(evidence, geometry, fitted.piece, *fitted.unsmoothed);
  const Residuals residuals = residuals_of(evidence, fitted, terms);
  const double usual = usual_misfit(terms, *limits);
  const double radius = skeleton->shape(fitted.piece).radius_mm;
  const std::vector<double> shortfalls = shortfalls_of(survey->measurements[fitted.piece]);
  const std::vector<double> lone_misfits = lone_misfits_of(
      evidence, fitted.piece, geometry.camera_count() == 1 ? residuals.from_curve : Samples{});
  const std::vector<bool> slips = slips_of(offsets_in_joints(*skeleton, fitted, terms), *limits);
  const double model_variances =
      skeleton->bone(fitted.piece).has_guessed_densities ? limits->guessed_density_variances : 1;
  const double least_pixels = geometry.camera_count() == 1
                                  ? std::min(limits->lone_error_pixels,
                                             std::hypot(limits->least_error_pixels,
                                                        limits->lone_model_error_mm / skeleton->pixel_mm()))
                                  : limits->least_error_pixels;
  const bool has_surroundings =
      skeleton->is_surrounded(fitted.piece) || skeleton->shape(fitted.piece).is_raw_crop;

  std::vector<PoseDoubt> doubts(survey->frame_count);
  for (int frame = 0; frame < survey->frame_count; ++frame) {
    PoseDoubt& doubt = doubts[frame];
    const TwistMatrix information = information_of(terms[frame]);
    const TwistMatrix joints = fitted.joints.empty() ? TwistMatrix::Zero() : fitted.joints[frame].information;
    const TwistMatrix single = covariance_of(information + joints);
    TwistMatrix timing = TwistMatrix::Zero();
    TwistMatrix each_alone = TwistMatrix::Zero();
    doubt.cameras = static_cast<int>(terms[frame].size());
    doubt.has_slipped = slips[frame];
    doubt.weakest_correlation = 1;
    for (const ImageTerm& term : terms[frame]) {
      const Twist rate = single * term.information * term.camera_rates.col(kCameraParameters - 1);
      timing += rig.offset_variances[term.evidence->camera] * rate * rate.transpose();
      doubt.is_untimed =
          doubt.is_untimed || (term.stencil.count == 1 &&
                               std::abs(geometry.fraction(term.evidence->camera)) > limits->in_step_frames);
      each_alone += covariance_of(term.information);
      doubt.weakest_correlation = std::min<double>(doubt.weakest_correlation, term.evidence->correlation);
    }
    const std::vector<double> near = around(residuals.between_cameras, frame, kReachFrames);
    const double between = near.empty() ? lone_misfits[frame] : (median(near) + usual) / 2;
    // A slip of a frame or two does not show in a median.
    const double variance =
        std::max({between, quantile(around(residuals.from_curve, frame, kReachFrames), 0.7),
                  residuals.between_cameras[frame].value_or(0) / limits->usual_scatter});
    const Vec3 place = fitted.unsmoothed->poses[frame] * fitted.unsmoothed->centre;
    const Vec3 arm = place - rig.focus;
    const Eigen::Vector3d ray = to_eigen(place - source_position(geometry.given(0)));
    TwistMatrix lasting = limits->bias_factor * single;
    if (geometry.camera_count() == 1 && has_surroundings)
      lasting = scaled_across(lasting, ray, limits->lone_bias_across_ray);
    lasting += limits->joint_bias_factor * single * joints * single;
    // What is left of a bone at the rim may be round, and the grain of its volume hides that from the
    // Hessian.
    TwistMatrix covariance =
        model_variances * variance * std::pow(shortfalls[frame], 2) * (fitted.covariances[frame] + lasting) +
        timing;
    if (!fitted.joints.empty()) covariance += overruled_by_joints(terms[frame], variance, *limits);
    covariance.diagonal().head<3>().array() += (std::pow(least_pixels * skeleton->pixel_mm(), 2) +
                                                rig.strain_variance * dot(arm, arm) + rig.place_variance) /
                                               3;
    if (geometry.camera_count() == 1) {
      covariance.topLeftCorner<3, 3>() += std::pow(limits->lone_size_error, 2) * ray * ray.transpose();
      const double along = ray.dot(covariance.topLeftCorner<3, 3>() * ray) / ray.squaredNorm();
      doubt.by_ray = {std::sqrt(std::max(covariance.topLeftCorner<3, 3>().trace() - along, 0.0)),
                      std::sqrt(along)};
    }
    doubt.uncertainty = error_of(covariance, radius);
    doubt.unsmoothed = error_of(variance * single, radius);
    doubt.from_timing = error_of(timing, radius);
    doubt.disagreement_pixels = disagreement_mm(terms[frame], median(near)) / skeleton->pixel_mm();
    const double twist = median(around(residuals.twists, frame, kTwistReachFrames));
    if (twist > limits->twist_deviations * error_of(limits->least_misfit * each_alone, radius).degrees)
      doubt.twist_degrees = twist * std::sqrt(variance);
  }
  return doubts;
}

double apparent_size(const Evidence& evidence, const ViewGeometry& geometry, int piece,
                     const Trajectory& trajectory) {
  std::vector<double> sizes;
  const int frames = evidence.survey->frame_count;
  for (int frame = 0; frame < frames; frame += 1 + frames / kSizedFrames) {
    const std::vector<ImageTerm> terms = image_terms(evidence, geometry, piece, trajectory, frame);
    if (terms.size() < 2) continue;
    double pull = 0;
    double information = 1e-9;
    for (const ImageTerm& term : terms) {
      const Twist nearer = (Twist() << -norm(term.evidence->camera_from_bone * trajectory.centre) * term.ray,
                            Eigen::Vector3d::Zero())
                               .finished();
      pull += nearer.dot(term.pull);
      information += nearer.dot(term.information * nearer);
    }
    sizes.push_back(1 + pull / information);
  }
  return sizes.empty() ? 1 : median(sizes);
}

}  // namespace bonetrack
