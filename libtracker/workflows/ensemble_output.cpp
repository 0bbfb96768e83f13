#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "libtracker/io/input/json_output.h"
#include "libtracker/io/input/text_cell.h"
#include "libtracker/workflows/ensemble.h"

namespace bonetrack {
namespace {

double percent_at(std::size_t point, int points) {
  return 100.0 * static_cast<double>(point) / (points - 1);
}

/// The one that was asked for; or else the lowest at which each group has one curve, so that its spread is
/// shown.
Level level_to_show(const Ensemble& ensemble) {
  if (const auto& asked = ensemble.settings.level)
    return static_cast<Level>(std::find(kLevelNames.begin(), kLevelNames.end(), *asked) -
                              kLevelNames.begin());
  Level level = Level::kTrial;
  for (const EnsembleCurve& curve : ensemble.curves) {
    if (std::ranges::max(curve.values.count) > 1) level = std::max(level, curve.level);
  }
  return level;
}

/// What its parts are called.
const char* parts_of(Level level) {
  return kLevelNames.at(std::max(static_cast<int>(level) - 1, 0));
}

std::string label_of(const EnsembleCurve& curve, const Ensemble& ensemble, bool has_groups, int most_parts) {
  std::string owner = has_groups ? curve.group : "";
  // Asked for by its level, each curve is one of many.
  if (ensemble.settings.level && curve.level == Level::kSubject) return has_groups ? owner : curve.subject;
  if (ensemble.settings.level && curve.level < Level::kSubject) return owner;
  return fmt::format("{} (n = {} {}{})", owner.empty() ? "Mean" : owner, most_parts, parts_of(curve.level),
                     most_parts == 1 ? "" : "s");
}

void add_stretches(Panel& panel, const CycleCurve& curve, int points) {
  for (const auto& [counts, kind] :
       {std::pair(&curve.suspect, Stretch::Kind::kSuspect), {&curve.missing, Stretch::Kind::kMissing}})
    std::ranges::copy(stretches_of({counts->begin(), counts->end()}, kind, 0, percent_at(1, points)),
                      std::back_inserter(panel.stretches));
}

}  // namespace

std::vector<TidyColumn> tidy_table(const Ensemble& ensemble) {
  std::vector<TidyColumn> table;
  for (const char* name : {"level", "group", "subject", "trial", "cycle", "signal", "unit", "percent", "mean",
                           "sd", "n", "suspect", "missing"})
    table.push_back({name});
  for (const EnsembleCurve& curve : ensemble.curves) {
    const char* level = kLevelNames.at(static_cast<std::size_t>(curve.level));
    if (ensemble.settings.level.value_or(level) != level) continue;
    const CycleCurve& values = curve.values;
    for (std::size_t point = 0; point < values.mean.size(); ++point) {
      auto column = table.begin();
      for (const char* text : {level, curve.group.c_str(), curve.subject.c_str(), curve.trial.c_str()})
        column++->texts.emplace_back(text);
      column++->numbers.push_back(curve.cycle > 0 ? curve.cycle : kNoValue);
      for (const std::string& text : {curve.signal, curve.unit}) column++->texts.push_back(text);
      for (const double number :
           {percent_at(point, ensemble.settings.points), values.mean[point], values.deviation[point],
            1.0 * values.count[point], 1.0 * values.suspect[point], 1.0 * values.missing[point]})
        column++->numbers.push_back(number);
    }
  }
  return table;
}

Figure figure_of(const Ensemble& ensemble) {
  const EnsembleSettings& settings = ensemble.settings;
  const Level level = level_to_show(ensemble);
  Figure figure{.x_label = settings.start ? "Cycle (%)" : "Trial (%)",
                .x_range = {0, 100},
                .spread_label = fmt::format("± SD between {}s", parts_of(level)),
                .is_of_many_trials = true,
                .stretch_labels = {
                    settings.include_suspect ? "Suspect in some cycles" : "Suspect in some cycles, left out",
                    "Missing in some cycles"}};
  std::set<std::string> groups;
  std::map<std::pair<std::string, std::string>, int> most_parts;
  for (const EnsembleCurve& curve : ensemble.curves) {
    groups.insert(curve.group);
    int& most = most_parts[{curve.group, curve.subject}];
    if (curve.level == level) most = std::max(most, std::ranges::max(curve.values.count));
  }
  const std::string* signal = nullptr;
  for (const EnsembleCurve& curve : ensemble.curves) {
    if (curve.level != level) continue;
    if (signal == nullptr || *signal != curve.signal) {
      // "knee.flexion" is the flexion of the knee.
      const std::size_t dot = curve.signal.rfind('.');
      figure.panels.push_back({.y_label = axis_label(curve.signal.substr(dot + 1), curve.unit),
                               .title = dot == std::string::npos ? "" : curve.signal.substr(0, dot)});
    }
    signal = &curve.signal;
    Series series{label_of(curve, ensemble, groups.size() > 1, most_parts.at({curve.group, curve.subject}))};
    for (std::size_t point = 0; point < curve.values.mean.size(); ++point) {
      series.x.push_back(percent_at(point, settings.points));
      series.y.push_back(curve.values.count[point] > 0 ? curve.values.mean[point] : kNoValue);
    }
    if (!settings.level || level == Level::kGroup) series.spread = curve.values.deviation;
    figure.panels.back().series.push_back(std::move(series));
    add_stretches(figure.panels.back(), curve.values, settings.points);
  }
  figure.columns = figure.panels.size() == 4 ? 2 : 3;
  return figure;
}

std::string format_ensemble(const std::filesystem::path& file, const Ensemble& ensemble,
                            const FigureSettings& settings) {
  if (is_figure_name(file)) return format_figure(file, figure_of(ensemble), settings);
  const std::vector<TidyColumn> table = tidy_table(ensemble);
  std::string text;
  for (const TidyColumn& column : table) text += column.name + (&column == &table.back() ? '\n' : ',');
  for (std::size_t row = 0; row < table.front().texts.size(); ++row) {
    for (const TidyColumn& column : table) {
      if (!column.texts.empty()) {
        text += text_cell(column.texts[row]);
      } else if (std::isnan(column.numbers[row])) {
        text += "NaN";
      } else {
        fmt::format_to(std::back_inserter(text), "{:.10g}", column.numbers[row] + 0.0);
      }
      text += &column == &table.back() ? '\n' : ',';
    }
  }
  return text;
}

std::string format_json(const Ensemble& ensemble) {
  Json columns = Json::object();
  for (const TidyColumn& column : tidy_table(ensemble))
    columns[column.name] = column.texts.empty() ? Json(column.numbers) : Json(column.texts);
  return json_line(columns) + '\n';
}

}  // namespace bonetrack
