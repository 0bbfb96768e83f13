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

/// How far from a pixel the images bear on its place in the planes.
constexpr int kFilterReach = 1 + 2 * kLocalMeanReach;

struct Gradients {
  Image across{};
  Image down{};
  Image length{};
  Image trust_around{};  ///< Summed within kLocalMeanReach.
};

/// The gradient where it is trusted, less its local mean: the slopes of soft tissue would drown the bone's.
Gradients fine_gradients(const Cutout& cutout) {
  const Image& level = cutout.attenuation;
  const Image blank = Image::zeros(level.width, level.height);
  Gradients out{blank, blank, blank};
  Image trust = blank;
  for (int y = 1; y + 1 < level.height; ++y) {
    for (int x = 1; x + 1 < level.width; ++x) {
      const auto p = [&](int u, int v) { return level.at(x + u, y + v); };
      const float own = trust.at(x, y) = cutout.trust.at(x, y);
      out.across.at(x, y) = own * (p(1, -1) - p(-1, -1) + 2 * (p(1, 0) - p(-1, 0)) + p(1, 1) - p(-1, 1));
      out.down.at(x, y) = own * (p(-1, 1) - p(-1, -1) + 2 * (p(0, 1) - p(0, -1)) + p(1, 1) - p(1, -1));
    }
  }
  out.trust_around = box_sums(trust, kLocalMeanReach);
  for (Image* slopes : {&out.across, &out.down}) {
    const Image around = box_sums(*slopes, kLocalMeanReach);
    for (std::size_t i = 0; i < around.values.size(); ++i)
      slopes->values[i] -= trust.values[i] / (out.trust_around.values[i] + 1e-3F) * around.values[i];
  }
  std::ranges::transform(out.across.values, out.down.values, out.length.values.begin(),
                         [](float x, float y) { return std::sqrt(x * x + y * y); });
  return out;
}

/// Fills a view's planes. Gradients are compressed against their surroundings, as a fit's are against what
/// lies under its bone; `floor` keeps empty air from looking like structure.
void write_planes(std::uint8_t* first, const kernels::SearchCamera& view, const Gradients& gradients,
                  float floor) {
  Image scales = box_sums(gradients.length, kLocalMeanReach);
  for (std::size_t i = 0; i < scales.values.size(); ++i) {
    const float knee = kRadiographKnee * scales.values[i] / (gradients.trust_around.values[i] + 1e-3F);
    const float length = gradients.length.values[i];
    scales.values[i] = (kernels::kSearchZero - 1) / std::sqrt(length * length + knee * knee + floor * floor);
  }
  const std::size_t width = scales.width;
  for (int direction = 0; direction < kernels::kSearchDirections; ++direction) {
    const double angle = direction * std::numbers::pi / kernels::kSearchDirections;
    const auto cosine = static_cast<float>(std::cos(angle));
    const auto sine = static_cast<float>(std::sin(angle));
    for (int y = 0; y < scales.height; ++y) {
      const float* scale = &scales.values[y * width];
      const float* across = &gradients.across.values[y * width];
      const float* down = &gradients.down.values[y * width];
      std::uint8_t* row = first + (direction * view.plane_pixels + y * view.stride);
      for (std::size_t x = 0; x < width; ++x)
        row[x] = static_cast<std::uint8_t>(
            static_cast<int>(kernels::kSearchZero + 0.5F + scale[x] * (cosine * across[x] + sine * down[x])));
    }
  }
}

/// How much structure lies around each pixel, and how much is typical of the busy part of the image.
std::pair<Image, float> structure_of(const Gradients& gradients, int reach) {
  Image structure = box_sums(gradients.length, reach);
  const auto area = static_cast<float>((2 * reach + 1) * (2 * reach + 1));
  for (float& value : structure.values) value /= area;
  // It is smooth, so a sample tells as much.
  std::vector<float> sample;
  for (std::size_t i = 0; i < structure.values.size(); i += 7) sample.push_back(structure.values[i]);
  return {std::move(structure), quantile(std::move(sample), 0.95, QuantileMethod::kInvertedCdf)};
}

/// For each pixel, 1 over the share of the square around it that lies in the field; less than 2.
Image rim_boosts(const Image& field, int reach) {
  Image boosts = box_sums(field, reach);
  const auto area = static_cast<float>((2 * reach + 1) * (2 * reach + 1));
  for (float& value : boosts.values) value = 1 / std::max(value / area, 0.51F);
  return boosts;
}

/// The pixels within `margin` of the region's. It is empty if the camera does not see that.
kernels::Rect window_around(const Camera& camera, const std::optional<Region>& region, int margin) {
  const Vec3 centre = region ? camera.camera_from_world * region->centre : Vec3{};
  if (!region || centre.z < 2 * region->radius_mm) return {0, 0, camera.width, camera.height};
  const Vec2 middle = project(camera, region->centre);
  const double half = margin + region->radius_mm / pixel_size_at(camera, region->centre) * norm(centre) /
                                   (centre.z - region->radius_mm);
  const auto pixel = [](double place, int size) {
    return static_cast<int>(std::clamp(place, 0.0, 1.0 * size));
  };
  return {pixel(middle.x - half, camera.width), pixel(middle.y - half, camera.height),
          pixel(middle.x + half + 2, camera.width), pixel(middle.y + half + 2, camera.height)};
}

/// The planes through both sources. Their numbers are a pixel apart at the focus, and need not be whole.
class EpipolarPlanes {
 public:
  EpipolarPlanes(const std::vector<Camera>& pair, const Vec3& focus, double pixel_mm) {
    const Vec3 source = source_position(pair.front());
    const Vec3 baseline = pair.size() > 1 ? normalized(source_position(pair[1]) - source)
                                          : pair.front().camera_from_world.rotation[0];
    outward_ = focus - source - dot(focus - source, baseline) * baseline;
    up_ = cross(baseline, outward_);
    per_radian_ = static_cast<float>(norm(outward_) / pixel_mm);
  }

  [[nodiscard]] float number_of(const Vec3& ray) const {
    return std::atan2(static_cast<float>(dot(ray, up_)), static_cast<float>(dot(ray, outward_))) *
           per_radian_;
  }

 private:
  Vec3 outward_{};
  Vec3 up_{};
  float per_radian_ = 0;
};

/// A position, and the number of its epipolar plane.
struct Position {
  int index = 0;
  float line = 0;
};

/// The pixels of one view that could hold the bone's centre, and the runs that cover them.
struct Places {
  std::vector<int> runs{};
  std::vector<std::uint8_t> boosts{};
  std::vector<Position> positions{};
};

/// `boost_of` gives a pixel of the window 0 if it cannot.
template <class BoostOf>
Places places_of(const Camera& camera, const kernels::Rect& window, int stride, const EpipolarPlanes& planes,
                 const BoostOf& boost_of) {
  const Mat3 world_from_pixel = transposed(camera.camera_from_world.rotation) * inverse(camera.intrinsics);
  Places places;
  places.positions.reserve(static_cast<std::size_t>(window.bottom - window.top) *
                           (window.right - window.left));
  for (int y = 0; y < window.bottom - window.top; ++y) {
    int run_start = -kernels::kSearchRun;
    for (int x = 0; x < window.right - window.left; ++x) {
      const Vec3 ray = world_from_pixel * Vec3{1.0 * (window.left + x), 1.0 * (window.top + y), 1};
      const int boost = static_cast<int>(boost_of(x, y, ray) * kernels::kSearchNoBoost);
      if (boost == 0) continue;
      if (x >= run_start + kernels::kSearchRun) {
        run_start = x;
        places.runs.push_back(y * stride + x);
        places.boosts.resize(places.runs.size() * kernels::kSearchRun);
      }
      const int position = static_cast<int>(places.runs.size() - 1) * kernels::kSearchRun + x - run_start;
      places.boosts[position] = static_cast<std::uint8_t>(boost);
      places.positions.push_back({position, planes.number_of(ray)});
    }
  }
  return places;
}

/// Lists the positions of each view by the lines that all views have.
void add_lines(SearchViews& views, const std::vector<Places>& places) {
  kernels::GlobalSearch& search = views.search;
  double first_line = -1e9;
  double last_line = 1e9;
  for (const Places& own : places) {
    if (own.positions.empty()) return;
    const auto [low, high] = std::ranges::minmax(own.positions, {}, &Position::line);
    first_line = std::max<double>(first_line, low.line);
    last_line = std::min<double>(last_line, high.line);
  }
  if (first_line > last_line) return;

  const double per_line = 1 / std::max((last_line - first_line) / (kernels::kMaxSearchLines - 2), 1.0);
  search.line_count = static_cast<int>((last_line - first_line) * per_line) + 1;
  for (int view = 0; view < search.view_count; ++view) {
    // Lines overlap, since a bone's centre is rounded to a pixel in each view.
    const auto for_each_line = [&](const auto& visit) {
      for (const Position& position : places[view].positions) {
        const double line =
            std::clamp((position.line - first_line) * per_line, -2.0, search.line_count + 1.0);
        // Those within 0.7 of it. The offset makes the casts round down.
        const int last = std::min(static_cast<int>(line + 4.7) - 4, search.line_count - 1);
        for (int i = std::max(static_cast<int>(line + 4.3) - 4, 0); i <= last; ++i) visit(i, position.index);
      }
    };
    std::vector<int> counts(search.line_count);
    for_each_line([&](int line, int /*index*/) { ++counts[line]; });
    std::vector<int> next(search.line_count);
    search.views[view].first_line = static_cast<int>(views.line_starts.size());
    auto end = static_cast<int>(views.positions.size());
    for (int line = 0; line < search.line_count; ++line) {
      views.line_starts.push_back(end);
      next[line] = end;
      end += counts[line];
    }
    views.positions.resize(end);
    for_each_line([&](int line, int index) { views.positions[next[line]++] = index; });
    views.line_starts.push_back(static_cast<int>(views.positions.size()));
  }
}

/// Makes room in the planes for a view.
void lay_out(SearchViews& views, int view, const Cutout& cutout, int reach) {
  kernels::SearchCamera& layout = views.search.views[view];
  layout.reach = reach;
  layout.stride = cutout.trust.width + reach;
  const int lead = reach * (layout.stride + 1);
  // A GPU reads a word past the end of a run.
  layout.plane_pixels = layout.stride * cutout.trust.height + 2 * lead + kernels::kSearchRun + 8;
  views.windows[view] = cutout.window;
  views.origins[view] = static_cast<int>(views.planes.size()) + lead;
  views.planes.resize(
      views.planes.size() + static_cast<std::size_t>(kernels::kSearchDirections) * layout.plane_pixels,
      kernels::kSearchZero);
}

/// `fields` are given for a search at the rim.
SearchViews views_of(const std::vector<Camera>& pair, const std::vector<Cutout>& cutouts,
                     const std::vector<Image>& fields, const std::optional<Region>& region, const Vec3& focus,
                     const SearchGrid& grid) {
  const bool at_rim = !fields.empty();
  SearchViews views;
  kernels::GlobalSearch& search = views.search;
  search.view_count = static_cast<int>(pair.size());
  for (int view = 0; view < search.view_count; ++view) lay_out(views, view, cutouts[view], grid.reach);
  const EpipolarPlanes planes(pair, focus, grid.pixel_mm);
  std::vector<Places> places(pair.size());
  const auto prepare = [&](int view) {
    const Gradients gradients = fine_gradients(cutouts[view]);
    const std::pair<Image, float> structure = structure_of(gradients, grid.across / 3);
    const float busy = structure.second;
    write_planes(&views.planes[views.origins[view]], search.views[view], gradients,
                 kGradientFloor * busy + 1e-4F);
    const Image boosts = at_rim ? rim_boosts(fields[view], 2 * grid.half_length / 3) : Image();
    const Vec3 to_focus = focus - source_position(pair[view]);
    const auto boost_of = [&](int x, int y, const Vec3& ray) {
      const float boost = at_rim ? boosts.at(x, y) : 1;
      const Vec3 aside = cross(ray, to_focus);
      const bool may_hold_it =
          region ? dot(aside, aside) <= region->radius_mm * region->radius_mm * dot(ray, ray)
                 : boost * structure.first.at(x, y) > kLeastStructure * busy;
      return may_hold_it ? boost : 0;
    };
    places[view] = places_of(pair[view], cutouts[view].window, search.views[view].stride, planes, boost_of);
  };
  // One thread starts sooner than a whole team wakes, above all while frames are being decoded.
  std::future<void> second;
  if (search.view_count > 1) second = std::async(std::launch::async, prepare, 1);
  prepare(0);
  if (second.valid()) second.get();
  for (int view = 0; view < search.view_count; ++view) {
    kernels::SearchCamera& layout = search.views[view];
    layout.first_run = static_cast<int>(views.runs.size());
    layout.run_count = static_cast<int>(places[view].runs.size());
    for (const int run : places[view].runs) views.runs.push_back(views.origins[view] + run);
    views.boosts.insert(views.boosts.end(), places[view].boosts.begin(), places[view].boosts.end());
    search.scratch_pixels = std::max(search.scratch_pixels, layout.run_count * kernels::kSearchRun);
  }
  add_lines(views, places);
  return views;
}

}  // namespace

Vec2 SearchViews::pixel_of(int view, int position) const {
  const std::div_t place = std::div(runs[search.views[view].first_run + position / kernels::kSearchRun] +
                                        position % kernels::kSearchRun - origins[view],
                                    search.views[view].stride);
  return {1.0 * (windows[view].left + place.rem), 1.0 * (windows[view].top + place.quot)};
}

std::future<SearchViews> prepare_search(Matcher& matcher, const SearchTarget& target,
                                        const SearchGrid& grid) {
  const std::optional<Region>& region = target.region;
  const Pyramid::Level& images = matcher.pyramid().level(grid.level);
  const std::vector<Camera>& cameras = grid.cameras;
  const Vec3 focus = region ? region->centre : matcher.focus();
  std::vector<Camera> pair;
  std::vector<Cutout> cutouts;
  for (const int camera : widest_pair(cameras, focus)) {
    const kernels::Rect window =
        window_around(pair.emplace_back(cameras[camera]), region, grid.reach + kFilterReach);
    if (window.right <= window.left || window.bottom <= window.top) return {};
    cutouts.push_back({camera,
                       window,
                       {1.0 * images.cameras[camera].width / cameras[camera].width,
                        1.0 * images.cameras[camera].height / cameras[camera].height}});
  }
  cut_out(matcher, grid.level, target.slot, target.others, cutouts);

  std::vector<Image> fields;
  for (const Cutout& cutout : cutouts) {
    if (target.at_rim) fields.push_back(field_mask(images, cutout));
  }
  return std::async(std::launch::async, views_of, std::move(pair), std::move(cutouts), std::move(fields),
                    region, focus, grid);
}

}  // namespace bonetrack
