#include "libtracker/io/c3d/c3d_capture.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/c3d/force_plates.h"
#include "libtracker/io/input/stated_space.h"

namespace bonetrack {
namespace {

/// One for each of `count` things, and no two alike.
std::vector<std::string> labels_of(const C3d& c3d, const char* group, int count, const char* noun) {
  std::vector<std::string> labels = c3d.texts(group, "LABELS");
  labels.resize(count);
  std::set<std::string> taken;
  for (int index = 0; index < count; ++index) {
    if (labels[index].empty()) labels[index] = fmt::format("{}{}", noun, index + 1);
    while (!taken.insert(labels[index]).second) labels[index] += fmt::format("_{}", index + 1);
  }
  return labels;
}

/// Vicon stores a model's angles, forces, moments and powers as points.
std::set<std::string> model_outputs(const C3d& c3d) {
  std::set<std::string> names;
  for (const char* kind : {"ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS"}) {
    for (const std::string& name : c3d.texts("POINT", kind)) names.insert(name);
  }
  return names;
}

std::vector<Marker> markers_of(const C3d& c3d, const Signal& clock, const Pose& world_from_lab, double mm) {
  const std::vector<std::string> labels = labels_of(c3d, "POINT", c3d.points, "marker");
  const std::set<std::string> outputs = model_outputs(c3d);
  std::vector<Marker> markers;
  for (int point = 0; point < c3d.points; ++point) {
    if (outputs.contains(labels[point])) continue;
    std::vector<Vec3> places;
    for (std::size_t frame = 0; frame < static_cast<std::size_t>(c3d.frames); ++frame) {
      const float* words = &c3d.point_words[4 * (frame * c3d.points + point)];
      const Vec3 place{words[0], words[1], words[2]};
      const bool is_seen = !(words[3] < 0) && place != Vec3{} && std::isfinite(norm(place));
      places.push_back(is_seen ? world_from_lab * (mm * place) : Vec3{kNoValue, kNoValue, kNoValue});
    }
    markers.push_back({labels[point], vector_signal(clock, labels[point] + '.', "mm", places)});
  }
  return markers;
}

std::vector<Signal> channels_of(const C3d& c3d, const Signal& clock) {
  const std::vector<std::string> labels = labels_of(c3d, "ANALOG", c3d.channels, "channel");
  std::vector<std::string> units = c3d.texts("ANALOG", "UNITS");
  std::vector<double> scales = c3d.numbers("ANALOG", "SCALE");
  std::vector<double> offsets = c3d.numbers("ANALOG", "OFFSET");
  std::vector<double> gain = c3d.numbers("ANALOG", "GEN_SCALE");
  units.resize(c3d.channels);
  scales.resize(c3d.channels, 1);
  offsets.resize(c3d.channels);
  gain.resize(1, 1);
  const std::vector<std::string> format = c3d.texts("ANALOG", "FORMAT");
  const bool is_unsigned = !format.empty() && lower_case(format.front()) == "unsigned";
  std::vector<Signal> channels(c3d.channels, clock);
  for (int index = 0; index < c3d.channels; ++index) {
    Signal& channel = channels[index];
    channel.curve = {labels[index], units[index]};
    channel.frames_per_sample /= c3d.samples_per_frame;
    const double offset = is_unsigned && offsets[index] < 0 ? offsets[index] + 65536 : offsets[index];
    for (std::size_t at = index; at < c3d.analog_words.size(); at += c3d.channels)
      channel.curve.values.push_back((c3d.analog_words[at] - offset) * scales[index] * gain[0]);
  }
  return channels;
}

}  // namespace

double millimetres_of(const C3d& c3d, const std::string& unit) {
  const std::vector<std::string> stated = c3d.texts("POINT", "UNITS");
  const std::string word = unit.empty() && !stated.empty() ? stated.front() : unit;
  if (const std::optional<double> mm = millimetres_in(lower_case(word))) return *mm;
  throw InputError(c3d.file,
                   (word.empty() ? "the C3D states no unit of length"
                                 : "the C3D's unit of length, " + excerpt(word) + ", is not known") +
                       "; give it with --c3d-unit");
}

Events events_of(const C3d& c3d) {
  const std::vector<double> times = c3d.numbers("EVENT", "TIMES");
  int count = static_cast<int>(times.size() / 2);
  if (c3d.find("EVENT", "USED") != nullptr) count = std::min(count, c3d.count("EVENT", "USED"));
  std::vector<std::string> labels = c3d.texts("EVENT", "LABELS");
  std::vector<std::string> contexts = c3d.texts("EVENT", "CONTEXTS");
  labels.resize(count);
  contexts.resize(count);
  auto all = count > 0 ? decltype(c3d.header_events)() : c3d.header_events;
  for (std::size_t event = 0; event < labels.size(); ++event) {
    const bool has_context = !contexts[event].empty() && lower_case(contexts[event]) != "general";
    all.emplace_back((has_context ? contexts[event] + ' ' : "") + labels[event],
                     60 * times[2 * event] + times[2 * event + 1]);
  }
  Events events;
  for (const auto& [name, seconds] : all) {
    if (std::isfinite(seconds))
      events[trimmed(name).empty() ? "event" : std::string(trimmed(name))].push_back(seconds);
  }
  for (auto& entry : events) std::ranges::sort(entry.second);
  return events;
}

MotionCapture motion_capture_of(const C3d& c3d, const CaptureLink& link, double frame_rate, const Job& job) {
  const Signal clock{.first_frame = link.frame_at((c3d.first_frame - 1) / c3d.rate, frame_rate),
                     .frames_per_sample = frame_rate / (link.clock_ratio * c3d.rate)};
  const bool has_lengths = c3d.points > 0 || c3d.count("FORCE_PLATFORM", "USED") > 0;
  const double mm = has_lengths ? millimetres_of(c3d, link.unit) : 1;
  MotionCapture capture{.markers = markers_of(c3d, clock, link.world_from_lab, mm),
                        .channels = channels_of(c3d, clock),
                        .events = events_of(c3d)};
  capture.plates = take_force_plates(c3d, capture.channels, link.world_from_lab, mm, job);
  for (auto& entry : capture.events) {
    for (double& moment : entry.second) moment = link.frame_at(moment, frame_rate);
  }
  return capture;
}

}  // namespace bonetrack
