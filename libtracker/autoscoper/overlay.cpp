#include "libtracker/autoscoper/overlay.h"

#include <algorithm>
#include <cmath>

namespace bonetrack {

Image overlay_base(const Image& radiograph) {
  Image picture = Image::zeros(radiograph.width, radiograph.height, 3);
  const float brightest = std::max(1 - std::ranges::min(radiograph.values), 1e-3F);
  for (std::size_t i = 0; i < radiograph.values.size(); ++i) {
    std::fill_n(&picture.values[3 * i], 3,
                std::pow(std::max(1 - radiograph.values[i], 0.0F) / brightest, 0.75F));
  }
  return picture;
}

void draw_outline(Image& picture, const Image& drr, const Colour& colour) {
  const float level = 0.04F * std::ranges::max(drr.values);
  const int thickness = 1 + picture.width / 1200;
  const auto outside = [&](int x, int y) {
    return x >= 0 && y >= 0 && x < drr.width && y < drr.height && drr.at(x, y) <= level;
  };
  for (int y = 0; y < drr.height; ++y) {
    for (int x = 0; x < drr.width; ++x) {
      if (!outside(x, y) && (outside(x - thickness, y) || outside(x + thickness, y) ||
                             outside(x, y - thickness) || outside(x, y + thickness))) {
        std::ranges::copy(colour, &picture.at(x, y));
      }
    }
  }
}

}  // namespace bonetrack
