#pragma once

#include "libtracker/figure/drawing.h"

namespace bonetrack {

struct Area {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
};

inline constexpr double kTextSize = 8;
inline constexpr double kSmallTextSize = 7;
inline constexpr double kAxisLineWidth = 0.6;

/// A drawing while it is made.
struct Canvas {
  Drawing drawing{};
  Ink ink{};

  void fill(const Area& area, const Rgba& colour);
  void line(const Vec2& from, const Vec2& to);
  /// In the ink's colour, and shortened in the middle to fit `room`.
  void write(DrawnText text, double room = 1e9);
  /// Notes in the drawing if it has not.
  bool has_room(const Area& area);
};

/// About that in Helvetica or Arial. No font is at hand where the figure is laid out.
double text_width(const std::string& text, double size);

/// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least);
/// The round values from `low` to `high` that are at least `least_step` apart, with their labels.
std::vector<std::pair<double, std::string>> round_ticks(double low, double high, double least_step);

}  // namespace bonetrack
