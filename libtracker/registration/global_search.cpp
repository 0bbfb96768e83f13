#include "libtracker/registration/global_search.h"

#include <algorithm>

#include "libtracker/base/parallel.h"
#include "libtracker/registration/search_candidates.h"

namespace bonetrack {
namespace {

/// Between neighbouring orientations, and between candidates.
constexpr double kSpacingPixels = 4.0;
constexpr double kApartPixels = 3.0;

/// Directions of the long axis on a Fibonacci sphere, each with some rotations about that axis. Neighbours
/// move no point of the bone by more than `spacing_mm`, within limits that bound the time.
std::vector<Mat3> orientations(const Shape& shape, double spacing_mm) {
  const double tilt = std::clamp(spacing_mm / shape.half_extents.x, radians(7), radians(16));
  const double roll = std::clamp(spacing_mm / shape.half_extents.y, radians(13), radians(24));
  const int directions = static_cast<int>(4 * std::numbers::pi / (tilt * tilt));
  const int roll_count = static_cast<int>(std::ceil(2 * std::numbers::pi / roll));
  std::vector<Mat3> rotations(static_cast<std::size_t>(directions) * roll_count);
  parallel_for(directions, [&](int i) {
    const double golden = std::fmod(i * std::numbers::phi, 1.0);
    const Mat3 aim = rotation_from_vector({0, 0, 2 * std::numbers::pi * golden}) *
                     rotation_from_vector({0, std::asin(1 - (2.0 * i + 1) / directions), 0});
    for (int roll_index = 0; roll_index < roll_count; ++roll_index) {
      const double angle =
          2 * std::numbers::pi * (roll_index + std::fmod(i * std::numbers::sqrt2, 1.0)) / roll_count;
      rotations[i * roll_count + roll_index] = aim * rotation_from_vector({angle, 0, 0}) * shape.axes;
    }
  });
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

/// The best places of each template. Scores are comparable between templates.
std::vector<kernels::SearchPeak> find_peaks(Matcher& matcher, const SearchViews& views,
                                            std::span<const Hypothesis> templates, int level,
                                            const Job& job) {
  gpu::Device& device = matcher.device();
  const kernels::GlobalSearch& search = views.search;
  const std::size_t edge = 2 * (search.views[0].reach + kernels::kPatchMargin) + 3;
  const std::size_t bytes_each =
      search.scratch_pixels * sizeof(std::int16_t) + 2 * edge * edge * search.camera_count * sizeof(float);
  const std::size_t at_once =
      std::min({templates.size(), std::max<std::size_t>(matcher.batch_bytes() / bytes_each, 1),
                std::clamp<std::size_t>((device.info().is_gpu ? 64 << 20 : 4 << 20) / search.scratch_pixels,
                                        16, 4096)});
  auto& [cutout, planes, runs, line_starts, positions, points, scales, scores, peaks] =
      matcher.search_buffers();
  planes.write(views.planes);
  runs.write(views.runs);
  line_starts.write(views.line_starts);
  positions.write(views.positions);
  points.reserve(at_once * search.view_count * kernels::kTemplatePoints);
  scales.reserve(at_once * search.view_count);
  scores.reserve(at_once * search.scratch_pixels);
  peaks.reserve(at_once * kernels::kSearchPeaks);
  std::vector<kernels::SearchPeak> all;
  std::size_t unread = 0;
  const auto read = [&] { std::ranges::copy(peaks.read(unread), std::back_inserter(all)); };
  for (std::size_t first = 0; first < templates.size() && !job.stopped(); first += at_once) {
    const int count = static_cast<int>(std::min(at_once, templates.size() - first));
    const Matcher::Drawn& drawn = matcher.draw(templates.subspan(first, count), level);
    // Only now, so that the device has had work while this batch was prepared.
    read();
    device.launch(gpu::Kernel::pick_template_points, count * search.view_count, search,
                  matcher.pyramid().level(level).device_layout, drawn.rooms, drawn.patches, drawn.drrs,
                  points, scales);
    device.launch(gpu::Kernel::search_templates, count, search, points, scales, planes, runs, line_starts,
                  positions, scores, peaks);
    unread = static_cast<std::size_t>(count) * kernels::kSearchPeaks;
  }
  read();
  return all;
}

/// The template's pose, moved to where its peak lies in the images.
Pose pose_at_peak(const Pose& drawn, const Vec3& centre, const kernels::SearchPeak& peak,
                  const SearchViews& views, const std::vector<Camera>& cameras) {
  const Vec3 drawn_at = drawn * centre;
  std::vector<Ray> rays;
  Vec3 axis_angle{};
  for (int view = 0; view < views.search.view_count; ++view) {
    const Camera& camera = cameras[views.search.views[view].camera];
    const Vec2 exact = project(camera, drawn_at);
    const Vec2 pixel = views.pixel_of(view, peak.positions[view]);
    const Ray& ray = rays.emplace_back(ray_through(camera, {pixel.x + exact.x - std::floor(exact.x + 0.5),
                                                            pixel.y + exact.y - std::floor(exact.y + 0.5)}));
    // There the camera sees the bone from another side, unless the bone rotates along with the ray.
    axis_angle += cross(normalized(drawn_at - ray.origin), ray.direction) / views.search.view_count;
  }
  return moved(drawn, centre, {closest_point(rays, drawn_at) - drawn_at, axis_angle});
}

}  // namespace

std::vector<Candidate> search_globally(Matcher& matcher, const SearchTarget& target, std::size_t count,
                                       const Job& job) {
  const int bone = target.bone;
  const std::optional<Region>& region = target.region;
  const int level = target.level.value_or(matcher.models().coarsest_level(bone));
  const double pixel_mm = matcher.models().pixel_mm(level);
  const Shape& shape = matcher.models().shape(bone);
  const Vec3& centre = matcher.trial().bones[bone].centre;
  const std::vector<Camera> cameras = displaced(matcher.pyramid().level(level).cameras, target.displacement);
  const Vec3 source = source_position(cameras.front());
  const Vec3 focus = region ? region->centre : matcher.focus();
  const std::vector<double> distances = distances_of(matcher.trial(), target, source, focus);
  const int reach = static_cast<int>(std::hypot(shape.half_extents.x, shape.half_extents.y / 2) / pixel_mm /
                                     distances.front()) +
                    2;
  const SearchViews views =
      prepare_search(matcher, target, level, reach,
                     static_cast<int>(std::sqrt(shape.length_mm * shape.width_mm) / pixel_mm));
  if (views.search.line_count == 0) return {};

  const std::vector<Mat3> rotations = orientations_in(region, shape, pixel_mm);
  std::vector<Hypothesis> templates;
  templates.reserve(rotations.size() * distances.size());
  for (const Mat3& rotation : rotations) {
    for (const double distance : distances) {
      templates.push_back({.bone = bone,
                           .slot = target.slot,
                           .pose = {rotation, source + distance * (focus - source) - rotation * centre},
                           .role = Role::kContext,
                           .displacement = target.displacement});
    }
  }
  const std::vector<kernels::SearchPeak> peaks = find_peaks(matcher, views, templates, level, job);
  const auto pose_of = [&](int peak) {
    return pose_at_peak(templates[peak / kernels::kSearchPeaks].pose, centre, peaks[peak], views, cameras);
  };
  return candidates_among(peaks, pose_of, {centre, &shape, kApartPixels * pixel_mm}, count);
}

}  // namespace bonetrack
