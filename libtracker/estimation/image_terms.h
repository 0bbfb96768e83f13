// The images' part of the adjustment's cost. Only this folder's sources include it, since it brings Eigen.
#pragma once

#include <Eigen/Core>

#include "libtracker/estimation/view_geometry.h"

namespace bonetrack {

/// A translation of a piece's centre, and a rotation about it times the piece's radius: all in mm and world
/// axes.
using Twist = Eigen::Matrix<double, 6, 1>;
using TwistMatrix = Eigen::Matrix<double, 6, 6>;

Twist twist_of(const Motion& motion, double radius_mm);
Motion motion_of(const Twist& twist, double radius_mm);

/// What the adjustment reads. All of it outlives those that are given it.
struct Evidence {
  const Skeleton* skeleton = nullptr;
  const Survey* survey = nullptr;
  const FitLimits* limits = nullptr;
};

/// A camera's rotation about its source, its translation, both in its own axes, and its time offset.
inline constexpr int kCameraParameters = 7;

/// One camera's evidence, around where a trajectory now has the piece at that camera's exposure.
struct ImageTerm {
  const ViewEvidence* evidence = nullptr;
  Stencil stencil{};
  double cost = 0;
  Twist pull;  ///< Minus the gradient of the cost.
  TwistMatrix information;
  Eigen::Vector3d ray;  ///< The direction from the source to the piece.
  /// How the piece moves in this camera's eyes with each of the camera's parameters.
  Eigen::Matrix<double, 6, kCameraParameters> camera_rates;
};

/// The terms of one piece whose exposures are nearest to a frame, which counts from the survey's first.
std::vector<ImageTerm> image_terms(const Evidence& evidence, const ViewGeometry& geometry, int piece,
                                   const Trajectory& trajectory, int frame);
/// The same by frame.
std::vector<std::vector<ImageTerm>> image_terms(const Evidence& evidence, const ViewGeometry& geometry,
                                                int piece, const Trajectory& trajectory);

/// The terms of views that were all measured at one pose, whatever displaced each.
std::vector<ImageTerm> terms_where_measured(const Skeleton& skeleton, int piece, const Pose& pose,
                                            std::span<const ViewEvidence> views);
TwistMatrix information_of(std::span<const ImageTerm> terms);

/// A term with the distance along the ray left open. One view tells that only by the bone's size, which a
/// generous label or a blurred CT gets wrong.
ImageTerm without_depth(ImageTerm term);

/// With a ridge that keeps what is unknown finite.
TwistMatrix covariance_of(const TwistMatrix& information);
/// The mean information of a translation across the ray, per mm squared.
inline double sideways_information(const TwistMatrix& information) {
  return information.topLeftCorner<3, 3>().trace() / 2;
}

/// What several cameras, whose depth is left open, give up to agree on one pose: a chi-squared for each
/// degree of freedom.
double misfit(std::span<const ImageTerm> terms);
/// The same for a frame's terms as they are; empty unless there are several.
std::optional<double> misfit_between_cameras(std::span<const ImageTerm> terms);
/// By how much a misfit of that size has the cameras miss each other in placing the outline.
double disagreement_mm(std::span<const ImageTerm> terms, double misfit);
/// By what factor a piece's errors are usually larger, in variance, than its terms say.
double usual_misfit(std::span<const std::vector<ImageTerm>> frames, const FitLimits& limits);

}  // namespace bonetrack
