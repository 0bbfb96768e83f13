#include "libtracker/estimation/rig_estimate.h"

#include <Eigen/Cholesky>

#include "libtracker/base/parallel.h"
#include "libtracker/base/statistics.h"
#include "libtracker/estimation/rig_equations.h"
#include "libtracker/geometry/algebra.h"
#include "libtracker/geometry/eigen.h"

namespace bonetrack {
namespace {

constexpr int kReweightings = 3;
constexpr std::size_t kPointsOfAPose = 6;
constexpr int kTime = kCameraParameters - 1;
/// Of a faulty calibration: that it is not merely one camera that was knocked.
constexpr double kAllMovedProbability = 0.1;

Eigen::VectorXd parameters_of(const Rig& rig) {
  Eigen::VectorXd all(kCameraParameters * rig.size());
  for (int camera = 0; camera < std::ssize(rig); ++camera) {
    const Pose& pose = rig[camera].corrected_from_calibrated;
    all.segment<kCameraParameters>(Eigen::Index{kCameraParameters} * camera)
        << to_eigen(rotation_vector(pose.rotation)),
        to_eigen(pose.translation), rig[camera].time_offset_frames;
  }
  return all;
}

Rig rig_of(const Eigen::VectorXd& all) {
  Rig rig;
  for (Eigen::Index first = 0; first < all.size(); first += kCameraParameters) {
    rig.push_back({{rotation_from_vector(from_eigen(Eigen::Vector3d(all.segment<3>(first)))),
                    from_eigen(Eigen::Vector3d(all.segment<3>(first + 3)))},
                   all[first + kTime]});
  }
  return rig;
}

/// A Gaussian, and how much of all probability it has.
struct Account {
  double log_weight = 0;
  Eigen::VectorXd mean{};
  Eigen::VectorXd variance{};
};

Account posterior(const RigEquations& equations, const Eigen::VectorXd& current,
                  const Eigen::VectorXd& deviations, double probability) {
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(current.size(), current.size());
  const Eigen::LLT<Eigen::MatrixXd> factors(identity + deviations.asDiagonal() * equations.information *
                                                           deviations.asDiagonal());
  const Eigen::VectorXd pull = deviations.cwiseProduct(equations.pull + equations.information * current);
  const Eigen::VectorXd solution = factors.solve(pull);
  return {std::log(probability) + pull.dot(solution) / 2 - factors.matrixLLT().diagonal().array().log().sum(),
          deviations.cwiseProduct(solution),
          deviations.cwiseAbs2().cwiseProduct(factors.solve(identity).diagonal())};
}

Account mixture(const std::vector<Account>& accounts) {
  const double top = std::ranges::max(accounts, {}, &Account::log_weight).log_weight;
  double total = 0;
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(accounts.front().mean.size());
  Eigen::VectorXd squares = sum;
  for (const Account& account : accounts) {
    const double weight = std::exp(account.log_weight - top);
    total += weight;
    sum += weight * account.mean;
    squares += weight * (account.variance + account.mean.cwiseAbs2());
  }
  return {top + std::log(total), sum / total, (squares / total - (sum / total).cwiseAbs2()).cwiseMax(0)};
}

class Accounts {
 public:
  Accounts(const ViewGeometry& geometry, const FitLimits& limits, const Vec3& focus)
      : geometry_(&geometry), limits_(&limits), focus_(focus), current_(parameters_of(geometry.rig())) {}

  /// With everything free: the change from the present rig.
  [[nodiscard]] Eigen::VectorXd freest_step(const RigEquations& equations) const {
    return posterior(equations, current_, deviations(kAll, true), 1).mean - current_;
  }

  /// Those with a sound calibration, and those with a faulty one.
  [[nodiscard]] std::vector<Account> by_calibration(const RigEquations& equations, bool is_late) const {
    const double sound = limits_->sound_probability;
    const double timing = is_late ? 1 - sound : sound;
    std::vector faulty{posterior(equations, current_, deviations(kAll, is_late),
                                 timing * (1 - sound) * kAllMovedProbability)};
    const double each = timing * (1 - sound) * (1 - kAllMovedProbability) / geometry_->camera_count();
    for (int camera = 0; camera < geometry_->camera_count(); ++camera)
      faulty.push_back(posterior(equations, current_, deviations(camera, is_late), each));
    return {posterior(equations, current_, deviations(kNone, is_late), timing * sound), mixture(faulty)};
  }

 private:
  static constexpr int kNone = -1;
  static constexpr int kAll = -2;

  [[nodiscard]] Eigen::VectorXd deviations(int faulty, bool is_late) const {
    Eigen::VectorXd all = Eigen::VectorXd::Zero(current_.size());
    for (int camera = 0; camera < geometry_->camera_count(); ++camera) {
      auto own = all.segment<kCameraParameters>(Eigen::Index{kCameraParameters} * camera);
      if (faulty == camera || faulty == kAll) own.head<3>().setConstant(radians(limits_->camera_degrees));
      if (faulty == kAll)
        own.segment<3>(3).setConstant(limits_->camera_distances *
                                      std::abs(depth_of(geometry_->given(camera), focus_)));
      if (is_late && camera > 0) own[kTime] = limits_->offset_frames;
    }
    return all;
  }

  const ViewGeometry* geometry_;
  const FitLimits* limits_;
  Vec3 focus_;
  Eigen::VectorXd current_;
};

double correction_pixels(std::span<const Vec3> centres, const Camera& camera,
                         const CameraCorrection& correction) {
  double squares = 0;
  for (const Vec3& centre : centres) {
    const Vec2 before = project(camera, centre);
    const Vec2 after = project(corrected(camera, correction), centre);
    squares += std::pow(after.x - before.x, 2) + std::pow(after.y - before.y, 2);
  }
  return std::sqrt(squares / static_cast<double>(centres.size()));
}

/// The same rig in the world in which the bones' images move least. Whichever camera is at fault, the bones
/// then stay as near as they can to where the calibrations put them.
void hold_world_still(Rig& rig, const ViewGeometry& geometry, std::span<const Vec3> points,
                      const Vec3& focus) {
  TwistMatrix information = TwistMatrix::Zero();
  Twist pull = Twist::Zero();
  for (int camera = 0; camera < geometry.camera_count(); ++camera) {
    const Camera& given = geometry.given(camera);
    const Camera moved_camera = corrected(given, rig[camera]);
    for (const Vec3& point : points) {
      const Ray ray = ray_through(moved_camera, project(given, point));
      const Eigen::Matrix3d across =
          Eigen::Matrix3d::Identity() - to_eigen(ray.direction) * to_eigen(ray.direction).transpose();
      Eigen::Matrix<double, 3, 6> rates;
      rates << Eigen::Matrix3d::Identity(),
          to_eigen(from_columns(cross({1, 0, 0}, point - focus), cross({0, 1, 0}, point - focus),
                                cross({0, 0, 1}, point - focus)));
      information += rates.transpose() * across * rates;
      pull += rates.transpose() * across * to_eigen(ray.origin - point);
    }
  }
  const Pose motion = moved({}, focus, motion_of(information.ldlt().solve(pull), 1));
  for (int camera = 0; camera < geometry.camera_count(); ++camera) {
    const Pose& camera_from_world = geometry.given(camera).camera_from_world;
    Pose& correction = rig[camera].corrected_from_calibrated;
    correction = correction * camera_from_world * motion * inverse(camera_from_world);
  }
}

}  // namespace

RigEstimate estimate_rig(const Evidence& evidence, const ViewGeometry& geometry,
                         const Trajectories& trajectories) {
  const auto& [skeleton, survey, limits] = evidence;
  const int cameras = geometry.camera_count();
  RigEstimate estimate{geometry.rig(), std::vector<CameraReport>(cameras), {std::vector<double>(cameras)}};
  const std::vector<Witness> witnesses = witnesses_of(evidence, geometry, trajectories);
  if (witnesses.empty()) return estimate;
  std::vector<Vec3> points;
  for (const int piece : skeleton->order()) {
    const Shape& shape = skeleton->shape(piece);
    for (int frame = 0; skeleton->kind(piece) == PieceKind::kListed && frame < survey->frame_count; ++frame) {
      if (trajectories[piece].run_at(frame) == nullptr) continue;
      for (std::size_t i = 0; i < kPointsOfAPose; ++i)
        points.push_back(
            trajectories[piece].poses[frame] *
            shape.points[(i * shape.points.size() / kPointsOfAPose + frame) % shape.points.size()]);
    }
  }
  const Vec3 focus = spread_of(points).mean;

  const Accounts accounts(geometry, *limits, focus);
  const double bias_mm = limits->bone_bias_pixels * skeleton->pixel_mm();
  RigEquations equations =
      rig_equations(witnesses, Eigen::VectorXd::Zero(Eigen::Index{kCameraParameters} * cameras), bias_mm);
  for (int round = 0; round < kReweightings; ++round)
    equations = rig_equations(witnesses, accounts.freest_step(equations), bias_mm);
  equations = without_velocity_noise(std::move(equations));

  const std::vector<Account> in_step = accounts.by_calibration(equations, false);
  const std::vector<Account> late = accounts.by_calibration(equations, true);
  const Account any_in_step = mixture(in_step);
  const Account any_late = mixture(late);
  const Account any = mixture({any_in_step, any_late});
  const Account best = std::ranges::max(any_late.log_weight > any_in_step.log_weight ? late : in_step, {},
                                        &Account::log_weight);
  estimate.rig = rig_of(best.mean);
  if (std::ranges::any_of(
          estimate.rig, [](const CameraCorrection& one) { return one.corrected_from_calibrated != Pose{}; }))
    hold_world_still(estimate.rig, geometry, points, focus);
  estimate.doubt.focus = focus;
  for (int camera = 0; camera < cameras; ++camera) {
    const int time = kCameraParameters * camera + kTime;
    estimate.doubt.strain_variance += best.variance.segment<3>(time - kTime).sum() / cameras;
    CameraCorrection& correction = estimate.rig[camera];
    CameraReport& report = estimate.reports[camera];
    report.correction_pixels = correction_pixels(points, geometry.given(camera), correction);
    if (std::abs(correction.time_offset_frames) < limits->negligible_frames)
      correction.time_offset_frames = 0;
    if (!std::ranges::any_of(witnesses, &Witness::is_video)) continue;
    // Most rigs are in step, but the uncertainty is what the images alone leave open.
    report.time_offset_frames = any.mean[time];
    report.time_offset_uncertainty_frames = std::sqrt(any_late.variance[time]);
    estimate.doubt.offset_variances[camera] =
        any.variance[time] + std::pow(any.mean[time] - correction.time_offset_frames, 2);
  }
  return estimate;
}

double views_moved_mm(const Skeleton& skeleton, const Staging& before, const Staging& after) {
  const auto offset = [](const Staging& staging, int camera) {
    return staging.geometry->whole_frames(camera) + staging.geometry->fraction(camera);
  };
  double greatest = 0;
  for (int camera = 0; camera < before.geometry->camera_count(); ++camera) {
    const double frames = offset(after, camera) - offset(before, camera);
    double squares = 0;
    double count = 1e-9;
    for (const int piece : skeleton.order()) {
      const Trajectory& from = (*before.trajectories)[piece];
      const Trajectory& to = (*after.trajectories)[piece];
      for (int frame = 0; skeleton.kind(piece) == PieceKind::kListed && frame < std::ssize(to.poses);
           ++frame) {
        if (to.run_at(frame) == nullptr) continue;
        const Vec3 later = to.poses[frame] * to.centre + frames * to.at(frame, 0).velocity.translation_mm;
        const Vec3 move = after.geometry->camera_from_world(camera) * later -
                          before.geometry->camera_from_world(camera) * (from.poses[frame] * from.centre);
        squares += move.x * move.x + move.y * move.y;
        ++count;
      }
    }
    greatest = std::max(greatest, std::sqrt(squares / count));
  }
  return greatest;
}

}  // namespace bonetrack
