#include "libtracker/scene/colour.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "libtracker/geometry/vector.h"

namespace bonetrack {
namespace {

constexpr std::size_t kColourCount = 64;
constexpr int kLevels = 11;
/// How light a thin line seems depends on the grey behind it, so its hue counts for more.
constexpr double kLightnessWeight = 0.7;

/// In Ottosson's Oklab, where distances are about as the eye sees them: lightness, and then two of chroma.
Vec3 perceived(const Colour& colour) {
  const auto linear = [](double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  };
  const Vec3 cones =
      from_rows({0.41222, 0.53633, 0.05145}, {0.21190, 0.68070, 0.10740}, {0.08830, 0.28172, 0.62998}) *
      Vec3{linear(colour[0]), linear(colour[1]), linear(colour[2])};
  return from_rows({0.21045, 0.79362, -0.00407}, {1.97800, -2.42859, 0.45059}, {0.02590, 0.78277, -0.80868}) *
         Vec3{std::cbrt(cones.x), std::cbrt(cones.y), std::cbrt(cones.z)};
}

struct Candidate {
  Colour colour{};
  Vec3 seen{};
  double distance = 1;  ///< From the nearest colour that has been taken.
};

/// Those that stand out on the black, grey and white of a radiograph.
std::vector<Candidate> vivid_colours() {
  std::vector<Candidate> all;
  const auto level = [](int index) { return static_cast<float>(index % kLevels) / (kLevels - 1); };
  for (int index = 0; index < kLevels * kLevels * kLevels; ++index) {
    const Colour colour{level(index), level(index / kLevels), level(index / kLevels / kLevels)};
    const Vec3 seen = perceived(colour);
    if (seen.x > 0.52 && seen.x < 0.8 && std::hypot(seen.y, seen.z) > 0.09) all.push_back({colour, seen});
  }
  return all;
}

/// Okabe and Ito's palette, and then each time the colour that differs most from all before it.
std::vector<Colour> palette() {
  std::vector<Colour> colours{{0.90F, 0.62F, 0},     {0.34F, 0.71F, 0.91F}, {0, 0.62F, 0.45F},
                              {0.94F, 0.89F, 0.26F}, {0.80F, 0.47F, 0.65F}, {0.84F, 0.37F, 0},
                              {0, 0.45F, 0.70F}};
  std::vector<Candidate> candidates = vivid_colours();
  for (std::size_t index = 0; index < kColourCount; ++index) {
    if (index == colours.size())
      colours.push_back(std::ranges::max_element(candidates, {}, &Candidate::distance)->colour);
    const Vec3 taken = perceived(colours[index]);
    for (Candidate& one : candidates)
      one.distance = std::min(one.distance, norm(diagonal({kLightnessWeight, 1, 1}) * (one.seen - taken)));
  }
  return colours;
}

}  // namespace

Colour bone_colour(int bone) {
  static const std::vector<Colour> kColours = palette();
  return kColours[bone % kColours.size()];
}

}  // namespace bonetrack
