#pragma once

// How a track was made and how far it can be believed: the file of `track --report`.

#include <filesystem>
#include <map>

#include "libtracker/workflows/track.h"

namespace bonetrack {

struct TrackRecord {
  std::string version{};
  std::string backend{};
  std::string device{};
  double total_seconds = 0;
  double setup_seconds = 0;
  double tracking_seconds = 0;
  bool stopped = false;
  std::map<std::string, std::string> settings{};
  std::vector<std::string> bones{};
  std::vector<PoseReport> poses{};
  /// Empty, or each pose's error against known poses. `read_record` leaves it empty.
  std::vector<std::optional<PoseError>> errors{};
};

/// Its total time is that of `track`; a caller that did more may raise it.
TrackRecord record_of(const Trial& trial, const TrackOptions& options, const TrackResult& result,
                      const gpu::Device& device);

/// For poses that come without a record: runs the tracker with each of them held, to judge it. The record
/// has no settings.
TrackRecord judge_tracks(gpu::Device& device, const Trial& trial, const Tracks& tracks, const Job& job);

std::string format_record(const TrackRecord& record);
TrackRecord read_record(const std::filesystem::path& file);

/// Such as "frame 4" or "frames 4:9".
std::string frames_text(const ReviewRange& range);

}  // namespace bonetrack
