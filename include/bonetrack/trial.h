#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base.h"

namespace bonetrack::v1 {

/// Cameras, their videos, and the bones to track. It never changes; copies are cheap, and threads may share
/// it.
class Trial {
 public:
  /// Opens a .cfg or a .bonetrack file. Frames are decoded later, on demand.
  explicit Trial(const std::filesystem::path& file, const Job& job = {});

  [[nodiscard]] int frame_count() const;
  [[nodiscard]] int camera_count() const;
  [[nodiscard]] std::vector<std::string> bone_names() const;
  /// The point at which errors are measured, in the bone's own coordinate system.
  [[nodiscard]] std::array<double, 3> bone_centre(int bone) const;
  /// Empty where neither the project nor the videos state it.
  [[nodiscard]] std::optional<double> frames_per_second() const;

 private:
  friend struct TrialAccess;
  struct Content;
  explicit Trial(std::shared_ptr<const Content> content);

  std::shared_ptr<const Content> content_;
};

}  // namespace bonetrack::v1
