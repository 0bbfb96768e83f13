#pragma once

// Autoscoper's .tra in all its layouts, XMALab's rigid-body CSV, and JointTrack's .jts.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/io/input/text.h"
#include "libtracker/scene/length_unit.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

struct TrackLayout {
  bool matrix = true;   ///< 16 values a pose, or else x, y, z, yaw, pitch, roll.
  bool by_rows = true;  ///< Of a matrix.
  bool commas = true;   ///< Or else spaces.
  LengthUnit unit = LengthUnit::kMillimetre;
  bool radians = false;  ///< Of the three angles.
  bool operator==(const TrackLayout&) const = default;
};

/// What the reader is told. The unit and the angles cannot be detected; the rest is, unless it is set.
struct TrackHints {
  LengthUnit unit = LengthUnit::kMillimetre;
  bool radians = false;
  std::optional<bool> matrix{};
  std::optional<bool> by_rows{};
  /// See `repeated_frames`. Unset: they are kept, with a warning.
  std::optional<bool> repeats_are_missing{};
};

enum class TrackOrigin : std::uint8_t { kAutoscoper, kXmalab, kJointTrack };

struct TrackFile {
  Tracks tracks{};                   ///< At least one bone, and all of one length.
  std::vector<std::string> names{};  ///< One for each bone where an XMALab header gives them, or else none.
  TrackLayout layout{};
  TrackOrigin origin = TrackOrigin::kAutoscoper;
  std::vector<std::string> warnings{};  ///< For the user; `match_bones` passes them on.
};

TrackFile parse_track_file(const Text& text, const TrackHints& hints = {});
TrackFile read_track_file(const std::filesystem::path& file, const TrackHints& hints = {});
Tracks read_tracks(const std::filesystem::path& file, const TrackHints& hints = {});

/// A bone whose track is shorter than the others gets NaN in the frames that it lacks.
std::string format_tracks(const Tracks& tracks, const TrackLayout& layout = {});
/// With a header and a `Frame` column. Bones without a name are called RigidBody001 and so on.
std::string format_xmalab_tracks(const Tracks& tracks, const std::vector<std::string>& names,
                                 LengthUnit unit);
/// One bone as the XROMM tools for Blender read it: a header, and no `Frame` column.
std::string format_blender_track(const Track& track, const std::string& name, LengthUnit unit);
void write_tracks(const std::filesystem::path& file, const Tracks& tracks, const TrackLayout& layout = {});

}  // namespace bonetrack
