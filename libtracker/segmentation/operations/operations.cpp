#include "libtracker/segmentation/operations/operations.h"

#include <algorithm>
#include <cmath>
#include <vigra/multi_array.hxx>
#include <vigra/multi_convolution.hxx>
#include <vigra/multi_labeling.hxx>

#include "libtracker/base/parallel.h"

namespace bonetrack {
namespace {

template <class Value>
vigra::MultiArrayView<3, Value> view_of(const Grid<Value>& grid, int first_page, int end_page) {
  return {vigra::Shape3(grid.size[0], grid.size[1], end_page - first_page),
          &grid[grid.index({0, 0, first_page})]};
}

/// Lowers each of `count` values to that of `others` plus `cost`.
void relax(std::uint8_t* __restrict values, const std::uint8_t* __restrict others, int count, int cost) {
  const auto added = static_cast<std::uint8_t>(cost);
  const auto greatest = static_cast<std::uint8_t>(255 - cost);
  for (int at = 0; at < count; ++at)
    values[at] = std::min<std::uint8_t>(values[at], std::min(others[at], greatest) + added);
}

/// To the nearest voxel that is inside the mask, or else outside. VIGRA's transform has no bound on the
/// distance, and with it over half of a segmentation's time went here.
Grid<std::uint8_t> squared_distances(const Mask& mask, int reach, bool to_inside) {
  const std::array<int, 3> strides = mask.strides();
  Mask before(mask.size);
  Mask after = mask;
  for (std::uint8_t& value : after.values) value = (value != 0) == to_inside ? 0 : reach * reach;
  for (int axis = 0; axis < 3; ++axis) {
    before.values = after.values;
    // Along rows and columns a page is one stretch of memory or several, and along pages all of them are.
    const int stretch = axis == 0 ? strides[1] : (axis == 1 ? strides[2] : mask.count());
    const int part = std::min(stretch, strides[2]);
    parallel_for(mask.size[2], [&](int page) {
      for (int first = page * strides[2]; first < (page + 1) * strides[2]; first += part) {
        const int start = first / stretch * stretch;
        for (int away = 1 - reach; away < reach; ++away) {
          const int step = away * strides[axis];
          const int from = std::max(first, start - step);
          const int to = std::min(first + part, start + stretch - step);
          if (from < to) relax(&after[from], &before[from + step], to - from, away * away);
        }
      }
    });
  }
  return after;
}

}  // namespace

Grid<float> smoothed(const Grid<float>& image, double sigma) {
  // Slabs of pages spread the work over the cores.
  constexpr int kSlab = 64;
  const int reach = static_cast<int>(std::ceil(3 * sigma)) + 1;
  const int pages = image.size[2];
  Grid<float> result(image.size);
  parallel_for((pages + kSlab - 1) / kSlab, [&](int slab) {
    const int first = slab * kSlab;
    const int end = std::min(first + kSlab, pages);
    const int start = std::max(0, first - 2 * reach);
    const auto input = view_of(image, start, std::min(end + reach, pages));
    Grid<float> output({image.size[0], image.size[1], static_cast<int>(input.shape(2))});
    vigra::gaussianSmoothMultiArray(input, view_of(output, 0, output.size[2]), sigma);
    std::copy_n(&output[output.index({0, 0, first - start})], image.index({0, 0, end - first}),
                &result[image.index({0, 0, first})]);
  });
  return result;
}

Grid<std::uint8_t> squared_depths(const Mask& mask, int reach) {
  return squared_distances(mask, reach, false);
}

Mask dilated(const Mask& mask, double radius) {
  Mask result = squared_distances(mask, static_cast<int>(radius) + 1, true);
  for (std::uint8_t& value : result.values) value = value <= radius * radius ? 1 : 0;
  return result;
}

Mask eroded(const Mask& mask, double radius) {
  Mask result = squared_depths(mask, static_cast<int>(radius) + 1);
  for (std::uint8_t& value : result.values) value = value > radius * radius ? 1 : 0;
  return result;
}

Components components_of(const Mask& mask) {
  Components found{Grid<std::uint32_t>(mask.size)};
  found.sizes.resize(1 + vigra::labelMultiArrayWithBackground(view_of(mask, 0, mask.size[2]),
                                                              view_of(found.numbers, 0, mask.size[2])));
  for (const std::uint32_t number : found.numbers.values) ++found.sizes[number];
  found.sizes[0] = 0;
  return found;
}

}  // namespace bonetrack
