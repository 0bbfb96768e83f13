// A figure as shapes and text, which SVG, Cairo and Qt each only put on their surface. Lengths are in points,
// from the top left.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/geometry/vector.h"

namespace bonetrack {

/// Red, green, blue and opacity, in 0..1.
using Rgba = std::array<double, 4>;

constexpr Rgba rgba(unsigned hex, double opacity = 1) {
  return {(hex >> 16U & 255U) / 255.0, (hex >> 8U & 255U) / 255.0, (hex & 255U) / 255.0, opacity};
}

/// A polygon if it is filled, and else a line with round joins and ends.
struct DrawnShape {
  std::vector<Vec2> points{};
  Rgba colour{};
  bool is_filled = false;
  double width = 0;  ///< Of its line; 0 for a polygon with none.
  std::vector<double> dashes{};
};

struct DrawnText {
  std::string text{};
  Vec2 place{};       ///< On its baseline.
  double anchor = 0;  ///< The share of its length that lies before that place: 0, 0.5 or 1.
  double size = 8;
  Rgba colour{};
  bool is_bold = false;
  bool runs_upwards = false;
};

struct Drawing {
  double width = 0;
  double height = 0;
  std::string title{};
  std::vector<DrawnShape> shapes{};
  std::vector<DrawnText> texts{};  ///< Over the shapes.
  bool is_cramped = false;         ///< A panel had no room, and is left out.
};

/// The colours around the data.
struct Ink {
  Rgba paper = rgba(0xffffff);
  Rgba text = rgba(0x1a1a1a);
  Rgba grid = rgba(0xe6e6e6);
};

}  // namespace bonetrack
