#include "libtracker/figure/figure.h"

#include <algorithm>

namespace bonetrack {

std::string unit_symbol(const std::string& unit) {
  if (unit == "degrees") return "°";
  if (unit == "mm2") return "mm²";
  return unit == "percent" ? "%" : unit;
}

std::string axis_label(std::string name, const std::string& unit) {
  std::ranges::replace(name, '_', ' ');
  // "rx" is a symbol.
  if (name.size() > 2 && name[0] >= 'a' && name[0] <= 'z') name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return unit.empty() ? name : name + " (" + unit_symbol(unit) + ")";
}

std::vector<Stretch> stretches_of(const std::vector<double>& marks, Stretch::Kind kind, double first,
                                  double step) {
  std::vector<Stretch> stretches;
  for (int index = 0; index < std::ssize(marks); ++index) {
    if (!(marks[index] > 0)) continue;
    if (index == 0 || !(marks[index - 1] > 0)) stretches.push_back({kind, first + (index - 0.5) * step});
    stretches.back().to = first + (index + 0.5) * step;
  }
  return stretches;
}

Series series_of(const Curve& curve, std::string label, double step) {
  Series series{.label = std::move(label), .y = curve.values};
  for (int index = 0; index < std::ssize(curve.values); ++index) series.x.push_back(index * step);
  return series;
}

Figure figure_by_unit(const Curves& curves, const Curve& suspect) {
  Figure figure{.x_label = "Frame", .x_range = {-0.5, 0.5}, .x_is_whole = true};
  for (const Curve& curve : curves) {
    auto panel = std::ranges::find(figure.panels, curve.unit, &Panel::y_label);
    if (panel == figure.panels.end())
      panel = figure.panels.insert(
          panel, {.y_label = curve.unit, .stretches = stretches_of(suspect.values, Stretch::Kind::kSuspect)});
    panel->series.push_back(series_of(curve, curve.name));
    figure.x_range[1] = std::max(figure.x_range[1], static_cast<double>(curve.values.size()) - 0.5);
  }
  return figure;
}

}  // namespace bonetrack
