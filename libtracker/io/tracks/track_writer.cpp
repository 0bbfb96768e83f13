#include <fmt/core.h>

#include <algorithm>

#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/io/tracks/xmalab_header.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack {
namespace {

std::vector<double> values_of(Pose pose, const TrackLayout& layout) {
  pose.translation = pose.translation / millimetres_in(layout.unit);
  if (layout.matrix) {
    const std::array<double, 16> matrix = matrix_from_pose(pose, layout.by_rows);
    return {matrix.begin(), matrix.end()};
  }
  SixNumbers six = six_from_pose(pose);
  if (layout.radians) std::transform(six.begin() + 3, six.end(), six.begin() + 3, radians);
  return {six.begin(), six.end()};
}

void append_frames(std::string& text, const Tracks& tracks, const TrackLayout& layout, bool frame_column) {
  std::size_t frames = 0;
  for (const Track& track : tracks) frames = std::max(frames, track.size());
  const char separator = layout.commas ? ',' : ' ';
  for (std::size_t frame = 0; frame < frames; ++frame) {
    if (frame_column) text += fmt::format("{}{}", frame + 1, separator);
    for (const Track& track : tracks) {
      if (const std::optional<Pose> pose = frame < track.size() ? track[frame] : std::nullopt) {
        for (const double value : values_of(*pose, layout))
          text += fmt::format("{}{}", value + 0.0, separator);
      } else {
        for (int field = layout.matrix ? 16 : 6; field > 0; --field) text += fmt::format("NaN{}", separator);
      }
    }
    text.back() = '\n';
  }
}

}  // namespace

std::string format_tracks(const Tracks& tracks, const TrackLayout& layout) {
  std::string text;
  append_frames(text, tracks, layout, false);
  return text;
}

std::string format_xmalab_tracks(const Tracks& tracks, const std::vector<std::string>& names,
                                 LengthUnit unit) {
  std::vector<std::string> all_names = names;
  while (all_names.size() < tracks.size())
    all_names.push_back(fmt::format("RigidBody{:03}", all_names.size() + 1));
  std::string text = "Frame," + format_xmalab_header(all_names);
  append_frames(text, tracks, {.by_rows = false, .unit = unit}, true);
  return text;
}

std::string format_blender_track(const Track& track, const std::string& name, LengthUnit unit) {
  std::string text = format_xmalab_header({name});
  append_frames(text, {track}, {.by_rows = false, .unit = unit}, false);
  return text;
}

void write_tracks(const std::filesystem::path& file, const Tracks& tracks, const TrackLayout& layout) {
  write_file(file, format_tracks(tracks, layout));
}

}  // namespace bonetrack
