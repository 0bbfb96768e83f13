#include "libtracker/analysis/angle_sets.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr std::array<AngleSet, 5> kAngleSets{
    {{.name = "grood-suntay",
      .joint = "knee",
      .lettering = Lettering::kGroodSuntay,
      .angles = {{{"flexion", -1, -30, 170}, {"adduction", 1, -20, 20}, {"external_rotation", -1, -50, 50}}}},
     {.name = "ankle",
      .joint = "ankle",
      .angles =
          {{{"dorsiflexion", 1, -80, 55}, {"inversion", 1, -40, 50}, {"internal_rotation", 1, -45, 45}}}},
     {.name = "wrist",
      .joint = "wrist",
      .angles = {{{"flexion", 1, -105, 105}, {"ulnar_deviation", 1, -45, 65}, {"pronation", 1, -50, 50}}}},
     {.name = "shoulder",
      .joint = "shoulder",
      .angles = {{{"plane_of_elevation", 1, -1e9, 1e9},
                  {"elevation", 1, 0, 150},
                  {"internal_rotation", 1, -1e9, 1e9}}},
      .translations = {"anterior", "superior", "lateral"},
      .is_euler = true},
     {.name = "spine",
      .joint = "spinal level",
      .angles = {{{"flexion", 1, -45, 35}, {"left_bending", 1, -25, 25}, {"right_rotation", 1, -55, 55}}},
      .translations = {"right", "anterior", "distraction"}}}};

}  // namespace

AxisOrder body_axes(Lettering lettering) {
  return lettering == Lettering::kIsb ? AxisOrder{2, 0, 1} : AxisOrder{0, 1, 2};
}

const char* lettering_text(Lettering lettering) {
  return lettering == Lettering::kIsb ? "x forwards, y up and z to the right"
                                      : "x to the right, y forwards and z up the limb";
}

Pose relettered(const Pose& bone_from_anatomy, Lettering from, Lettering to) {
  Mat3 axes;
  for (int way = 0; way < 3; ++way)
    axes[body_axes(to)[way]] = bone_from_anatomy.rotation.column(body_axes(from)[way]);
  return {transposed(axes), bone_from_anatomy.translation};
}

std::span<const AngleSet> angle_sets() {
  return kAngleSets;
}

const AngleSet* angle_set_named(std::string_view name) {
  const auto found = std::ranges::find_if(kAngleSets, [&](const AngleSet& set) { return set.name == name; });
  return found == kAngleSets.end() ? nullptr : &*found;
}

}  // namespace bonetrack
