#include "libtracker/workflows/bone_surface_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/mesh/surface_fit.h"

namespace bonetrack {
namespace {

struct Placement {
  Pose bone_from_file{};
  std::string words{};
};

/// What the files allow, the likeliest first. A stack's own coordinates count as LPS, as 3D Slicer loads
/// them.
std::vector<Placement> placements(std::optional<PatientSpace> space, const Bone& bone) {
  const Pose lps = lps_from(space.value_or(PatientSpace::kLps));
  const bool ras = space == PatientSpace::kRas;
  const Placement as_stored{.words = "as stored"};
  const Placement turned{lps, ras ? "RAS, turned into LPS" : "as stored"};
  if (is_mesh_file(bone.file)) {
    if (!space || !bone.bone_from_ct || *bone.bone_from_ct == lps) return {as_stored};
    return {
        {*bone.bone_from_ct * lps, fmt::format("{}, turned as the bone's mesh is marked", name_of(*space))},
        as_stored};
  }
  std::vector<Placement> all{turned};
  if (bone.bone_from_ct && *bone.bone_from_ct != Pose{})
    all.push_back({*bone.bone_from_ct * lps,
                   fmt::format("from the CT's {} into the stack's coordinates", ras ? "RAS" : "LPS")});
  if (ras)
    all.push_back({.words = "as stored, since it lies on the bone only if its mark of RAS is ignored"});
  return all;
}

std::string likely_cause(const Mesh& surface, LengthUnit unit, const Bone& bone, const SurfaceFit& fit,
                         const std::vector<Placement>& tried) {
  const auto fits = [&](const Vec3& scale) {
    return std::ranges::any_of(tried, [&](const Placement& placement) {
      return fit.lies_on_bone(surface, to_affine(placement.bone_from_file) * Affine{diagonal(scale)});
    });
  };
  if (fits({-1, -1, 1}))
    return "it would with x and y reversed, as between RAS and LPS, so save it again from 3D Slicer";
  for (const LengthUnit other : {LengthUnit::kMillimetre, LengthUnit::kCentimetre, LengthUnit::kMetre}) {
    if (other != unit && fits(millimetres_in(other) / millimetres_in(unit) * Vec3{1, 1, 1}))
      return fmt::format("it would in {0}, so give --mesh-unit {0}", symbol_of(other));
  }
  if (is_image_stack(bone.file) && !bone.bone_from_ct)
    return "if it is in the CT's coordinates, put SlicerAutoscoperM's .tfm file of the bone beside the "
           "volume";
  return "check that it is this bone's, from the same CT";
}

}  // namespace

void load_surface(const std::filesystem::path& file, LengthUnit unit, Bone& bone, const Job& job) {
  Mesh surface = read_mesh(file, unit);
  const std::vector<Placement> tried = placements(stated_space(file), bone);
  const SurfaceFit fit(*bone.volume);
  auto chosen = std::ranges::find_if(tried, [&](const Placement& placement) {
    return fit.lies_on_bone(surface, to_affine(placement.bone_from_file));
  });
  const bool on_bone = chosen != tried.end();
  if (!on_bone) {
    chosen = tried.begin();
    job.warn(fmt::format(
        "{}: this surface is not on the bone '{}' (their middles are {:.3g} mm apart), so distances and "
        "contact will be wrong; {}",
        file.string(), bone.name, fit.distance(surface, to_affine(chosen->bone_from_file)),
        likely_cause(surface, unit, bone, fit, tried)));
  }
  bone.reading.surface =
      fmt::format("in {}, {}{}", symbol_of(unit), chosen->words, on_bone ? "" : "; not on the bone");
  for (Vec3& vertex : surface.vertices) vertex = chosen->bone_from_file * vertex;
  bone.surface = std::make_shared<const Mesh>(std::move(surface));
}

}  // namespace bonetrack
