#include "libtracker/scene/colour.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "libtracker/geometry/vector.h"

namespace bonetrack {
namespace {

/// CIELAB, in which the palette was not chosen.
Vec3 lab_of(const Colour& colour) {
  const auto linear = [&](int channel) { return std::pow(colour[channel], 2.2); };
  const Vec3 xyz = from_rows({0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}) *
                   Vec3{linear(0), linear(1), linear(2)};
  return {116 * std::cbrt(xyz.y) - 16, 500 * (std::cbrt(xyz.x) - std::cbrt(xyz.y)),
          200 * (std::cbrt(xyz.y) - std::cbrt(xyz.z))};
}

TEST(BoneColours, ThirtyDifferFromEachOtherAndFromGrey) {
  for (int bone = 0; bone < 30; ++bone) {
    const Vec3 own = lab_of(bone_colour(bone));
    EXPECT_GT(std::hypot(own.y, own.z), 25) << bone;
    // The eye just notices a difference of about 2.
    for (int other = 0; other < bone; ++other)
      EXPECT_GT(norm(own - lab_of(bone_colour(other))), 15) << bone << " and " << other;
  }
  EXPECT_EQ(bone_colour(1), (Colour{0.34F, 0.71F, 0.91F})) << "projects of a few bones look as they did";
}

}  // namespace
}  // namespace bonetrack
