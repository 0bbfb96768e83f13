#include "libtracker/workflows/ensemble_trials.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/io/input/headed_table.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/scene/named_anatomy.h"
#include "libtracker/workflows/events.h"
#include "libtracker/workflows/motion_capture.h"
#include "libtracker/workflows/signals.h"
#include "libtracker/workflows/subject_store.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// A subject's file stands for all its trials.
void add_trials(const EnsembleTrial& entry, std::vector<EnsembleTrial>& trials, const Job& job) {
  if (!is_subject_name(entry.file)) return trials.push_back(entry);
  if (!entry.events.empty())
    throw InputError(entry.file, "the events of a subject are those of its trials; leave that cell empty");
  const Subject subject = read_subject(entry.file, job);
  if (subject.trials.empty()) job.warn(entry.file.string() + ": it has no trials");
  for (const SubjectTrial& trial : subject.trials)
    trials.push_back(
        {.file = trial.project, .subject = entry.subject, .group = entry.group, .name = trial.name});
}

/// The stem, and the folders above it for as long as another of `files` would have the same name.
std::string distinct_name(const fs::path& file, const std::vector<fs::path>& files) {
  const auto tail = [](const fs::path& whole, int parts) {
    fs::path name = whole.stem();
    fs::path folder = normal_path(absolute_path(whole)).parent_path();
    for (; parts > 1; --parts, folder = folder.parent_path()) name = folder.filename() / name;
    return utf8_from_path(name);
  };
  for (int parts = 1; parts < 8; ++parts) {
    const std::string name = tail(file, parts);
    if (std::ranges::none_of(files, [&](const fs::path& other) {
          return other != file && other.stem() == file.stem() && tail(other, parts) == name;
        }))
      return name;
  }
  return utf8_from_path(file);
}

std::vector<EnsembleTrial> entries_of(const fs::path& list, const HeadedTable& table, const Job& job) {
  std::vector<EnsembleTrial> entries;
  for (const HeadedTable::Row& row : table.rows()) {
    const auto path = [&](const char* key) {
      return table.text(row, key).empty() ? fs::path() : locate(list, table.text(row, key), job);
    };
    const EnsembleTrial& entry = entries.emplace_back(
        EnsembleTrial{path("trial"), table.text(row, "subject"), table.text(row, "group"), path("events")});
    if (entry.file.empty()) throw InputError(list, row.line, "the row names no trial");
    for (const char* key : {"subject", "group"}) {
      if (table.column(key) && table.text(row, key).empty() &&
          !(is_subject_name(entry.file) && key == std::string("subject")))
        throw InputError(list, row.line, fmt::format("the row names no {}; give one in every row", key));
    }
  }
  if (entries.empty()) throw InputError(list, "it lists no trials");
  for (const std::string& heading : table.headings()) {
    const std::string key = lower_case(heading);
    if (!key.empty() && key != "trial" && key != "subject" && key != "group" && key != "events")
      job.warn(fmt::format("{}: its column {} is not used; only 'group' keeps trials apart", list.string(),
                           excerpt(heading)));
  }
  return entries;
}

/// Its name and its unit.
Curve curve_headed(const std::string& heading) {
  for (const std::string unit : {"degrees", "mm", "mm2", "percent", "N"}) {
    if (heading.ends_with('_' + unit)) return {heading.substr(0, heading.size() - unit.size() - 1), unit};
  }
  return {heading};
}

/// The column of flags that is meant for this one: "ACL_suspect" for "ACL_length_mm", or else "suspect".
std::optional<std::size_t> flags_for(const HeadedTable& table, const std::string& name) {
  const std::size_t end = name.rfind('_');
  const std::optional<std::size_t> own = table.column(lower_case(name.substr(0, end)) + "_suspect");
  return own ? own : table.column("suspect");
}

/// R and pandas write flags as words.
double value_in(const HeadedTable& table, const HeadedTable::Row& row, std::size_t column) {
  const std::string word = lower_case(row.cells[column]);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  return table.number(row, column);
}

bool holds_words_alone(const HeadedTable& table, std::size_t column) {
  const auto value = [&](const HeadedTable::Row& row) { return parse_number(row.cells[column]); };
  return !std::ranges::all_of(table.rows(), [&](const auto& row) { return value(row).has_value(); }) &&
         std::ranges::none_of(table.rows(),
                              [&](const auto& row) { return std::isfinite(value(row).value_or(kNoValue)); });
}

TrialCurves read_table(const fs::path& file, const std::vector<std::string>& names) {
  const HeadedTable table(read_text(file, kMaxTableBytes), {"frame"});
  std::vector<int> frames;
  for (const HeadedTable::Row& row : table.rows()) {
    const double frame = table.number(row, *table.column("frame"));
    if (!(frame >= 0 && frame < kMaxFrames) || frame != std::floor(frame) ||
        (!frames.empty() && frame <= frames.back()))
      throw InputError(file, row.line, "the frames must be whole numbers from 0, each greater than the last");
    frames.push_back(static_cast<int>(frame));
  }
  if (frames.empty()) throw InputError(file, "it has no rows");
  const auto values_of = [&](std::size_t column) {
    std::vector<double> values(frames.back() + 1, kNoValue);
    for (std::size_t row = 0; row < frames.size(); ++row)
      values[frames[row]] = value_in(table, table.rows()[row], column);
    return values;
  };
  TrialCurves curves;
  if (const std::optional<std::size_t> time = table.column("time_s")) {
    const double seconds =
        table.number(table.rows().back(), *time) - table.number(table.rows().front(), *time);
    if (seconds > 0) curves.frame_rate = (frames.back() - frames.front()) / seconds;
  }
  for (std::size_t column = 0; column < table.headings().size(); ++column) {
    const std::string& heading = table.headings()[column];
    Signal signal{curve_headed(heading)};
    const std::string key = lower_case(signal.curve.name);
    if (key.empty() || key == "frame" || key == "time_s" || key.ends_with("suspect") ||
        key.ends_with("missing") || key.ends_with("uncertainty") || holds_words_alone(table, column))
      continue;
    curves.offered.push_back(signal.curve.name);
    if (std::ranges::count(names, heading) > 0) signal.curve.name = heading;
    if (!names.empty() && std::ranges::count(names, signal.curve.name) == 0) continue;
    signal.curve.values = values_of(column);
    if (const std::optional<std::size_t> flags = flags_for(table, curves.offered.back()))
      signal.suspect = values_of(*flags);
    curves.signals.push_back(std::move(signal));
  }
  return curves;
}

TrialCurves read_project_curves(const EnsembleTrial& trial, const std::vector<std::string>& names,
                                const std::string& track, double contact_threshold_mm, const Job& job) {
  RunFiles files;
  Loaded loaded = trial.held ? *trial.held : open_trial(trial.file, {.need = Need::kProject}, files, job);
  // Only a video may know the rate that a C3D needs.
  if (loaded.project.motion_capture && !loaded.frame_rate())
    loaded.trial = load_trial(loaded.project, job, Need::kBones);
  const NamedTrack* poses =
      track.empty() ? track_named(loaded.project, "") : &find_track(loaded.project, track);
  TrialCurves curves{.events = events_at_hand(loaded, job), .bones = loaded.project.inputs.bones};
  curves.frame_rate = loaded.frame_rate();
  for (const BoneSource& bone : loaded.project.bones) {
    curves.anatomy.emplace_back(bone.coordinate_system, bone.anatomy).second.axes = {};
  }
  for (const NamedJoint& joint : joints_of(loaded.project.bones)) curves.angles[joint.name] = joint.angles;
  if (poses == nullptr || !poses->has_keys()) {
    job.warn("it has no poses");
    if (names.empty()) return curves;
  }
  TrialSignals signals(loaded, poses != nullptr ? *poses : NamedTrack{}, contact_threshold_mm, job);
  for (const std::string& name : names.empty() ? signals.usual_names() : names) {
    if (std::ranges::any_of(curves.signals, [&](const Signal& known) { return known.curve.name == name; }))
      continue;
    try {
      if (std::optional<Signal> signal = signals.find(name)) {
        curves.signals.push_back(std::move(*signal));
      } else {
        curves.offered = signals.names();
      }
    } catch (const InputError& error) {
      // One trial that was never tracked must not stop the others.
      job.warn(error.what());
    }
  }
  return curves;
}

}  // namespace

std::vector<EnsembleTrial> trials_in(const std::vector<fs::path>& inputs, RunFiles& files, const Job& job) {
  std::vector<EnsembleTrial> entries;
  for (const fs::path& input : inputs) {
    files.add_input(input, "an input");
    const bool is_table = !is_project_name(input) && !is_subject_name(input);
    const auto table = is_table
                           ? std::optional(HeadedTable(read_text(input, kMaxTableBytes), {"trial", "frame"}))
                           : std::nullopt;
    if (table && !table->column("frame")) {
      std::ranges::move(entries_of(input, *table, job), std::back_inserter(entries));
    } else {
      entries.push_back({input});
    }
  }
  std::vector<fs::path> subjects;
  for (const EnsembleTrial& entry : entries) {
    if (is_subject_name(entry.file)) subjects.push_back(entry.file);
  }
  std::vector<EnsembleTrial> trials;
  for (EnsembleTrial& entry : entries) {
    if (is_subject_name(entry.file) && entry.subject.empty())
      entry.subject = distinct_name(entry.file, subjects);
    files.add_input(entry.file, "a trial of the ensemble");
    add_trials(entry, trials, job);
  }
  return trials;
}

void name_trials(std::vector<EnsembleTrial>& trials) {
  std::map<std::pair<std::string, std::string>, std::vector<fs::path>> by_subject;
  std::set<fs::path> seen;
  for (const EnsembleTrial& trial : trials) {
    if (!trial.held && !seen.insert(real_path(trial.file)).second)
      throw InputError(trial.file, "it is among the trials twice, and would count twice; list it once");
    by_subject[{trial.group, trial.subject}].push_back(trial.file);
  }
  std::set<std::array<std::string, 3>> taken;
  for (EnsembleTrial& trial : trials) {
    if (trial.name.empty())
      trial.name = distinct_name(trial.file, by_subject.at({trial.group, trial.subject}));
    if (!taken.insert({trial.group, trial.subject, trial.name}).second)
      trial.name = utf8_from_path(trial.file);
  }
}

TrialCurves read_trial_curves(const EnsembleTrial& trial, const std::vector<std::string>& names,
                              const std::string& track, double contact_threshold_mm, const Job& job) {
  TrialCurves curves = trial.held || is_project_name(trial.file)
                           ? read_project_curves(trial, names, track, contact_threshold_mm, job)
                           : read_table(trial.file, names);
  if (!trial.events.empty())
    curves.events = all_events(
        read_events(trial.events,
                    {trial.name, utf8_from_path(trial.file.stem()), utf8_from_path(trial.file.filename())},
                    trial.subject),
        curves.events);
  return curves;
}

}  // namespace bonetrack
