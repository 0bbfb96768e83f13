#include "ui/model/bone_layers.h"

#include <algorithm>

#include "libtracker/autoscoper/operations.h"
#include "libtracker/registration/convert.h"
#include "ui/model/placement.h"

namespace bonetrack::ui {
namespace {

/// The thickness at which a plain DRR reaches 1, and that of its outline.
constexpr double kOpaqueFullMm = 3;
constexpr double kDensityFullMm = 300;
constexpr double kOutlineMm = 0.9;

Camera camera_of(Camera camera, const Patch& patch) {
  camera.intrinsics =
      from_rows({1 / patch.cell_width, 0, (0.5 - patch.left) / patch.cell_width - 0.5},
                {0, 1 / patch.cell_height, (0.5 - patch.top) / patch.cell_height - 0.5}, {0, 0, 1}) *
      camera.intrinsics;
  camera.width = patch.columns;
  camera.height = patch.rows;
  return camera;
}

/// Cells that are fixed to the image, so that panning does not change the DRR of a bone that is all in view.
Patch area_in_view(const Viewport& viewport, double cell) {
  const auto count = [&](int screen_pixels) {
    return static_cast<int>(screen_pixels / viewport.scale / cell) + 6;
  };
  return {(std::floor(viewport.left / cell) - 2) * cell,
          (std::floor(viewport.top / cell) - 2) * cell,
          cell,
          cell,
          count(viewport.width),
          count(viewport.height)};
}

}  // namespace

BoneLayers::BoneLayers(gpu::Device& device, const Bone& bone)
    : device_(&device),
      volume_(bone.volume),
      centre_(bone.centre),
      is_opaque_(bone.kind == BoneKind::kOpaque),
      density_(typical_density(*volume_)) {
  const auto [least, greatest] = std::ranges::minmax(volume_->voxels);
  least_ = least;
  greatest_ = greatest;
  if (greatest == 0) return;
  std::vector<PreparedVolume> prepared{prepare_volume(*volume_, centre_, choose_hull(*volume_))};
  gain_ = prepared.front().gain;
  grids_ = upload_grids(device, std::move(prepared));
}

Patch BoneLayers::covered(const Camera& camera, const Pose& pose, const Patch& area, int margin) const {
  if (grids_.grids.empty()) return {};
  const kernels::Grid& grid = grids_.grids.front();
  const Camera cells = camera_of(camera, area);
  Vec2 low{1e30, 1e30};
  Vec2 high{-1e30, -1e30};
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 point = centre_ + from_kernel(grid.box_centre);
    for (int axis = 0; axis < 3; ++axis)
      point += ((corner >> axis) % 2 == 0 ? -1.0 : 1.0) * from_kernel(grid.box_half_edges[axis]);
    if (depth_of(camera, pose * point) < 1) return area;
    const Vec2 cell = project(cells, pose * point);
    low = {std::min(low.x, cell.x), std::min(low.y, cell.y)};
    high = {std::max(high.x, cell.x), std::max(high.y, cell.y)};
  }
  const auto within = [](double cell, int count) {
    return static_cast<int>(std::clamp(cell, 0.0, 1.0 * count));
  };
  const int left = within(low.x - margin, area.columns);
  const int top = within(low.y - margin, area.rows);
  return {area.left + left * area.cell_width,
          area.top + top * area.cell_height,
          area.cell_width,
          area.cell_height,
          within(high.x + margin + 1, area.columns) - left,
          within(high.y + margin + 1, area.rows) - top};
}

Layer BoneLayers::cast(int camera_index, const Camera& camera, const Recipe& recipe) {
  auto& [last_recipe, layer] = last_[camera_index];
  if (recipe.patch.is_empty()) return {};
  if (recipe == last_recipe) return layer;
  kernels::ClassicCamera settings{};
  settings.projector = to_kernel(camera_of(camera, recipe.patch));
  settings.marching = {.step_mm = static_cast<float>(recipe.step_mm),
                       .cutoff = static_cast<float>(gain_ * recipe.cutoff),
                       .scale = static_cast<float>(recipe.scale / gain_),
                       .enough = 1,
                       .peak_scale = 0};
  DeviceImage image(*device_, kernels::Size{recipe.patch.columns, recipe.patch.rows});
  const kernels::ClassicBatch batch{.pose_count = 1,
                                    .camera_count = 1,
                                    .groups_per_view = image.tile_count(),
                                    .cost = kernels::kCostNcc,
                                    .tile = kernels::kTile,
                                    .first_view = 0};
  const gpu::Array<kernels::ClassicCamera> cameras(*device_, std::array{settings});
  const gpu::Array<kernels::Transform> poses(*device_, std::array{to_kernel(recipe.pose, centre_)});
  const gpu::Array<kernels::Grid> grid(*device_, grids_.grids);
  const gpu::Array<kernels::View> views(*device_);
  device_->launch(gpu::Kernel::place_views, 1, batch, cameras, grid, poses, views);
  device_->launch(gpu::Kernel::cast_rays, batch.groups_per_view, batch, 1, grids_.volumes, views, cameras,
                  image.values);
  layer = {recipe.patch,
           std::make_shared<const Image>(apply_filters(std::move(image), recipe.filters).download())};
  last_recipe = recipe;
  return layer;
}

BoneLayer BoneLayers::plain(int camera_index, const Camera& camera, const Viewport& viewport,
                            const Pose& pose, bool coarse) {
  if (depth_of(camera, pose * centre_) < 1) return {};
  const Vec3 voxel = voxel_size(*volume_);
  const double voxel_mm = std::min({voxel.x, voxel.y, voxel.z});
  const double pixel_mm = pixel_size_at(camera, pose * centre_);
  const double full_mm = is_opaque_ ? kOpaqueFullMm : kDensityFullMm;
  const auto recipe = [&](double coarseness) {
    const double cell = coarseness * std::max(1 / viewport.scale, 0.5 * voxel_mm / pixel_mm);
    return Recipe{pose, covered(camera, pose, area_in_view(viewport, cell), 4),
                  std::max(coarseness * voxel_mm, 0.3), 0, 1 / (density_ * full_mm)};
  };
  const Recipe fine = recipe(1);
  return {.drr = cast(camera_index, camera, coarse && fine != last_[camera_index].first ? recipe(2) : fine),
          .edge = kOutlineMm / full_mm};
}

BoneLayer BoneLayers::filtered(int camera_index, const View& view, const std::array<int, 2>& size,
                               const Pose& pose) {
  const RayCaster& caster = view.filters.ray_caster;
  const Patch area{0,       0,      1.0 * view.camera.width / size[0], 1.0 * view.camera.height / size[1],
                   size[0], size[1]};
  const int margin = 2 + FilterChain().append(view.filters.drr_filters);
  return {.drr = cast(camera_index, view.camera,
                      {pose, covered(view.camera, pose, area, margin), caster.step_mm,
                       least_ + caster.cutoff * (greatest_ - least_),
                       1 / (volume_->full_scale * caster.intensity), view.filters.drr_filters})};
}

}  // namespace bonetrack::ui
