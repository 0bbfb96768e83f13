#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "libtracker/geometry/vector.h"
#include "libtracker/scene/anatomy.h"

namespace bonetrack::ui {

enum class ViewMode : std::uint8_t { kOutlines, kComposite, kDifference, kFlicker };
enum class Tool : std::uint8_t { kTranslate, kRotate, kPivot };

inline constexpr double kLeastZoom = 0.25;
inline constexpr double kGreatestZoom = 64;

/// What part of one camera's image is shown, and how brightly.
struct CameraLook {
  double zoom = 1;        ///< 1 fits the whole image.
  Vec2 centre{0.5, 0.5};  ///< As shares of the image's width and height.
  double level = 0.5;     ///< These two are shares of the range that the frame's values cover.
  double window = 1;
  bool operator==(const CameraLook& other) const {
    return zoom == other.zoom && centre.x == other.centre.x && centre.y == other.centre.y &&
           level == other.level && window == other.window;
  }
};

/// The 3D view's eye, which circles `target`.
struct Orbit {
  Vec3 target{};
  Vec3 rotation{};         ///< `world_from_eye` as a rotation vector; the eye looks along its z, with y down.
  double distance_mm = 0;  ///< 0 until the view has been aimed.
};

/// The rotation of an eye that looks along y, with z up.
inline constexpr Vec3 kLevelView{radians(-90), 0, 0};

struct ShownContact {
  int mapped = 0;  ///< The bone that the map lies on.
  int other = 0;
  double threshold_mm = 0;
  double reach_mm = 0;
  bool operator==(const ShownContact&) const = default;
};

/// How the trial is looked at. It is saved with the project, and undo leaves it alone.
struct ViewState {
  ViewMode mode = ViewMode::kOutlines;
  Tool tool = Tool::kTranslate;
  bool follow = false;
  std::vector<CameraLook> cameras{};
  Orbit orbit{};
  std::string layout{};                   ///< Of the panels, as the window encodes it.
  std::set<std::string> folded_groups{};  ///< Of bones; the lists show only their headings.
  /// These four are of the 3D view, and last only while the trial is open.
  bool shows_axes = true;
  bool shows_ligaments = true;
  bool shows_markers = true;
  /// Landmarks that were clicked and are not stored yet, by bone and guide.
  std::map<std::pair<int, std::string>, NamedPoints> landmark_drafts{};
  std::optional<ShownContact> contact{};
};

/// The field `window` of a project.
using WindowEntries = std::map<std::string, std::string>;

void store_view(const ViewState& view, WindowEntries& entries);
/// An entry that is absent or makes no sense leaves its default.
ViewState restore_view(const WindowEntries& entries, int camera_count);
/// An entry's whole number, brought into 0..`count` - 1.
int restore_index(const WindowEntries& entries, const std::string& key, int count);

}  // namespace bonetrack::ui
