#include <fmt/core.h>

#include <algorithm>
#include <functional>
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

Projection fitted(const SurfaceMap& map, const Area& area) {
  const Mesh& surface = map.surface;
  Vec2 low{kNoValue, kNoValue};
  Vec2 high = low;
  for (const auto& corners : surface.triangles) {
    for (const int corner : corners) {
      const Vec3& vertex = surface.vertices[corner];
      const Vec3 point = std::min(1.0, map.radius / std::hypot(vertex.x, vertex.y)) * vertex;
      low = {std::fmin(low.x, point.x), std::fmin(low.y, point.y)};
      high = {std::fmax(high.x, point.x), std::fmax(high.y, point.y)};
    }
  }
  return {{(low.x + high.x) / 2, (low.y + high.y) / 2},
          {(area.left + area.right) / 2, (area.top + area.bottom) / 2},
          std::min(area.width() / (high.x - low.x), area.height() / (high.y - low.y))};
}

/// In the map's coordinates, and the distance there.
using Corner = std::pair<Vec3, double>;

/// The part of a polygon where `measure` is not negative.
std::vector<Corner> clipped(const std::vector<Corner>& polygon,
                            const std::function<double(const Corner&)>& measure) {
  std::vector<Corner> part;
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    const Corner& from = polygon[index];
    const Corner& to = polygon[(index + 1) % polygon.size()];
    if (measure(from) >= 0) part.push_back(from);
    if ((measure(from) >= 0) == (measure(to) >= 0)) continue;
    const double share = measure(from) / (measure(from) - measure(to));
    part.emplace_back(from.first + share * (to.first - from.first), std::lerp(from.second, to.second, share));
  }
  return part;
}

std::vector<Corner> between(const std::vector<Corner>& polygon, double least, double greatest) {
  return clipped(clipped(polygon, [&](const Corner& one) { return one.second - least; }),
                 [&](const Corner& one) { return greatest - one.second; });
}

void draw_facet(Canvas& canvas, const std::vector<Corner>& polygon, const Projection& project,
                double greatest, double light) {
  if (polygon.size() < 3) return;
  // The outline closes the seams that smoothing leaves between neighbours.
  DrawnShape shape{.is_filled = true, .width = 0.3};
  double sum = 0;
  for (const auto& [place, distance] : polygon) {
    shape.points.push_back(project(place));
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
      whole.emplace_back(vertices[corner], std::isnan(distance) ? 1.1 * map.greatest : distance);
    }
    whole =
        clipped(whole, [&](const Corner& one) { return map.radius - std::hypot(one.first.x, one.first.y); });
    // The colour jumps at both ends of the scale, where whole triangles would leave a jagged rim.
    const std::array levels{1e9, map.greatest, -kTouchingMm, -1e9};
    for (int band = 0; band < 3; ++band)
      draw_facet(canvas, between(whole, levels[band + 1], levels[band]), project, map.greatest,
                 normal.z / norm(normal));
  }
}

void draw_path(Canvas& canvas, const std::vector<Vec2>& points) {
  if (points.empty()) return;
  std::vector<Vec2> line = points;
  line.push_back({points.back().x + 0.01, points.back().y});
  canvas.drawing.shapes.push_back({line, rgba(0xffffff), false, 2.2});
  canvas.drawing.shapes.push_back({line, rgba(0x000000), false, 1});
}

void draw_start(Canvas& canvas, const Vec2& place) {
  for (const auto& [colour, width] : {std::pair(0x000000U, 4.4), {0xffffffU, 2.6}})
    canvas.drawing.shapes.push_back({{place, {place.x + 0.01, place.y}}, rgba(colour), false, width});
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
  canvas.drawing.shapes.push_back({{{area.left + 6, y - 2.5}, {area.left + 6, y}, {end, y}, {end, y - 2.5}},
                                   canvas.ink.text,
                                   false,
                                   0.6});
  canvas.write({fmt::format("{:g} mm", length_mm), {end + 4, y + 2.5}, 0, kSmallTextSize});
  if (map.path.empty()) return;
  draw_path(canvas, {{end + 36, y}, {end + 46, y}});
  draw_start(canvas, {end + 36, y});
  canvas.write({map.path_label, {end + 50, y + 2.5}, 0, kSmallTextSize}, area.right - end - 50);
}

}  // namespace

void draw_map(Canvas& canvas, const Area& area, const Panel& panel) {
  constexpr double kScaleWidth = 42;
  const SurfaceMap& map = *panel.map;
  const Area picture{area.left + 34, area.top + 2, area.right - kScaleWidth - 6, area.bottom - 16};
  if (!canvas.has_room(picture) || map.surface.triangles.empty()) return;
  const Projection project = fitted(map, picture);
  draw_surface(canvas, map, project);
  std::vector<Vec2> run;
  for (const Vec3& point : map.path) {
    std::isnan(point.x) ? draw_path(canvas, std::exchange(run, {})) : run.push_back(project(point));
  }
  draw_path(canvas, run);
  const auto start = std::ranges::find_if(map.path, [](const Vec3& point) { return !std::isnan(point.x); });
  if (start != map.path.end()) draw_start(canvas, project(*start));
  draw_colour_scale(canvas, {area.right - kScaleWidth, area.top, area.right, area.bottom - 8}, panel);
  draw_key(canvas, area, map, project.scale);
}

}  // namespace bonetrack
