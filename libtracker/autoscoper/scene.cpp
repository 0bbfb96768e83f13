#include "libtracker/autoscoper/scene.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/registration/convert.h"

namespace bonetrack {
namespace {

/// Samples below this share of the greatest voxel are left out. A texture unit's weights have eight bits, so
/// it rounds them to 0, and the classic costs count every pixel above 0: without a floor, the back ends would
/// count different ones.
constexpr double kFaintest = 1.0 / 2048;

}  // namespace

ClassicScene::ClassicScene(gpu::Device& device, Trial trial, const Job& job)
    : device_(&device),
      trial_(std::move(trial)),
      passes_(device),
      weights_(device),
      masked_radiographs_(device) {
  FilterChain chain;
  for (const View& view : trial_.views) {
    cameras_.push_back(resized(view.camera, size().width, size().height));
    kernels::ClassicCamera settings{};
    settings.projector = to_kernel(cameras_.back());
    settings.first_pass = static_cast<int>(chain.passes.size());
    settings.reach = chain.append(view.filters.drr_filters);
    settings.pass_count = static_cast<int>(chain.passes.size()) - settings.first_pass;
    settings_.push_back(settings);
    backgrounds_.push_back(render_background(device, *view.video, trial_.background_threshold, size(), job));
  }
  passes_.write(chain.passes);
  weights_.write(chain.weights);
}

void ClassicScene::set_frame(int frame) {
  if (frame < 0 || frame >= trial_.frame_count()) {
    throw InputError(fmt::format("there is no frame {}: the trial has {}", frame, trial_.frame_count()));
  }
  std::vector<DeviceImage> radiographs;
  for (const View& view : trial_.views) {
    radiographs.push_back(apply_filters(render_radiograph(*device_, *view.video->read(frame), size()),
                                        view.filters.radiograph_filters));
  }
  radiographs_ = std::move(radiographs);
  for (int camera = 0; camera < camera_count(); ++camera) {
    const DeviceImage& image = radiographs_[camera];
    masked_radiographs_.reserve(image.pixel_count() * cameras_.size());
    device_->launch(gpu::Kernel::combine_images, image.tile_count(), size(), int{kernels::kCombineMasked},
                    image.values, backgrounds_[camera].values, camera, masked_radiographs_);
  }
}

const ClassicScene::BoneData& ClassicScene::bone_data(int bone) {
  if (const auto found = bones_.find(bone); found != bones_.end()) return found->second;
  const Bone& source = trial_.bones.at(bone);
  const Volume& volume = *source.volume;
  const auto [least, greatest] = std::ranges::minmax(volume.voxels);
  std::vector<PreparedVolume> prepared{prepare_volume(volume, source.centre, choose_hull(volume))};
  const double gain = prepared.front().gain;

  std::vector<kernels::ClassicCamera> settings = settings_;
  for (int camera = 0; camera < camera_count(); ++camera) {
    const RayCaster& caster = trial_.views[camera].filters.ray_caster;
    const double cutoff = least + caster.cutoff * (greatest - least);
    if (cutoff >= greatest) {
      throw InputError(source.file.empty() ? source.name : source.file.string(),
                       least == greatest
                           ? fmt::format("the DRR is empty: every voxel is {}", least)
                           : fmt::format("the DRR is empty in camera {}: lower the filters' Cutoff", camera));
    }
    settings[camera].marching = {
        .step_mm = static_cast<float>(caster.step_mm),
        .cutoff = static_cast<float>(gain * std::max(cutoff, kFaintest * greatest)),
        .scale = static_cast<float>(1 / (gain * volume.full_scale * caster.intensity)),
        .enough = 1,
        .peak_scale = 0};
  }
  DeviceGrids uploaded = upload_grids(*device_, std::move(prepared));
  gpu::Array<kernels::Grid> grid(*device_, uploaded.grids);
  return bones_.emplace(bone, BoneData{std::move(uploaded), std::move(grid), {*device_, settings}})
      .first->second;
}

DeviceImage ClassicScene::drr(int bone, int camera, const Pose& pose, bool filtered) {
  const BoneData& data = bone_data(bone);
  const FilterSettings& filters = trial_.views.at(camera).filters;
  DeviceImage image(*device_, size());
  const kernels::ClassicBatch batch{.pose_count = 1,
                                    .camera_count = camera_count(),
                                    .groups_per_view = image.tile_count(),
                                    .cost = kernels::kCostNcc,
                                    .tile = kernels::kTile,
                                    .first_view = camera};
  gpu::Array<kernels::Transform> poses(*device_);
  poses.write_one(to_kernel(pose, trial_.bones[bone].centre));
  const gpu::Array<kernels::View> views(*device_, cameras_.size());
  device_->launch(gpu::Kernel::place_views, 1, batch, data.cameras, data.grid, poses, views);
  device_->launch(gpu::Kernel::cast_rays, batch.groups_per_view, batch, 1, data.volume.volumes, views,
                  data.cameras, image.values);
  return filtered ? apply_filters(std::move(image), filters.drr_filters) : std::move(image);
}

}  // namespace bonetrack
