#include "libtracker/io/meshes/obj_ply.h"

#include "libtracker/base/error.h"

#ifdef BONETRACK_ASSIMP
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <span>

#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/text.h"
#include "libtracker/io/meshes/ply_header.h"
#include "libtracker/mesh/mesh_builder.h"

namespace bonetrack {
namespace {

/// Keeps Assimp from opening the files that a mesh names.
class NoFiles : public Assimp::IOSystem {
 public:
  bool Exists(const char* /*file*/) const override { return false; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
  void Close(Assimp::IOStream* /*stream*/) override {}
};

/// Assimp takes neither capitals nor a byte-order mark, nor the line ends of old Macs. It ends in a line end.
std::string as_assimp_reads(const std::filesystem::path& file, std::string_view bytes, bool ply) {
  const bool marked =
      bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xEF\xBB\xBF");
  std::string content = marked ? decode_text(file, std::string(bytes)).content : std::string(bytes);
  if (!ply || lower_case(content.substr(0, 256)).find("format ascii") != std::string::npos) {
    content = lower_case(content);
    if (content.find('\n') == std::string::npos) std::ranges::replace(content, '\r', '\n');
  }
  return content + '\n';
}

}  // namespace

bool reads_obj_and_ply() {
  return true;
}

Mesh parse_obj_or_ply(const std::filesystem::path& file, std::string_view bytes) {
  const std::string format = extension_of(file) == ".ply" ? "ply" : "obj";
  const std::string terminated = as_assimp_reads(file, bytes, format == "ply");
  if (format == "ply")
    check_ply_is_whole(file, std::string_view(terminated).substr(0, terminated.size() - 1));
  Assimp::Importer importer;
  importer.SetIOHandler(new NoFiles);  // The importer owns it.
  const aiScene* scene =
      importer.ReadFileFromMemory(terminated.data(), terminated.size(),
                                  aiProcess_ValidateDataStructure | aiProcess_Triangulate, format.c_str());
  if (scene == nullptr) {
    throw InputError(file, std::string("it cannot be read (") + importer.GetErrorString() +
                               "); export it again, or as STL");
  }
  MeshBuilder builder(file);
  for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      const auto corner = [&](int index) {
        const aiVector3D& vertex = part->mVertices[face.mIndices[index]];
        return Vec3{vertex.x, vertex.y, vertex.z};
      };
      builder.add({corner(0), corner(1), corner(2)});
    }
  }
  return builder.finish();
}

}  // namespace bonetrack

#else

namespace bonetrack {

bool reads_obj_and_ply() {
  return false;
}

Mesh parse_obj_or_ply(const std::filesystem::path& file, std::string_view /*bytes*/) {
  throw InputError(file, "this build reads only STL meshes; convert it, or build with BONETRACK_ASSIMP=ON");
}

}  // namespace bonetrack

#endif
