#include "libtracker/segmentation/unlisted_bone.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "libtracker/base/parallel.h"
#include "libtracker/base/statistics.h"
#include "libtracker/segmentation/joint_spaces.h"
#include "libtracker/segmentation/voxel_grid.h"

namespace bonetrack {
namespace {

/// Steps from a bone at which the tissue around it is measured, clear of its partial volume.
constexpr int kAround = 3;
constexpr int kPadding = std::max(kAround, kJointSpaceReach);
constexpr std::uint8_t kFarFromListed = 255;

/// The listed bones in the scan's lattice.
struct Listed {
  std::vector<VoxelBlock> blocks{};
  double width_mm = 0;   ///< The edge of a cube of their median volume.
  double length_mm = 0;  ///< The longest diagonal of a block.
};

/// Calls `visit` with the scan's voxel under each one of a bone.
template <class Visit>
void for_each_covered(const Volume& scan, const Volume& bone, const Visit& visit) {
  const Affine scan_from_bone = inverse(scan.bone_from_voxel) * bone.bone_from_voxel;
  for_each_voxel(bone, whole(bone), [&](const VoxelIndex& at, std::size_t index) {
    if (bone.voxels[index] == 0) return;
    const Vec3 place = scan_from_bone * position(at) + Vec3{0.5, 0.5, 0.5};
    for (int axis = 0; axis < 3; ++axis) {
      if (!(place[axis] >= 0 && place[axis] < scan.size[axis])) return;
    }
    visit(VoxelIndex{static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)});
  });
}

Listed measure_listed(const Volume& scan, std::span<const Volume* const> bones) {
  Listed listed;
  std::vector<double> volumes;
  for (const Volume* bone : bones) {
    VoxelBlock block;
    double count = 0;
    for_each_covered(scan, *bone, [&](const VoxelIndex& at) {
      block.include(at);
      ++count;
    });
    if (block.empty()) continue;
    listed.blocks.push_back(block);
    volumes.push_back(count * std::abs(determinant(bone->bone_from_voxel.linear)));
    listed.length_mm = std::max(listed.length_mm, norm(scan.bone_from_voxel.linear * position(block.size())));
  }
  listed.width_mm = std::cbrt(median(volumes));
  return listed;
}

/// The scan around the listed bones, binned, with `kPadding` empty voxels on every side.
struct Work {
  VoxelBlock block{};  ///< Of the scan.
  VoxelIndex bin{1, 1, 1};
  Volume ct{};
  std::vector<std::uint8_t> steps_from_listed{};  ///< Up to `kAround`.

  [[nodiscard]] VoxelIndex from_scan(VoxelIndex at) const {
    for (int axis = 0; axis < 3; ++axis) at[axis] = (at[axis] - block.first[axis]) / bin[axis] + kPadding;
    return at;
  }
  [[nodiscard]] int index(const VoxelIndex& at) const {
    return static_cast<int>(ct.index(at[0], at[1], at[2]));
  }
  [[nodiscard]] VoxelIndex at(int index) const {
    return {index % ct.size[0], index / ct.size[0] % ct.size[1], index / ct.size[0] / ct.size[1]};
  }
  /// The scan's first voxel in a bin.
  [[nodiscard]] VoxelIndex to_scan(VoxelIndex at) const {
    for (int axis = 0; axis < 3; ++axis) at[axis] = (at[axis] - kPadding) * bin[axis] + block.first[axis];
    return at;
  }
  [[nodiscard]] VoxelBlock inner() const {
    return {{kPadding, kPadding, kPadding},
            {ct.size[0] - kPadding, ct.size[1] - kPadding, ct.size[2] - kPadding}};
  }
};

/// Bins blend trabeculae into one spongy bone, and bound the time that a large scan takes.
VoxelIndex choose_bin(const Vec3& voxel, const VoxelIndex& size, double width_mm) {
  constexpr double kBinsAcrossBone = 40;
  constexpr double kMostBins = 16e6;
  VoxelIndex bin{};
  Vec3 edge;
  for (int axis = 0; axis < 3; ++axis) {
    bin[axis] = std::max(1, static_cast<int>(width_mm / kBinsAcrossBone / voxel[axis]));
    edge[axis] = bin[axis] * voxel[axis];
  }
  while (1.0 * size[0] / bin[0] * size[1] / bin[1] * size[2] / bin[2] > kMostBins) {
    const double finest = std::min({edge.x, edge.y, edge.z});
    for (int axis = 0; axis < 3; ++axis) {
      if (edge[axis] < 1.1 * finest) edge[axis] = ++bin[axis] * voxel[axis];
    }
  }
  return bin;
}

Work bin_around(const Volume& scan, const Listed& listed) {
  constexpr double kReachInLengths = 1.5;
  const Vec3 voxel = voxel_size(scan);
  VoxelBlock around;
  for (const VoxelBlock& block : listed.blocks) {
    around.include(block.first);
    around.include({block.end[0] - 1, block.end[1] - 1, block.end[2] - 1});
  }
  const auto reach = [&](int axis) {
    return static_cast<int>(kReachInLengths * listed.length_mm / voxel[axis]);
  };
  Work work{.block = widened(around, scan, {reach(0), reach(1), reach(2)})};
  work.bin = choose_bin(voxel, work.block.size(), listed.width_mm);
  for (int axis = 0; axis < 3; ++axis)
    work.ct.size[axis] = (work.block.size()[axis] + work.bin[axis] - 1) / work.bin[axis] + 2 * kPadding;
  work.ct.voxels.resize(work.ct.index(0, 0, work.ct.size[2]));

  const auto fill = [&](const VoxelIndex& at, std::size_t index) {
    VoxelBlock bin{work.to_scan(at)};
    for (int axis = 0; axis < 3; ++axis)
      bin.end[axis] = std::min(bin.first[axis] + work.bin[axis], work.block.end[axis]);
    float sum = 0;
    float count = 0;
    for_each_voxel(scan, bin, [&](const VoxelIndex&, std::size_t source) {
      sum += scan.voxels[source];
      ++count;
    });
    work.ct.voxels[index] = static_cast<std::uint16_t>(sum / count);
  };
  const bool unbinned = work.bin == VoxelIndex{1, 1, 1};
  const VoxelBlock inner = work.inner();
  parallel_for(inner.size()[2], [&](int number) {
    VoxelBlock page = inner;
    page.first[2] += number;
    page.end[2] = page.first[2] + 1;
    if (!unbinned) return for_each_voxel(work.ct, page, fill);
    page.end[0] = page.first[0] + 1;
    for_each_voxel(work.ct, page, [&](const VoxelIndex& at, std::size_t index) {
      const VoxelIndex from = work.to_scan(at);
      std::copy_n(&scan.voxels[scan.index(from[0], from[1], from[2])], inner.size()[0],
                  &work.ct.voxels[index]);
    });
  });
  return work;
}

/// The voxels one step further out than `layer` that `enter(index)` admits; it must admit each only once.
template <class Enter>
std::vector<int> next_layer(const Volume& grid, const std::vector<int>& layer, const Enter& enter) {
  std::vector<int> next;
  for (const int index : layer) {
    for (const std::size_t stride : strides_of(grid)) {
      for (const int neighbour : {index - static_cast<int>(stride), index + static_cast<int>(stride)}) {
        if (enter(neighbour)) next.push_back(neighbour);
      }
    }
  }
  return next;
}

/// Of the voxels that are not padding.
std::vector<float> values_at(const Work& work, const std::vector<int>& indices) {
  const VoxelBlock inner = work.inner();
  std::vector<float> values;
  for (const int index : indices) {
    const VoxelIndex at = work.at(index);
    const auto within = [&](int axis) { return at[axis] >= inner.first[axis] && at[axis] < inner.end[axis]; };
    if (within(0) && within(1) && within(2)) values.push_back(work.ct.voxels[index]);
  }
  return values;
}

/// What the listed bones and their surroundings say of the scan's values.
struct Levels {
  double soft = 0;
  double least_bone = 0;
  double cortex = 0;  ///< What a tenth of the listed bone exceeds.
};

/// Also fills `steps_from_listed`.
Levels measure_levels(Work& work, const Volume& scan, std::span<const Volume* const> bones) {
  constexpr double kBoneShare = 0.35;  // Of the way from soft tissue to the listed bones' median.
  std::vector<std::uint8_t>& steps = work.steps_from_listed;
  steps.assign(work.ct.voxels.size(), kFarFromListed);
  std::vector<int> layer;
  for (const Volume* bone : bones) {
    for_each_covered(scan, *bone, [&](const VoxelIndex& at) {
      const int index = work.index(work.from_scan(at));
      if (std::exchange(steps[index], 0) != 0) layer.push_back(index);
    });
  }
  const std::vector<float> inside = values_at(work, layer);
  for (std::uint8_t step = 1; step <= kAround; ++step) {
    layer = next_layer(work.ct, layer, [&](int index) {
      if (steps[index] != kFarFromListed) return false;
      steps[index] = step;
      return true;
    });
  }
  const std::vector<float> around = values_at(work, layer);
  Levels levels{.soft = median(around), .cortex = quantile(inside, 0.9)};
  levels.least_bone = levels.soft + kBoneShare * (median(inside) - levels.soft);
  return levels;
}

struct Piece {
  std::vector<int> voxels{};
  double rank = 0;
};

/// Mass, less with the distance from the listed bones.
double rank_of(const std::vector<int>& voxels, const Work& work, const Volume& scan, const Listed& listed,
               const Levels& levels) {
  constexpr std::size_t kSamples = 200;
  const std::size_t stride = 1 + voxels.size() / kSamples;
  double rank = 0;
  for (std::size_t sample = 0; sample < voxels.size(); sample += stride) {
    const VoxelIndex at = work.to_scan(work.at(voxels[sample]));
    double distance = std::numeric_limits<double>::infinity();
    for (const VoxelBlock& block : listed.blocks) {
      Vec3 outside;
      for (int axis = 0; axis < 3; ++axis)
        outside[axis] = at[axis] - std::clamp(at[axis], block.first[axis], block.end[axis]);
      distance = std::min(distance, norm(scan.bone_from_voxel.linear * outside));
    }
    const double value = std::min<double>(work.ct.voxels[voxels[sample]], levels.cortex);
    rank +=
        static_cast<double>(stride) * (value - levels.soft) / (1 + std::pow(distance / listed.width_mm, 2));
  }
  return rank;
}

/// How far the brighter voxels stand above what lies on both their sides, as those of a cortex do. It is 1
/// where that is soft tissue.
double ridge_height(const std::vector<int>& voxels, const Work& work, const Levels& levels) {
  const std::vector<std::uint16_t>& values = work.ct.voxels;
  std::vector<double> heights;
  for (const int index : voxels) {
    std::uint16_t foot = values[index];
    for (const std::size_t stride : strides_of(work.ct))
      foot = std::min(foot, std::max(values[index - 2 * stride], values[index + 2 * stride]));
    heights.push_back((values[index] - foot) / (values[index] - levels.soft));
  }
  return quantile(std::move(heights), 0.75);
}

/// `listed_voxels` is the size of a listed bone.
bool is_bone(const std::vector<int>& voxels, const Work& work, const Levels& levels, double listed_voxels) {
  constexpr double kFaintRidge = 0.1;
  constexpr double kClearRidge = 0.25;
  constexpr double kLeastRange = 1.6;
  constexpr double kHugeInBones = 3;
  constexpr double kDensest = 3.5;
  const auto count = static_cast<double>(voxels.size());
  // Cortex that a label has missed.
  const auto near_listed = [&](int index) { return work.steps_from_listed[index] < kAround; };
  if (static_cast<double>(std::ranges::count_if(voxels, near_listed)) > count / 2) return false;
  // The table is a sheet with air on both sides.
  const double ridge = ridge_height(voxels, work, levels);
  if (ridge > 1) return false;
  // Blood with contrast agent is a large pool with no cortex, or far denser than any bone.
  const std::vector<float> values = values_at(work, voxels);
  const double bright = quantile(values, 0.97) - levels.soft;
  const bool even = bright < kLeastRange * (median(values) - levels.soft);
  if (count > listed_voxels && ridge < kClearRidge && even) return false;
  if (count > kHugeInBones * listed_voxels && ridge < kFaintRidge) return false;
  return bright < kDensest * (levels.cortex - levels.soft);
}

/// Marks what the outside cannot reach within the slices across one axis.
void mark_enclosed(const Volume& mask, int across, std::vector<bool>& enclosed) {
  const std::array strides = strides_of(mask);
  std::vector<bool> reached(mask.voxels.size());
  std::vector<VoxelIndex> open;
  const auto reach = [&](const VoxelIndex& at, std::size_t index) {
    if (reached[index] || mask.voxels[index] != 0) return;
    reached[index] = true;
    open.push_back(at);
  };
  VoxelBlock edge{{}, {1, 1, 1}};
  edge.end[across] = mask.size[across];
  for_each_voxel(mask, edge, reach);
  while (!open.empty()) {
    const VoxelIndex at = open.back();
    open.pop_back();
    const std::size_t index = mask.index(at[0], at[1], at[2]);
    for (const int axis : {(across + 1) % 3, (across + 2) % 3}) {
      VoxelIndex next = at;
      if (--next[axis] >= 0) reach(next, index - strides[axis]);
      if ((next[axis] += 2) < mask.size[axis]) reach(next, index + strides[axis]);
    }
  }
  for (std::size_t index = 0; index < reached.size(); ++index) {
    if (!reached[index]) enclosed[index] = true;
  }
}

/// The piece with its marrow, at the scan's resolution. `taken` has the voxels of all pieces, and gains
/// these.
Volume cut_piece(const std::vector<int>& voxels, const Work& work, const Volume& scan,
                 std::vector<bool>& taken) {
  VoxelBlock tight;
  for (const int index : voxels) tight.include(work.at(index));
  const VoxelBlock block = widened(tight, work.ct, {1, 1, 1});
  Volume mask = empty_part(work.ct, block);
  mask.voxels.resize(mask.index(0, 0, mask.size[2]));
  const auto in_mask = [&](const VoxelIndex& at) {
    return mask.index(at[0] - block.first[0], at[1] - block.first[1], at[2] - block.first[2]);
  };
  for (const int index : voxels) mask.voxels[in_mask(work.at(index))] = 1;
  // A shaft that the scan cuts is open at its end, and only its cross-sections are closed.
  std::vector<bool> enclosed(mask.voxels.size());
  for (int axis = 0; axis < 3; ++axis) mark_enclosed(mask, axis, enclosed);
  for_each_voxel(work.ct, tight, [&](const VoxelIndex& at, std::size_t index) {
    if (!enclosed[in_mask(at)] || taken[index] || work.steps_from_listed[index] <= 1) return;
    mask.voxels[in_mask(at)] = 1;
    taken[index] = true;
  });

  VoxelBlock in_scan{work.to_scan(block.first), work.to_scan(block.end)};
  for (int axis = 0; axis < 3; ++axis) {
    in_scan.first[axis] = std::max(in_scan.first[axis], work.block.first[axis]);
    in_scan.end[axis] = std::min(in_scan.end[axis], work.block.end[axis]);
  }
  Volume piece = empty_part(scan, in_scan);
  for_each_voxel(scan, in_scan, [&](const VoxelIndex& at, std::size_t index) {
    piece.voxels.push_back(mask.voxels[in_mask(work.from_scan(at))] != 0 ? scan.voxels[index] : 0);
  });
  return piece;
}

}  // namespace

std::vector<Volume> unlisted_pieces(const Volume& scan, std::span<const Volume* const> listed,
                                    int most_pieces) {
  constexpr double kCrumbShare = 0.008;  // Of a listed bone's volume, as the next is.
  constexpr double kFragmentShare = 0.04;
  constexpr double kLeastVoxels = 30;
  const Listed sizes = measure_listed(scan, listed);
  if (sizes.blocks.empty() || most_pieces <= 0) return {};
  Work work = bin_around(scan, sizes);
  const Levels levels = measure_levels(work, scan, listed);
  if (levels.least_bone <= levels.soft) return {};

  std::vector<int> dense;
  for (int index = 0; index < std::ssize(work.ct.voxels); ++index) {
    if (work.ct.voxels[index] > levels.least_bone && work.steps_from_listed[index] > 1)
      dense.push_back(index);
  }
  const double bin_mm3 =
      std::abs(determinant(scan.bone_from_voxel.linear)) * work.bin[0] * work.bin[1] * work.bin[2];
  const double listed_voxels = std::pow(sizes.width_mm, 3) / bin_mm3;
  const double least_voxels = std::max(kLeastVoxels, kCrumbShare * listed_voxels);
  std::vector<Piece> pieces;
  for (std::vector<int>& voxels :
       split_at_joint_spaces(work.ct, dense, levels.soft, kFragmentShare * listed_voxels)) {
    if (static_cast<double>(voxels.size()) < least_voxels) continue;
    const double rank = rank_of(voxels, work, scan, sizes, levels);
    pieces.push_back({std::move(voxels), rank});
  }
  std::ranges::stable_sort(pieces, std::greater{}, &Piece::rank);

  std::vector<Piece> chosen;
  for (Piece& piece : pieces) {
    if (std::ssize(chosen) < most_pieces && is_bone(piece.voxels, work, levels, listed_voxels))
      chosen.push_back(std::move(piece));
  }
  std::vector<bool> taken(work.ct.voxels.size());
  for (const Piece& piece : chosen) {
    for (const int index : piece.voxels) taken[index] = true;
  }
  std::vector<Volume> volumes;
  volumes.reserve(chosen.size());
  for (const Piece& piece : chosen) volumes.push_back(cut_piece(piece.voxels, work, scan, taken));
  return volumes;
}

}  // namespace bonetrack
