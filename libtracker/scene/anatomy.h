// What a user has said of a bone's anatomy. A joint or a ligament is stored in parts, one with each of its
// bones, so that it follows them when they are renamed, reordered or given to other trials.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/geometry/vector.h"

namespace bonetrack {

enum class BodySide : std::uint8_t { kRight, kLeft };
inline constexpr std::array<const char*, 2> kBodySideNames{"right", "left"};

/// Each is one point or a patch of them, in the bone's coordinates.
using NamedPoints = std::map<std::string, std::vector<Vec3>>;

/// What a bone's coordinate system was made from.
struct AxesSource {
  std::string guide{};  ///< Empty for none. It says which of the axes points where in the body.
  BodySide side = BodySide::kRight;
  NamedPoints landmarks{};
  bool operator==(const AxesSource&) const = default;
};

struct JointPart {
  std::string joint{};
  bool is_distal = false;
  std::string angles{};  ///< This and the side are the distal part's.
  BodySide side = BodySide::kRight;
  bool operator==(const JointPart&) const = default;
};

enum class LigamentRole : std::uint8_t { kOrigin, kInsertion, kWrapped };
inline constexpr std::array<const char*, 3> kLigamentRoleNames{"origin", "insertion", "wrapped"};

struct LigamentPart {
  std::string ligament{};
  LigamentRole role = LigamentRole::kOrigin;
  std::vector<Vec3> points{};              ///< Of an end.
  std::optional<double> rest_length_mm{};  ///< The origin's.
  bool operator==(const LigamentPart&) const = default;
};

struct Anatomy {
  AxesSource axes{};
  std::vector<JointPart> joints{};
  std::vector<LigamentPart> ligaments{};
  bool operator==(const Anatomy&) const = default;
};

}  // namespace bonetrack
