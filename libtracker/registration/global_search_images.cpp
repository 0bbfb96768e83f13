#include "libtracker/registration/global_search_images.h"

#include <algorithm>
#include <numeric>

#include "libtracker/registration/convert.h"

namespace bonetrack {

void cut_out(Matcher& matcher, int level, int slot, std::span<const Hypothesis> others,
             std::span<Cutout> cutouts) {
  const Matcher::Drawn& drawn = matcher.draw(others, level);
  const Pyramid::Level& images = matcher.pyramid().level(level);
  gpu::Array<float>& planes = matcher.search_buffers().cutout;
  for (Cutout& cutout : cutouts) {
    const int width = cutout.window.right - cutout.window.left;
    const int height = cutout.window.bottom - cutout.window.top;
    const std::size_t pixels = static_cast<std::size_t>(width) * height;
    planes.reserve(2 * pixels);
    matcher.device().launch(gpu::Kernel::cut_out_window, tiles_over(width, height, kernels::kTile),
                            drawn.batch, drawn.patch_count, cutout.camera, slot, cutout.window,
                            images.device_layout, images.pixels, drawn.rooms, drawn.patches, drawn.drrs,
                            planes);
    cutout.attenuation = {width, height, 1, planes.read(pixels)};
    cutout.trust = {width, height, 1, planes.read(pixels, pixels)};
  }
}

Image field_mask(const Pyramid::Level& level, const Cutout& cutout) {
  const auto [left, top, right, bottom] = cutout.window;
  Image mask = Image::zeros(right - left, bottom - top);
  const std::vector<kernels::Span> rows =
      level.spans.read(mask.height, level.layout[cutout.camera].first_span + top);
  for (int y = 0; y < mask.height; ++y) {
    for (int x = std::max(rows[y].left, left); x < std::min(rows[y].right, right); ++x)
      mask.at(x - left, y) = 1;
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
