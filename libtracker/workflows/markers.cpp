#include "libtracker/workflows/markers.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/workflows/motion_capture.h"

namespace bonetrack {
namespace {

struct Source {
  std::string name{};
  std::vector<std::pair<std::string, const Signal*>> signals{};  ///< Each with its panel, if it has one.
};

std::vector<Source> sources_of(const MotionCapture& capture) {
  std::vector<Source> sources;
  const auto add = [&](const VectorSignal& vector, const std::string& what, const char* unit) {
    for (int axis = 0; axis < 3; ++axis)
      sources.back().signals.emplace_back(fmt::format("{} {} ({})", what, "xyz"[axis], unit), &vector[axis]);
  };
  for (const Marker& marker : capture.markers) {
    sources.push_back({marker.name});
    add(marker.position, "Marker", "mm");
  }
  for (const ForcePlate& plate : capture.plates) {
    sources.push_back({plate.name});
    add(plate.force, "Force", "N");
    add(plate.centre_of_pressure, "Centre of pressure", "mm");
    sources.back().signals.emplace_back("", &plate.normal_force);
  }
  for (const Signal& channel : capture.channels)
    sources.push_back({channel.curve.name, {{axis_label("channel", channel.curve.unit), &channel}}});
  return sources;
}

}  // namespace

void declare(OptionTable& table, MarkerSettings& settings) {
  table.add(settings.only, {.name = "--only",
                            .help = "Only this marker, plate or analog channel; once for each",
                            .value_name = "NAME"});
}

CaptureTable capture_table(const Loaded& loaded, const NamedTrack& track,
                           const std::optional<FrameRange>& frames, const MarkerSettings& settings,
                           const Job& job) {
  const MotionCapture capture = read_motion_capture(loaded, job);
  warn_of_stray_markers(capture, loaded, track, job);
  const std::vector<Source> sources = sources_of(capture);
  std::vector<std::string> names;
  for (const Source& source : sources) names.push_back(source.name);
  if (names.empty())
    throw InputError(loaded.project.motion_capture->file, "it has no markers or analog channels");
  for (const std::string& name : settings.only) {
    if (std::ranges::count(names, name) == 0)
      throw InputError(
          fmt::format("the C3D has nothing called {}; it has {}", excerpt(name), fmt::join(names, ", ")));
  }
  int count = loaded.frame_count(track);
  if (loaded.project.cameras.empty() || (!loaded.has_videos() && !track.has_keys())) {
    // No video says how long the trial is.
    const Signal& any = *sources.front().signals.front().second;
    count =
        static_cast<int>(std::clamp(any.frame_of(static_cast<double>(any.curve.values.size()) - 1) + 1.001,
                                    1.0 * count, std::max(1.0 * count, 1e6)));
  }
  CaptureTable table;
  for (const Source& source : sources) {
    if (!settings.only.empty() && std::ranges::count(settings.only, source.name) == 0) continue;
    for (const auto& [label, signal] : source.signals) {
      Curve& curve = table.curves.emplace_back(Curve{signal->curve.name, signal->curve.unit});
      for (int frame = 0; frame < count; ++frame)
        curve.values.push_back(!frames || frames->contains(frame) ? signal->at(frame) : kNoValue);
      if (label.empty()) continue;
      const auto panel = std::ranges::find(table.panels, label, &std::pair<std::string, Curves>::first);
      (panel == table.panels.end() ? table.panels.emplace_back(label, Curves{}) : *panel)
          .second.push_back({source.name, "", curve.values});
    }
  }
  return table;
}

Figure figure_of(const CaptureTable& table, const Loaded& loaded, const Job& job) {
  TimeFigure plot(loaded, job);
  plot.figure.columns = 3;
  for (const auto& [label, curves] : table.panels) plot.add(label, curves);
  return plot.figure;
}

}  // namespace bonetrack
