// STL, binary and text, the header of a PLY file, and Open Inventor.

#include "libtracker/io/meshes/inventor.h"
#include "libtracker/io/meshes/ply_header.h"
#include "libtracker/io/meshes/stl.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  accepted([&] {
    check_ply_is_whole("input.ply", bytes);
    return true;
  });
  auto mesh = accepted([&] { return parse_stl("input.stl", bytes); });
  if (!mesh) mesh = accepted([&] { return parse_inventor(decode_text("input.iv", bytes)); });
  if (!mesh) return 0;
  for (const auto& triangle : mesh->triangles) {
    for (const int corner : triangle) require(std::isfinite(norm(mesh->vertices.at(corner))));
  }
  return 0;
}
