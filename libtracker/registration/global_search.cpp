#include "libtracker/registration/global_search.h"

#include <algorithm>

#include "libtracker/registration/edge_templates.h"
#include "libtracker/registration/search_candidates.h"

namespace bonetrack {
namespace {

/// Between neighbouring orientations, and between candidates.
constexpr double kSpacingPixels = 4.0;
constexpr double kApartPixels = 3.0;
/// The root of the area that a bone covers in a search of the whole image.
constexpr double kPixelsAcross = 24;

/// Directions of the long axis on a Fibonacci sphere, each with some rotations about that axis. Neighbours
/// move no point of the bone by more than `spacing_mm`, within limits that bound the time.
std::vector<Mat3> orientations(const Shape& shape, double spacing_mm) {
  const double tilt = std::clamp(spacing_mm / shape.half_extents.x, radians(7), radians(16));
  const double roll = std::clamp(spacing_mm / shape.half_extents.y, radians(13), radians(24));
  const int directions = static_cast<int>(4 * std::numbers::pi / (tilt * tilt));
  const int roll_count = static_cast<int>(std::ceil(2 * std::numbers::pi / roll));
  std::vector<Mat3> rolls;
  for (int i = 0; i < roll_count; ++i)
    rolls.push_back(rotation_from_vector({2 * std::numbers::pi * i / roll_count, 0, 0}) * shape.axes);
  std::vector<Mat3> rotations;
  rotations.reserve(directions * rolls.size());
  for (int i = 0; i < directions; ++i) {
    const double golden = std::fmod(i * std::numbers::phi, 1.0);
    const double first_roll = 2 * std::numbers::pi * std::fmod(i * std::numbers::sqrt2, 1.0) / roll_count;
    const Mat3 aim = rotation_from_vector({0, 0, 2 * std::numbers::pi * golden}) *
                     rotation_from_vector({0, std::asin(1 - (2.0 * i + 1) / directions), 0}) *
                     rotation_from_vector({first_roll, 0, 0});
    for (const Mat3& rolled : rolls) rotations.push_back(aim * rolled);
  }
  return rotations;
}

/// Small tilts of the long axis and larger rotations about it, which a tracker loses more easily.
std::vector<Mat3> orientations_near(const Mat3& rotation, const Shape& shape) {
  std::vector<Mat3> rotations;
  for (int u = -3; u <= 3; ++u) {
    for (int v = -3; v <= 3; ++v) {
      for (int roll = -2; roll <= 2 && u * u + v * v <= 10; ++roll) {
        const Mat3 tilt = rotation_from_vector(radians(6) * (u * shape.axes[1] + v * shape.axes[2]));
        rotations.push_back(rotation * tilt * rotation_from_vector(radians(15) * roll * shape.axes[0]));
      }
    }
  }
  return rotations;
}

/// The same for a block, which has no long axis.
std::vector<Mat3> orientations_evenly_near(const Mat3& rotation) {
  std::vector<Mat3> rotations;
  for (int u = -3; u <= 3; ++u) {
    for (int v = -3; v <= 3; ++v) {
      for (int w = -3; w <= 3; ++w) {
        if (u * u + v * v + w * w <= 10)
          rotations.push_back(rotation * rotation_from_vector(radians(5) * Vec3{1.0 * u, 1.0 * v, 1.0 * w}));
      }
    }
  }
  return rotations;
}

std::vector<Mat3> orientations_in(const std::optional<Region>& region, const Shape& shape, double pixel_mm) {
  if (!region || !region->rotation) return orientations(shape, kSpacingPixels * pixel_mm);
  return shape.is_raw_crop ? orientations_evenly_near(*region->rotation)
                           : orientations_near(*region->rotation, shape);
}

/// As shares of the focus's. One camera does not say how far away the bone is, and so how large, unless
/// another has been found.
std::vector<double> distances_of(const Trial& trial, const SearchTarget& target, const Vec3& source,
                                 const Vec3& focus) {
  if (trial.views.size() > 1 || (target.region && target.region->rotation)) return {1};
  if (target.others.empty()) return {0.75, 1, 1.35};
  const Hypothesis& other = target.others.front();
  return {norm(other.pose * trial.bones[other.bone].centre - source) / norm(focus - source)};
}

/// The work grows with the fourth power of the bone's size in pixels, which is up to twice the least at its
/// coarsest level. So a search of the whole image takes that level on a grid of its own.
SearchGrid search_grid_for(Matcher& matcher, const SearchTarget& target, int level) {
  const Models& models = matcher.models();
  const Shape& shape = models.shape(target.bone);
  const double across = std::sqrt(shape.length_mm * shape.width_mm) / models.pixel_mm(level);
  const bool is_wide = level == models.coarsest_level(target.bone) && !target.region;
  const double pitch = is_wide ? std::clamp(across / kPixelsAcross, 1.0, 2.0) : 1;
  SearchGrid grid{.level = level,
                  .cameras = displaced(matcher.pyramid().level(level).cameras, target.displacement),
                  .pixel_mm = pitch * models.pixel_mm(level),
                  .across = static_cast<int>(across / pitch)};
  for (Camera& camera : grid.cameras) {
    camera = resized(camera, static_cast<int>(std::ceil(camera.width / pitch)),
                     static_cast<int>(std::ceil(camera.height / pitch)));
  }
  return grid;
}

/// The best places of each orientation. Scores are comparable between them.
std::vector<kernels::SearchPeak> find_peaks(Matcher& matcher, const SearchViews& views,
                                            const PlacedTemplates& placed, const Job& job) {
  gpu::Device& device = matcher.device();
  kernels::GlobalSearch search = views.search;
  const int count = static_cast<int>(placed.placements.size()) / search.view_count;
  const std::size_t bytes_each = search.scratch_pixels * sizeof(std::int16_t);
  // A processor's scores are to stay in its cache.
  const std::size_t wanted = std::max<std::size_t>(
      (device.info().is_gpu ? 128 << 20 : device.info().compute_units << 20) / bytes_each, 16);
  const int at_once = static_cast<int>(
      std::clamp<std::size_t>(std::min(wanted, device.batch_bytes() / bytes_each), 1, count));
  SearchBuffers& buffers = matcher.search_buffers();
  buffers.planes.write(views.planes);
  buffers.runs.write(views.runs);
  buffers.boosts.write(views.boosts);
  buffers.line_starts.write(views.line_starts);
  buffers.positions.write(views.positions);
  buffers.placements.write(placed.placements);
  buffers.scores.reserve(static_cast<std::size_t>(at_once) * search.scratch_pixels);
  buffers.peaks.reserve(static_cast<std::size_t>(count) * kernels::kSearchPeaks);
  for (; search.first_orientation < count; search.first_orientation += at_once) {
    if (job.stopped()) return {};
    device.launch(gpu::Kernel::search_templates, std::min(at_once, count - search.first_orientation), search,
                  buffers.placements, placed.templates->edges, placed.templates->scales, buffers.planes,
                  buffers.runs, buffers.boosts, buffers.line_starts, buffers.positions, buffers.scores,
                  buffers.peaks);
  }
  return buffers.peaks.read(static_cast<std::size_t>(count) * kernels::kSearchPeaks);
}

/// The pose with this rotation at the viewpoints, moved to where its peak lies in the images.
Pose pose_at_peak(const Mat3& rotation, const Vec3& centre, const kernels::SearchPeak& peak,
                  const SearchViews& views, std::span<const Viewpoint> viewpoints) {
  const Vec3& from = viewpoints.front().centre;
  std::vector<Ray> rays;
  Vec3 axis_angle{};
  for (int view = 0; view < views.search.view_count; ++view) {
    const Ray& ray =
        rays.emplace_back(ray_through(viewpoints[view].camera, views.pixel_of(view, peak.positions[view])));
    // There the camera sees the bone from another side, unless the bone rotates along with the ray.
    axis_angle += cross(normalized(from - ray.origin), ray.direction) / views.search.view_count;
  }
  return moved({rotation, from - rotation * centre}, centre, {closest_point(rays, from) - from, axis_angle});
}

}  // namespace

std::vector<Candidate> search_globally(Matcher& matcher, const SearchTarget& target, std::size_t count,
                                       const Job& job) {
  const int bone = target.bone;
  const std::optional<Region>& region = target.region;
  const int level = target.level.value_or(matcher.models().coarsest_level(bone));
  const Shape& shape = matcher.models().shape(bone);
  const Vec3& centre = matcher.trial().bones[bone].centre;
  SearchGrid grid = search_grid_for(matcher, target, level);
  const std::vector<Camera>& cameras = grid.cameras;
  const double pixel_mm = grid.pixel_mm;
  const Vec3 source = source_position(cameras.front());
  const Vec3 focus = region ? region->centre : matcher.focus();
  const std::vector<double> distances = distances_of(matcher.trial(), target, source, focus);
  const std::vector<int> pair = widest_pair(cameras, focus);
  std::vector<Viewpoint> viewpoints;
  for (const double distance : distances) {
    for (const int camera : pair)
      viewpoints.push_back({cameras[camera], source + distance * (focus - source)});
  }
  const double half_length_mm =
      std::hypot(shape.half_extents.x, shape.half_extents.y / 2) / distances.front();
  grid.reach = template_reach(shape, centre, viewpoints);
  grid.half_length = static_cast<int>(half_length_mm / pixel_mm) + 2;
  std::future<SearchViews> prepared = prepare_search(matcher, target, grid);
  if (!prepared.valid()) return {};
  const std::vector<Mat3> rotations = orientations_in(region, shape, pixel_mm);
  const PlacedTemplates placed =
      place_templates(matcher, bone, level, target.slot, rotations, viewpoints, job);
  const SearchViews views = prepared.get();
  if (views.search.line_count == 0) return {};

  const std::vector<kernels::SearchPeak> peaks = find_peaks(matcher, views, placed, job);
  const auto pose_of = [&](int peak) {
    const std::size_t tried = peak / kernels::kSearchPeaks;
    return pose_at_peak(rotations[tried / distances.size()], centre, peaks[peak], views,
                        std::span(viewpoints).subspan(tried % distances.size() * pair.size(), pair.size()));
  };
  return candidates_among(peaks, pose_of, {centre, &shape, kApartPixels * pixel_mm}, count);
}

}  // namespace bonetrack
