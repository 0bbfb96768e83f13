#pragma once

#include <cstdint>

namespace bonetrack {

/// Calibrations and tracks do not state their unit, so the user does.
enum class LengthUnit : std::uint8_t { kMillimetre, kCentimetre };

constexpr double millimetres_in(LengthUnit unit) {
  return unit == LengthUnit::kCentimetre ? 10 : 1;
}

}  // namespace bonetrack
