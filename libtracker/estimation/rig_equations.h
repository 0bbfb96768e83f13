// What the bones' disagreement between the views says of the cameras' parameters.
#pragma once

#include "libtracker/estimation/image_terms.h"

namespace bonetrack {

/// One bone, in the frames in which several cameras see it.
struct Witness {
  /// Their depth is left open, and they are scaled so that a chi-squared is in square mm.
  std::vector<std::vector<ImageTerm>> frames{};
  /// Its errors last from frame to frame, and change only as it moves: this many frames are as good as all.
  double independent_frames = 1;
  bool is_video = false;
  double speed_mm = 0;  ///< The mean, per frame.
};

std::vector<Witness> witnesses_of(const Evidence& evidence, const ViewGeometry& geometry,
                                  const Trajectories& trajectories);

/// For a change of the parameters of all cameras.
struct RigEquations {
  Eigen::MatrixXd information{};
  Eigen::VectorXd pull{};
  Eigen::VectorXd velocity_noise{};  ///< By camera: what that alone would seem to tell of its time offset.
};

/// Bones and frames are weighed by how much they still disagree after `step`. Each bone may also be seen a
/// little off throughout, by `bias_mm` at least, so that one bone's flaw is not taken for a camera's.
RigEquations rig_equations(std::span<const Witness> witnesses, const Eigen::VectorXd& step, double bias_mm);

/// Only the share of the velocities that is not noise tells the time. That noise is judged by what the views
/// still disagree on, so `sum` must come of a step that has removed the rig's own faults.
RigEquations without_velocity_noise(RigEquations sum);

}  // namespace bonetrack
