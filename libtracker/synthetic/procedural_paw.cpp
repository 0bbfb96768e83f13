#include "libtracker/synthetic/procedural_paw.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/random.h"
#include "libtracker/io/volumes/tiff_volume.h"

namespace bonetrack {
namespace {

struct Segment {
  const char* name;
  double length;  ///< In voxels, as the radius is.
  double radius;
};

constexpr std::array<Segment, kBonesOfADigit> kSegments{{{"proximal_carpal", 11, 4.5},
                                                         {"distal_carpal", 10, 4.5},
                                                         {"metacarpal", 38, 4.4},
                                                         {"proximal_phalanx", 25, 4},
                                                         {"middle_phalanx", 17, 3.4},
                                                         {"distal_phalanx", 12, 2.8}}};

/// A smooth pattern between 0 and 1, of a few plane waves.
class Waves {
 public:
  Waves(Random& random, double wavelength) {
    for (auto& [rate, phase] : waves_) {
      rate =
          2 * std::numbers::pi / wavelength * normalized({random.normal(), random.normal(), random.normal()});
      phase = random.uniform(0, 2 * std::numbers::pi);
    }
  }

  [[nodiscard]] double at(const Vec3& point) const {
    double sum = 0;
    for (const auto& [rate, phase] : waves_) sum += std::sin(dot(rate, point) + phase);
    return std::clamp(0.5 + 0.3 * sum, 0.0, 1.0);
  }

 private:
  std::array<std::pair<Vec3, double>, 4> waves_{};
};

/// A bent shaft with a cortex and thicker ends, in flesh. Its dents and the denser parts of its marrow are
/// its own, and show how it is rolled.
void add_bone(LabelledCt& paw, const Vec3& from, const Vec3& to, double radius) {
  const auto label = static_cast<std::uint16_t>(paw.names.size());
  Random random(label);
  const Waves dents(random, 3 * radius);
  const Waves marrow(random, 6);
  const double reach = radius + 7;
  const auto span = [&](int axis) {
    return std::pair(std::max(static_cast<int>(std::min(from[axis], to[axis]) - reach), 0),
                     std::min(static_cast<int>(std::max(from[axis], to[axis]) + reach), paw.ct.size[axis]));
  };
  const auto add_voxel = [&](int x, int y, int z) {
    const Vec3 offset = Vec3{1.0 * x, 1.0 * y, 1.0 * z} - from;
    const double along = std::clamp(dot(offset, to - from) / dot(to - from, to - from), 0.0, 1.0);
    const double waist = 4 * along * (1 - along);
    const Vec3 across = offset - along * (to - from) - Vec3{0, 0.05 * norm(to - from) * waist, 0};
    const double outside = norm({across.x, 1.25 * across.y, across.z}) -
                           radius * (1.1 - 0.25 * waist - 0.1 * along - 0.35 * dents.at(offset));
    const double bone =
        1200 * std::exp(-std::pow(outside + 0.8, 2)) + (outside < -0.8 ? 900 * marrow.at(offset) : 0);
    const std::size_t index = paw.ct.index(x, y, z);
    if (outside < 0.4) paw.labels[index] = label;
    if (outside < 5)
      paw.ct.voxels[index] = std::max(paw.ct.voxels[index], static_cast<std::uint16_t>(1030 + bone));
  };
  for (auto [z, end_z] = span(2); z < end_z; ++z) {
    for (auto [y, end_y] = span(1); y < end_y; ++y) {
      for (auto [x, end_x] = span(0); x < end_x; ++x) add_voxel(x, y, z);
    }
  }
}

}  // namespace

LabelledCt procedural_paw() {
  LabelledCt paw{.ct = {.size = {110, 44, 150}}};
  paw.ct.bone_from_voxel = tiff_bone_from_voxel(paw.ct.size[1], {1.2, 1.2, 1.2});
  paw.labels.resize(paw.ct.index(0, 0, paw.ct.size[2]));
  paw.ct.voxels.resize(paw.labels.size());
  for (int digit = 0; digit < kPawDigits; ++digit) {
    const double side = digit - (kPawDigits - 1) / 2.0;
    Vec3 joint{55 + 10.5 * side, 12 + 1.5 * side * side, 10};
    for (int index = 0; const Segment& segment : kSegments) {
      const Vec3 direction = normalized({0.09 * side, 0.035 * index, 1});
      const double length =
          segment.length * (index++ < kCarpalRows ? 1 + 0.06 * side : 1.05 - 0.05 * side * side);
      paw.names.push_back(fmt::format("{}_{}", segment.name, digit + 1));
      add_bone(paw, joint + 0.9 * segment.radius * direction,
               joint + (length - 0.8 * segment.radius) * direction, segment.radius);
      joint += (length + 1) * direction;
    }
  }
  return paw;
}

}  // namespace bonetrack
