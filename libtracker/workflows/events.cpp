#include "libtracker/workflows/events.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libtracker/analysis/crossings.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/headed_table.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/input/text_cell.h"
#include "libtracker/workflows/bone_points.h"
#include "libtracker/workflows/motion_capture.h"
#include "libtracker/workflows/result_output.h"
#include "libtracker/workflows/selection.h"
#include "libtracker/workflows/signals.h"

namespace bonetrack {
namespace {

void put_in_order(std::vector<double>& frames) {
  std::ranges::sort(frames);
  frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
}

/// Several of one name add up.
Events stated_events(const std::vector<std::string>& texts) {
  Events events;
  for (const std::string& text : texts) {
    const auto [name, list] = split_assignment("--set", text, "strike=12,131.5");
    for (const std::string& word : split_list(list)) {
      const std::optional<double> frame = parse_number(trimmed(word));
      if (!frame || !(std::abs(*frame) <= kMaxFrames))
        throw InputError(fmt::format("{} is no frame of the event {}; give numbers with commas between",
                                     excerpt(word), excerpt(name)));
      events[name].push_back(*frame);
    }
    put_in_order(events[name]);
  }
  return events;
}

}  // namespace

std::vector<std::pair<double, std::string>> in_order_of_time(const Events& events) {
  std::vector<std::pair<double, std::string>> rows;
  for (const auto& [name, frames] : events) {
    for (const double frame : frames) rows.emplace_back(frame, name);
  }
  std::ranges::sort(rows);
  return rows;
}

void declare(OptionTable& table, EventSettings& settings) {
  table.add(settings.set,
            {.name = "--set",
             .help = "Put this event at these frames, which may be fractions, in place of its others",
             .value_name = "NAME=F1,F2"});
  table.add(settings.removed,
            {.name = "--remove", .help = "Remove this event from all its frames", .value_name = "NAME"});
  table.add(settings.detect, {.name = "--detect",
                              .help = "Put this event wherever a signal crosses a threshold",
                              .value_name = "NAME"});
  table.add(settings.signal, {.name = "--signal",
                              .help = "That signal, such as plate1.normal_force, knee.flexion or heel.z",
                              .value_name = "SIGNAL"});
  table.add(settings.threshold, {.name = "--threshold", .help = "That threshold, in the signal's unit"});
  table.add(settings.direction,
            {.name = "--direction", .help = "Which crossings count", .choices = {"rising", "falling"}});
  table.add(settings.least_frames, {.name = "--min-interval",
                                    .help = "A crossing this few frames after the last does not count",
                                    .value_name = "FRAMES",
                                    .least = 0});
  table.add(settings.contact_threshold_mm, contact_threshold_option());
}

std::vector<double> detected_frames(const Signal& signal, const EventSettings& settings, const Job& job) {
  const Crossings found =
      crossings_of(signal, *settings.threshold, settings.direction == "rising", settings.least_frames);
  if (!found.hidden.empty())
    job.warn(
        fmt::format("{} also crosses among missing or suspect samples, after frame {:.0f}; no event is set "
                    "there, so set it by hand",
                    signal.curve.name, fmt::join(found.hidden, " and after frame ")));
  if (!found.slight.empty())
    job.warn(fmt::format(
        "{} also crosses after frame {:.0f}, but by too little to count; if that is an event, set it by hand",
        signal.curve.name, fmt::join(found.slight, " and after frame ")));
  if (!found.frames.empty()) return found.frames;
  std::array range{kNoValue, kNoValue};
  for (const double value : signal.curve.values)
    range = {std::fmin(range[0], value), std::fmax(range[1], value)};
  throw InputError(std::isnan(range[0])
                       ? signal.curve.name + " has no values"
                       : fmt::format("{} is never seen {} through {:g}; it lies between {:.4g} and {:.4g} {}",
                                     signal.curve.name, settings.direction, *settings.threshold, range[0],
                                     range[1], signal.curve.unit));
}

Events change_events(Loaded& loaded, const NamedTrack& track, const EventSettings& settings, const Job& job) {
  if (settings.detect.has_value() != settings.signal.has_value() ||
      settings.detect.has_value() != settings.threshold.has_value())
    throw InputError("--detect, --signal and --threshold go together");
  Events own = std::exchange(loaded.project.events, {});
  const Events of_capture = events_at_hand(loaded, job);
  for (const std::string& name : settings.removed) {
    if (!all_events(own, of_capture).contains(name))
      throw InputError(fmt::format("no event is called {}", excerpt(name)));
    own.erase(name);
    if (of_capture.contains(name)) own[name] = {};
  }
  for (const auto& [name, frames] : stated_events(settings.set)) {
    own[name] = frames;
    if ((loaded.has_videos() || track.has_keys()) && !frames.empty() &&
        (frames.front() < 0 || frames.back() > loaded.frame_count(track) - 1))
      job.warn(fmt::format("the event {} lies outside the trial's frames, 0 to {}", excerpt(name),
                           loaded.frame_count(track) - 1));
  }
  if (settings.detect) {
    const std::string name(trimmed(*settings.detect));
    if (name.empty()) throw InputError("an event needs a name");
    TrialSignals signals(loaded, track, settings.contact_threshold_mm, job);
    const std::optional<Signal> signal = signals.find(*settings.signal);
    if (!signal) throw InputError(unknown_signal_text(*settings.signal, signals.names()));
    own[name] = detected_frames(*signal, settings, job);
  }
  loaded.project.events = own;
  return all_events(own, of_capture);
}

std::string format_events(const Events& events, std::optional<double> frame_rate) {
  std::string text = frame_rate ? "event,frame,time_s\n" : "event,frame\n";
  for (const auto& [frame, name] : in_order_of_time(events))
    text += fmt::format("{},{:.10g}{}\n", text_cell(name), frame,
                        frame_rate ? fmt::format(",{:.10g}", frame / *frame_rate) : "");
  return text;
}

Facts describe(const Events& events, std::optional<double> frame_rate) {
  std::vector<Facts> rows;
  for (const auto& [frame, name] : in_order_of_time(events)) {
    rows.emplace_back().text("event", name).number("frame", frame);
    if (frame_rate) rows.back().number("time_s", frame / *frame_rate);
  }
  return Facts().list("events", rows);
}

void claim_events_file(const std::filesystem::path& file, RunFiles& files) {
  if (is_figure_name(file)) throw InputError(file, "the list of events is a table; end its name in .csv");
  check_result_name(file);
  claim_result(file, files);
}

Events read_events(const std::filesystem::path& file, const std::vector<std::string>& names,
                   const std::string& subject) {
  const HeadedTable table(read_text(file, kMaxTableBytes), {"event"});
  const std::optional<std::size_t> column = table.column("frame");
  if (!column) throw InputError(file, "it has no column headed 'frame'");
  const auto varies = [&](const char* key) {
    return std::ranges::any_of(table.rows(), [&](const HeadedTable::Row& row) {
      return table.text(row, key) != table.text(table.rows().front(), key);
    });
  };
  const bool by_trial = varies("trial");
  const bool by_subject = varies("subject");
  const char* side = varies("side") ? "side" : "context";
  const bool by_side = varies(side);
  Events events;
  for (const HeadedTable::Row& row : table.rows()) {
    if ((by_trial && std::ranges::count(names, table.text(row, "trial")) == 0) ||
        (by_subject && table.text(row, "subject") != subject))
      continue;
    const double frame = table.number(row, *column);
    if (!(std::abs(frame) <= kMaxFrames)) throw InputError(file, row.line, "the event has no frame");
    const std::string name = (by_side ? table.text(row, side) + ' ' : "") + table.text(row, "event");
    events[std::string(trimmed(name))].push_back(frame);
  }
  for (auto& event : events) put_in_order(event.second);
  return events;
}

}  // namespace bonetrack
