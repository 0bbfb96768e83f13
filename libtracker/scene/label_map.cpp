#include "libtracker/scene/label_map.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace bonetrack {
namespace {

bool holds(const std::vector<VoxelRun>& runs, const std::array<int, 3>& at) {
  const auto after = std::ranges::upper_bound(
      runs, std::tuple(at[2], at[1], at[0]), {},
      [](const VoxelRun& run) { return std::tuple<int, int, int>(run.page, run.row, run.first); });
  return after != runs.begin() && after[-1].page == at[2] && after[-1].row == at[1] && at[0] < after[-1].end;
}

}  // namespace

std::int64_t voxel_count(const Label& label) {
  std::int64_t count = 0;
  for (const VoxelRun& run : *label.runs) count += run.end - run.first;
  return count;
}

std::int64_t shared_voxel_count(const Label& one, const Label& other) {
  std::int64_t count = 0;
  for (auto a = one.runs->begin(), b = other.runs->begin(); a != one.runs->end() && b != other.runs->end();) {
    if (a->page == b->page && a->row == b->row)
      count += std::max(std::min(a->end, b->end) - std::max(a->first, b->first), 0);
    ++(std::tie(a->page, a->row, a->end) < std::tie(b->page, b->row, b->end) ? a : b);
  }
  return count;
}

const Label* label_at(std::span<const Label> labels, const std::array<int, 3>& voxel) {
  const Label* smallest = nullptr;
  for (const Label& label : labels) {
    if (holds(*label.runs, voxel) && (smallest == nullptr || voxel_count(label) < voxel_count(*smallest)))
      smallest = &label;
  }
  return smallest;
}

std::array<int, 3> nearest_voxel(const Vec3& place) {
  const auto round = [](double value) { return static_cast<int>(std::lround(std::clamp(value, -1e6, 1e6))); };
  return {round(place.x), round(place.y), round(place.z)};
}

Vec3 inner_voxel(const Label& label, std::span<const Label> labels) {
  constexpr std::size_t kMostTries = 500;
  const std::vector<VoxelRun>& runs = *label.runs;
  std::array<int, 3> best{};
  int deepest = -1;
  for (std::size_t index = 0; index < runs.size(); index += 1 + runs.size() / kMostTries) {
    const std::array<int, 3> at{(runs[index].first + runs[index].end) / 2, runs[index].row, runs[index].page};
    const auto reaches = [&](int away) {
      for (int side = 0; side < 6; ++side) {
        std::array<int, 3> next = at;
        next[side / 2] += side % 2 == 0 ? away : -away;
        if (!holds(runs, next)) return false;
      }
      return true;
    };
    int depth = 1;
    while (reaches(depth)) ++depth;
    if (depth > deepest && label_at(labels, at) != &label) depth = 0;
    if (depth <= deepest) continue;
    deepest = depth;
    best = at;
  }
  return {1.0 * best[0], 1.0 * best[1], 1.0 * best[2]};
}

}  // namespace bonetrack
