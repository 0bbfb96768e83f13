#pragma once

// How a track was made and how far it can be believed: the file of `track --report`.

#include <filesystem>
#include <map>

#include "libtracker/scene/finding.h"
#include "libtracker/scene/track_store.h"

namespace bonetrack {

class JsonValue;

struct TrackRecord {
  std::string version{};
  std::string backend{};
  std::string device{};
  double total_seconds = 0;
  double setup_seconds = 0;
  double tracking_seconds = 0;
  bool stopped = false;
  PoseSettings settings{};
  std::vector<std::string> bones{};
  std::vector<PoseReport> poses{};
  /// Empty, or each pose's error against known poses. `read_record` leaves it empty.
  std::vector<std::optional<PoseError>> errors{};
  std::vector<CameraReport> cameras{};
  std::vector<Finding> findings{};
};

/// A report's `findings` alone.
std::string format_findings(const std::vector<Finding>& findings);
std::string format_record(const TrackRecord& record);
TrackRecord read_record(const std::filesystem::path& file);

/// An entry of a report's `cameras`, which a project keeps too.
CameraReport parse_camera_report(const JsonValue& object);

}  // namespace bonetrack
