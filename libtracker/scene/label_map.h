// A label map while it is made or corrected.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "libtracker/geometry/vector.h"

namespace bonetrack {

/// Neighbours in one row of a CT.
struct VoxelRun {
  std::uint16_t page = 0;
  std::uint16_t row = 0;
  std::uint16_t first = 0;
  std::uint16_t end = 0;
  auto operator<=>(const VoxelRun&) const = default;
};

/// Ascending, and never null. Labels that an edit leaves alone share theirs with those before it.
using VoxelRuns = std::shared_ptr<const std::vector<VoxelRun>>;

struct Label {
  std::string name{};
  VoxelRuns runs{};
  int value = 0;  ///< In its file; 0 until it has one.
};

/// A user's word that the bone at a point has a name.
struct Seed {
  std::string name{};  ///< Empty for what is to be left out.
  Vec3 point{};        ///< In the CT's LPS coordinates, in mm.
  bool operator==(const Seed&) const = default;
};

std::int64_t voxel_count(const Label& label);
std::int64_t shared_voxel_count(const Label& one, const Label& other);

/// The smallest label that has the voxel; null if none has.
const Label* label_at(std::span<const Label> labels, const std::array<int, 3>& voxel);

/// The nearest voxel to a position in voxel coordinates, which may lie outside the grid.
std::array<int, 3> nearest_voxel(const Vec3& place);

/// In voxel coordinates: a voxel well inside the label, and in no smaller one of `labels` if there is such.
Vec3 inner_voxel(const Label& label, std::span<const Label> labels);

}  // namespace bonetrack
