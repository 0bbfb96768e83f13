#include "libtracker/workflows/ensemble_cycles.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/strings.h"

namespace bonetrack {
namespace {

std::string frames_text(const Cycle& cycle) {
  return fmt::format("frames {:.6g} to {:.6g}", cycle.from, cycle.to);
}

/// From the first frame in which any signal has a value to the last.
std::vector<Cycle> whole_trial(const std::vector<Signal>& signals) {
  Cycle whole{kNoValue, kNoValue};
  // A C3D usually goes on for longer than the poses.
  const bool has_poses =
      std::ranges::any_of(signals, [](const Signal& signal) { return !signal.suspect.empty(); });
  for (const Signal& signal : signals) {
    for (int sample = 0; sample < std::ssize(signal.curve.values) && has_poses != signal.suspect.empty();
         ++sample) {
      if (std::isfinite(signal.curve.values[sample]))
        whole = {std::fmin(whole.from, signal.frame_of(sample)),
                 std::fmax(whole.to, signal.frame_of(sample))};
    }
  }
  return whole.length() > 0 ? std::vector{whole} : std::vector<Cycle>();
}

std::vector<Cycle> cycles_of(const TrialCurves& trial, const EnsembleSettings& settings, const Job& job) {
  if (!settings.start) return whole_trial(trial.signals);
  const std::string end = settings.end.value_or(*settings.start);
  for (const std::string& name : {*settings.start, end}) {
    if (trial.events.contains(name)) continue;
    std::vector<std::string> names;
    for (const auto& event : trial.events) names.push_back("'" + event.first + "'");
    job.warn(fmt::format("it is left out, since it has no event {}; it has {}", excerpt(name),
                         names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
    return {};
  }
  const auto [cycles, unfinished] = cycles_between(trial.events.at(*settings.start), trial.events.at(end));
  for (const double frame : unfinished)
    job.warn(fmt::format("the cycle from frame {:.6g} is left out, since its event {} is missing", frame,
                         excerpt(end)));
  if (cycles.empty() && unfinished.empty())
    job.warn(fmt::format("it is left out, since no event {} follows its {}", excerpt(end),
                         excerpt(*settings.start)));
  return cycles;
}

bool has_usual_length(const Cycle& cycle, double usual, const EnsembleSettings& settings, const Job& job) {
  const double ratio = cycle.length() / usual;
  if (std::max(ratio, 1 / ratio) <= settings.length_ratio) return true;
  job.warn(
      fmt::format("the cycle of {} is left out, since it takes {:.2g} times as long as the others, so an "
                  "event is likely {}; to "
                  "keep it, raise --max-length-ratio",
                  frames_text(cycle), ratio, ratio > 1 ? "missing" : "false"));
  return false;
}

/// Why a signal's cycle does not count; empty if it does.
std::string fault_of(const Signal& signal, const Cycle& cycle, const CycleCurve& values,
                     const EnsembleSettings& settings) {
  const double gap = 100 * longest_gap(signal, cycle, settings.include_suspect);
  if (gap > settings.longest_gap_percent + 1e-9)
    return fmt::format("a gap of missing or suspect values takes {:.0f}% of it; to keep it, raise --max-gap",
                       gap);
  const double lacking = 100.0 * static_cast<double>(std::ranges::count(values.count, 0)) / settings.points;
  if (lacking > std::max(50.0, settings.longest_gap_percent))
    return fmt::format(
        "{:.0f}% of it lies in short gaps of missing or suspect values; fill them with `bonetrack smooth`",
        lacking);
  return {};
}

}  // namespace

Contribution contribution_of(const EnsembleTrial& trial, const EnsembleSettings& settings,
                             const std::stop_token& stop) {
  Contribution own;
  const std::string file = trial.file.empty() ? trial.name : trial.file.string();
  const auto warn = [&](const std::string& text) {
    const std::string line = text.starts_with(file) ? text : file + ": " + text;
    if (std::ranges::count(own.warnings, line) == 0) own.warnings.push_back(line);
  };
  const Job job{.on_warning = warn, .stop = stop};
  const TrialCurves curves =
      read_trial_curves(trial, settings.signals, settings.track, settings.contact_threshold_mm, job);
  own.offered = curves.offered;
  own.bones = curves.bones;
  for (const Signal& signal : curves.signals) own.signals.push_back(signal.curve.name);
  if (curves.signals.empty()) return own;
  const std::vector<Cycle> cycles = cycles_of(curves, settings, job);
  const double usual = usual_length(cycles);
  own.angles = curves.angles;
  own.anatomy = curves.anatomy;
  own.usual_length = usual / curves.frame_rate.value_or(1);
  own.is_timed = curves.frame_rate.has_value();
  for (int number = 1; number <= std::ssize(cycles); ++number) {
    const Cycle& cycle = cycles[number - 1];
    if (!has_usual_length(cycle, usual, settings, job)) continue;
    std::map<std::string, std::vector<std::string>> by_fault;
    for (const Signal& signal : curves.signals) {
      EnsembleCurve curve{
          Level::kCycle, trial.group,       trial.subject,     trial.name,
          number,        signal.curve.name, signal.curve.unit, normalised(signal, cycle, settings.points)};
      for (int point = 0; point < settings.points; ++point) {
        if (curve.values.suspect[point] > 0 && !settings.include_suspect) curve.values.count[point] = 0;
      }
      if (const std::string fault = fault_of(signal, cycle, curve.values, settings); !fault.empty()) {
        by_fault[fault].push_back(signal.curve.name);
        std::ranges::fill(curve.values.count, 0);
      }
      own.cycles.push_back(std::move(curve));
    }
    for (const auto& [fault, names] : by_fault)
      job.warn(fmt::format("the cycle of {} is left out of {}, since {}", frames_text(cycle),
                           fmt::join(names, ", "), fault));
  }
  return own;
}

void compare_lengths(const std::vector<EnsembleTrial>& trials, std::vector<Contribution>& parts,
                     const EnsembleSettings& settings) {
  for (std::size_t index = 0; settings.start && index < parts.size(); ++index) {
    Contribution& own = parts[index];
    if (own.cycles.empty() || own.cycles.back().cycle > 2) continue;
    std::vector<Cycle> of_subject;
    std::vector<Cycle> of_group;
    for (std::size_t other = 0; other < parts.size(); ++other) {
      const Contribution& part = parts[other];
      if (trials[other].group != trials[index].group || part.is_timed != own.is_timed ||
          !(part.usual_length > 0))
        continue;
      of_group.push_back({0, part.usual_length});
      if (trials[other].subject == trials[index].subject) of_subject.push_back(of_group.back());
    }
    const bool is_alone = of_subject.size() < 2;
    const double ratio = own.usual_length / usual_length(is_alone ? of_group : of_subject);
    if (!(std::max(ratio, 1 / ratio) > settings.length_ratio)) continue;
    own.warnings.push_back(fmt::format(
        "{}: its cycle takes {:.2g} times as long as those of {}, so an event is likely {}; {}",
        trials[index].file.string(), ratio, is_alone ? "other subjects" : "the subject's other trials",
        ratio > 1 ? "missing" : "false",
        is_alone ? "check its events" : "it is left out, unless you raise --max-length-ratio"));
    if (!is_alone) own.cycles.clear();
  }
}

}  // namespace bonetrack
