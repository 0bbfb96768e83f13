#include "libtracker/registration/global_search_images.h"

#include <algorithm>
#include <numeric>

#include "libtracker/registration/convert.h"

namespace bonetrack {
namespace {

/// Where the middle of one of a cutout's pixels lies in the level.
double in_level(int pixel, double pitch) {
  return (pixel + 0.5) * pitch - 0.5;
}

/// The level's pixels that bear on those from `first` up to `end`, of `size` in all.
std::pair<int, int> level_span(int first, int end, double pitch, int size) {
  return {std::max(static_cast<int>(in_level(first, pitch) - pitch + 1), 0),
          std::min(static_cast<int>(std::ceil(in_level(end - 1, pitch) + pitch)), size)};
}

/// Takes the rows from `first` up to `end` under a tent, and returns them as columns. The image begins at the
/// level's row `top`.
Image shrunk_and_transposed(const Image& image, int top, int first, int end, double pitch) {
  Image out = Image::zeros(end - first, image.width);
  std::vector<float> sums(image.width);
  for (int y = first; y < end; ++y) {
    std::ranges::fill(sums, 0);
    float total = 0;
    const auto [from, to] = level_span(y, y + 1, pitch, top + image.height);
    for (int row = std::max(from, top); row < to; ++row) {
      const auto weight = static_cast<float>(pitch - std::abs(row - in_level(y, pitch)));
      const float* values = &image.values[static_cast<std::size_t>(row - top) * image.width];
      for (std::size_t x = 0; x < sums.size(); ++x) sums[x] += weight * values[x];
      total += weight;
    }
    for (int x = 0; x < image.width; ++x) out.at(y - first, x) = sums[x] / total;
  }
  return out;
}

/// `image` holds the level's pixels `source`.
Image on_grid_of(const Cutout& cutout, Image image, const kernels::Rect& source) {
  if (cutout.pitch.x == 1 && cutout.pitch.y == 1) return image;
  const auto [left, top, right, bottom] = cutout.window;
  return shrunk_and_transposed(shrunk_and_transposed(image, source.top, top, bottom, cutout.pitch.y),
                               source.left, left, right, cutout.pitch.x);
}

}  // namespace

void cut_out(Matcher& matcher, int level, int slot, std::span<const Hypothesis> others,
             std::span<Cutout> cutouts) {
  const Matcher::Drawn& drawn = matcher.draw(others, level);
  const Pyramid::Level& images = matcher.pyramid().level(level);
  gpu::Array<float>& planes = matcher.search_buffers().cutout;
  for (Cutout& cutout : cutouts) {
    const Camera& camera = images.cameras[cutout.camera];
    const auto [left, right] =
        level_span(cutout.window.left, cutout.window.right, cutout.pitch.x, camera.width);
    const auto [top, bottom] =
        level_span(cutout.window.top, cutout.window.bottom, cutout.pitch.y, camera.height);
    const kernels::Rect source{left, top, right, bottom};
    const int width = right - left;
    const int height = bottom - top;
    const std::size_t pixels = static_cast<std::size_t>(width) * height;
    planes.reserve(2 * pixels);
    matcher.device().launch(gpu::Kernel::cut_out_window, tiles_over(width, height, kernels::kTile),
                            drawn.batch, drawn.patch_count, cutout.camera, slot, source, images.device_layout,
                            images.pixels, drawn.rooms, drawn.patches, drawn.drrs, planes);
    cutout.attenuation = on_grid_of(cutout, {width, height, 1, planes.read(pixels)}, source);
    cutout.trust = on_grid_of(cutout, {width, height, 1, planes.read(pixels, pixels)}, source);
  }
}

Image field_mask(const Pyramid::Level& level, const Cutout& cutout) {
  const auto [left, top, right, bottom] = cutout.window;
  Image mask = Image::zeros(right - left, bottom - top);
  const std::vector<kernels::Span> rows =
      level.spans.read(level.cameras[cutout.camera].height, level.layout[cutout.camera].first_span);
  for (int y = top; y < bottom; ++y) {
    const kernels::Span& row = rows[std::lround(in_level(y, cutout.pitch.y))];
    for (int x = left; x < right; ++x) {
      const auto column = std::lround(in_level(x, cutout.pitch.x));
      mask.at(x - left, y - top) = column >= row.left && column < row.right ? 1 : 0;
    }
  }
  return mask;
}

Image box_sums(const Image& image, int reach) {
  const std::size_t width = image.width;
  Image sums = Image::zeros(image.width, image.height);
  std::vector<double> columns(width);
  const auto add_row = [&](int y, double sign) {
    if (y < 0 || y >= image.height) return;
    const float* row = &image.values[y * width];
    for (std::size_t x = 0; x < width; ++x) columns[x] += sign * row[x];
  };
  const std::size_t edge = 2 * reach + 1;
  std::vector<double> running(width + edge);
  for (int y = 0; y < reach; ++y) add_row(y, 1);
  for (int y = 0; y < image.height; ++y) {
    add_row(y + reach, 1);
    add_row(y - reach - 1, -1);
    const auto end = std::partial_sum(columns.begin(), columns.end(), running.begin() + reach + 1);
    std::fill(end, running.end(), *(end - 1));
    float* row = &sums.values[y * width];
    for (std::size_t x = 0; x < width; ++x) row[x] = static_cast<float>(running[x + edge] - running[x]);
  }
  return sums;
}

}  // namespace bonetrack
