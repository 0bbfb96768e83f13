#include "libtracker/figure/layout.h"

#include <algorithm>
#include <sstream>

#include "libtracker/figure/colours.h"
#include "libtracker/figure/panels.h"

namespace bonetrack {
namespace {

constexpr double kMargin = 3;
constexpr double kLineHeight = 11;
constexpr double kNarrowestPanel = 122;

std::vector<std::string> labels_of(const Figure& figure) {
  std::vector<std::string> labels;
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      if (!series.label.empty() && std::ranges::count(labels, series.label) == 0)
        labels.push_back(series.label);
    }
  }
  return labels;
}

/// Each has a line's style, or a filled one.
std::vector<std::pair<std::string, DrawnShape>> legend_of(const Figure& figure,
                                                          const std::vector<std::string>& labels,
                                                          const Ink& ink) {
  std::vector<std::pair<std::string, DrawnShape>> entries;
  for (int index = 0;
       index < std::ssize(labels) && std::ranges::none_of(figure.panels, &Panel::has_own_legend); ++index)
    entries.emplace_back(labels[index], series_style(index, ink));
  const auto in_any_panel = [&](const auto& holds) { return std::ranges::any_of(figure.panels, holds); };
  const auto has_band = [](const Series& series) {
    return std::ranges::any_of(series.spread, [](double spread) { return spread > 0; });
  };
  if (in_any_panel([&](const Panel& panel) { return std::ranges::any_of(panel.series, has_band); })) {
    Rgba colour = series_style(0, ink).colour;
    colour[3] = kBandOpacity;
    entries.emplace_back(figure.spread_label, DrawnShape{.colour = colour, .is_filled = true});
  }
  for (const Stretch::Kind kind : {Stretch::Kind::kSuspect, Stretch::Kind::kMissing}) {
    const auto is_shown = [&](const Stretch& one) {
      return one.kind == kind && one.to > figure.x_range[0] && one.from < figure.x_range[1];
    };
    if (in_any_panel([&](const Panel& panel) { return std::ranges::any_of(panel.stretches, is_shown); }))
      entries.emplace_back(
          figure.stretch_labels[static_cast<int>(kind)],
          DrawnShape{.colour = stretch_colour(kind, figure.is_of_many_trials), .is_filled = true});
  }
  return entries;
}

/// Returns where it ends.
double draw_legend(Canvas& canvas, const Figure& figure, const std::vector<std::string>& labels, double top) {
  constexpr double kSwatch = 18;
  const double right = canvas.drawing.width - kMargin;
  double x = right;
  for (auto& [label, style] : legend_of(figure, labels, canvas.ink)) {
    const double width = kSwatch + 14 + text_width(label, kSmallTextSize);
    if (x + width - 10 > right) {
      x = kMargin + 2;
      top += kLineHeight;
    }
    const double y = top - kLineHeight / 2;
    if (style.is_filled) {
      canvas.fill({x, y - 3.5, x + kSwatch, y + 3.5}, style.colour);
    } else {
      style.points = {{x, y}, {x + kSwatch, y}};
      canvas.drawing.shapes.push_back(style);
    }
    canvas.write({label, {x + kSwatch + 4, y + 2.5}, 0, kSmallTextSize}, right - x - kSwatch - 4);
    x += width;
  }
  return top;
}

/// Broken at spaces. `room` is in the height of its letters.
std::vector<std::string> lines_of(const std::string& text, double room) {
  std::vector<std::string> lines;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (lines.empty() || text_width(lines.back() + ' ' + word, 1) > room) {
      lines.push_back(word);
    } else {
      lines.back() += ' ' + word;
    }
  }
  return lines;
}

/// Its letter, and its title or its legend.
void draw_heading(Canvas& canvas, const Figure& figure, int index, const Vec2& corner, double width) {
  const Panel& panel = figure.panels[index];
  if (figure.has_letters)
    canvas.write({.text = {static_cast<char>('a' + index)},
                  .place = {corner.x + 3, corner.y + 9},
                  .size = 9,
                  .is_bold = true});
  canvas.write({.text = panel.title,
                .place = {corner.x + width / 2 + 12, corner.y + 9},
                .anchor = 0.5,
                .is_bold = true},
               width - 28);
  double x = corner.x + 38;
  for (int line = 0; panel.has_own_legend && line < std::ssize(panel.series); ++line) {
    DrawnShape style = series_style(line, canvas.ink);
    style.points = {{x, corner.y + 6.5}, {x + 14, corner.y + 6.5}};
    canvas.drawing.shapes.push_back(style);
    canvas.write({panel.series[line].label, {x + 17, corner.y + 9}, 0, kSmallTextSize});
    x += 25 + text_width(panel.series[line].label, kSmallTextSize);
  }
}

}  // namespace

Drawing draw_figure(const Figure& figure, double width, std::optional<double> height, const Ink& ink) {
  Canvas canvas{{.width = width, .title = figure.title}, ink};
  canvas.fill({}, ink.paper);
  double top = kMargin;
  for (const std::string& line : lines_of(figure.title, (width - 4 * kMargin) / 9.8)) {
    canvas.write({.text = line, .place = {kMargin + 2, top + 9}, .size = 9, .is_bold = true},
                 width - 4 * kMargin);
    top += 12;
  }
  const std::vector<std::string> labels = labels_of(figure);
  top = draw_legend(canvas, figure, labels, top) + 2;

  const int count = static_cast<int>(figure.panels.size());
  const int columns =
      std::max(std::min({figure.columns, count, static_cast<int>(width / kNarrowestPanel)}), 1);
  const int rows = std::max((count + columns - 1) / columns, 1);
  const double panel_width = (width - 2 * kMargin) / columns;
  const bool has_titles = figure.has_letters || std::ranges::any_of(figure.panels, [](const Panel& panel) {
                            return !panel.title.empty();
                          });
  const double title_height = has_titles ? kLineHeight : 0;
  const double usual_height = std::clamp(0.8 * panel_width, 120.0, 175.0) + title_height;
  canvas.drawing.height = height.value_or(top + rows * usual_height + kMargin);
  const double panel_height = (canvas.drawing.height - top - kMargin) / rows;
  canvas.drawing.shapes.front().points = {
      {0, 0}, {width, 0}, {width, canvas.drawing.height}, {0, canvas.drawing.height}};

  for (int index = 0; index < count; ++index) {
    const Panel& panel = figure.panels[index];
    const int row = index / columns;
    const Vec2 corner{kMargin + index % columns * panel_width, top + row * panel_height};
    draw_heading(canvas, figure, index, corner, panel_width);
    const Area area{corner.x, corner.y + title_height, corner.x + panel_width, corner.y + panel_height};
    panel.map ? draw_map(canvas, area, panel) : draw_curves(canvas, area, figure, panel, labels);
  }
  return std::move(canvas.drawing);
}

}  // namespace bonetrack
