#include "libtracker/estimation/nested_volumes.h"

#include "libtracker/registration/parts.h"

namespace bonetrack {
namespace {

double volume_of(const Shape& shape) {
  return shape.length_mm * shape.width_mm * shape.width_mm;
}

std::optional<Pose> part_by_starts(const Trial& trial, const Shape& shape, const Plan& plan, int part,
                                   int whole) {
  for (const int frame : plan.frames) {
    const std::optional<Pose>& own = plan.starts[part][frame];
    const std::optional<Pose>& other = plan.starts[whole][frame];
    if (!own || !other) continue;
    if (share_inside(shape, *own, trial.bones[whole], *other) > 0.85) return inverse(*other) * *own;
    break;
  }
  return std::nullopt;
}

}  // namespace

std::map<int, Part> find_parts(const Trial& trial, const Models& models, const Plan& plan,
                               std::span<const std::pair<int, int>> pairs) {
  std::map<int, Part> parts;
  for (const auto& [part, whole] : pairs) {
    const Shape& shape = models.shape(part);
    if (std::pair(volume_of(shape), whole) >= std::pair(volume_of(models.shape(whole)), part)) continue;
    std::optional<Pose> place = locate_part(trial.bones[part], shape, trial.bones[whole]);
    if (!place) place = part_by_starts(trial, shape, plan, part, whole);
    if (place) parts[part] = {whole, *place};
  }
  return parts;
}

NestedVolumes nested_volumes_of(const std::map<int, Part>& parts) {
  NestedVolumes nested_volumes;
  for (const auto& [bone, part] : parts) nested_volumes.emplace(bone, part.whole);
  return nested_volumes;
}

}  // namespace bonetrack
