#include "libtracker/segmentation/seeded_growth.h"

#include <map>
#include <queue>

#include "libtracker/base/statistics.h"
#include "libtracker/segmentation/bone_body.h"
#include "libtracker/segmentation/operations/operations.h"

namespace bonetrack {
namespace {

/// A step gets cheaper with its depth under the surface, down to this one.
constexpr double kThick = 6;
constexpr double kWallExponent = 2.5;
constexpr double kValleyWeight = 0.25;
/// How a further bone may differ from the seeded ones, in the logarithm of the cost: in the wall around it,
/// and in its middle.
constexpr double kLeastWallShare = 0.4;
constexpr double kFloorMargin = 0.5;

double squared(double value) {
  return value * value;
}

/// The cost of a step through each voxel of a block, which is 0 where there is no way.
struct Terrain {
  Terrain(std::span<const int> voxels, const WorkingScan& scan, const BoneTissue& tissue)
      : whole(&scan.values), block(block_around(voxels, scan.values.size, 0)) {
    for (int axis = 0; axis < 3; ++axis) {
      --block.first[axis];
      ++block.end[axis];
    }
    std::vector<float> deep;
    for (const int index : voxels) {
      if (tissue.squared_depths[index] >= 16) deep.push_back(scan.values[index]);
    }
    const double marrow = std::max<double>(median(std::move(deep)), scan.threshold + 70);
    costs = Grid<float>(block.size());
    for (const int index : voxels) {
      const double wall = std::pow(std::max(scan.values[index] / marrow, 0.75), kWallExponent);
      const double valley = kValleyWeight * squared(tissue.valleys[index] / kValleyUnit);
      costs[local(index)] = static_cast<float>(
          (wall + valley) / std::clamp<double>(tissue.squared_depths[index], 1, squared(kThick)));
    }
  }

  [[nodiscard]] int local(int index) const {
    const VoxelIndex at = whole->place(index);
    return costs.index({at[0] - block.first[0], at[1] - block.first[1], at[2] - block.first[2]});
  }
  [[nodiscard]] int global(int index) const {
    return whole->index(block.first) + whole->index(costs.place(index));
  }

  const Grid<float>* whole;
  VoxelBlock block;
  Grid<float> costs;
};

/// The hollows of a landscape as it is flooded.
class Basins {
 public:
  struct Basin {
    int floor = 0;  ///< Its lowest voxel.
    int owner = -1;
    bool is_bone = false;
  };

  /// `order` has the voxels to flood, from the lowest up.
  Basins(const Grid<float>& heights, std::span<const int> order) : heights_(&heights), order_(order) {}

  /// Calls `meet(one, other, wall)` as two run together, with the height of the pass over the higher floor.
  template <class Meet>
  void flood(const std::map<int, int>& owners_by_floor, const Meet& meet) const {
    Grid<int> parents(heights_->size, -1);
    std::map<int, Basin> basins;
    const auto root = [&](int index) {
      while (parents[index] != index) index = parents[index] = parents[parents[index]];
      return index;
    };
    for (const int index : order_) {
      for (const int next : neighbours(index)) {
        if (parents[next] < 0) continue;
        if (parents[index] < 0) parents[index] = root(next);
        if (root(next) == root(index)) continue;
        Basin* lower = &basins[root(index)];
        Basin* higher = &basins[root(next)];
        if (height(higher->floor) < height(lower->floor)) std::swap(lower, higher);
        meet(*lower, *higher, height(index) - height(higher->floor));
        lower->owner = std::max(lower->owner, higher->owner);
        lower->is_bone = lower->is_bone || higher->is_bone;
        parents[higher->floor] = lower->floor;
      }
      if (parents[index] >= 0) continue;
      parents[index] = index;
      const auto owned = owners_by_floor.find(index);
      basins[index] = owned == owners_by_floor.end() ? Basin{index} : Basin{index, owned->second, true};
    }
  }

  /// Where water would run, through the voxels whose `costs` are not 0.
  [[nodiscard]] int floor_under(int index, const Grid<float>& costs) const {
    for (int before = -1; std::exchange(before, index) != index;) {
      for (const int next : neighbours(before)) {
        if (costs[next] > 0 && std::pair(height(next), next) < std::pair(height(index), index)) index = next;
      }
    }
    return index;
  }

 private:
  [[nodiscard]] std::array<int, 6> neighbours(int index) const {
    const auto [column, row, page] = heights_->strides();
    return {index - column, index + column, index - row, index + row, index - page, index + page};
  }
  [[nodiscard]] float height(int index) const { return (*heights_)[index]; }

  const Grid<float>* heights_;
  std::span<const int> order_;
};

}  // namespace

std::vector<int> grow_from(std::span<const Source> sources, std::span<const int> voxels,
                           const WorkingScan& scan, const BoneTissue& tissue) {
  const Terrain terrain(voxels, scan, tissue);
  const Grid<float>& costs = terrain.costs;
  std::vector<std::pair<int, float>> steps;
  for (int cell = 0; cell < 27; ++cell) {
    const VoxelIndex step{cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1};
    if (cell != 13) steps.emplace_back(costs.index(step), norm(position(step)) / 2);
  }
  Grid<float> distances(costs.size, std::numeric_limits<float>::max());
  Grid<int> owners(costs.size, -1);
  std::priority_queue<std::pair<float, int>> front;
  const auto reach = [&](int index, float distance, int owner) {
    distances[index] = distance;
    owners[index] = owner;
    front.emplace(-distance, index);
  };
  for (const Source& source : sources) reach(terrain.local(source.voxel), 0, source.owner);
  while (!front.empty()) {
    const auto [nearness, index] = front.top();
    front.pop();
    if (-nearness > distances[index]) continue;
    for (const auto& [step, half_length] : steps) {
      const int next = index + step;
      if (costs[next] == 0) continue;
      const float distance = distances[index] + half_length * (costs[index] + costs[next]);
      if (distance < distances[next]) reach(next, distance, owners[index]);
    }
  }
  std::vector<int> result;
  for (const int index : voxels) result.push_back(owners[terrain.local(index)]);
  return result;
}

std::vector<int> bones_like(std::span<const Source> sources, std::span<const int> voxels,
                            const WorkingScan& scan, const BoneTissue& tissue) {
  const Terrain terrain(voxels, scan, tissue);
  const Grid<float>& costs = terrain.costs;
  if (std::ranges::min(costs.size) < 10) return {};
  const Grid<float> heights = smoothed(
      grid_of<float>(costs.size, [&](int index) { return costs[index] > 0 ? std::log(costs[index]) : 0; }),
      2);
  std::vector<int> order;
  for (const int index : voxels) order.push_back(terrain.local(index));
  std::ranges::sort(order, {}, [&](int index) { return std::pair(heights[index], index); });
  const Basins basins(heights, order);

  std::map<int, int> owners_by_floor;
  double spacing = std::numeric_limits<double>::infinity();
  std::vector<Vec3> middles;
  std::vector<double> floors;
  for (const Source& source : sources) {
    const int floor = basins.floor_under(terrain.local(source.voxel), costs);
    owners_by_floor[floor] = source.owner;
    middles.push_back(position(scan.values.place(source.voxel)));
    floors.push_back(heights[floor]);
    for (const Source& other : sources) {
      if (other.owner != source.owner)
        spacing = std::min(spacing, norm(middles.back() - position(scan.values.place(other.voxel))));
    }
  }
  std::vector<float> walls;
  basins.flood(owners_by_floor, [&](const Basins::Basin& one, const Basins::Basin& other, float wall) {
    if (one.owner >= 0 && other.owner >= 0 && one.owner != other.owner) walls.push_back(wall);
  });
  if (walls.empty()) return {};

  const double least_wall = std::max(kLeastWallShare * median(walls), 0.1);
  const double highest_floor = median(floors) + kFloorMargin;
  std::vector<int> found;
  basins.flood(owners_by_floor, [&](Basins::Basin& one, Basins::Basin& other, float wall) {
    const auto is_thick = [&](const Basins::Basin& basin) {
      return basin.is_bone || heights[basin.floor] <= highest_floor;
    };
    if (wall < least_wall || !is_thick(one) || !is_thick(other)) return;
    for (Basins::Basin* basin : {&one, &other}) {
      const Vec3 middle = position(scan.values.place(terrain.global(basin->floor)));
      const auto is_near = [&](const Vec3& known) { return norm(known - middle) < 0.6 * spacing; };
      if (std::exchange(basin->is_bone, true) || std::ranges::any_of(middles, is_near)) continue;
      middles.push_back(middle);
      found.push_back(terrain.global(basin->floor));
    }
  });
  return found;
}

}  // namespace bonetrack
