// Each voxel first joins the bright spot above it, so the borders between these small regions run in the dark
// valleys. Regions then merge where their whole common border is shallow. Judging a border by its mean keeps
// two bones apart even where they touch in places.
#include "libtracker/segmentation/joint_spaces.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libtracker/base/parallel.h"
#include "libtracker/segmentation/voxel_grid.h"

namespace bonetrack {
namespace {

/// The mean depth of a border, as a share of the bone beside it, from which it is a joint space.
constexpr double kJointDepth = 0.25;
/// The same for a fragment, which does little harm on the wrong side of a joint.
constexpr double kFragmentDepth = 0.36;
/// What a border gains in depth for being narrow, for each time that it goes into the smaller region's
/// section.
constexpr double kNeckDepth = 0.008;

class Regions {
 public:
  explicit Regions(std::vector<int> sizes) : parents_(sizes.size()), sizes_(std::move(sizes)) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  [[nodiscard]] int count() const { return static_cast<int>(sizes_.size()); }
  int root(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  [[nodiscard]] int size(int root) const { return sizes_[root]; }
  /// Both are roots.
  void absorb(int into, int region) {
    parents_[region] = into;
    sizes_[into] += sizes_[region];
  }

 private:
  std::vector<int> parents_;
  std::vector<int> sizes_;
};

struct Border {
  int first = 0;
  int second = 0;
  float faces = 0;
  float depth_sum = 0;
  float cost = 0;
};

/// One of each two opposite steps to a voxel's 26 neighbours.
std::vector<int> half_neighbourhood(const Volume& ct) {
  std::vector<int> steps;
  for (int cell = 14; cell < 27; ++cell)
    steps.push_back(cell % 3 - 1 + ct.size[0] * (cell / 3 % 3 - 1 + ct.size[1] * (cell / 9 - 1)));
  return steps;
}

/// How far a voxel lies below the bone on both its sides, in the direction in which that is most: 0 to 1.
float valley_depth(const std::uint16_t* voxel, std::span<const int> steps, double soft) {
  int rim = *voxel;
  for (const std::ptrdiff_t step : steps) {
    rim = std::max<int>(
        rim, std::min(std::max(voxel[step], voxel[2 * step]), std::max(voxel[-step], voxel[-2 * step])));
  }
  return static_cast<float>((rim - *voxel) / (rim - soft));
}

/// Leaves one border between each two regions.
void gather(std::vector<Border>& borders, Regions& regions) {
  std::vector<int> starts(regions.count() + 1);
  for (Border& border : borders) {
    const int first = regions.root(border.first);
    const int second = regions.root(border.second);
    border.first = std::min(first, second);
    border.second = std::max(first, second);
    if (first != second) ++starts[border.first + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Border> by_first(starts.back());
  for (const Border& border : borders) {
    if (border.first != border.second) by_first[starts[border.first]++] = border;
  }
  borders.clear();
  std::vector<int> latest_with(regions.count(), -1);
  for (const Border& border : by_first) {
    int& latest = latest_with[border.second];
    if (latest >= 0 && borders[latest].first == border.first) {
      borders[latest].faces += border.faces;
      borders[latest].depth_sum += border.depth_sum;
    } else {
      latest = static_cast<int>(borders.size());
      borders.push_back(border);
    }
  }
}

/// Regions of up to `most_voxels` join larger neighbours across borders up to `limit`, the shallowest first.
/// A region that has changed waits until its borders are gathered again. False if none joined.
bool merge_once(std::vector<Border>& borders, Regions& regions, double limit, double most_voxels) {
  gather(borders, regions);
  std::vector<Border> open;
  for (Border border : borders) {
    if (border.depth_sum > limit * border.faces) continue;
    if (regions.size(border.first) < regions.size(border.second)) std::swap(border.first, border.second);
    const double width = std::cbrt(regions.size(border.second));
    border.cost = static_cast<float>((border.depth_sum + kNeckDepth * width * width) / border.faces);
    if (border.cost <= limit && regions.size(border.second) <= most_voxels) open.push_back(border);
  }
  std::ranges::stable_sort(open, {}, &Border::cost);
  std::vector<bool> changed(regions.count());
  for (const Border& border : open) {
    if (changed[border.second] || regions.root(border.first) != border.first) continue;
    regions.absorb(border.first, border.second);
    changed[border.first] = changed[border.second] = true;
  }
  return !open.empty();
}

/// The small regions around the bright spots, and their borders.
struct Spots {
  std::vector<int> of_member{};
  std::vector<int> sizes{};
  std::vector<Border> borders{};
};

Spots find_spots(const Volume& ct, std::span<const int> bone, double soft) {
  constexpr int kChunk = 4096;
  const int count = static_cast<int>(bone.size());
  const std::vector<int> steps = half_neighbourhood(ct);
  std::vector<int> member_at(ct.voxels.size(), -1);
  for (int member = 0; member < count; ++member) member_at[bone[member]] = member;

  std::vector<float> depths(count);
  std::vector<int> above(count);
  parallel_for(count / kChunk + 1, [&](int chunk) {
    for (int member = chunk * kChunk; member < std::min(count, (chunk + 1) * kChunk); ++member) {
      const int index = bone[member];
      depths[member] = valley_depth(&ct.voxels[index], steps, soft);
      int top = index;
      for (const int step : steps) {
        for (const int next : {index - step, index + step}) {
          if (ct.voxels[next] > ct.voxels[top] && member_at[next] >= 0) top = next;
        }
      }
      above[member] = member_at[top];
    }
  });

  Spots spots{.of_member = std::vector(count, -1)};
  for (int member = 0; member < count; ++member) {
    int top = member;
    while (spots.of_member[top] < 0 && above[top] != top) top = above[top];
    if (spots.of_member[top] < 0) {
      spots.of_member[top] = static_cast<int>(spots.sizes.size());
      spots.sizes.push_back(0);
    }
    spots.of_member[member] = spots.of_member[top];
    ++spots.sizes[spots.of_member[member]];
  }
  for (int member = 0; member < count; ++member) {
    for (const std::size_t stride : strides_of(ct)) {
      const int other = member_at[bone[member] + stride];
      if (other < 0 || spots.of_member[other] == spots.of_member[member]) continue;
      spots.borders.push_back(
          {spots.of_member[member], spots.of_member[other], 1, std::max(depths[member], depths[other])});
    }
  }
  return spots;
}

}  // namespace

std::vector<std::vector<int>> split_at_joint_spaces(const Volume& ct, std::span<const int> bone, double soft,
                                                    double fragment_voxels) {
  constexpr int kStages = 6;
  Spots spots = find_spots(ct, bone, soft);
  Regions regions(std::move(spots.sizes));
  const auto any_size = static_cast<double>(bone.size());
  for (int stage = 1; stage < kStages; ++stage)
    merge_once(spots.borders, regions, kJointDepth * stage / kStages, any_size);
  while (merge_once(spots.borders, regions, kJointDepth, any_size)) {
  }
  while (merge_once(spots.borders, regions, kFragmentDepth, fragment_voxels)) {
  }

  std::vector<std::vector<int>> groups;
  std::vector<int> group_of(regions.count(), -1);
  for (std::size_t member = 0; member < bone.size(); ++member) {
    int& group = group_of[regions.root(spots.of_member[member])];
    if (group < 0) {
      group = static_cast<int>(groups.size());
      groups.emplace_back();
    }
    groups[group].push_back(bone[member]);
  }
  return groups;
}

}  // namespace bonetrack
