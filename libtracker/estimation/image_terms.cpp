#include "libtracker/estimation/image_terms.h"

#include <Eigen/Cholesky>
#include <Eigen/Geometry>

#include "libtracker/base/statistics.h"
#include "libtracker/geometry/eigen.h"

namespace bonetrack {
namespace {

ImageTerm term_of(const ViewEvidence& view, const Pose& camera_from_world, const Moment& moment,
                  const Vec3& centre, double radius_mm) {
  const Eigen::Matrix3d world_from_camera = to_eigen(camera_from_world.rotation).transpose();
  TwistMatrix axes = TwistMatrix::Zero();
  axes.topLeftCorner<3, 3>() = axes.bottomRightCorner<3, 3>() = world_from_camera;
  const Pose seen = camera_from_world * moment.pose;
  const Twist offset = twist_of(motion_between(view.camera_from_bone, seen, centre), radius_mm);
  const TwistMatrix information =
      Eigen::Map<const Eigen::Matrix<float, 6, 6>>(view.information.data()).cast<double>();
  const Twist pull = Eigen::Map<const Eigen::Matrix<float, 6, 1>>(view.pull.data()).cast<double>();
  const Eigen::Vector3d place = to_eigen(seen * centre);

  ImageTerm term{.evidence = &view,
                 .stencil = moment.stencil,
                 .cost = offset.dot(0.5 * information * offset - pull),
                 .pull = axes * (pull - information * offset),
                 .information = axes * information * axes.transpose(),
                 .ray = world_from_camera * place.normalized(),
                 .camera_rates = Eigen::Matrix<double, 6, kCameraParameters>::Zero()};
  for (int axis = 0; axis < 3; ++axis)
    term.camera_rates.block<3, 1>(0, axis) = world_from_camera * Eigen::Vector3d::Unit(axis).cross(place);
  term.camera_rates.block<3, 3>(3, 0) = radius_mm * world_from_camera;
  term.camera_rates.block<3, 3>(0, 3) = world_from_camera;
  term.camera_rates.col(6) = twist_of(moment.velocity, radius_mm);
  return term;
}

/// Either camera may be the one at fault, so both give way by as much.
void leave_parallax_open(std::span<ImageTerm> terms) {
  if (terms.size() != 2) return;
  const Twist across =
      (Twist() << terms[0].ray.cross(terms[1].ray).normalized(), Eigen::Vector3d::Zero()).finished();
  Twist step = across * across.dot(terms[0].pull - terms[1].pull) /
               (across.dot(information_of(terms) * across) + 1e-9);
  for (ImageTerm& term : terms) {
    term.cost += step.dot(0.5 * term.information * step - term.pull);
    term.pull -= term.information * step;
    step = -step;
  }
}

}  // namespace

Twist twist_of(const Motion& motion, double radius_mm) {
  return (Twist() << to_eigen(motion.translation_mm), radius_mm * to_eigen(motion.rotation_radians))
      .finished();
}

Motion motion_of(const Twist& twist, double radius_mm) {
  return {{twist[0], twist[1], twist[2]}, Vec3{twist[3], twist[4], twist[5]} / radius_mm};
}

std::vector<ImageTerm> image_terms(const Evidence& evidence, const ViewGeometry& geometry, int piece,
                                   const Trajectory& trajectory, int frame) {
  const Survey& survey = *evidence.survey;
  std::vector<ImageTerm> terms;
  const Run* run = trajectory.run_at(frame);
  if (run == nullptr) return terms;
  for (int camera = 0; camera < geometry.camera_count(); ++camera) {
    const int image = survey.first_frame + frame - geometry.whole_frames(camera);
    // The pass that measured it may have paired the images otherwise.
    for (const int delay : survey.delays[camera]) {
      const int measured = image + delay - survey.first_frame;
      if (measured < run->first || measured >= run->end()) continue;
      for (const ViewEvidence& view : survey.measurements[piece][measured].views) {
        if (view.camera == camera && view.image == image)
          terms.push_back(term_of(view, geometry.camera_from_world(camera),
                                  trajectory.at(frame, geometry.fraction(camera)), trajectory.centre,
                                  evidence.skeleton->shape(piece).radius_mm));
      }
    }
  }
  if (geometry.is_parallax_open()) leave_parallax_open(terms);
  return terms;
}

std::vector<std::vector<ImageTerm>> image_terms(const Evidence& evidence, const ViewGeometry& geometry,
                                                int piece, const Trajectory& trajectory) {
  std::vector<std::vector<ImageTerm>> terms(evidence.survey->frame_count);
  for (int frame = 0; frame < std::ssize(terms); ++frame)
    terms[frame] = image_terms(evidence, geometry, piece, trajectory, frame);
  return terms;
}

std::vector<ImageTerm> terms_where_measured(const Skeleton& skeleton, int piece, const Pose& pose,
                                            std::span<const ViewEvidence> views) {
  std::vector<ImageTerm> terms;
  for (const ViewEvidence& view : views)
    terms.push_back(term_of(view, view.camera_from_bone * inverse(pose), {.pose = pose},
                            skeleton.centre(piece), skeleton.shape(piece).radius_mm));
  return terms;
}

TwistMatrix information_of(std::span<const ImageTerm> terms) {
  TwistMatrix sum = TwistMatrix::Zero();
  for (const ImageTerm& term : terms) sum += term.information;
  return sum;
}

ImageTerm without_depth(ImageTerm term) {
  const Twist along = (Twist() << term.ray, Eigen::Vector3d::Zero()).finished();
  const Twist coupling = term.information * along;
  const double own = along.dot(coupling) + 1e-9 * term.information.trace() + 1e-300;
  term.pull -= coupling * (along.dot(term.pull) / own);
  term.information -= coupling * coupling.transpose() / own;
  return term;
}

TwistMatrix covariance_of(const TwistMatrix& information) {
  const TwistMatrix firm = information + (1e-6 * information.trace() + 1e-9) * TwistMatrix::Identity();
  return firm.llt().solve(TwistMatrix::Identity());
}

double misfit(std::span<const ImageTerm> terms) {
  TwistMatrix information = TwistMatrix::Zero();
  Twist pull = Twist::Zero();
  double apart = 0;
  for (const ImageTerm& term : terms) {
    apart += term.pull.dot(covariance_of(term.information) * term.pull);
    information += term.information;
    pull += term.pull;
  }
  return std::max(apart - pull.dot(covariance_of(information) * pull), 0.0) /
         (5.0 * static_cast<double>(terms.size()) - 6);
}

std::optional<double> misfit_between_cameras(std::span<const ImageTerm> terms) {
  if (terms.size() < 2) return std::nullopt;
  std::vector<ImageTerm> flat;
  for (const ImageTerm& term : terms) flat.push_back(without_depth(term));
  return misfit(flat);
}

double disagreement_mm(std::span<const ImageTerm> terms, double misfit) {
  return std::sqrt(misfit * static_cast<double>(terms.size()) /
                   (sideways_information(information_of(terms)) + 1e-9));
}

double usual_misfit(std::span<const std::vector<ImageTerm>> frames, const FitLimits& limits) {
  std::vector<double> misfits;
  for (const std::vector<ImageTerm>& terms : frames) {
    if (const std::optional<double> one = misfit_between_cameras(terms)) misfits.push_back(*one);
  }
  return misfits.empty() ? limits.lone_view_misfit : std::max(median(misfits), limits.least_misfit);
}

}  // namespace bonetrack
