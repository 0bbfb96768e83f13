// A trial's events, such as heel strikes: set by hand, or found where a signal crosses a threshold.
#pragma once

#include "libtracker/analysis/contact.h"
#include "libtracker/scene/signal.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/run_files.h"

namespace bonetrack {

struct EventSettings {
  std::vector<std::string> set{};
  std::vector<std::string> removed{};
  std::optional<std::string> detect{};
  std::optional<std::string> signal{};
  std::optional<double> threshold{};
  std::string direction = "rising";
  double least_frames = 0;
  double contact_threshold_mm = ContactOptions{}.threshold_mm;

  [[nodiscard]] bool changes_something() const { return !set.empty() || !removed.empty() || detect; }
};
void declare(OptionTable& table, EventSettings& settings);

/// The frames at which the signal crosses as the settings say. Throws InputError if it never does.
std::vector<double> detected_frames(const Signal& signal, const EventSettings& settings, const Job& job);

/// Makes each change that the settings ask for. Returns all the trial's events, with those of its C3D.
Events change_events(Loaded& loaded, const NamedTrack& track, const EventSettings& settings, const Job& job);

/// Each frame with its name.
std::vector<std::pair<double, std::string>> in_order_of_time(const Events& events);
/// A row for each, in the order of time: its name, its frame, and its time if the rate is known.
std::string format_events(const Events& events, std::optional<double> frame_rate);
Facts describe(const Events& events, std::optional<double> frame_rate);
void claim_events_file(const std::filesystem::path& file, RunFiles& files);

/// Of such a table. If it is of several trials or subjects, only the rows of the one that has one of `names`
/// and of `subject` count. If it is of several sides, each goes before its events' names.
Events read_events(const std::filesystem::path& file, const std::vector<std::string>& names,
                   const std::string& subject);

}  // namespace bonetrack
