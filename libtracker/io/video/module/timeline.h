#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace bonetrack {

/// Which packet holds each frame of a video file, so that seeking is exact and no time is ever rounded.
/// Packets count from 0 in the order of the file, and frames in the order of display.
struct Timeline {
  struct Packet {
    std::int64_t time = 0;
    bool key = false;
    bool shown = true;
    int frame = -1;  ///< -1 if it gives no frame.
  };

  std::vector<Packet> packets{};
  std::map<std::int64_t, int> packet_by_time{};
  std::vector<int> packet_of_frame{};
  bool all_keys = false;
  std::optional<double> frame_rate{};
  /// For each frame, its place in time, counted in frames. Empty unless some were dropped.
  std::vector<std::int64_t> numbers{};

  /// The packet from which decoding must start to give a frame.
  [[nodiscard]] int start_for(int frame) const;
};

Timeline read_timeline(const std::filesystem::path& file);

}  // namespace bonetrack
