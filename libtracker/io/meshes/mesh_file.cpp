#include "libtracker/io/meshes/mesh_file.h"

#include "libtracker/base/error.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/meshes/obj_ply.h"
#include "libtracker/io/meshes/stl.h"
#include "libtracker/mesh/mesh_bone.h"

namespace bonetrack {

bool is_mesh_file(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".stl" || extension == ".obj" || extension == ".ply";
}

Mesh read_mesh(const std::filesystem::path& file) {
  constexpr std::uintmax_t kMaxMeshBytes = std::uintmax_t{1} << 30;
  refuse_foreign_file(file);
  if (!is_mesh_file(file)) throw InputError(file, "a mesh must be an .stl, .obj or .ply file");
  const std::string bytes = read_bytes(file, kMaxMeshBytes);
  return extension_of(file) == ".stl" ? parse_stl(file, bytes) : parse_obj_or_ply(file, bytes);
}

Bone load_mesh_bone(const std::filesystem::path& file) {
  Mesh surface = read_mesh(file);
  try {
    Bone bone = mesh_bone(utf8_from_path(file.stem()), std::move(surface));
    bone.file = file;
    return bone;
  } catch (const InputError& error) {
    throw InputError(file, error.what());
  }
}

}  // namespace bonetrack
