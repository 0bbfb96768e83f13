#include "libtracker/registration/edge_templates.h"

#include <algorithm>

namespace bonetrack {
namespace {

/// The ray's direction by its tilt from the bone's long axis, and by the roll about that. The steps are at
/// most half of those between a search's orientations.
struct DirectionGrid {
  int tilts = 0;
  int rolls = 0;

  [[nodiscard]] int index_of(const Vec3& ray) const {
    constexpr auto kPi = std::numbers::pi_v<float>;
    const float tilt = std::acos(std::clamp(static_cast<float>(ray.x), -1.0F, 1.0F)) / kPi;
    const float roll = std::atan2(static_cast<float>(ray.z), static_cast<float>(ray.y)) / (2 * kPi) + 1;
    return std::min(static_cast<int>(tilt * static_cast<float>(tilts)), tilts - 1) * rolls +
           static_cast<int>(roll * static_cast<float>(rolls)) % rolls;
  }

  [[nodiscard]] Vec3 ray_of(int index) const {
    const std::div_t cell = std::div(index, rolls);
    const double tilt = std::numbers::pi * (cell.quot + 0.5) / tilts;
    const double roll = 2 * std::numbers::pi * (cell.rem + 0.5) / rolls;
    return {std::cos(tilt), std::sin(tilt) * std::cos(roll), std::sin(tilt) * std::sin(roll)};
  }
};

DirectionGrid grid_for(const Shape& shape, double pixel_mm) {
  if (shape.is_raw_crop) return {72, 144};
  // A step moves no point by more than two pixels, within limits that bound the time.
  const auto steps = [&](double arm_mm, double degrees, double least, double most) {
    return static_cast<int>(std::ceil(radians(degrees) / std::clamp(2 * pixel_mm / arm_mm, least, most)));
  };
  return {steps(shape.half_extents.x, 180, radians(3.5), radians(5)),
          steps(shape.half_extents.y, 360, radians(6.5), radians(10))};
}

/// Its rows are the way in which the long axis points as seen along the ray, the way across that, and the
/// ray. Templates are laid on each other by these, which keeps the long axis exact.
Mat3 view_from_principal(const Vec3& ray) {
  const double sine = std::sqrt(ray.y * ray.y + ray.z * ray.z);
  const Vec3 along =
      sine > 1e-9 ? Vec3{sine, -ray.x * ray.y / sine, -ray.x * ray.z / sine} : Vec3{0, -ray.x, 0};
  return {{along, cross(ray, along), ray}};
}

/// A viewpoint's projection, as it is near the centre.
struct LocalProjection {
  Vec3 ray{};
  Vec3 x_per_mm{};
  Vec3 y_per_mm{};

  explicit LocalProjection(const Viewpoint& viewpoint)
      : ray(normalized(viewpoint.centre - source_position(viewpoint.camera))) {
    const Camera& camera = viewpoint.camera;
    const Mat3 rows = camera.intrinsics * camera.camera_from_world.rotation;
    const Vec2 pixel = project(camera, viewpoint.centre);
    const double depth = (camera.camera_from_world * viewpoint.centre).z;
    x_per_mm = (rows[0] - pixel.x * rows[2]) / depth;
    y_per_mm = (rows[1] - pixel.y * rows[2]) / depth;
  }
};

/// Templates are drawn by the camera with the finest pixels, on one in its middle and as far away as the
/// focus.
struct Easel {
  int camera = 0;
  Vec3 centre{};
  Mat3 world_from_view{};
  Mat3 view_from_pixels{};  ///< For offsets; its last row and column are the identity's.
};

Easel easel_of(Matcher& matcher, int level) {
  const std::vector<Camera>& cameras = matcher.pyramid().level(level).cameras;
  const auto finest = std::ranges::min_element(
      cameras, {}, [&](const Camera& one) { return std::abs(pixel_size_at(one, matcher.focus())); });
  const Camera& camera = *finest;
  const Ray ray = ray_through(camera, {std::floor(camera.width / 2.0), std::floor(camera.height / 2.0)});
  const Vec3 centre = ray.origin + norm(matcher.focus() - ray.origin) * ray.direction;
  const LocalProjection local({camera, centre});
  const Vec3 along = normalized(local.x_per_mm);
  const Vec3 across = cross(local.ray, along);
  const Mat3 pixels_from_view{{Vec3{dot(local.x_per_mm, along), dot(local.x_per_mm, across), 0},
                               Vec3{dot(local.y_per_mm, along), dot(local.y_per_mm, across), 0},
                               Vec3{0, 0, 1}}};
  return {static_cast<int>(finest - cameras.begin()), centre, transposed(Mat3{{along, across, local.ray}}),
          inverse(pixels_from_view)};
}

kernels::TemplatePlacement placement_of(const Mat3& principal_from_world, const LocalProjection& local,
                                        const DirectionGrid& grid, const Easel& easel) {
  const Vec3 ray = principal_from_world * local.ray;
  const Mat3 view = view_from_principal(ray);
  const Mat3 map = Mat3{{view * (principal_from_world * local.x_per_mm),
                         view * (principal_from_world * local.y_per_mm), Vec3{}}} *
                   easel.view_from_pixels;
  const auto at = [&](int row, int column) { return static_cast<float>(map[row][column]); };
  return {grid.index_of(ray), at(0, 0), at(0, 1), at(1, 0), at(1, 1)};
}

/// Draws these templates, which are of one bone.
void draw_templates(Matcher& matcher, std::span<const Hypothesis> views, std::span<const int> indices,
                    int level, EdgeTemplates& templates) {
  const Matcher::Drawn& drawn = matcher.draw(views, level);
  gpu::Array<int>& on_device = matcher.search_buffers().template_indices;
  on_device.write(indices);
  matcher.device().launch(gpu::Kernel::pick_edge_points, static_cast<int>(indices.size()), drawn.batch,
                          views.front().only_camera, on_device, matcher.pyramid().level(level).device_layout,
                          drawn.rooms, drawn.patches, drawn.drrs, templates.edges, templates.scales);
  for (const int index : indices) templates.is_drawn[index] = true;
}

}  // namespace

PlacedTemplates place_templates(Matcher& matcher, int bone, int level, int slot,
                                std::span<const Mat3> rotations, std::span<const Viewpoint> viewpoints,
                                const Job& job) {
  const Models& models = matcher.models();
  const Shape& shape = models.shape(bone);
  const DirectionGrid grid = grid_for(shape, models.pixel_mm(level));
  const Easel easel = easel_of(matcher, level);
  const std::vector<LocalProjection> locals(viewpoints.begin(), viewpoints.end());
  std::vector<kernels::TemplatePlacement> placements;
  placements.reserve(rotations.size() * locals.size());
  for (const Mat3& rotation : rotations) {
    const Mat3 principal_from_world = shape.axes * transposed(rotation);
    for (const LocalProjection& local : locals)
      placements.push_back(placement_of(principal_from_world, local, grid, easel));
  }

  EdgeTemplates& templates = matcher.search_buffers()
                                 .templates
                                 .try_emplace(models.index(bone, level), matcher.device(),
                                              static_cast<std::size_t>(grid.tilts) * grid.rolls)
                                 .first->second;
  std::vector<bool> is_needed(templates.is_drawn.size());
  for (const kernels::TemplatePlacement& placement : placements) is_needed[placement.index] = true;
  std::vector<int> indices;
  std::vector<Hypothesis> views;
  for (int index = 0; index < std::ssize(is_needed); ++index) {
    if (!is_needed[index] || templates.is_drawn[index]) continue;
    const Mat3 rotation = easel.world_from_view * view_from_principal(grid.ray_of(index)) * shape.axes;
    indices.push_back(index);
    views.push_back({.bone = bone,
                     .slot = slot,
                     .pose = {rotation, easel.centre - rotation * matcher.trial().bones[bone].centre},
                     .role = Role::kContext,
                     .only_camera = easel.camera});
  }
  const Viewpoint drawn_from{matcher.pyramid().level(level).cameras[easel.camera], easel.centre};
  const auto edge = 2 * static_cast<std::size_t>(
                            template_reach(shape, matcher.trial().bones[bone].centre, {&drawn_from, 1})) +
                    16;
  const std::size_t at_once =
      std::clamp<std::size_t>(matcher.device().batch_bytes() / (2 * sizeof(float) * edge * edge), 1,
                              matcher.device().info().is_gpu ? 4096 : 128);
  for (std::size_t first = 0; first < views.size() && !job.stopped(); first += at_once) {
    const std::size_t count = std::min(at_once, views.size() - first);
    draw_templates(matcher, std::span(views).subspan(first, count), std::span(indices).subspan(first, count),
                   level, templates);
  }
  return {&templates, std::move(placements)};
}

int template_reach(const Shape& shape, const Vec3& bone_centre, std::span<const Viewpoint> viewpoints) {
  double farthest_mm = 0;
  for (const Vec3& point : shape.points) farthest_mm = std::max(farthest_mm, norm(point - bone_centre));
  double pixels = 0;
  for (const Viewpoint& viewpoint : viewpoints) {
    const LocalProjection local(viewpoint);
    pixels = std::max(pixels, std::min(farthest_mm * std::max(norm(local.x_per_mm), norm(local.y_per_mm)),
                                       1.0 * std::max(viewpoint.camera.width, viewpoint.camera.height)));
  }
  // Perspective widens the nearer end, and the blur every edge.
  return static_cast<int>(1.05 * pixels) + 3;
}

}  // namespace bonetrack
