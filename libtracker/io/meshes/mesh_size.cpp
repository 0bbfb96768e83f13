#include "libtracker/io/meshes/mesh_size.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "libtracker/base/strings.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/meshes/stl.h"
#include "libtracker/mesh/mesh_builder.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHeadBytes = 1 << 16;

/// Adds up what `count` finds in each piece of the file, until that passes the limit.
template <typename Count>
void check_by_pieces(const fs::path& file, const Count& count) {
  std::ifstream stream(file, std::ios::binary);
  std::string piece(kHeadBytes, '\0');
  for (std::size_t triangles = 0; stream;) {
    stream.read(piece.data(), std::ssize(piece));
    triangles += count(std::string_view(piece).substr(0, stream.gcount()));
    check_triangle_count(file, triangles);
  }
}

/// Of the keywords, only "vertex" holds an x.
void check_ascii_stl(const fs::path& file) {
  std::size_t corners = 0;
  check_by_pieces(file, [&](std::string_view piece) {
    corners %= 3;
    for (const char letter : {'x', 'X'}) {
      for (auto at = piece.find(letter); at != std::string_view::npos; at = piece.find(letter, at + 1))
        ++corners;
    }
    return corners / 3;
  });
}

/// Each corner of a face after its second makes a triangle.
void check_obj(const fs::path& file) {
  char last = '\n';
  bool face = false;
  int corners = 0;
  check_by_pieces(file, [&](std::string_view piece) {
    std::size_t triangles = 0;
    for (const char letter : piece) {
      if (last == '\n' || last == '\r') {
        face = letter == 'f' || letter == 'F';
        corners = 0;
      } else if (face && last <= ' ' && letter > ' ' && ++corners > 2) {
        ++triangles;
      }
      last = letter;
    }
    return triangles;
  });
}

}  // namespace

void check_mesh_size(const fs::path& file) {
  const std::uintmax_t size = input_size(file);
  if (size < kMaxTriangles) return;
  const std::string head = read_head(file, kHeadBytes);
  const std::string extension = extension_of(file);
  if (extension == ".obj") {
    check_obj(file);
  } else if (extension == ".ply") {
    constexpr std::string_view kFaces = "element face ";
    if (const std::size_t at = head.find(kFaces); at != std::string::npos)
      check_triangle_count(file, std::strtoull(&head[at + kFaces.size()], nullptr, 10));
  } else if (is_ascii_stl(head)) {
    check_ascii_stl(file);
  } else {
    check_triangle_count(file, binary_stl_triangles(file, head, size));
  }
}

}  // namespace bonetrack
