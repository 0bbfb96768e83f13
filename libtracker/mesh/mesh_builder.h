#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "libtracker/scene/mesh.h"

namespace bonetrack {

constexpr std::size_t kMaxTriangles = 10'000'000;

/// Throws InputError past that limit.
void check_triangle_count(const std::filesystem::path& file, std::size_t count);

/// Checks the loose triangles that a file holds, and joins them at equal vertices.
class MeshBuilder {
 public:
  /// `file` is for messages.
  explicit MeshBuilder(std::filesystem::path file) : file_(std::move(file)) {}

  void add(const std::array<Vec3, 3>& triangle);
  /// Triangles with two equal corners are dropped. Throws InputError if none is left.
  [[nodiscard]] Mesh finish() const;

 private:
  std::filesystem::path file_;
  std::vector<Vec3> corners_;
};

}  // namespace bonetrack
