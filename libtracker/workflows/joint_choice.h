// Which joint a workflow is about, and the side that it is on.
#pragma once

#include <array>
#include "libtracker/scene/named_anatomy.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

struct JointChoice {
  std::optional<std::string> joint{};
  std::optional<std::string> proximal{};
  std::optional<std::string> distal{};
  /// For front ends that hold them as values, in place of the options above.
  std::optional<std::array<int, 2>> bones{};
};
void declare(OptionTable& table, JointChoice& choice);

/// A stored joint; or one with no name, if bones are chosen or none is stored.
NamedJoint chosen_joint(const JointChoice& choice, const Loaded& loaded);

/// Throws InputError unless some frame has a pose of both bones.
void require_common_frame(const NamedTrack& track, const std::array<int, 2>& bones, const Loaded& loaded);

/// --angles, and --side with its help.
Option angles_option();
Option side_option(const std::string& help);
BodySide side_named(const std::string& name);
const char* name_of(BodySide side);

/// The side that the guides of a joint's bones state, if they do. Throws InputError if they differ.
std::optional<BodySide> side_of_axes(const Project& project, const std::array<int, 2>& bones);

}  // namespace bonetrack
