#include "libtracker/io/meshes/stl.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"
#include "libtracker/mesh/mesh_builder.h"

namespace bonetrack {
namespace {

constexpr std::size_t kCommentBytes = 80;
constexpr std::size_t kHeaderBytes = 84;
constexpr std::size_t kFacetBytes = 50;  // A normal, three corners, and two spare bytes.

std::uint32_t little_endian(std::string_view bytes, std::size_t offset) {
  std::uint32_t value = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    value |= std::uint32_t{static_cast<std::uint8_t>(bytes[offset + byte])} << (8 * byte);
  }
  return value;
}

void append_little_endian(std::string& bytes, std::uint32_t value) {
  for (unsigned byte = 0; byte < 4; ++byte) bytes += static_cast<char>(value >> (8 * byte));
}

Mesh parse_binary(const std::filesystem::path& file, std::string_view bytes) {
  const std::size_t count = binary_stl_triangles(file, bytes, bytes.size());
  MeshBuilder builder(file);
  for (std::size_t facet = 0; facet < count; ++facet) {
    std::array<Vec3, 3> triangle;
    for (int value = 0; value < 9; ++value) {
      const std::size_t offset = kHeaderBytes + facet * kFacetBytes + sizeof(float) * (3 + value);
      triangle[value / 3][value % 3] = std::bit_cast<float>(little_endian(bytes, offset));
    }
    // Zeros that pad a file make triangles with no area, which the builder drops.
    builder.add(triangle);
  }
  return builder.finish();
}

/// Walks the words of a text, however they are spread over lines.
class Words {
 public:
  explicit Words(const Text& text) : lines_(text) {}

  /// Empty at the end.
  std::string_view next() {
    if (rest_.empty() && lines_.next()) rest_ = lines_.line();
    rest_ = trimmed(rest_);
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t"));
    rest_ = trimmed(rest_.substr(word.size()));
    return word;
  }
  [[nodiscard]] const Lines& lines() const { return lines_; }

 private:
  Lines lines_;
  std::string_view rest_;
};

Vec3 parse_vertex(Words& words) {
  Vec3 vertex;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view word = words.next();
    const std::optional<double> number = parse_number(word);
    if (!number || !std::isfinite(*number)) {
      words.lines().fail(word.empty() ? "the file ends inside a vertex; copy it again"
                                      : "a vertex needs three numbers, but has " + excerpt(word));
    }
    vertex[axis] = *number;
  }
  return vertex;
}

Mesh parse_ascii(const Text& text) {
  MeshBuilder builder(text.file);
  Words words(text);
  std::vector<Vec3> loop;
  bool in_loop = false;  // Outside one, "vertex" may be a word of the solid's name.
  bool ended = false;
  for (std::string word; !(word = lower_case(words.next())).empty();) {
    if (word == "loop") {
      if (in_loop) words.lines().fail("a facet starts inside another; export the mesh again");
      in_loop = true;
      ended = false;
    } else if (word == "vertex" && in_loop) {
      loop.push_back(parse_vertex(words));
    } else if (word == "endloop") {
      if (loop.size() < 3) words.lines().fail("a facet has fewer than three vertices; export the mesh again");
      for (std::size_t corner = 2; corner < loop.size(); ++corner)
        builder.add({loop[0], loop[corner - 1], loop[corner]});
      loop.clear();
      in_loop = false;
    } else if (word.starts_with("endsolid") || word == "end") {
      ended = !in_loop;
    }
  }
  if (!ended)
    throw InputError(text.file, "it has no 'endsolid' at its end, so it is cut short or is no STL file");
  return builder.finish();
}

}  // namespace

bool is_ascii_stl(std::string_view head) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return true;
  // The count of a binary file has a zero byte, or else the spare bytes of its first facets do.
  return head.substr(0, kHeaderBytes + 10 * kFacetBytes).find('\0') == std::string_view::npos;
}

std::size_t binary_stl_triangles(const std::filesystem::path& file, std::string_view head,
                                 std::uintmax_t size) {
  if (size < kHeaderBytes) throw InputError(file, "it is too short for an STL file; copy it again");
  const std::size_t stated = little_endian(head, kCommentBytes);
  const std::size_t present = (size - kHeaderBytes) / kFacetBytes;
  const bool whole_facets = (size - kHeaderBytes) % kFacetBytes == 0;
  // Some writers never fill the count in, or leave it short. One that is too great, yet possible, means
  // that the file was cut, even where that happened between two facets.
  const bool count_is_junk = whole_facets && (stated < present || stated > kMaxTriangles);
  if (stated > present && !count_is_junk) {
    throw InputError(
        file, fmt::format("its header states {} triangles but it holds {}; it is cut short or is no STL file",
                          stated, present));
  }
  return count_is_junk ? present : stated;
}

Mesh parse_stl(const std::filesystem::path& file, std::string_view bytes) {
  return is_ascii_stl(bytes) ? parse_ascii(decode_text(file, std::string(bytes))) : parse_binary(file, bytes);
}

std::string format_stl(const Mesh& mesh) {
  std::string bytes = "Bonetrack mesh in mm";
  bytes.resize(kCommentBytes, ' ');
  append_little_endian(bytes, static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vec3 area = cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]);
    for (const Vec3& vector :
         {norm(area) > 0 ? normalized(area) : area, mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}) {
      for (int axis = 0; axis < 3; ++axis) {
        append_little_endian(bytes, std::bit_cast<std::uint32_t>(static_cast<float>(vector[axis])));
      }
    }
    bytes.append(2, '\0');
  }
  return bytes;
}

}  // namespace bonetrack
