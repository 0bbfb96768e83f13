// A bone's edges as seen from a grid of directions. A rotation about the ray only rotates a DRR, and the
// distance only scales it, so a thousand DRRs serve every orientation, camera and frame of a search.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// A camera, and where in the world it is to see the bone's centre.
struct Viewpoint {
  Camera camera{};
  Vec3 centre{};
};

/// The bone in some rotations, each from some viewpoints.
struct PlacedTemplates {
  const EdgeTemplates* templates = nullptr;
  std::vector<kernels::TemplatePlacement> placements{};  ///< By rotation, and then by viewpoint.
};

/// Draws those templates that the matcher lacks; some stay out if the job is stopped. `slot` must be loaded.
PlacedTemplates place_templates(Matcher& matcher, int bone, int level, int slot,
                                std::span<const Mat3> rotations, std::span<const Viewpoint> viewpoints,
                                const Job& job);

/// How many pixels from its centre a placed template can reach.
int template_reach(const Shape& shape, const Vec3& bone_centre, std::span<const Viewpoint> viewpoints);

}  // namespace bonetrack
