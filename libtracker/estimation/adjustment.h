// The least-squares problem over all pieces and frames: their images, their joints, the priors on their
// motion, and contact.
#pragma once

#include "libtracker/estimation/band_matrix.h"
#include "libtracker/estimation/contact.h"
#include "libtracker/estimation/joint_prior.h"
#include "libtracker/estimation/motion_prior.h"

namespace bonetrack {

/// It is solved a piece at a time, since one piece's equations over all frames are a band. A step is taken
/// only if the cost falls. The rig's own step is `estimate_rig`.
class Adjustment {
 public:
  /// `geometry` and `trajectories` must outlive it, and the latter are what it changes.
  Adjustment(const Evidence& evidence, const ViewGeometry& geometry, Trajectories& trajectories);

  /// Estimates the priors from the poses as they are now.
  void add_motion_priors();
  void add_joints() { joints_ = joint_terms(evidence_, *geometry_, *trajectories_); }
  void add_contact() { contact_.emplace(*evidence_.skeleton); }
  /// Makes a pose a constant.
  void hold(int piece, int frame, const Pose& pose);

  void solve();

  /// Of all the terms that pull on a piece.
  [[nodiscard]] double cost(int piece) const;
  /// Minus its gradient, six numbers a frame.
  [[nodiscard]] std::vector<double> pull(int piece) const { return equations_of(piece, true).pull; }
  /// By frame; empty if it has none.
  [[nodiscard]] std::span<const JointTerm> joints(int piece) const { return joints_[piece]; }
  /// By frame, given the other pieces.
  [[nodiscard]] std::vector<TwistMatrix> covariances(int piece) const;

 private:
  struct Equations {
    BandMatrix information;
    std::vector<double> pull;
    double cost = 0;
  };

  [[nodiscard]] Equations equations_of(int piece, bool with_derivatives) const;
  void add_images(Equations& equations, int piece) const;
  void add_joints(Equations& equations, int piece) const;
  void add_prior(Equations& equations, const MotionPrior& prior) const;
  /// Returns the longest move in mm.
  double step(int piece);

  Evidence evidence_;
  const ViewGeometry* geometry_;
  Trajectories* trajectories_;
  JointTerms joints_;
  std::vector<MotionPrior> priors_;
  std::optional<Contact> contact_;
  std::vector<std::vector<bool>> held_;
};

}  // namespace bonetrack
