#include "libtracker/scene/named_anatomy.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"

namespace bonetrack {
namespace {

constexpr std::array kNoBones{-1, -1};

template <class Whole>
std::vector<Whole> complete_ones(std::map<std::string, Whole> by_name) {
  std::vector<Whole> wholes;
  for (auto& [name, whole] : by_name) {
    whole.name = name;
    if (whole.bones[0] >= 0 && whole.bones[1] >= 0) wholes.push_back(std::move(whole));
  }
  return wholes;
}

template <class Whole>
Whole found_among(const std::vector<Whole>& wholes, const std::string& name, const char* noun) {
  std::string names;
  for (const Whole& whole : wholes) {
    if (whole.name == name) return whole;
    names += (names.empty() ? "" : ", ") + whole.name;
  }
  throw InputError(fmt::format("no {} is called {}; {}", noun, excerpt(name),
                               names.empty() ? "none is stored" : "the stored ones are " + names));
}

template <class Other>
void check_name(const std::string& name, const std::vector<Other>& others, const char* noun,
                const char* other_noun) {
  if (trimmed(name).empty()) throw InputError(fmt::format("a {} needs a name", noun));
  if (std::ranges::count(others, name, &Other::name) > 0)
    throw InputError(
        fmt::format("a {} is called {} already; choose another name", other_noun, excerpt(name)));
}

}  // namespace

std::vector<NamedJoint> joints_of(std::span<const BoneSource> bones) {
  std::map<std::string, NamedJoint> joints;
  for (int bone = 0; bone < std::ssize(bones); ++bone) {
    for (const JointPart& part : bones[bone].anatomy.joints) {
      NamedJoint& joint = joints.try_emplace(part.joint, NamedJoint{.bones = kNoBones}).first->second;
      joint.bones[part.is_distal ? 1 : 0] = bone;
      if (!part.is_distal) continue;
      joint.angles = part.angles;
      joint.side = part.side;
    }
  }
  return complete_ones(std::move(joints));
}

std::vector<Ligament> ligaments_of(std::span<const BoneSource> bones) {
  std::map<std::string, Ligament> ligaments;
  for (int bone = 0; bone < std::ssize(bones); ++bone) {
    for (const LigamentPart& part : bones[bone].anatomy.ligaments) {
      Ligament& ligament = ligaments.try_emplace(part.ligament, Ligament{.bones = kNoBones}).first->second;
      if (part.role == LigamentRole::kWrapped) {
        ligament.wrapped.push_back(bone);
        continue;
      }
      const int end = part.role == LigamentRole::kOrigin ? 0 : 1;
      ligament.bones[end] = bone;
      ligament.points[end] = part.points;
      if (end == 0) ligament.rest_length_mm = part.rest_length_mm;
    }
  }
  return complete_ones(std::move(ligaments));
}

NamedJoint find_joint(std::span<const BoneSource> bones, const std::string& name) {
  return found_among(joints_of(bones), name, "joint");
}

Ligament find_ligament(std::span<const BoneSource> bones, const std::string& name) {
  return found_among(ligaments_of(bones), name, "ligament");
}

void put_joint(std::span<BoneSource> bones, const NamedJoint& joint) {
  check_name(joint.name, ligaments_of(bones), "joint", "ligament");
  remove_named(bones, joint.name);
  bones[joint.bones[0]].anatomy.joints.push_back({joint.name});
  bones[joint.bones[1]].anatomy.joints.push_back({joint.name, true, joint.angles, joint.side});
}

void put_ligament(std::span<BoneSource> bones, const Ligament& ligament) {
  using enum LigamentRole;
  check_name(ligament.name, joints_of(bones), "ligament", "joint");
  remove_named(bones, ligament.name);
  const auto add = [&](int bone, LigamentPart part) {
    bones[bone].anatomy.ligaments.push_back(std::move(part));
  };
  add(ligament.bones[0], {ligament.name, kOrigin, ligament.points[0], ligament.rest_length_mm});
  add(ligament.bones[1], {ligament.name, kInsertion, ligament.points[1]});
  for (const int bone : ligament.wrapped) add(bone, {ligament.name, kWrapped});
}

bool remove_named(std::span<BoneSource> bones, const std::string& name) {
  std::size_t parts = 0;
  for (BoneSource& bone : bones) {
    parts += std::erase_if(bone.anatomy.joints, [&](const JointPart& part) { return part.joint == name; });
    parts += std::erase_if(bone.anatomy.ligaments,
                           [&](const LigamentPart& part) { return part.ligament == name; });
  }
  return parts > 0;
}

}  // namespace bonetrack
