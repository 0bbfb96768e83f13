#include "libtracker/io/export/svg_plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace bonetrack {
namespace {

constexpr double kLeft = 56;
constexpr double kRight = 470;
constexpr double kTop = 30;
constexpr double kBottom = 170;
constexpr std::array kColours{"#d55e00", "#009e73", "#0072b2"};

/// Maps values onto the picture.
struct Scale {
  double low = 0;
  double high = 1;
  double from = 0;
  double to = 1;

  double operator()(double value) const { return from + (to - from) * (value - low) / (high - low); }

  /// A few round values, at least `least_step` apart.
  [[nodiscard]] std::vector<double> ticks(double least_step) const {
    const double wanted = std::max((high - low) / 6, least_step);
    const double power = std::pow(10, std::floor(std::log10(wanted)));
    const double step = power * (wanted <= power       ? 1
                                 : wanted <= 2 * power ? 2
                                 : wanted <= 5 * power ? 5
                                                       : 10);
    std::vector<double> values;
    for (double i = std::ceil(low / step); i * step <= high; ++i) values.push_back(i * step + 0.0);
    return values;
  }
};

Scale value_scale(std::span<const Curve> curves) {
  double low = 0;
  double high = 0;
  for (const Curve& curve : curves) {
    for (const double value : curve.values) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  const double margin = std::max(0.05 * (high - low), 1e-3);
  return {low - margin, high + margin, kBottom, kTop};
}

/// Each stretch begins with a line of no length, so that a lone value shows as a dot.
std::string path_of(const Curve& curve, const Scale& x, const Scale& y) {
  std::string path;
  bool drawing = false;
  for (int frame = 0; frame < std::ssize(curve.values); ++frame) {
    const bool known = std::isfinite(curve.values[frame]);
    if (known)
      path += fmt::format("{}{:.1f} {:.1f}{}", drawing ? 'L' : 'M', x(frame), y(curve.values[frame]),
                          drawing ? "" : "h0");
    drawing = known;
  }
  return path;
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    result += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return result;
}

std::string svg_plot(const std::string& title, std::span<const Curve> curves, const FrameSpan& shown,
                     std::span<const FrameSpan> marked) {
  const Scale x{shown.first - 0.5, shown.second + 0.5, kLeft, kRight};
  const Scale y = value_scale(curves);
  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 480 204" role="img" aria-label="{0}" font-size="11"><text x="{1}" y="18" font-weight="bold">{0}</text>)",
      escaped(title), kLeft);
  for (const auto& [first, last] : marked) {
    svg += fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="#fbd9d3"/>)",
                       x(first - 0.5), kTop, std::max(x(last + 0.5) - x(first - 0.5), 1.0), kBottom - kTop);
  }
  for (const double tick : y.ticks(0)) {
    svg += fmt::format(
        R"(<path d="M{0} {1:.1f}H{2}" stroke="#ddd"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4:g}</text>)",
        kLeft, y(tick), kRight, kLeft - 6, tick);
  }
  for (const double tick : x.ticks(1))
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g}</text>)", x(tick), kBottom + 14,
                       tick);
  svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">frame</text>)", (kLeft + kRight) / 2,
                     kBottom + 28);
  std::string legend;
  for (int i = 0; i < std::ssize(curves); ++i) {
    svg += fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="1.8" stroke-linecap="round"/>)",
                       path_of(curves[i], x, y), kColours.at(i));
    legend += fmt::format(R"(<tspan dx="{}" fill="{}">{}</tspan>)", i == 0 ? 0 : 14, kColours.at(i),
                          escaped(curves[i].name));
  }
  svg += fmt::format(R"(<text x="{}" y="18" text-anchor="end" font-weight="bold">{}</text>)", kRight, legend);
  return svg + "</svg>\n";
}

}  // namespace bonetrack
