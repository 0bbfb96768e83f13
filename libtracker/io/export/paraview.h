#pragma once

#include <array>
#include <span>
#include <string>

#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// Makes VTK's .vtp files of one surface, each with other distances at its points.
class SurfaceFiles {
 public:
  explicit SurfaceFiles(const Mesh& surface);

  /// The file also says whether its pose is suspect, or missing.
  [[nodiscard]] std::string format(std::span<const float> distances, bool is_suspect, bool is_missing) const;

 private:
  std::size_t points_;
  std::size_t triangles_;
  std::array<std::string, 3> blocks_;  ///< The points, the corners, and where each triangle's end.
};

/// ParaView's .pvd, which plays files in turn. Each has its time, and its path from the .pvd.
std::string format_collection(std::span<const std::pair<double, std::string>> files);

}  // namespace bonetrack
