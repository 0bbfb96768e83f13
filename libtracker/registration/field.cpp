#include "libtracker/registration/field.h"

#include <algorithm>

#include "libtracker/base/statistics.h"

namespace bonetrack {
namespace {

constexpr int kCoarseWidth = 220;
/// An intensifier's light falls off over about this share of its width.
constexpr double kRimShare = 0.012;
constexpr int kStencilReach = 2;

/// The median over the frames of each coarse pixel, 0..1, so that a blank frame among them does no harm.
Image typical_image(std::span<const std::shared_ptr<const Frame>> frames, int width, int height, int stride) {
  Image image = Image::zeros(width / stride, height / stride);
  const int near = stride / 3;
  const int far = stride - 1 - near;
  std::vector<float> values;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      values.clear();
      for (const auto& frame : frames) {
        if (!frame) continue;
        const int sum =
            frame->at(x * stride + near, y * stride + near) + frame->at(x * stride + far, y * stride + far);
        values.push_back(static_cast<float>(sum) / static_cast<float>(2 * frame->white));
      }
      // `median` would allocate for each pixel.
      std::ranges::sort(values);
      image.at(x, y) = values[values.size() / 2];
    }
  }
  return image;
}

/// What a pixel must exceed to count as lit. Corners that are dark alike show the level outside a field;
/// without them only padding is left out, since a flat panel's darkest pixels are tissue.
float lit_threshold(const Image& image) {
  std::array<float, 4> corners{};
  const int edge = std::max(std::min(image.width, image.height) / 25, 1);
  for (int corner = 0; corner < 4; ++corner) {
    std::vector<float> values;
    for (int i = 0; i < edge * edge; ++i) {
      values.push_back(image.at(corner % 2 == 0 ? i % edge : image.width - 1 - i % edge,
                                corner < 2 ? i / edge : image.height - 1 - i / edge));
    }
    corners[corner] = median(values, QuantileMethod::kHigher);
  }
  std::ranges::sort(corners);
  const float bright = quantile(image.values, 0.98, QuantileMethod::kNearest);
  const bool has_surround = corners[2] - corners[0] < 0.04F * bright && corners[2] < 0.35F * bright;
  return has_surround ? corners[1] + 0.085F * (bright - corners[1]) : 0.01F * bright;
}

/// The first and the last lit pixel of each row of each island, without small islands such as labels burnt
/// into a corner.
std::vector<Vec2> lit_row_ends(Image image, float threshold) {
  std::vector<Vec2> lit;
  std::vector<std::array<int, 2>> island;
  const auto visit = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= image.width || y >= image.height || image.at(x, y) <= threshold) return;
    image.at(x, y) = 0;
    island.push_back({x, y});
  };
  for (int start = 0; start < image.width * image.height; ++start) {
    island.clear();
    visit(start % image.width, start / image.width);
    for (std::size_t i = 0; i != island.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile.
      const auto [x, y] = island[i];
      visit(x - 1, y);
      visit(x + 1, y);
      visit(x, y - 1);
      visit(x, y + 1);
    }
    if (50 * island.size() < image.values.size()) continue;
    std::vector<kernels::Span> rows(image.height, {image.width, 0});
    for (const auto& [x, y] : island) rows[y] = {std::min(rows[y].left, x), std::max(rows[y].right, x + 1)};
    for (int y = 0; y < image.height; ++y) {
      if (rows[y].left < rows[y].right) lit.push_back({1.0 * rows[y].left, 1.0 * y});
      if (rows[y].left + 1 < rows[y].right) lit.push_back({rows[y].right - 1.0, 1.0 * y});
    }
  }
  return lit;
}

/// Andrew's monotone chain. The first point is repeated at the end.
std::vector<Vec2> convex_outline(std::vector<Vec2> points) {
  std::ranges::sort(points, {}, [](const Vec2& point) { return std::pair(point.x, point.y); });
  std::vector<Vec2> outline;
  for (int half = 0; half < 2; ++half) {
    const std::size_t fixed = std::max<std::size_t>(outline.size(), 1);
    for (const Vec2& point : points) {
      while (outline.size() > fixed) {
        const Vec2 a = outline[outline.size() - 2];
        const Vec2 b = outline.back();
        if ((b.x - a.x) * (point.y - a.y) > (b.y - a.y) * (point.x - a.x)) break;
        outline.pop_back();
      }
      outline.push_back(point);
    }
    std::ranges::reverse(points);
  }
  return outline;
}

}  // namespace

Field find_field(std::span<const std::shared_ptr<const Frame>> frames) {
  const auto first = std::ranges::find_if(frames, [](const auto& frame) { return frame != nullptr; });
  if (first == frames.end()) return {};
  const int width = (*first)->width;
  const int stride = std::max(std::min(width, (*first)->height) / kCoarseWidth, 1);
  const Image image = typical_image(frames, width, (*first)->height, stride);
  const std::vector<Vec2> outline = convex_outline(lit_row_ends(image, lit_threshold(image)));
  const auto on_border = [](double a, double b, int size) { return a == b && (a == 0 || a == size - 1); };
  Field field;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const Vec2 a = outline[i - 1];
    const Vec2 b = outline[i];
    const double length = std::hypot(b.x - a.x, b.y - a.y);
    if (length == 0 || on_border(a.x, b.x, image.width) || on_border(a.y, b.y, image.height)) continue;
    const Vec3 inward{(a.y - b.y) / length, (b.x - a.x) / length, 0};
    const Vec3 through{(a.x + 0.5) * stride - 0.5, (a.y + 0.5) * stride - 0.5, 0};
    field.sides.push_back({inward.x, inward.y, -dot(inward, through) - kRimShare * width});
  }
  return field;
}

std::vector<kernels::Span> field_spans(const Field& field, int binning, int width, int height) {
  std::vector<kernels::Span> spans(height, {0, 0});
  const double middle = (binning - 1) / 2.0;
  for (int y = kStencilReach; y < height - kStencilReach; ++y) {
    double left = kStencilReach;
    double right = width - kStencilReach;
    for (const Vec3& side : field.sides) {
      const double at_first = dot(side, {middle, y * binning + middle, 1}) - kStencilReach * binning;
      const double rate = side.x * binning;
      if (rate > 0) left = std::max(left, -at_first / rate);
      if (rate < 0) right = std::min(right, -at_first / rate);
      if (rate == 0 && at_first < 0) right = 0;
    }
    if (left < right) spans[y] = {static_cast<int>(std::ceil(left)), static_cast<int>(std::ceil(right))};
  }
  return spans;
}

}  // namespace bonetrack
