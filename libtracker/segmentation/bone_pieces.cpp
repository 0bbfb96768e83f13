#include "libtracker/segmentation/bone_pieces.h"

#include <numeric>

#include "libtracker/segmentation/regions.h"

namespace bonetrack {
namespace {

Border face_between(const WorkingScan& scan, const BoneTissue& tissue, int one, int other) {
  const double valley = std::max(tissue.valleys[one], tissue.valleys[other]) / kValleyUnit;
  const double intact = std::exp(-valley * valley);
  const auto [lesser, greater] = std::minmax(tissue.kinds[one], tissue.kinds[other]);
  // Tendons and cartilage may be just above the threshold, so what is not enclosed must be brighter.
  const double value = std::min(scan.values[one], scan.values[other]);
  double bone = greater == Tissue::kInnerBone ? 1 : std::clamp((value - scan.threshold + 20) / 110, 0.0, 1.0);
  if (!is_solid(lesser)) bone = 0;
  return {bone * intact, std::max(bone, 1 - intact) - bone * intact, 1};
}

/// The number of each member's bright spot, and -1 for other voxels.
Grid<int> spots_of(const BoneTissue& tissue, int& count) {
  const std::vector<int>& members = tissue.members;
  Grid<int> grid(tissue.kinds.size, -1);
  for (int member = 0; member < std::ssize(members); ++member) grid[members[member]] = member;
  std::vector<int> above(members.size());
  for (int member = 0; member < std::ssize(members); ++member) {
    int top = member;
    for (const int stride : grid.strides()) {
      for (const int next : {grid[members[member] - stride], grid[members[member] + stride]}) {
        // The order breaks ties, so that an even region is not a spot for each voxel.
        if (next >= 0 && std::pair(tissue.heights[next], next) > std::pair(tissue.heights[top], top))
          top = next;
      }
    }
    above[member] = top;
  }
  for (int member = 0; member < std::ssize(members); ++member) {
    if (above[member] == member) grid[members[member]] = count++;
  }
  for (int member = 0; member < std::ssize(members); ++member) {
    int top = member;
    while (above[top] != top) top = above[top] = above[above[top]];
    grid[members[member]] = grid[members[top]];
  }
  return grid;
}

}  // namespace

std::vector<Piece> pieces_of(const WorkingScan& scan, const BoneTissue& tissue) {
  int count = 0;
  const Grid<int> spots = spots_of(tissue, count);
  Regions regions(count);
  for (const int index : tissue.members) {
    if (is_solid(tissue.kinds[index])) regions.add_voxel(spots[index]);
    for (const int stride : spots.strides()) {
      const int other = spots[index + stride];
      if (other >= 0 && other != spots[index])
        regions.add_border(spots[index], other, face_between(scan, tissue, index, index + stride));
    }
  }
  regions.merge_all();

  std::vector<std::vector<int>> voxels(count);
  for (const int index : tissue.members) {
    if (is_solid(tissue.kinds[index])) voxels[regions.root(spots[index])].push_back(index);
  }
  std::vector<int> roots(count);
  std::iota(roots.begin(), roots.end(), 0);
  std::erase_if(roots, [&](int root) { return voxels[root].empty(); });
  std::ranges::stable_sort(roots, std::greater(), [&](int root) { return voxels[root].size(); });
  std::vector<int> piece_of(count, -1);
  for (int piece = 0; piece < std::ssize(roots); ++piece) piece_of[roots[piece]] = piece;

  std::vector<Piece> pieces;
  for (const int root : roots) {
    Piece& piece = pieces.emplace_back(std::move(voxels[root]));
    for (const int index : piece.voxels)
      piece.depth = std::max(piece.depth, std::sqrt(tissue.squared_depths[index]));
    for (const auto& entry : regions.borders(root)) {
      if (piece_of[entry.first] >= 0) piece.bonds[piece_of[entry.first]] = regions.bond(root, entry.first);
    }
  }
  return pieces;
}

}  // namespace bonetrack
