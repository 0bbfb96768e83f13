#include "libtracker/segmentation/scan_bones.h"

#include <numeric>

#include "libtracker/base/parallel.h"
#include "libtracker/segmentation/bone_body.h"

namespace bonetrack {
namespace {

/// In voxels: a little less than the last bone of a small toe.
constexpr std::size_t kLeastBone = 250;

/// The share of a piece's surface that has flesh, or other bone, a few voxels outside it.
double share_in_flesh(const ScanBones& found, int piece) {
  constexpr int kAway = 4;
  const Grid<float>& values = found.scan.values;
  double faces = 0;
  double in_flesh = 0;
  for (const int index : found.pieces[piece].voxels) {
    for (int side = 0; side < 6; ++side) {
      const int axis = side / 2;
      const int sign = side % 2 * 2 - 1;
      if (found.piece_at[index + sign * values.strides()[axis]] == piece) continue;
      VoxelIndex at = values.place(index);
      at[axis] += sign * kAway;
      if (at[axis] < 0 || at[axis] >= values.size[axis] || found.piece_at[values.index(at)] == piece)
        continue;
      ++faces;
      in_flesh += values[values.index(at)] > -400 ? 1 : 0;
    }
  }
  return faces > 0 ? in_flesh / faces : 1;
}

/// Whether it runs through all the slices with one section, as a table or a specimen's tube does.
bool is_extruded(const ScanBones& found, int piece) {
  const std::vector<int>& voxels = found.pieces[piece].voxels;
  const Grid<std::int32_t>& piece_at = found.piece_at;
  const VoxelBlock block = block_around(voxels, piece_at.size, 0);
  const int length = piece_at.size[2] - 2;
  if (block.size()[2] < length) return false;
  const auto repeated = std::ranges::count_if(voxels, [&](int index) {
    VoxelIndex at = piece_at.place(index);
    at[2] = 1 + (at[2] - 1 + length / 2) % length;
    return is_solid(found.tissue.kinds[piece_at.index(at)]);
  });
  return static_cast<double>(repeated) > 0.9 * static_cast<double>(voxels.size());
}

/// Which of the first `count` pieces are no bone. None, rather than all.
std::vector<bool> foreign_pieces(const ScanBones& found, int count) {
  std::vector<bool> foreign(count);
  for (int piece = 0; piece < count; ++piece) {
    const double flesh = found.scan.scale.has_air ? share_in_flesh(found, piece) : 0;
    foreign[piece] = (found.scan.scale.has_air && flesh < 0.45) || (flesh < 0.8 && is_extruded(found, piece));
  }
  return std::ranges::count(foreign, false) > 0 ? foreign : std::vector<bool>(count);
}

void number_voxels(ScanBones& found) {
  for (int piece = 0; piece < std::ssize(found.pieces); ++piece) {
    for (const int index : found.pieces[piece].voxels) found.piece_at[index] = piece;
  }
}

/// `targets` has each piece's new number, and several may share one.
void renumber(ScanBones& found, const std::vector<int>& targets) {
  std::vector<Piece> pieces(std::ranges::max(targets) + 1);
  for (std::size_t old = 0; old < targets.size(); ++old) {
    const Piece& part = found.pieces[old];
    Piece& piece = pieces[targets[old]];
    piece.voxels.insert(piece.voxels.end(), part.voxels.begin(), part.voxels.end());
    piece.depth = std::max(piece.depth, part.depth);
    for (const auto& [other, bond] : part.bonds) {
      if (targets[other] == targets[old] ||
          std::min(part.voxels.size(), found.pieces[other].voxels.size()) < kLeastBone)
        continue;
      piece.bonds[targets[other]] = std::max(piece.bonds[targets[other]], bond);
    }
  }
  for (Piece& piece : pieces) std::ranges::sort(piece.voxels);
  found.pieces = std::move(pieces);
  number_voxels(found);
}

/// Fills the bodies of the bones that have none yet.
void fill_bodies(ScanBones& found, const Job& job) {
  parallel_for(static_cast<int>(found.bodies.size()), [&](int piece) {
    if (!job.stopped() && found.bodies[piece].empty())
      found.bodies[piece] = filled_body(found.scan, found.tissue, found.pieces[piece].voxels);
  });
}

/// For each piece, the greater one that it is a part of, or itself: an island in the marrow goes to the bone
/// around it, and a speck to the one that it is bound to most.
std::vector<int> hosts_of(const ScanBones& found, const std::vector<bool>& foreign) {
  std::vector<int> hosts(found.pieces.size());
  std::iota(hosts.begin(), hosts.end(), 0);
  for (int piece = 0; piece < std::ssize(foreign); ++piece) {
    if (foreign[piece]) continue;
    std::map<int, std::size_t> inside;
    for (const int index : found.bodies[piece]) ++inside[found.piece_at[index]];
    for (const auto& [other, count] : inside) {
      if (other > piece && hosts[other] == other && 2 * count > found.pieces[other].voxels.size())
        hosts[other] = hosts[piece];
    }
  }
  for (auto speck = std::ssize(foreign); speck < std::ssize(hosts); ++speck) {
    double firmest = hosts[speck] == speck ? 0.05 : 1e9;
    for (const auto& [other, bond] : found.pieces[speck].bonds) {
      if (other > speck || bond <= firmest) continue;
      firmest = bond;
      hosts[speck] = hosts[other];
    }
  }
  return hosts;
}

void sort_out(ScanBones& found, const Job& job) {
  const auto large = static_cast<int>(std::ranges::count_if(
      found.pieces, [](const Piece& piece) { return piece.voxels.size() >= kLeastBone; }));
  const std::vector<bool> foreign = foreign_pieces(found, large);
  found.bodies.resize(large);
  for (int piece = 0; piece < large; ++piece) {
    if (foreign[piece]) found.bodies[piece] = found.pieces[piece].voxels;
  }
  fill_bodies(found, job);
  const std::vector<int> hosts = hosts_of(found, foreign);
  std::vector<int> targets(hosts.size(), -1);
  std::vector<std::vector<int>> bodies;
  for (int piece = 0; piece < large; ++piece) {
    if (hosts[piece] != piece) continue;
    if (foreign[piece]) continue;
    targets[piece] = found.bone_count++;
    bodies.push_back(std::move(found.bodies[piece]));
  }
  for (int piece = 0, next = found.bone_count; piece < std::ssize(hosts); ++piece) {
    if (targets[piece] >= 0) continue;
    targets[piece] = hosts[piece] == piece ? next++ : targets[hosts[piece]];
    if (targets[piece] < found.bone_count) bodies[targets[piece]].clear();
  }
  renumber(found, targets);
  found.bodies = std::move(bodies);
  job.progress(9, 10);
  fill_bodies(found, job);
}

}  // namespace

std::optional<int> ScanBones::voxel_near(const Vec3& place) const {
  constexpr double kReach = 12;
  VoxelBlock block;
  for (int axis = 0; axis < 3; ++axis) {
    const double last = piece_at.size[axis];
    block.first[axis] = static_cast<int>(std::clamp(place[axis] - kReach, 0.0, last));
    block.end[axis] = static_cast<int>(std::clamp(place[axis] + kReach + 1, 0.0, last));
  }
  std::optional<int> nearest;
  double least = std::numeric_limits<double>::infinity();
  for_each_place(block, [&](const VoxelIndex& at) {
    const int piece = piece_at[piece_at.index(at)];
    double distance = norm(position(at) - place);
    if (piece < 0 || distance > kReach) return;
    if (piece >= bone_count && distance > 0.87) distance += kReach;
    if (distance >= least) return;
    least = distance;
    nearest = piece_at.index(at);
  });
  return nearest;
}

int ScanBones::inwards(int voxel) const {
  constexpr int kReach = 5;
  const VoxelIndex start = piece_at.place(voxel);
  const auto worth = [&](const VoxelIndex& at) {
    const int index = piece_at.index(at);
    const double depth = std::min<double>(std::sqrt(tissue.squared_depths[index]), kReach);
    return piece_at[index] == piece_at[voxel] ? depth - 0.4 * norm(position(at) - position(start)) : -1;
  };
  VoxelIndex best = start;
  for_each_place(block_around({&voxel, 1}, piece_at.size, kReach), [&](const VoxelIndex& at) {
    if (worth(at) > worth(best)) best = at;
  });
  return piece_at.index(best);
}

int ScanBones::middle_of(const std::vector<int>& voxels) const {
  return std::ranges::max(voxels, {}, [&](int index) { return tissue.squared_depths[index]; });
}

namespace {

ScanBones bones_at(const Scan& ct, const SegmentationOptions& options, const Job& job) {
  job.progress(0, 10);
  ScanBones found{.scan = working_scan_of(ct, options)};
  job.progress(2, 10);
  if (found.scan.values.count() == 0 || job.stopped()) return found;
  found.tissue = bone_tissue_of(
      found.scan, {.on_progress = [&](int done, int) { job.progress(2 + done, 10); }, .stop = job.stop});
  found.scan.blurred = {};
  job.progress(7, 10);
  if (job.stopped()) return {};
  found.pieces = pieces_of(found.scan, found.tissue);
  found.tissue.members = std::vector<int>();
  found.tissue.heights = std::vector<float>();
  job.progress(8, 10);
  if (found.pieces.empty() || job.stopped()) return {};
  found.piece_at = Grid<std::int32_t>(found.scan.values.size, -1);
  number_voxels(found);
  sort_out(found, job);
  if (job.stopped()) return {};
  return found;
}

}  // namespace

ScanBones find_scan_bones(const Scan& ct, const SegmentationOptions& options, const Job& job) {
  // The radius of the thickest bone, in working voxels.
  constexpr double kLeastDepth = 9.5;
  constexpr double kWantedDepth = 15;
  ScanBones found = bones_at(ct, options, job);
  if (options.detail_mm || found.bone_count == 0) return found;
  const double depth =
      std::ranges::max_element(std::span(found.pieces).first(found.bone_count), {}, &Piece::depth)->depth;
  const Mat3& axes = ct.patient_from_voxel.linear;
  const double coarsest = std::max({norm(axes.column(0)), norm(axes.column(1)), norm(axes.column(2))});
  const double detail_mm = std::max(found.scan.voxel_mm * depth / kWantedDepth, coarsest);
  if (depth >= kLeastDepth || detail_mm > 0.8 * found.scan.voxel_mm) return found;
  // A small animal in a clinical scanner.
  found = {};
  return bones_at(ct, {options.threshold, detail_mm}, job);
}

}  // namespace bonetrack
