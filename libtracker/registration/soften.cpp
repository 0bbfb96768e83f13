#include "libtracker/registration/soften.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "libtracker/base/parallel.h"
#include "libtracker/registration/hull.h"

namespace bonetrack {
namespace {

constexpr std::size_t kVoxelsOfATask = 1 << 16;

/// The same as below for the first axis, whose neighbours lie side by side.
void blur_rows(const Volume& in, std::span<const float> weights, int factor, Volume& out) {
  const std::size_t length = in.size[0];
  const std::size_t lead = weights.size() - 1;
  parallel_ranges(in.voxels.size() / length, 1 + kVoxelsOfATask / length,
                  [&](std::size_t first, std::size_t end) {
                    std::vector<float> padded(length + 2 * lead);
                    std::vector<float> sums(length + lead);
                    for (std::size_t row = first; row < end; ++row) {
                      std::copy_n(&in.voxels[row * length], length, &padded[lead]);
                      std::ranges::fill(sums, 0);
                      for (std::size_t tap = 0; tap < weights.size(); ++tap) {
                        const float weight = weights[tap];
                        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * padded[i + tap];
                      }
                      for (int i = 0; i < out.size[0]; ++i)
                        out.voxels[row * out.size[0] + i] =
                            static_cast<std::uint16_t>(sums[static_cast<std::size_t>(i) * factor]);
                    }
                  });
}

/// Blurs along one axis by `sigma` voxels and keeps every `factor`-th; the grid grows to hold the blur.
Volume blur_axis(const Volume& in, int axis, double sigma, int factor) {
  const int reach = std::max(static_cast<int>(std::lround(2.3 * sigma)), 1);
  std::vector<float> weights;
  for (int d = -reach; d <= reach; ++d) {
    // Three taps have exactly the wanted variance, which a sampled Gaussian this narrow would not.
    const double narrow = d == 0 ? 1 - sigma * sigma : sigma * sigma / 2;
    weights.push_back(static_cast<float>(reach == 1 ? narrow : std::exp(-d * d / (2 * sigma * sigma))));
  }
  const float scale = 1 / std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight *= scale;

  Volume out{.size = in.size, .full_scale = in.full_scale};
  const int length = in.size[axis];
  const int new_length = out.size[axis] = (length + 2 * reach + factor - 1) / factor;
  Vec3 stretch{1, 1, 1};
  Vec3 offset{};
  stretch[axis] = factor;
  offset[axis] = -reach;
  out.bone_from_voxel = in.bone_from_voxel * Affine{diagonal(stretch), offset};
  out.voxels.resize(in.voxels.size() / length * new_length);

  if (axis == 0) {
    blur_rows(in, weights, factor, out);
    return out;
  }
  const std::size_t inner = static_cast<std::size_t>(in.size[0]) * (axis == 1 ? 1 : in.size[1]);
  parallel_ranges(out.voxels.size() / inner, 1 + kVoxelsOfATask / inner,
                  [&](std::size_t from, std::size_t end) {
                    std::vector<float> sums(inner);
                    for (std::size_t target = from; target < end; ++target) {
                      const std::size_t outer = target / new_length;
                      const int first = static_cast<int>(target % new_length) * factor - 2 * reach;
                      std::ranges::fill(sums, 0);
                      for (int j = std::max(first, 0); j <= std::min(first + 2 * reach, length - 1); ++j) {
                        const std::uint16_t* line = &in.voxels[(outer * length + j) * inner];
                        const float weight = weights[j - first];
                        for (std::size_t k = 0; k < inner; ++k)
                          sums[k] += weight * static_cast<float>(line[k]);
                      }
                      std::ranges::transform(sums, &out.voxels[target * inner],
                                             [](float sum) { return static_cast<std::uint16_t>(sum); });
                    }
                  });
  return out;
}

}  // namespace

SoftVolume as_soft(const Volume& volume) {
  const std::vector<Vec3> ends = row_ends(volume);
  Vec3 corner{};
  Volume out;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(ends, {}, [axis](const Vec3& end) { return end[axis]; });
    corner[axis] = low[axis];
    out.size[axis] = static_cast<int>(high[axis] - low[axis]) + 1;
  }
  const int gain = 65535 / std::ranges::max(volume.voxels);
  out.bone_from_voxel = volume.bone_from_voxel * Affine{.offset = corner};
  out.voxels.reserve(static_cast<std::size_t>(out.size[0]) * out.size[1] * out.size[2]);
  for (int page = 0; page < out.size[2]; ++page) {
    for (int row = 0; row < out.size[1]; ++row) {
      const std::uint16_t* line = &volume.voxels[volume.index(
          static_cast<int>(corner.x), static_cast<int>(corner.y) + row, static_cast<int>(corner.z) + page)];
      for (int column = 0; column < out.size[0]; ++column)
        out.voxels.push_back(static_cast<std::uint16_t>(gain * line[column]));
    }
  }
  const Vec3 size = voxel_size(out);
  return {std::move(out), Vec3{size.x * size.x, size.y * size.y, size.z * size.z} / 12, gain};
}

SoftVolume softened(SoftVolume source, double pixel_mm) {
  // Binning and the pyramid's blur leave a radiograph with this much.
  const double wanted = std::pow(0.75 * pixel_mm, 2);
  bool changed = false;
  for (const int axis : {2, 1, 0}) {
    const double voxel = voxel_size(source.volume)[axis];
    const int factor = std::max(static_cast<int>(1.1 * pixel_mm / voxel), 1);
    const double trilinear = std::pow(factor * voxel, 2) / 6;
    const double missing = wanted - trilinear - source.variance_mm2[axis];
    if (missing < 0.1 * voxel * voxel) continue;
    source.volume = blur_axis(source.volume, axis, std::sqrt(missing) / voxel, factor);
    source.variance_mm2[axis] += missing;
    changed = true;
  }
  // The faint skirt of the blur would only loosen the hull.
  const int faint = changed ? std::ranges::max(source.volume.voxels) / 200 : 0;
  for (std::uint16_t& value : source.volume.voxels) value = value < faint ? 0 : value;
  return source;
}

}  // namespace bonetrack
