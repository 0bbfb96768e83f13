#pragma once

#include <optional>
#include <vector>

#include "libtracker/scene/trial.h"
#include "libtracker/synthetic/body.h"
#include "libtracker/synthetic/shaft.h"

namespace bonetrack::synthetic {

enum class Link : std::uint8_t {
  kBase,    ///< The bone that carries the limb.
  kJoint,   ///< End to end with its parent; it bends widely.
  kBeside,  ///< Side by side with its parent; it moves a little.
  kPart,    ///< A piece of its parent, listed again; it does not move in it and is not drawn.
};

struct Member {
  Body body{};
  Pose rest_from_bone{};
  Vec3 centre{};  ///< The bone's centre in the rest frame.
  bool opaque = false;
  std::optional<Cut> cut{};
  Link link = Link::kBase;
  int parent = -1;
  Vec3 joint{};  ///< Where it is nearest to its parent.
  double gap_mm = 0;
};

/// How bones hang together, read from their shapes and poses alone.
struct Skeleton {
  std::vector<Member> members{};  ///< One for each bone.
  std::vector<int> order{};       ///< Parents first, from the base.

  [[nodiscard]] const Member& base() const { return members[order.front()]; }
};

/// A part's pose is refined until it coincides with its parent, since only the parent is drawn.
/// Throws InputError for an empty bone.
Skeleton make_skeleton(const std::vector<Bone>& bones, const std::vector<Pose>& poses);

/// The direction in which a member's shaft goes on beyond the scan; none if it is whole.
std::optional<Vec3> shaft_direction(const Member& member);

}  // namespace bonetrack::synthetic
