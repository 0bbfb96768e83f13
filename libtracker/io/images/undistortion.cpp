#include "libtracker/io/images/undistortion.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "libtracker/base/error.h"
#include "libtracker/io/images/samples.h"
#include "libtracker/io/input/table.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

bool is_inside(float x, float y, int width, int height) {
  return x >= -0.5F && x <= static_cast<float>(width) - 0.5F && y >= -0.5F &&
         y <= static_cast<float>(height) - 0.5F;
}

/// Where `map` takes the point (x, y) from; NaN if from nowhere.
std::array<float, 2> source_of(const PixelMap& map, float x, float y) {
  constexpr float kNowhere = std::numeric_limits<float>::quiet_NaN();
  if (!is_inside(x, y, map.width, map.height)) return {kNowhere, kNowhere};
  x = std::clamp(x, 0.0F, static_cast<float>(map.width - 1));
  y = std::clamp(y, 0.0F, static_cast<float>(map.height - 1));
  std::array<float, 2> source{};
  for (int corner = 0; corner < 4; ++corner) {
    const int column = static_cast<int>(x) + corner % 2;
    const int row = static_cast<int>(y) + corner / 2;
    const float weight =
        (1 - std::abs(x - static_cast<float>(column))) * (1 - std::abs(y - static_cast<float>(row)));
    if (weight <= 0) continue;
    const std::size_t index = static_cast<std::size_t>(row) * map.width + column;
    // A table marks a pixel that has no source by a place outside the image, which must not be blended in.
    if (!is_inside(map.columns[index], map.rows[index], map.width, map.height)) return {kNowhere, kNowhere};
    source[0] += weight * map.columns[index];
    source[1] += weight * map.rows[index];
  }
  return source;
}

}  // namespace

PixelMap map_from_lens(const Camera& camera, const LensCoefficients& lens) {
  const auto [k1, k2, p1, p2, k3, k4, k5, k6] = lens;
  const Mat3 ray_from_pixel = inverse(camera.intrinsics);
  PixelMap map{.width = camera.width, .height = camera.height};
  for (int row = 0; row < camera.height; ++row) {
    for (int column = 0; column < camera.width; ++column) {
      const auto [x, y, z] = ray_from_pixel * Vec3{1.0 * column, 1.0 * row, 1};
      const double r2 = x * x + y * y;
      const double radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
      const Vec3 pixel = camera.intrinsics * Vec3{x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x),
                                                  y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y, 1};
      map.columns.push_back(static_cast<float>(pixel.x));
      map.rows.push_back(static_cast<float>(pixel.y));
    }
  }
  return map;
}

PixelMap parse_lookup_table(const Text& text) {
  PixelMap map;
  int count = 0;
  for (Rows rows(text); rows.next();) {
    const auto cells = rows.filled_cells();
    if (cells.empty() || (count == 0 && rows.starts_with_word())) continue;
    if (count == 0) map.width = static_cast<int>(cells.size());
    if (std::ssize(cells) != map.width) {
      rows.lines().fail(fmt::format("the row has {} numbers and the first has {}; the file may be cut short",
                                    cells.size(), map.width));
    }
    check_image_size(text.file, map.width, 1 + count++ / 2);
    for (const std::string_view cell : cells) map.columns.push_back(static_cast<float>(rows.number(cell)));
  }
  if (count == 0 || count % 2 != 0) {
    throw InputError(
        text.file,
        fmt::format("it has {} rows, and a lookup table has two for each row of the image", count));
  }
  map.height = count / 2;
  map.rows.assign(map.columns.begin() + std::ssize(map.columns) / 2, map.columns.end());
  map.columns.resize(map.rows.size());
  map.columns.shrink_to_fit();
  return map;
}

PixelMap chained(const PixelMap& first, const PixelMap& second) {
  PixelMap map = second;
  for (std::size_t index = 0; index < map.columns.size(); ++index) {
    const auto [column, row] = source_of(first, second.columns[index], second.rows[index]);
    map.columns[index] = column;
    map.rows[index] = row;
  }
  return map;
}

bool is_marked_undistorted(const std::filesystem::path& path) {
  const std::string name =
      utf8_from_path(path.has_filename() ? path.filename() : path.parent_path().filename());
  const std::string lower = lower_case(name);
  if (lower.find("_undistorted") != std::string::npos) return true;
  // In small letters it is the German for "and".
  for (auto at = name.find("_UND"); at != std::string::npos; at = name.find("_UND", at + 1)) {
    const std::string_view rest = std::string_view(lower).substr(at + 4);
    if (rest.empty() || rest[0] < 'a' || rest[0] > 'z') return true;
  }
  return false;
}

Frame remapped(const Frame& frame, const PixelMap& map) {
  Frame result = blank_frame(map.width, map.height, frame.white);
  const auto last_column = static_cast<float>(frame.width - 1);
  const auto last_row = static_cast<float>(frame.height - 1);
  for (std::size_t index = 0; index < map.columns.size(); ++index) {
    float x = map.columns[index];
    float y = map.rows[index];
    if (!is_inside(x, y, frame.width, frame.height)) continue;
    x = std::clamp(x, 0.0F, last_column);
    y = std::clamp(y, 0.0F, last_row);
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const int right = std::min(left + 1, frame.width - 1);
    const auto along = [&](int row) {
      const int start = frame.at(left, row);
      return static_cast<float>(start) +
             (x - static_cast<float>(left)) * static_cast<float>(frame.at(right, row) - start);
    };
    const float upper = along(top);
    const float value =
        upper + (y - static_cast<float>(top)) * (along(std::min(top + 1, frame.height - 1)) - upper);
    set_sample(result, index, (static_cast<int>(2 * value) + 1) / 2);
  }
  return result;
}

}  // namespace bonetrack
