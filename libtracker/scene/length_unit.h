#pragma once

#include <cstdint>

namespace bonetrack {

/// Calibrations, tracks and meshes do not state their unit, so the user does.
enum class LengthUnit : std::uint8_t { kMillimetre, kCentimetre, kMetre };

constexpr double millimetres_in(LengthUnit unit) {
  if (unit == LengthUnit::kMetre) return 1000;
  return unit == LengthUnit::kCentimetre ? 10 : 1;
}

constexpr const char* symbol_of(LengthUnit unit) {
  if (unit == LengthUnit::kMetre) return "m";
  return unit == LengthUnit::kCentimetre ? "cm" : "mm";
}

}  // namespace bonetrack
