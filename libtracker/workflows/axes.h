// Making a bone's anatomical coordinate system.
#pragma once

#include "libtracker/analysis/axes_guides.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

/// One of `guide`, `axes` and `axis` says how.
struct AxesSettings {
  std::optional<std::string> guide{};
  std::optional<std::string> axes{};
  std::string landmark_axes = "zy";
  std::vector<std::string> axis{};
  std::optional<std::string> origin{};
  std::vector<std::string> landmarks{};
  std::filesystem::path landmark_file{};
  std::optional<std::string> reference{};
  std::optional<int> neutral{};
  std::optional<std::string> side{};
  /// For front ends that hold them as values, in place of those that are stored with the bone.
  std::optional<NamedPoints> points{};

  [[nodiscard]] bool says_how() const { return guide || axes || !axis.empty(); }
};
void declare(OptionTable& table, AxesSettings& settings);

struct MadeAxes {
  std::optional<Pose> bone_from_anatomy{};  ///< None for the bone's own.
  AxesSource source{};
  std::map<std::string, FittedShape> shapes{};
};

/// The track is needed only for a helical axis or a neutral frame.
MadeAxes make_axes(const Loaded& loaded, const NamedTrack& track, int bone, const AxesSettings& settings,
                   RunFiles& files, const Job& job);

void store_axes(BoneSource& bone, const MadeAxes& axes);

}  // namespace bonetrack
