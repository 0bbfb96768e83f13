#include <algorithm>

#include "libtracker/figure/colours.h"
#include "libtracker/figure/panels.h"

namespace bonetrack {
namespace {

struct Axes {
  Area area{};
  std::array<double, 2> x_range{};
  std::array<double, 2> y_range{};

  [[nodiscard]] double x(double value) const {
    return area.left + area.width() * (value - x_range[0]) / (x_range[1] - x_range[0]);
  }
  [[nodiscard]] double y(double value) const {
    return area.bottom -
           area.height() * std::clamp((value - y_range[0]) / (y_range[1] - y_range[0]), 0.0, 1.0);
  }
  [[nodiscard]] bool shows(double value) const { return value >= x_range[0] && value <= x_range[1]; }
};

std::array<double, 2> range_of(const Panel& panel, const Axes& axes, bool shows_whole_bands) {
  std::array lines{kNoValue, kNoValue};
  std::array bands = lines;
  for (const Series& series : panel.series) {
    for (std::size_t index = 0; index < series.y.size(); ++index) {
      const double value = series.y[index];
      if (!std::isfinite(value) || !axes.shows(series.x[index])) continue;
      const double spread = series.spread.empty() ? 0 : std::fmax(series.spread[index], 0);
      lines = {std::fmin(lines[0], value), std::fmax(lines[1], value)};
      bands = {std::fmin(bands[0], value - spread), std::fmax(bands[1], value + spread)};
    }
  }
  if (std::isnan(lines[0])) return {0, 1};
  // One wild uncertainty must not flatten the curve.
  const double reach = shows_whole_bands ? 1e300 : std::max(3 * (lines[1] - lines[0]), 5.0);
  const double low = std::max(bands[0], lines[0] - reach);
  const double high = std::min(bands[1], lines[1] + reach);
  const double size = std::max(std::abs(low), std::abs(high));
  const double margin = high - low > 1e-6 * size + 1e-9 ? 0.06 * (high - low) : std::max(0.05 * size, 1.0);
  // An area or a force that is 0 throughout cannot be less.
  return {size == 0 ? -0.06 : low - margin, high + margin};
}

/// Of each run of points that no printer could tell apart in x, the lowest and the highest stay.
std::vector<Vec2> thinned(const std::vector<Vec2>& points) {
  constexpr double kFinest = 0.3;
  std::vector<Vec2> kept;
  for (auto first = points.begin(); first != points.end();) {
    const auto end =
        std::find_if(first, points.end(), [&](const Vec2& point) { return point.x - first->x > kFinest; });
    const auto [low, high] = std::ranges::minmax_element(first, end, {}, &Vec2::y);
    kept.push_back(*std::min(low, high));
    if (low != high) kept.push_back(*std::max(low, high));
    first = end;
  }
  return kept;
}

/// The runs of the line that lies `spreads` times its spread above a series.
std::vector<std::vector<Vec2>> runs_of(const Series& series, const Axes& axes, double spreads) {
  std::vector<std::vector<Vec2>> runs(1);
  for (std::size_t index = 0; index < series.y.size(); ++index) {
    const double value = series.y[index] + (spreads == 0 ? 0 : spreads * series.spread[index]);
    if (std::isfinite(value) && axes.shows(series.x[index])) {
      runs.back().push_back({axes.x(series.x[index]), axes.y(value)});
    } else if (!runs.back().empty()) {
      runs.emplace_back();
    }
  }
  if (runs.back().empty()) runs.pop_back();
  std::ranges::transform(runs, runs.begin(), thinned);
  return runs;
}

void draw_band(Canvas& canvas, const Axes& axes, const Series& series, Rgba colour) {
  colour[3] = kBandOpacity;
  std::vector<std::vector<Vec2>> above = runs_of(series, axes, 1);
  const std::vector<std::vector<Vec2>> below = runs_of(series, axes, -1);
  for (std::size_t run = 0; run < above.size(); ++run) {
    above[run].insert(above[run].end(), below[run].rbegin(), below[run].rend());
    canvas.drawing.shapes.push_back({std::move(above[run]), colour, true});
  }
}

void draw_line(Canvas& canvas, const Axes& axes, const Series& series, const DrawnShape& style) {
  for (std::vector<Vec2>& run : runs_of(series, axes, 0)) {
    DrawnShape& shape = canvas.drawing.shapes.emplace_back(style);
    if (run.size() == 1) {
      // A lone value is a dot.
      run.push_back({run[0].x + 0.01, run[0].y});
      shape = {.colour = style.colour, .width = 2 * style.width};
    }
    shape.points = std::move(run);
  }
}

void draw_stretches(Canvas& canvas, const Axes& axes, const Panel& panel, bool are_partial) {
  constexpr double kStripHeight = 2.5;
  for (const auto& [kind, from, to] : panel.stretches) {
    if (to <= axes.x_range[0] || from >= axes.x_range[1]) continue;
    Area area = axes.area;
    area.left = std::max(axes.x(from), area.left);
    // Never so thin that it is lost in a long trial.
    area.right = std::max(std::min(axes.x(to), area.right), area.left + 1);
    if (are_partial) {
      area.bottom -= kind == Stretch::Kind::kMissing ? kStripHeight : 0;
      area.top = area.bottom - kStripHeight;
    }
    canvas.fill(area, stretch_colour(kind, are_partial));
  }
}

void draw_x_axis(Canvas& canvas, const Axes& axes, const Figure& figure) {
  const Area& area = axes.area;
  const double least_step = (axes.x_range[1] - axes.x_range[0]) * 24 / std::max(area.width(), 48.0);
  for (const auto& [value, label] :
       round_ticks(axes.x_range[0], axes.x_range[1], std::max(least_step, figure.x_is_whole ? 1.0 : 0.0))) {
    const double x = axes.x(value);
    canvas.line({x, area.bottom}, {x, area.bottom + 2.5});
    canvas.write({label, {x, area.bottom + 10}, 0.5, kSmallTextSize});
  }
  canvas.line({area.left, area.bottom}, {area.right, area.bottom});
  canvas.write({figure.x_label, {(area.left + area.right) / 2, area.bottom + 20}, 0.5}, area.width());
}

void draw_moments(Canvas& canvas, const Axes& axes, const Figure& figure, bool with_labels) {
  double taken = -1e9;
  for (const auto& [label, value] : figure.moments) {
    if (!axes.shows(value)) continue;
    const double x = axes.x(value);
    canvas.drawing.shapes.push_back(
        {{{x, axes.area.top}, {x, axes.area.bottom}}, canvas.ink.text, false, 0.4, {1.5, 2}});
    const double width = text_width(label, 6);
    const double left = std::max(std::min(x - width / 2, axes.area.right + 6 - width), axes.area.left - 20);
    if (!with_labels || left < taken + 3) continue;
    taken = left + width;
    canvas.write({.text = label, .place = {left, axes.area.top - 2}, .size = 6}, axes.area.right + 8 - left);
  }
}

}  // namespace

Rgba stretch_colour(Stretch::Kind kind, bool is_partial) {
  const double opacity = is_partial ? 0.9 : 0.3;
  return kind == Stretch::Kind::kSuspect ? rgba(0xf0b400, opacity) : rgba(0x808080, opacity);
}

void draw_curves(Canvas& canvas, const Area& area, const Figure& figure, const Panel& panel,
                 const std::vector<std::string>& labels) {
  Axes axes{{area.left, area.top + (figure.moments.empty() ? 4 : 9), area.right - 8, area.bottom - 26},
            figure.x_range};
  axes.y_range = range_of(panel, axes, figure.is_of_many_trials);
  const auto ticks =
      round_ticks(axes.y_range[0], axes.y_range[1],
                  (axes.y_range[1] - axes.y_range[0]) * 13 / std::max(axes.area.height(), 52.0));
  double widest = 21;
  for (const auto& tick : ticks) widest = std::max(widest, text_width(tick.second, kSmallTextSize));
  axes.area.left += 17 + widest;
  if (!canvas.has_room(axes.area)) return;
  const double left = axes.area.left;

  for (const auto& [value, label] : ticks) {
    const double y = axes.y(value);
    canvas.drawing.shapes.push_back({{{left, y}, {axes.area.right, y}}, canvas.ink.grid, false, 0.4});
    canvas.line({left - 2.5, y}, {left, y});
    canvas.write({label, {left - 4.5, y + 2.5}, 1, kSmallTextSize});
  }
  draw_stretches(canvas, axes, panel, figure.is_of_many_trials);
  draw_moments(canvas, axes, figure, &panel == &figure.panels.front());
  const auto style_of = [&](const Series& series) {
    const auto found = std::ranges::find(labels, series.label);
    return series_style(found == labels.end() ? 0 : static_cast<int>(found - labels.begin()), canvas.ink);
  };
  for (const Series& series : panel.series) {
    if (!series.spread.empty()) draw_band(canvas, axes, series, style_of(series).colour);
  }
  for (const Series& series : panel.series) draw_line(canvas, axes, series, style_of(series));
  canvas.line({left, axes.area.top}, {left, axes.area.bottom});
  draw_x_axis(canvas, axes, figure);
  canvas.write({.text = panel.y_label,
                .place = {area.left + 9, (axes.area.top + axes.area.bottom) / 2},
                .anchor = 0.5,
                .runs_upwards = true},
               axes.area.height() + 24);
}

}  // namespace bonetrack
