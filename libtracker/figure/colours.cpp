#include "libtracker/figure/colours.h"

#include <algorithm>

namespace bonetrack {

DrawnShape series_style(int index, const Ink& ink) {
  const bool is_dark = ink.paper[1] < 0.5;
  const std::array colours{
      rgba(is_dark ? 0x56b4e9 : 0x0072b2), rgba(0xd55e00), rgba(0x009e73), rgba(0xcc79a7),
      rgba(is_dark ? 0x0072b2 : 0x56b4e9), rgba(0xe69f00), ink.text};
  const std::array<std::vector<double>, 4> dashes{{{}, {4, 2.4}, {0.6, 2.2}, {5, 2.2, 0.6, 2.2}}};
  return {.colour = colours[index % colours.size()], .width = 1.1, .dashes = dashes[index % dashes.size()]};
}

Rgba distance_colour(double distance, double greatest) {
  // Five steps of viridis, by Smith and van der Walt.
  constexpr std::array kSteps{rgba(0xfde725), rgba(0x5ec962), rgba(0x21918c), rgba(0x3b528b), rgba(0x440154)};
  if (distance < -kTouchingMm) return kOverlapColour;
  if (!(distance <= greatest)) return kFarColour;
  const double place = 4 * std::max(distance, 0.0) / greatest;
  const int below = std::min(static_cast<int>(place), 3);
  Rgba colour{};
  for (int part = 0; part < 4; ++part)
    colour[part] = std::lerp(kSteps[below][part], kSteps[below + 1][part], place - below);
  return colour;
}

}  // namespace bonetrack
