#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libtracker/figure/colours.h"
#include "libtracker/figure/panels.h"

namespace bonetrack {
namespace {

/// From the map's x and y to the page.
struct Projection {
  Vec2 middle{};
  Vec2 place{};
  double scale = 1;

  Vec2 operator()(const Vec3& point) const {
    return {place.x + scale * (point.x - middle.x), place.y - scale * (point.y - middle.y)};
  }
};

Projection fitted(const Mesh& surface, const Area& area) {
  Vec2 low{kNoValue, kNoValue};
  Vec2 high = low;
  for (const auto& corners : surface.triangles) {
    for (const int corner : corners) {
      const Vec3& point = surface.vertices[corner];
      low = {std::fmin(low.x, point.x), std::fmin(low.y, point.y)};
      high = {std::fmax(high.x, point.x), std::fmax(high.y, point.y)};
    }
  }
  return {{(low.x + high.x) / 2, (low.y + high.y) / 2},
          {(area.left + area.right) / 2, (area.top + area.bottom) / 2},
          std::min(area.width() / (high.x - low.x), area.height() / (high.y - low.y))};
}

/// A place on the page, and the distance there.
using Corner = std::pair<Vec2, double>;

/// The part of a polygon where the distance is above `level` if `side` is 1, or below it if that is -1.
std::vector<Corner> clipped(const std::vector<Corner>& polygon, double level, double side) {
  std::vector<Corner> part;
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    const auto& [from, first] = polygon[index];
    const auto& [to, second] = polygon[(index + 1) % polygon.size()];
    const bool is_within = side * (first - level) >= 0;
    if (is_within) part.push_back(polygon[index]);
    if (is_within == (side * (second - level) >= 0)) continue;
    const double share = (level - first) / (second - first);
    part.push_back({{std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)}, level});
  }
  return part;
}

void draw_facet(Canvas& canvas, const std::vector<Corner>& polygon, double greatest, double light) {
  if (polygon.size() < 3) return;
  // The outline closes the seams that smoothing leaves between neighbours.
  DrawnShape shape{.is_filled = true, .width = 0.3};
  double sum = 0;
  for (const auto& [place, distance] : polygon) {
    shape.points.push_back(place);
    sum += distance;
  }
  shape.colour = distance_colour(sum / static_cast<double>(polygon.size()), greatest);
  // Shading would change what a colour means, so only the grey shows the shape.
  if (shape.colour == kFarColour) shape.colour[0] = shape.colour[1] = shape.colour[2] = 0.6 + 0.32 * light;
  canvas.drawing.shapes.push_back(std::move(shape));
}

void draw_surface(Canvas& canvas, const SurfaceMap& map, const Projection& project) {
  const std::vector<Vec3>& vertices = map.surface.vertices;
  std::vector<std::array<int, 3>> triangles = map.surface.triangles;
  std::ranges::stable_sort(triangles, {}, [&](const std::array<int, 3>& corners) {
    return vertices[corners[0]].z + vertices[corners[1]].z + vertices[corners[2]].z;
  });
  for (const auto& [a, b, c] : triangles) {
    const Vec3 normal = cross(vertices[b] - vertices[a], vertices[c] - vertices[a]);
    if (!(normal.z > 0)) continue;
    std::vector<Corner> whole;
    for (const int corner : {a, b, c}) {
      const double distance = map.distances[corner];
      whole.emplace_back(project(vertices[corner]), std::isnan(distance) ? 1.1 * map.greatest : distance);
    }
    // The colour jumps at both ends of the scale, where whole triangles would leave a jagged rim.
    for (const std::vector<Corner>& part :
         {clipped(whole, map.greatest, 1), clipped(clipped(whole, map.greatest, -1), 0, 1),
          clipped(whole, 0, -1)})
      draw_facet(canvas, part, map.greatest, normal.z / norm(normal));
  }
}

void draw_path(Canvas& canvas, const std::vector<Vec2>& points) {
  if (points.empty()) return;
  std::vector<Vec2> line = points;
  line.push_back({points.back().x + 0.01, points.back().y});
  canvas.drawing.shapes.push_back({line, rgba(0xffffff), false, 2.2});
  canvas.drawing.shapes.push_back({line, rgba(0x000000), false, 1});
}

void draw_colour_scale(Canvas& canvas, const Area& area, const Panel& panel) {
  constexpr int kSteps = 48;
  const double greatest = panel.map->greatest;
  const Area bar{area.left, area.top + 4, area.left + 7, area.bottom - 18};
  for (int step = 0; step < kSteps; ++step) {
    canvas.fill({bar.left, bar.top, bar.right, bar.bottom - bar.height() * step / kSteps},
                distance_colour(greatest * (step + 0.5) / kSteps, greatest));
  }
  for (const auto& [value, label] : round_ticks(0, greatest, greatest * 13 / std::max(bar.height(), 26.0))) {
    const double y = bar.bottom - bar.height() * value / greatest;
    canvas.line({bar.right, y}, {bar.right + 2, y});
    canvas.write({label, {bar.right + 4, y + 2.5}, 0, kSmallTextSize});
  }
  canvas.fill({bar.left, bar.bottom + 6, bar.right, bar.bottom + 13}, kOverlapColour);
  canvas.write({"< 0", {bar.right + 4, bar.bottom + 12}, 0, kSmallTextSize});
  canvas.write({.text = panel.y_label,
                .place = {area.right - 4, (bar.top + bar.bottom) / 2},
                .anchor = 0.5,
                .runs_upwards = true},
               area.height());
}

/// The axes' directions, a scale bar, and what the line is.
void draw_key(Canvas& canvas, const Area& area, const SurfaceMap& map, double scale) {
  const Vec2 origin{area.left + 20, area.bottom - 36};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 direction = map.axes.column(axis);
    if (std::abs(direction.z) > 0.85) continue;
    canvas.line(origin, {origin.x + 11 * direction.x, origin.y - 11 * direction.y});
    canvas.write(
        {{"xyz"[axis]}, {origin.x + 17 * direction.x, origin.y - 17 * direction.y + 2}, 0.5, kSmallTextSize});
  }
  const double length_mm = round_step(12 / scale);
  const double y = area.bottom - 6;
  const double end = area.left + 6 + scale * length_mm;
  canvas.drawing.shapes.push_back({{{area.left + 6, y}, {end, y}}, canvas.ink.text, false, 1.2});
  canvas.write({fmt::format("{:g} mm", length_mm), {end + 4, y + 2.5}, 0, kSmallTextSize});
  if (map.path.empty()) return;
  draw_path(canvas, {{end + 36, y}, {end + 46, y}});
  canvas.write({map.path_label, {end + 50, y + 2.5}, 0, kSmallTextSize}, area.right - end - 50);
}

}  // namespace

void draw_map(Canvas& canvas, const Area& area, const Panel& panel) {
  constexpr double kScaleWidth = 42;
  const SurfaceMap& map = *panel.map;
  const Area picture{area.left + 34, area.top + 2, area.right - kScaleWidth - 6, area.bottom - 16};
  if (picture.width() < 10 || picture.height() < 10 || map.surface.triangles.empty()) return;
  const Projection project = fitted(map.surface, picture);
  draw_surface(canvas, map, project);
  std::vector<Vec2> run;
  for (const Vec3& point : map.path) {
    std::isnan(point.x) ? draw_path(canvas, std::exchange(run, {})) : run.push_back(project(point));
  }
  draw_path(canvas, run);
  draw_colour_scale(canvas, {area.right - kScaleWidth, area.top, area.right, area.bottom - 8}, panel);
  draw_key(canvas, area, map, project.scale);
}

}  // namespace bonetrack
