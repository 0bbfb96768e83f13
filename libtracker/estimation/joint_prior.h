// That a joint stays much as it was scanned, by as much as the trial shows.
#pragma once

#include "libtracker/estimation/image_terms.h"

namespace bonetrack {

/// What the images of all the other bones say of one pose, through the joints.
struct JointTerm {
  Pose around{};
  Twist pull = Twist::Zero();
  TwistMatrix information = TwistMatrix::Zero();
};

/// By piece and frame; empty for a piece that has no joint with a listed bone.
using JointTerms = std::vector<std::vector<JointTerm>>;

/// Each joint is a spring, equally stiff in all directions. So the directions that the images show tell how
/// far it gives in those that they do not: a knee then holds nothing, and a tarsal joint gives a bone the
/// depth that one hidden view cannot.
JointTerms joint_terms(const Evidence& evidence, const ViewGeometry& geometry,
                       const Trajectories& trajectories);

}  // namespace bonetrack
