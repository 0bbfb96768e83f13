#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trial.h"

namespace bonetrack::v1 {

/// A rigid 4 x 4 matrix by rows, from a bone's own coordinate system to the world, in mm.
using Pose = std::array<double, 16>;
/// One bone's pose in each frame from 0, where it has one.
using Track = std::vector<std::optional<Pose>>;
/// A track for each bone.
using Tracks = std::vector<Track>;

/// A .tra in any layout or an XMALab CSV, in mm and degrees; or the current track of a .bonetrack project.
Tracks read_tracks(const std::filesystem::path& file);
/// The same, checked against a trial: a track for each of its bones, matched by name where the file has
/// names, and as long as its videos.
Tracks read_tracks(const std::filesystem::path& file, const Trial& trial);
/// As those two, and `job` gets the warnings: of poses that only pad a track, or of bones matched by order.
Tracks read_tracks(const std::filesystem::path& file, const Job& job);
Tracks read_tracks(const std::filesystem::path& file, const Trial& trial, const Job& job);

/// A .tra in the default layout; or, for a .csv, XMALab's table with these names for the bones. The file
/// appears whole or not at all.
void write_tracks(const std::filesystem::path& file, const Tracks& tracks,
                  const std::vector<std::string>& names = {});

}  // namespace bonetrack::v1
