#include "ui/model/view_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace bonetrack::ui {
namespace {

constexpr std::array<std::string_view, 4> kModeNames{"outlines", "composite", "difference", "flicker"};

/// Empty unless the entry starts with `count` numbers.
std::vector<double> numbers_in(const WindowEntries& entries, const std::string& key, int count) {
  const auto entry = entries.find(key);
  if (entry == entries.end()) return {};
  std::istringstream stream(entry->second);
  stream.imbue(std::locale::classic());
  std::vector<double> numbers(count);
  for (double& number : numbers) {
    if (!(stream >> number) || std::abs(number) > 1e9) return {};
  }
  return numbers;
}

}  // namespace

void store_view(const ViewState& view, WindowEntries& entries) {
  entries["mode"] = kModeNames.at(static_cast<std::size_t>(view.mode));
  entries["follow"] = view.follow ? "1" : "0";
  for (std::size_t camera = 0; camera < view.cameras.size(); ++camera) {
    const CameraLook& look = view.cameras[camera];
    entries[fmt::format("camera{}", camera)] =
        fmt::format("{} {} {} {} {}", look.zoom, look.centre.x, look.centre.y, look.level, look.window);
  }
  const auto& [target, rotation, distance_mm] = view.orbit;
  entries["orbit"] = fmt::format("{} {} {} {} {} {} {}", target.x, target.y, target.z, rotation.x, rotation.y,
                                 rotation.z, distance_mm);
  entries["layout"] = view.layout;
  entries.erase("folded");
  for (const std::string& group : view.folded_groups) entries["folded"] += group + '\n';
}

ViewState restore_view(const WindowEntries& entries, int camera_count) {
  ViewState view{.follow = restore_index(entries, "follow", 2) == 1};
  for (std::size_t mode = 0; entries.contains("mode") && mode < kModeNames.size(); ++mode) {
    if (entries.at("mode") == kModeNames[mode]) view.mode = static_cast<ViewMode>(mode);
  }
  view.cameras.resize(camera_count);
  for (int camera = 0; camera < camera_count; ++camera) {
    const std::vector<double> look = numbers_in(entries, fmt::format("camera{}", camera), 5);
    if (look.empty()) continue;
    view.cameras[camera] = {std::clamp(look[0], kLeastZoom, kGreatestZoom),
                            {std::clamp(look[1], 0.0, 1.0), std::clamp(look[2], 0.0, 1.0)},
                            look[3],
                            std::max(look[4], 0.01)};
  }
  if (const std::vector<double> orbit = numbers_in(entries, "orbit", 7); !orbit.empty())
    view.orbit = {{orbit[0], orbit[1], orbit[2]}, {orbit[3], orbit[4], orbit[5]}, std::max(orbit[6], 0.0)};
  if (entries.contains("layout")) view.layout = entries.at("layout");
  std::istringstream folded(entries.contains("folded") ? entries.at("folded") : "");
  for (std::string group; std::getline(folded, group);) view.folded_groups.insert(group);
  return view;
}

int restore_index(const WindowEntries& entries, const std::string& key, int count) {
  const std::vector<double> number = numbers_in(entries, key, 1);
  return number.empty() ? 0 : std::clamp(static_cast<int>(number.front()), 0, std::max(count - 1, 0));
}

}  // namespace bonetrack::ui
