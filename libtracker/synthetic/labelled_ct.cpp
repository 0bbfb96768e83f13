#include "libtracker/synthetic/labelled_ct.h"

#include <algorithm>

namespace bonetrack::synthetic {
namespace {

constexpr int kSoftValue = kWaterValue + 30;
constexpr int kDenseValue = kWaterValue + 150;
constexpr int kAirNoise = 60;

LabelledCt part_of(const LabelledCt& source, const VoxelBlock& block) {
  LabelledCt part{.ct = empty_part(source.ct, block), .names = source.names};
  for_each_voxel(source.ct, block, [&](const VoxelIndex&, std::size_t index) {
    part.ct.voxels.push_back(source.ct.voxels[index]);
    part.labels.push_back(source.labels[index]);
  });
  return part;
}

/// Grows labels by a voxel in each round, where `takes(round, axis, index)` lets them.
template <class Takes>
std::vector<std::uint16_t> grow(const LabelledCt& source, int rounds, const Takes& takes) {
  const Volume& grid = source.ct;
  const std::array strides = strides_of(grid);
  std::vector<std::uint16_t> labels = source.labels;
  std::vector<VoxelIndex> labelled;
  for_each_voxel(grid, whole(grid), [&](const VoxelIndex& at, std::size_t index) {
    if (labels[index] != 0) labelled.push_back(at);
  });
  for (int round = 0; round < rounds; ++round) {
    const std::size_t count = labelled.size();
    for (std::size_t next = 0; next < count; ++next) {
      const VoxelIndex from = labelled[next];
      const std::size_t index = grid.index(from[0], from[1], from[2]);
      for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        VoxelIndex to = from;
        to[axis] += side % 2 == 0 ? -1 : 1;
        if (to[axis] < 0 || to[axis] >= grid.size[axis]) continue;
        const std::size_t target = side % 2 == 0 ? index - strides[axis] : index + strides[axis];
        if (labels[target] != 0 || !takes(round, axis, target)) continue;
        labels[target] = labels[index];
        labelled.push_back(to);
      }
    }
  }
  return labels;
}

/// For each axis, a factor for each slice. A body that ended in a flat face would draw edges that none has.
std::array<std::vector<double>, 3> fading(const Volume& ct) {
  constexpr double kFadeMm = 12;
  constexpr double kCutShare = 0.02;
  std::array<std::vector<double>, 3> factors;
  for (int axis = 0; axis < 3; ++axis) {
    const int count = ct.size[axis];
    factors[axis].assign(count, 1);
    for (const int slice : {0, count - 1}) {
      VoxelBlock face = whole(ct);
      face.first[axis] = slice;
      face.end[axis] = slice + 1;
      double tissue = 0;
      for_each_voxel(ct, face, [&](const VoxelIndex&, std::size_t index) {
        tissue += ct.voxels[index] > kWaterValue / 2 ? 1 : 0;
      });
      if (tissue * count < kCutShare * static_cast<double>(ct.voxels.size())) continue;
      for (int at = 0; at < count; ++at) {
        const double share = std::min(1.0, (std::abs(at - slice) + 0.5) * voxel_size(ct)[axis] / kFadeMm);
        factors[axis][at] *= share * share * (3 - 2 * share);
      }
    }
  }
  return factors;
}

std::uint16_t to_voxel(double value) {
  return static_cast<std::uint16_t>(std::clamp(value + 0.5, 0.0, 65535.0));
}

/// Three taps on each axis, with a standard deviation of 0.6 voxels.
void blur_voxels(Volume& volume) {
  constexpr double kSide = 0.18;
  const std::array strides = strides_of(volume);
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<std::uint16_t> sharp = volume.voxels;
    for_each_voxel(volume, whole(volume), [&](const VoxelIndex& at, std::size_t index) {
      const int before = sharp[at[axis] > 0 ? index - strides[axis] : index];
      const int after = sharp[at[axis] + 1 < volume.size[axis] ? index + strides[axis] : index];
      volume.voxels[index] = to_voxel(kSide * (before + after) + (1 - 2 * kSide) * sharp[index]);
    });
  }
}

VoxelBlock shortened(const LabelledCt& source, const std::vector<int>& listed, double trim) {
  constexpr double kClearMm = 10;
  const int pages = source.ct.size[2];
  const int clear = static_cast<int>(kClearMm / voxel_size(source.ct).z);
  const std::vector<VoxelBlock> blocks = bone_blocks(source.ct, source.labels, std::ssize(source.names));
  VoxelBlock kept = whole(source.ct);
  kept.first[2] = static_cast<int>(trim * pages);
  kept.end[2] = pages - kept.first[2];
  for (const int bone : listed) {
    const int first = blocks[bone].first[2];
    const int end = blocks[bone].end[2];
    const int half = (end - first) / 2;
    kept.first[2] = std::min(kept.first[2], first == 0 ? half : std::max(0, first - clear));
    kept.end[2] = std::max(kept.end[2], end == pages ? pages - half : std::min(pages, end + clear));
  }
  return kept;
}

}  // namespace

std::vector<VoxelBlock> bone_blocks(const Volume& grid, const std::vector<std::uint16_t>& labels, int count) {
  std::vector<VoxelBlock> blocks(count);
  for_each_voxel(grid, whole(grid), [&](const VoxelIndex& at, std::size_t index) {
    if (labels[index] != 0) blocks[labels[index] - 1].include(at);
  });
  return blocks;
}

LabelledCt cropped_around(const LabelledCt& source, const std::vector<int>& listed, double margin_mm) {
  const std::vector<VoxelBlock> blocks = bone_blocks(source.ct, source.labels, std::ssize(source.names));
  VoxelBlock around;
  VoxelIndex margin{};
  for (int axis = 0; axis < 3; ++axis) {
    margin[axis] =
        static_cast<int>(std::min<double>(margin_mm / voxel_size(source.ct)[axis], source.ct.size[axis]));
    for (const int bone : listed) {
      around.first[axis] = std::min(around.first[axis], blocks[bone].first[axis]);
      around.end[axis] = std::max(around.end[axis], blocks[bone].end[axis]);
    }
  }
  return part_of(source, widened(around, source.ct, margin));
}

std::vector<std::uint16_t> grown_labels(const LabelledCt& source, double mm) {
  const Vec3 voxel = voxel_size(source.ct);
  const double step = std::min({voxel.x, voxel.y, voxel.z});
  const int rounds = std::max(1, static_cast<int>(std::lround(mm / step)));
  return grow(source, rounds, [&](int round, int axis, std::size_t) {
    return std::ceil((round + 1) * step / voxel[axis] - 1e-6) > std::ceil(round * step / voxel[axis] - 1e-6);
  });
}

Layers split_layers(const LabelledCt& source, const std::vector<int>& listed) {
  // A bone takes along the partial volume at its surface, and dense bone that its label has just missed.
  constexpr int kRounds = 3;
  const Volume& ct = source.ct;
  const std::vector<std::uint16_t> owners = grow(source, kRounds, [&](int round, int, std::size_t index) {
    return round == 0 || ct.voxels[index] > kDenseValue;
  });
  const std::array<std::vector<double>, 3> factors = fading(ct);
  const auto fade = [&](const VoxelIndex& at) {
    return factors[0][at[0]] * factors[1][at[1]] * factors[2][at[2]];
  };
  const auto flesh_at = [&](std::size_t index) -> int {
    if (source.labels[index] != 0) return kSoftValue;
    return owners[index] != 0 ? std::min<int>(ct.voxels[index], kSoftValue) : ct.voxels[index];
  };

  Layers layers{.flesh = empty_part(ct, whole(ct))};
  for_each_voxel(ct, whole(ct), [&](const VoxelIndex& at, std::size_t index) {
    layers.flesh.voxels.push_back(flesh_at(index) < kAirNoise ? 0 : to_voxel(fade(at) * flesh_at(index)));
  });
  for (const VoxelBlock& block : bone_blocks(ct, owners, std::ssize(source.names))) {
    const int bone = static_cast<int>(layers.bones.size());
    const bool fades = std::ranges::count(listed, bone) == 0;
    Volume& layer = layers.bones.emplace_back(block.empty() ? Volume{} : empty_part(ct, block));
    for_each_voxel(ct, block, [&](const VoxelIndex& at, std::size_t index) {
      const double excess = (fades ? fade(at) : 1) * (ct.voxels[index] - flesh_at(index));
      layer.voxels.push_back(owners[index] == bone + 1 ? to_voxel(Layers::kNoExcess + excess) : 0);
    });
  }
  return layers;
}

LabelledCt rescanned(const LabelledCt& source, const std::vector<int>& listed, double trim, Random random) {
  constexpr double kNoise = 20;
  LabelledCt scan = part_of(source, shortened(source, listed, trim));
  blur_voxels(scan.ct);
  for (std::uint16_t& value : scan.ct.voxels)
    value = value < kWaterValue - 5 * kNoise ? 0 : to_voxel(value - kWaterValue + kNoise * random.normal());

  std::vector<std::uint16_t> new_labels(source.names.size() + 1);
  scan.names.clear();
  for (const int bone : listed) {
    scan.names.push_back(source.names[bone]);
    new_labels[bone + 1] = static_cast<std::uint16_t>(scan.names.size());
  }
  for (std::uint16_t& label : scan.labels) label = new_labels[label];
  return scan;
}

Volume masked_bone(const LabelledCt& source, int bone, bool cropped) {
  const Volume& ct = source.ct;
  const VoxelBlock block =
      cropped ? widened(bone_blocks(ct, source.labels, std::ssize(source.names))[bone], ct, {1, 1, 1})
              : whole(ct);
  Volume volume = empty_part(ct, block);
  for_each_voxel(ct, block, [&](const VoxelIndex&, std::size_t index) {
    volume.voxels.push_back(source.labels[index] == bone + 1 ? ct.voxels[index] : 0);
  });
  return volume;
}

}  // namespace bonetrack::synthetic
