#include "libtracker/workflows/ensemble.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/base/parallel.h"
#include "libtracker/base/strings.h"
#include "libtracker/workflows/ensemble_cycles.h"
#include "libtracker/workflows/signals.h"

namespace bonetrack {
namespace {

/// In the order in which they first come. A trial that lacks one gets a warning.
std::vector<std::string> signals_of(const std::vector<EnsembleTrial>& trials,
                                    const std::vector<Contribution>& parts, const EnsembleSettings& settings,
                                    const Job& job) {
  std::vector<std::string> names;
  std::vector<std::string> offered;
  for (const Contribution& part : parts) {
    std::ranges::copy_if(part.signals, std::back_inserter(names),
                         [&](const std::string& name) { return std::ranges::count(names, name) == 0; });
    if (offered.empty()) offered = part.offered;
  }
  for (const std::string& name : settings.signals) {
    if (std::ranges::count(names, name) == 0 && !offered.empty())
      throw InputError(unknown_signal_text(name, offered));
  }
  if (names.empty())
    throw InputError(
        "no signal is chosen, and no trial has poses of a stored joint or ligament; choose a signal, or "
        "store one of those");
  for (std::size_t index = 0; index < parts.size(); ++index) {
    std::vector<std::string> lacking = names;
    std::erase_if(
        lacking, [&](const std::string& name) { return std::ranges::count(parts[index].signals, name) > 0; });
    if (!lacking.empty() && (parts[index].warnings.empty() || !parts[index].signals.empty()))
      job.warn(fmt::format("{}: it is left out of {}, which it does not have", trials[index].file.string(),
                           fmt::join(lacking, ", ")));
  }
  return names;
}

void name_lone_subject(std::vector<EnsembleTrial>& trials) {
  for (EnsembleTrial& trial : trials) {
    if (trial.subject.empty()) trial.subject = "subject";
    if (trial.group.empty()) trial.group = "all";
  }
}

void warn_of_mixed_bones(const std::vector<bool>& is_unnamed, const std::vector<Contribution>& parts,
                         const Job& job) {
  const std::vector<Stamps>* first = nullptr;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (!is_unnamed[index]) continue;
    if (first != nullptr && (first->empty() || *first != parts[index].bones))
      return job.warn(
          "the trials that name no subject count as one subject's; for several, give a list with a column "
          "'subject'");
    first = &parts[index].bones;
  }
}

void warn_of_like_names(const std::vector<EnsembleTrial>& trials, const Job& job) {
  for (const auto& [kind, name] :
       {std::pair("subjects", &EnsembleTrial::subject), {"groups", &EnsembleTrial::group}}) {
    std::map<std::string, std::set<std::string>> spellings;
    for (const EnsembleTrial& trial : trials) spellings[lower_case(trial.*name)].insert(trial.*name);
    for (const auto& [lower, all] : spellings) {
      if (all.size() > 1)
        job.warn(fmt::format("'{}' count as different {}; if they are one, spell them alike",
                             fmt::join(all, "' and '"), kind));
    }
  }
}

void warn_of_mixed_angles(const std::vector<Contribution>& parts, const Job& job) {
  std::map<std::string, std::set<std::string>> by_joint;
  for (const Contribution& part : parts) {
    for (const auto& [joint, angles] : part.angles) by_joint[joint].insert(angles);
  }
  for (const auto& [joint, all] : by_joint) {
    if (all.size() > 1)
      job.warn(fmt::format(
          "the joint {} has other angles in some trials than in others ({}); store it alike in all",
          excerpt(joint), fmt::join(all, ", ")));
  }
}

void warn_of_mixed_anatomy(const std::vector<EnsembleTrial>& trials, const std::vector<Contribution>& parts,
                           const Job& job) {
  const auto is_same = [](const auto& one, const auto& other) {
    return one.second == other.second && one.first.has_value() == other.first.has_value() &&
           (!one.first || pose_error(*one.first, *other.first, {}).within(1e-3, 1e-3));
  };
  std::map<std::string, std::size_t> firsts;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (parts[index].anatomy.empty() || parts[index].cycles.empty()) continue;
    const std::size_t first = firsts.try_emplace(trials[index].subject, index).first->second;
    if (parts[index].bones == parts[first].bones &&
        !std::ranges::equal(parts[index].anatomy, parts[first].anatomy, is_same))
      job.warn(
          fmt::format("the trials {} and {} of one subject differ in their axes, joints or ligaments; give "
                      "the same to all its trials",
                      trials[first].name, trials[index].name));
  }
}

double mean_value(const CycleCurve& curve) {
  double sum = 0;
  for (std::size_t point = 0; point < curve.mean.size(); ++point)
    sum += curve.count[point] > 0 ? curve.mean[point] : 0;
  return sum / std::accumulate(curve.count.begin(), curve.count.end(), 0.0);
}

/// An angle of 179 degrees and one of -179 have no mean of 0.
void bring_into_one_turn(std::vector<EnsembleCurve>& cycles) {
  double anchor = kNoValue;
  for (EnsembleCurve& cycle : cycles) {
    if (cycle.unit != cycles.front().unit)
      throw InputError(fmt::format("{} is in {} in the trial {}, and in {} in {}", cycle.signal,
                                   excerpt(cycle.unit), cycle.trial, excerpt(cycles.front().unit),
                                   cycles.front().trial));
    const double own = mean_value(cycle.values);
    if (cycle.unit != "degrees" || std::isnan(own)) continue;
    if (std::isnan(anchor)) anchor = own;
    for (double& value : cycle.values.mean) value += 360 * std::round((anchor - own) / 360);
  }
}

/// The means of the curves of the level below, in the order in which their owners first come.
std::vector<EnsembleCurve> means_at(Level level, const std::vector<EnsembleCurve>& below) {
  std::vector<EnsembleCurve> owners;
  std::vector<std::vector<CycleCurve>> parts;
  std::map<std::array<std::string, 3>, std::size_t> places;
  for (const EnsembleCurve& curve : below) {
    EnsembleCurve owner{level,
                        curve.group,
                        level == Level::kGroup ? "" : curve.subject,
                        level == Level::kTrial ? curve.trial : "",
                        0,
                        curve.signal,
                        curve.unit};
    const auto [place, is_new] = places.try_emplace({owner.group, owner.subject, owner.trial}, owners.size());
    if (is_new) {
      owners.push_back(std::move(owner));
      parts.emplace_back();
    }
    parts[place->second].push_back(curve.values);
  }
  for (std::size_t index = 0; index < owners.size(); ++index) owners[index].values = mean_of(parts[index]);
  return owners;
}

/// Empty if any cycle counts. Else one warning becomes the error, so that it is not said twice.
std::optional<std::string> take_cause_of_nothing(std::vector<Contribution>& parts) {
  for (const Contribution& part : parts) {
    if (std::ranges::any_of(
            part.cycles, [](const EnsembleCurve& cycle) { return std::ranges::max(cycle.values.count) > 0; }))
      return std::nullopt;
  }
  const auto warned =
      std::ranges::find_if(parts, [](const Contribution& part) { return !part.warnings.empty(); });
  if (warned == parts.end()) return "no cycle is left";
  std::string cause = "no cycle is left: " + warned->warnings.back();
  warned->warnings.pop_back();
  return cause;
}

void give_events(std::vector<EnsembleTrial>& trials, const std::vector<std::filesystem::path>& events) {
  if (events.size() > 1 && events.size() != trials.size())
    throw InputError(fmt::format("--events is given {} times for {} trials; give it once, or once for each",
                                 events.size(), trials.size()));
  for (std::size_t index = 0; !events.empty() && index < trials.size(); ++index) {
    if (!trials[index].events.empty())
      throw InputError(trials[index].file,
                       "its list names its events already; give them there or with --events, not both");
    trials[index].events = events[index % events.size()];
  }
}

}  // namespace

void declare(OptionTable& table, EnsembleSettings& settings) {
  table.add(settings.signals, {.name = "--signal",
                               .help = "Such as knee.flexion, or a table's column; once for each. Without "
                                       "it, the stored joints' angles and "
                                       "the ligaments' lengths",
                               .value_name = "SIGNAL"});
  table.add(settings.start, {.name = "--start",
                             .help = "The event that starts a cycle; without it each trial is one cycle",
                             .value_name = "EVENT"});
  table.add(settings.end, {.name = "--end",
                           .help = "The event that ends one, in place of the next start",
                           .value_name = "EVENT"});
  table.add(
      settings.events,
      {.name = "--events",
       .help = "A table of events with the columns event and frame: once for all trials, or once for each",
       .value_name = "F.csv"});
  table.add(settings.points,
            {.name = "--points", .help = "The points from 0 to 100%", .least = 2, .greatest = 10001});
  table.add(settings.longest_gap_percent,
            {.name = "--max-gap",
             .help = "Leave out a cycle with a longer gap of missing or suspect values, in percent of it",
             .least = 0,
             .greatest = 100});
  table.add(settings.length_ratio,
            {.name = "--max-length-ratio",
             .help = "Leave out a cycle that is this many times longer or shorter than its trial's others",
             .least = 1});
  table.add(settings.include_suspect,
            {.name = "--include-suspect", .help = "Let suspect poses count in the means"});
  table.add(settings.level, {.name = "--level",
                             .help = "Only this level's rows in the table, and its curves in a figure",
                             .choices = {kLevelNames.begin(), kLevelNames.end()}});
  table.add(settings.track, {.name = "--track",
                             .help = "Which track of each project, in place of its current one",
                             .value_name = "NAME"});
  table.add(settings.contact_threshold_mm, contact_threshold_option());
}

Ensemble ensemble_of(std::vector<EnsembleTrial> trials, const EnsembleSettings& settings, RunFiles& files,
                     const Job& job) {
  if (settings.end && !settings.start) throw InputError("an end needs a start; give --start");
  give_events(trials, settings.events);
  std::vector<bool> is_unnamed;
  for (const EnsembleTrial& trial : trials) {
    is_unnamed.push_back(trial.subject.empty());
    files.add_input(trial.file, "a trial of the ensemble");
    files.add_input(trial.events, "a file of events");
  }
  name_lone_subject(trials);
  name_trials(trials);
  std::vector<Contribution> parts(trials.size());
  parallel_steps(static_cast<int>(trials.size()), job,
                 [&](int index) { parts[index] = contribution_of(trials[index], settings, job.stop); });
  Ensemble ensemble{.settings = settings};
  if (job.stopped()) return ensemble;
  compare_lengths(trials, parts, settings);
  const std::optional<std::string> refusal = take_cause_of_nothing(parts);
  for (const Contribution& part : parts) {
    for (const std::string& warning : part.warnings) job.warn(warning);
  }
  warn_of_mixed_bones(is_unnamed, parts, job);
  warn_of_like_names(trials, job);
  warn_of_mixed_angles(parts, job);
  warn_of_mixed_anatomy(trials, parts, job);
  for (const std::string& signal : signals_of(trials, parts, settings, job)) {
    std::vector<EnsembleCurve> curves;
    for (const Contribution& part : parts)
      std::ranges::copy_if(part.cycles, std::back_inserter(curves),
                           [&](const EnsembleCurve& cycle) { return cycle.signal == signal; });
    bring_into_one_turn(curves);
    for (const Level level : {Level::kTrial, Level::kSubject, Level::kGroup}) {
      std::vector<EnsembleCurve> means = means_at(level, curves);
      std::ranges::move(std::exchange(curves, std::move(means)), std::back_inserter(ensemble.curves));
    }
    std::ranges::move(curves, std::back_inserter(ensemble.curves));
  }
  if (refusal) throw InputError(*refusal);
  return ensemble;
}

}  // namespace bonetrack
