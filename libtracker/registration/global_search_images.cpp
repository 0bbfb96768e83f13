#include "libtracker/registration/global_search_images.h"

#include <algorithm>

namespace bonetrack {

std::vector<Image> images_without(Matcher& matcher, int level, int slot, std::span<const Hypothesis> others) {
  std::vector<Image> images(matcher.trial().views.size());
  for (int camera = 0; camera < std::ssize(images); ++camera)
    images[camera] = matcher.pyramid().download(level, slot, camera);
  if (others.empty()) return images;
  const Matcher::Drawn& drawn = matcher.draw(others, level);
  const std::vector<kernels::Patch> patches = drawn.patches.read(drawn.patch_count);
  const std::vector<kernels::PatchRoom> rooms = drawn.rooms.read(drawn.patch_count);
  const std::vector<float> drrs = drawn.drrs.read(drawn.pixel_count);
  for (std::size_t i = 0; i < patches.size(); ++i) {
    Image& image = images[i % images.size()];
    const auto [left, top, right, bottom] = patches[i].rect;
    for (int y = std::max(top, 0); y < std::min(bottom, image.height); ++y) {
      for (int x = std::max(left, 0); x < std::min(right, image.width); ++x)
        image.at(x, y) -=
            patches[i].gain * drrs[rooms[i].first_pixel + (y - top) * (right - left) + x - left];
    }
  }
  return images;
}

Image field_mask(const Pyramid::Level& level, int camera) {
  Image mask = Image::zeros(level.cameras[camera].width, level.cameras[camera].height);
  const std::vector<kernels::Span> rows = level.spans.read(mask.height, level.layout[camera].first_span);
  for (int y = 0; y < mask.height; ++y) {
    for (int x = std::max(rows[y].left, 0); x < std::min(rows[y].right, mask.width); ++x) mask.at(x, y) = 1;
  }
  return mask;
}

Image box_sums(Image image, int reach) {
  for (const bool across : {true, false}) {
    const int length = across ? image.width : image.height;
    std::vector<double> running(length + 1);
    for (int line = 0; line < (across ? image.height : image.width) * image.channels; ++line) {
      const auto at = [&](int i) -> float& {
        return across ? image.at(i, line / image.channels, line % image.channels)
                      : image.at(line / image.channels, i, line % image.channels);
      };
      for (int i = 0; i < length; ++i) running[i + 1] = running[i] + at(i);
      for (int i = 0; i < length; ++i)
        at(i) =
            static_cast<float>(running[std::min(i + reach + 1, length)] - running[std::max(i - reach, 0)]);
    }
  }
  return image;
}

}  // namespace bonetrack
