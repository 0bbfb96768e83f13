// The clinical angles of the joints that the ISB has recommendations for. docs/joints.md defines and cites
// them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "libtracker/geometry/rotations.h"

namespace bonetrack {

/// Which axis points where in the body.
enum class Lettering : std::uint8_t {
  kGroodSuntay,  ///< x to the right, y forwards, z up.
  kIsb,          ///< x forwards, y up, z to the right.
};

/// The axes that point to the right, forwards and up.
AxisOrder body_axes(Lettering lettering);
/// In words, as in the comments above.
const char* lettering_text(Lettering lettering);
/// The same coordinate system with its axes renamed.
Pose relettered(const Pose& bone_from_anatomy, Lettering from, Lettering to);

struct ClinicalAngle {
  const char* name = "";
  double sign = 1;
  /// In degrees. No joint of a living person goes far outside these, whatever the small faults of its axes.
  double least = -180;
  double greatest = 180;
};

/// Rotations about the proximal bone's axis to the right, the floating axis, and the distal bone's long axis.
struct AngleSet {
  const char* name = "";
  const char* joint = "";
  Lettering lettering = Lettering::kIsb;
  std::array<ClinicalAngle, 3> angles{};
  std::array<const char*, 3> translations{"lateral", "anterior", "distraction"};
  /// The shoulder's are about y, x and y, and its translations along the proximal axes.
  bool is_euler = false;
};

std::span<const AngleSet> angle_sets();
/// Null for any other name, such as an order of Cardan angles.
const AngleSet* angle_set_named(std::string_view name);

}  // namespace bonetrack
