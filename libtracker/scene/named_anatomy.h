// Joints and ligaments as wholes, from and into the parts that their bones hold.
#pragma once

#include <array>
#include <span>

#include "libtracker/scene/project.h"

namespace bonetrack {

struct NamedJoint {
  std::string name{};
  std::array<int, 2> bones{};  ///< The proximal one, then the distal one.
  std::string angles{};
  BodySide side = BodySide::kRight;
};

struct Ligament {
  std::string name{};
  std::array<int, 2> bones{};  ///< Of its origin, then of its insertion.
  std::array<std::vector<Vec3>, 2> points{};
  std::vector<int> wrapped{};  ///< The bones that it goes around.
  std::optional<double> rest_length_mm{};
  bool operator==(const Ligament&) const = default;
};

/// By name. One that has lost a bone is left out.
std::vector<NamedJoint> joints_of(std::span<const BoneSource> bones);
std::vector<Ligament> ligaments_of(std::span<const BoneSource> bones);

/// These throw InputError, naming those that there are.
NamedJoint find_joint(std::span<const BoneSource> bones, const std::string& name);
Ligament find_ligament(std::span<const BoneSource> bones, const std::string& name);

/// Each replaces the one of its name. They throw InputError for a name that is empty or the other kind's.
void put_joint(std::span<BoneSource> bones, const NamedJoint& joint);
void put_ligament(std::span<BoneSource> bones, const Ligament& ligament);

/// Of a joint or a ligament. Returns whether there was one.
bool remove_named(std::span<BoneSource> bones, const std::string& name);

}  // namespace bonetrack
