#include "libtracker/registration/global_search_views.h"

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/registration/global_search_images.h"

namespace bonetrack {
namespace {

constexpr int kLocalMeanReach = 4;
constexpr float kRadiographKnee = 0.7F;
/// Shares of the structure in the busy part of the image.
constexpr float kGradientFloor = 0.15F;
constexpr float kLeastStructure = 0.2F;

enum Channel : std::uint8_t { kAcross, kDown, kLength, kTrust, kChannels };

/// The gradient where it is trusted, less its local mean: the slopes of soft tissue would drown the bone's.
Image fine_gradients(const Image& level) {
  Image out = Image::zeros(level.width, level.height, kChannels);
  for (int y = 1; y + 1 < level.height; ++y) {
    for (int x = 1; x + 1 < level.width; ++x) {
      const auto p = [&](int u, int v) { return level.at(x + u, y + v); };
      const float trust = out.at(x, y, kTrust) = level.at(x, y, 1);
      out.at(x, y, kAcross) = trust * (p(1, -1) - p(-1, -1) + 2 * (p(1, 0) - p(-1, 0)) + p(1, 1) - p(-1, 1));
      out.at(x, y, kDown) = trust * (p(-1, 1) - p(-1, -1) + 2 * (p(0, 1) - p(0, -1)) + p(1, 1) - p(1, -1));
    }
  }
  const Image around = box_sums(out, kLocalMeanReach);
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) {
      const float share = out.at(x, y, kTrust) / (around.at(x, y, kTrust) + 1e-3F);
      out.at(x, y, kAcross) -= share * around.at(x, y, kAcross);
      out.at(x, y, kDown) -= share * around.at(x, y, kDown);
      out.at(x, y, kLength) = std::hypot(out.at(x, y, kAcross), out.at(x, y, kDown));
    }
  }
  return out;
}

/// Fills a view's planes. Gradients are compressed against their surroundings, as a fit's are against what
/// lies under its bone; `floor` keeps empty air from looking like structure.
void write_planes(std::int8_t* first, const kernels::SearchCamera& view, const Image& gradients,
                  float floor) {
  const Image around = box_sums(gradients, 4);

  std::array<std::array<float, 2>, kernels::kSearchDirections> directions{};
  for (int i = 0; i < kernels::kSearchDirections; ++i) {
    const double angle = i * std::numbers::pi / kernels::kSearchDirections;
    directions[i] = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
  }
  for (int y = 0; y < gradients.height; ++y) {
    for (int x = 0; x < gradients.width; ++x) {
      const float knee = kRadiographKnee * around.at(x, y, kLength) / (around.at(x, y, kTrust) + 1e-3F);
      const float scale = kernels::kSearchFullScale / std::hypot(gradients.at(x, y, kLength), knee, floor);
      for (int i = 0; i < kernels::kSearchDirections; ++i) {
        first[i * view.plane_pixels + y * view.stride + x] =
            static_cast<std::int8_t>(scale * (directions[i][0] * gradients.at(x, y, kAcross) +
                                              directions[i][1] * gradients.at(x, y, kDown)));
      }
    }
  }
}

/// How much structure lies around each pixel, and how much is typical of the busy part of the image.
std::pair<Image, float> structure_of(const Image& gradients, int reach) {
  Image structure = Image::zeros(gradients.width, gradients.height);
  const auto area = static_cast<float>((2 * reach + 1) * (2 * reach + 1));
  for (std::size_t i = 0; i < structure.values.size(); ++i)
    structure.values[i] = gradients.values[i * kChannels + kLength] / area;
  structure = box_sums(std::move(structure), reach);
  const float busy = quantile(structure.values, 0.95, QuantileMethod::kInvertedCdf);
  return {std::move(structure), busy};
}

/// For each pixel, 1 over the share of the square around it that lies in the field; less than 2.
Image rim_boosts(const Image& field, int reach) {
  Image boosts = reach == 0 ? field : box_sums(field, reach);
  const auto area = static_cast<float>((2 * reach + 1) * (2 * reach + 1));
  for (float& value : boosts.values) value = reach == 0 ? 1 : 1 / std::max(value / area, 0.51F);
  return boosts;
}

/// A position with its boost, and the number of its epipolar plane, which need not be whole.
struct Position {
  int index = 0;
  double line = 0;
};

/// Covers the pixels that could hold the bone's centre with runs, and lists them.
std::vector<Position> add_runs(SearchViews& views, int view, const std::vector<Camera>& pair,
                               const Image& structure, const Image& boosts, float least_structure,
                               const Vec3& focus, double pixel_mm, const std::optional<Region>& region) {
  kernels::SearchCamera& layout = views.search.views[view];
  layout.first_run = static_cast<int>(views.runs.size());
  const Camera& camera = pair[view];
  const Vec3 source = source_position(camera);
  const Vec3 baseline = pair.size() > 1 ? normalized(source_position(pair[1]) - source_position(pair[0]))
                                        : camera.camera_from_world.rotation[0];
  const Vec3 outward = focus - source - dot(focus - source, baseline) * baseline;
  const Vec3 up = cross(baseline, outward);
  const Mat3 world_from_pixel = transposed(camera.camera_from_world.rotation) * inverse(camera.intrinsics);
  std::vector<Position> positions;
  for (int y = 0; y < camera.height; ++y) {
    int run_start = -kernels::kSearchRun;
    for (int x = 0; x < camera.width; ++x) {
      const Vec3 ray = normalized(world_from_pixel * Vec3{1.0 * x, 1.0 * y, 1});
      if (region ? norm(cross(ray, region->centre - source)) > region->radius_mm
                 : boosts.at(x, y) * structure.at(x, y) <= least_structure)
        continue;
      if (x >= run_start + kernels::kSearchRun) {
        run_start = x;
        views.runs.push_back(views.origins[view] + y * layout.stride + x);
        ++layout.run_count;
      }
      const int boost = static_cast<int>(boosts.at(x, y) * kernels::kSearchNoBoost);
      positions.push_back(
          {((layout.run_count - 1) * kernels::kSearchRun + x - run_start) * kernels::kSearchBoosts + boost,
           std::atan2(dot(ray, up), dot(ray, outward)) * norm(outward) / pixel_mm});
    }
  }
  return positions;
}

}  // namespace

Vec2 SearchViews::pixel_of(int view, int position) const {
  const std::div_t place = std::div(runs[search.views[view].first_run + position / kernels::kSearchRun] +
                                        position % kernels::kSearchRun - origins[view],
                                    search.views[view].stride);
  return {1.0 * place.rem, 1.0 * place.quot};
}

SearchViews prepare_search(Matcher& matcher, const SearchTarget& target, int level, int reach,
                           int bone_pixels) {
  const std::optional<Region>& region = target.region;
  const std::vector<Image> images = images_without(matcher, level, target.slot, target.others);
  const std::vector<Camera> cameras = displaced(matcher.pyramid().level(level).cameras, target.displacement);
  const Vec3 focus = region ? region->centre : matcher.focus();
  const std::vector<int> chosen = widest_pair(cameras, focus);
  std::vector<Camera> pair(chosen.size());
  std::ranges::transform(chosen, pair.begin(), [&](int camera) { return cameras[camera]; });

  SearchViews views;
  kernels::GlobalSearch& search = views.search;
  search.view_count = static_cast<int>(chosen.size());
  search.camera_count = static_cast<int>(cameras.size());
  search.drr_knee = 1;
  std::vector<std::vector<Position>> positions;
  double first_line = -1e9;
  double last_line = 1e9;
  for (int view = 0; view < search.view_count; ++view) {
    kernels::SearchCamera& layout = search.views[view];
    const Image gradients = fine_gradients(images[chosen[view]]);
    const auto [structure, busy] = structure_of(gradients, bone_pixels / 3);
    const Image boosts = rim_boosts(field_mask(matcher.pyramid().level(level), chosen[view]),
                                    target.at_rim ? 2 * reach / 3 : 0);
    layout.camera = chosen[view];
    layout.reach = reach;
    layout.stride = gradients.width + reach;
    const int lead = reach * (layout.stride + 1);
    layout.plane_pixels = layout.stride * gradients.height + 2 * lead + kernels::kSearchRun;
    views.origins[view] = static_cast<int>(views.planes.size()) + lead;
    views.planes.resize(views.planes.size() +
                        static_cast<std::size_t>(kernels::kSearchDirections) * layout.plane_pixels);
    write_planes(&views.planes[views.origins[view]], layout, gradients, kGradientFloor * busy + 1e-4F);
    positions.push_back(add_runs(views, view, pair, structure, boosts, kLeastStructure * busy, focus,
                                 matcher.models().pixel_mm(level), region));
    search.scratch_pixels = std::max(search.scratch_pixels, layout.run_count * kernels::kSearchRun);
    if (positions.back().empty()) return views;
    const auto [low, high] = std::ranges::minmax(positions.back(), {}, &Position::line);
    first_line = std::max(first_line, low.line);
    last_line = std::min(last_line, high.line);
  }
  if (first_line > last_line) return views;

  const double spacing = std::max((last_line - first_line) / (kernels::kMaxSearchLines - 2), 1.0);
  search.line_count = static_cast<int>((last_line - first_line) / spacing) + 1;
  for (int view = 0; view < search.view_count; ++view) {
    // Lines overlap, since a bone's centre is rounded to a pixel in each view.
    std::vector<std::vector<int>> lines(search.line_count);
    for (const Position& position : positions[view]) {
      const double line = std::clamp((position.line - first_line) / spacing, -2.0, search.line_count + 1.0);
      for (int i = std::max(static_cast<int>(std::ceil(line - 0.7)), 0);
           i <= line + 0.7 && i < search.line_count; ++i)
        lines[i].push_back(position.index);
    }
    search.views[view].first_line = static_cast<int>(views.line_starts.size());
    for (const std::vector<int>& line : lines) {
      views.line_starts.push_back(static_cast<int>(views.positions.size()));
      views.positions.insert(views.positions.end(), line.begin(), line.end());
    }
    views.line_starts.push_back(static_cast<int>(views.positions.size()));
  }
  return views;
}

}  // namespace bonetrack
