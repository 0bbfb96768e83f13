#pragma once

// The words by which files state their unit and their coordinate system.

#include <cstdint>
#include <optional>
#include <string_view>

#include "libtracker/geometry/pose.h"

namespace bonetrack {

/// The length in mm of a unit such as "um", "Millimeters" or "inch"; empty for any other word.
std::optional<double> millimetres_in(std::string_view unit);

/// Where x, y and z point: left, posterior and superior, as in DICOM, or right, anterior and superior.
enum class PatientSpace : std::uint8_t { kLps, kRas };

/// It is its own inverse.
inline Pose lps_from(PatientSpace space) {
  return space == PatientSpace::kRas ? Pose{diagonal({-1, -1, 1})} : Pose{};
}

constexpr const char* name_of(PatientSpace space) {
  return space == PatientSpace::kRas ? "RAS" : "LPS";
}

}  // namespace bonetrack
