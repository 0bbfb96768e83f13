// A trial's C3D: tying it to the trial, and reading it on the trial's clock and in its world.
#pragma once

#include "libtracker/scene/motion_capture.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

/// What is not given stays as the project has it; with another file, only the transform does.
struct CaptureSettings {
  std::filesystem::path file{};
  std::optional<std::string> offset{};
  std::optional<double> clock_ratio{};
  std::filesystem::path transform{};
  std::string direction = "auto";
  std::optional<std::string> unit{};
  bool remove = false;

  bool operator==(const CaptureSettings&) const = default;
};
void declare(OptionTable& table, CaptureSettings& settings);

/// Changes the project's link, and warns if the markers then miss its bones or its frames.
void link_motion_capture(const CaptureSettings& settings, Loaded& loaded, RunFiles& files, const Job& job);

/// Throws InputError if the project has none.
MotionCapture read_motion_capture(const Loaded& loaded, const Job& job);

/// How near the markers come to the bones, over the frames in which both are known.
struct MarkerFit {
  int frames = 0;
  /// Between the bones' centres and the markers that are nearest to them, in the median.
  double distance_mm = kNoValue;
  bool lands = false;  ///< That is within a size of those bones.
};
MarkerFit marker_fit(const MotionCapture& capture, const Loaded& loaded, const NamedTrack& track);
void warn_of_stray_markers(const MotionCapture& capture, const Loaded& loaded, const NamedTrack& track,
                           const Job& job);

/// The project's own, and those of its C3D that they do not hide.
Events all_events(const Events& own, const Events& of_capture);
/// A C3D that cannot be read gets a warning.
Events events_at_hand(const Loaded& loaded, const Job& job);

/// The poses as a C3D's ROTATION group. Unless they are to stand `alone`, that is a copy of the project's
/// C3D, on its clock and in its coordinates.
std::string format_c3d_poses(const std::filesystem::path& file, const Loaded& loaded, const NamedTrack& track,
                             const std::vector<int>& bones, bool alone, bool anatomical);

}  // namespace bonetrack
