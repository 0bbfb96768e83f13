#include "libtracker/io/meshes/mesh_file.h"

#include <fmt/core.h>

#include "libtracker/base/error.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/meshes/inventor.h"
#include "libtracker/io/meshes/mesh_size.h"
#include "libtracker/io/meshes/obj_ply.h"
#include "libtracker/io/meshes/stl.h"
#include "libtracker/mesh/mesh_bone.h"

namespace bonetrack {
namespace {

bool is_inventor_name(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".iv" || extension == ".wrl" || extension == ".vrml";
}

Mesh read_inventor(const std::filesystem::path& file, LengthUnit unit) {
  const std::string head = read_head(file, 32);
  if (head.starts_with("\x1F\x8B")) throw InputError(file, "it is packed with gzip; unpack it first");
  if (head.starts_with("#Inventor") && head.substr(0, head.find('\n')).find("binary") != std::string::npos)
    throw InputError(file, "binary Open Inventor is not read; save it as ASCII, or as STL");
  return parse_inventor(read_text(file, kMaxTableBytes), unit);
}

}  // namespace

bool is_mesh_file(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".stl" || extension == ".obj" || extension == ".ply" || is_inventor_name(file);
}

Mesh read_mesh(const std::filesystem::path& file, LengthUnit unit) {
  constexpr std::uintmax_t kMaxMeshBytes = std::uintmax_t{1} << 30;
  refuse_foreign_file(file);
  if (!is_mesh_file(file)) throw InputError(file, "a mesh must be an .stl, .obj, .ply, .iv or .wrl file");
  if (is_inventor_name(file)) return read_inventor(file, unit);
  if (input_size(file) <= kMaxMeshBytes) check_mesh_size(file);
  const std::string bytes = read_bytes(file, kMaxMeshBytes);
  Mesh mesh = extension_of(file) == ".stl" ? parse_stl(file, bytes) : parse_obj_or_ply(file, bytes);
  for (Vec3& vertex : mesh.vertices) vertex = millimetres_in(unit) * vertex;
  return mesh;
}

std::optional<PatientSpace> stated_space(const std::filesystem::path& file) {
  std::string head = lower_case(read_head(file, 1024));
  std::erase(head, '\0');  // Of UTF-16.
  if (head.find("space=ras") != std::string::npos) return PatientSpace::kRas;
  if (head.find("space=lps") != std::string::npos) return PatientSpace::kLps;
  return std::nullopt;
}

Reading mesh_reading(const std::filesystem::path& file, LengthUnit unit) {
  const std::optional<PatientSpace> space = stated_space(file);
  return {.coordinate_system =
              space ? fmt::format("the mesh's own, marked {}", name_of(*space)) : "the mesh's own",
          .unit = unit == LengthUnit::kMillimetre ? "mm, assumed" : symbol_of(unit)};
}

Bone load_mesh_bone(const std::filesystem::path& file, LengthUnit unit) {
  Mesh surface = read_mesh(file, unit);
  try {
    Bone bone = mesh_bone(utf8_from_path(file.stem()), std::move(surface));
    bone.file = file;
    bone.reading = mesh_reading(file, unit);
    if (const std::optional<PatientSpace> space = stated_space(file)) bone.bone_from_ct = lps_from(*space);
    return bone;
  } catch (const InputError& error) {
    throw InputError(file, error.what());
  }
}

}  // namespace bonetrack
