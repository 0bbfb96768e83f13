#include "ui/model/camera_titles.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/io/input/paths.h"

namespace bonetrack::ui {
namespace {

/// The parts of a path, the last first.
std::vector<std::string> names_upwards(const std::filesystem::path& path) {
  std::vector<std::string> names;
  for (const std::filesystem::path& part : normal_path(path).relative_path()) {
    if (!part.empty()) names.insert(names.begin(), utf8_from_path(part));
  }
  return names;
}

}  // namespace

std::vector<std::string> camera_titles(std::span<const CameraSource> cameras) {
  std::vector<std::vector<std::string>> paths;
  for (const CameraSource& camera : cameras) paths.push_back(names_upwards(camera.video));
  std::vector<std::string> titles;
  for (const std::vector<std::string>& own : paths) {
    std::size_t level = 0;
    const auto is_alike = [&](const std::vector<std::string>& other) {
      return level < other.size() && other[level] == own[level];
    };
    while (level < own.size() && std::ranges::count_if(paths, is_alike) > 1) ++level;
    titles.push_back(level < own.size() ? fmt::format("{} (camera {})", own[level], titles.size())
                                        : fmt::format("Camera {}", titles.size()));
  }
  return titles;
}

}  // namespace bonetrack::ui
