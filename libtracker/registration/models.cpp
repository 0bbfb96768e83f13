#include "libtracker/registration/models.h"

#include <algorithm>

#include "libtracker/base/parallel.h"
#include "libtracker/registration/convert.h"
#include "libtracker/registration/crop.h"
#include "libtracker/registration/cuts.h"
#include "libtracker/registration/grids.h"
#include "libtracker/registration/soften.h"

namespace bonetrack {
namespace {

/// A bone's size here is the root of the area that it covers.
constexpr double kMostPixelsAcross = 350;
constexpr double kFewestPixelsAcross = 16;
constexpr double kFewestPixelsWide = 12.5;
constexpr int kSmallestImage = 16;
constexpr double kStepPixels = 1.4;
/// Metal stops the beam after this much, but no sooner than its blurred edge has risen.
constexpr double kOpaqueMm = 3.0;
constexpr double kOpaquePixels = 5.0;
/// At so many of the finest levels, its outline does not depend on how far the rays graze it. At the others,
/// the blur leaves too little of a thin plate for that.
constexpr int kExactOutlineLevels = 2;

double size_of(const Shape& shape) {
  return std::sqrt(shape.length_mm * shape.width_mm);
}

double mean_voxel_mm(const Volume& volume) {
  return std::cbrt(std::abs(determinant(volume.bone_from_voxel.linear)));
}

kernels::Cut cut_at_level(const CutFace& face, const Vec3& centre, double blur_mm) {
  const auto widened = [&](const Vec3& radius) {
    return to_kernel((1.2 + blur_mm / (norm(radius) + 1e-9)) * radius);
  };
  const double thickness = 0.15 * norm(face.radii[0]) + 1.5 * blur_mm;
  return {to_kernel(face.centre - centre),
          {widened(face.radii[0]), widened(face.radii[1]), to_kernel(thickness * face.normal)}};
}

/// `gain` is the stored value over the bone's own.
kernels::Model make_model(const Bone& bone, const Shape& shape, const std::vector<CutFace>& cuts, int level,
                          double pixel_mm, double gain) {
  const double blur_mm = std::max(pixel_mm, mean_voxel_mm(*bone.volume));
  const bool opaque = bone.kind == BoneKind::kOpaque;
  const bool is_exact = opaque && level < kExactOutlineLevels;
  // DRRs come out near 1: through the middle of a bone, or through as much metal as stops the beam.
  const double full_path = opaque ? bone.volume->full_scale * std::max(kOpaqueMm, kOpaquePixels * blur_mm)
                                  : shape.mean_value * shape.width_mm;
  kernels::Model model{};
  model.marching = {.step_mm = static_cast<float>(kStepPixels * blur_mm),
                    .cutoff = 0,
                    .scale = static_cast<float>(1 / (gain * full_path)),
                    .enough = opaque ? 0.99F : 1e30F,
                    .peak_scale = is_exact ? static_cast<float>(1 / (gain * bone.volume->full_scale)) : 0};
  model.opaque = opaque ? 1 : 0;
  model.radius_mm = static_cast<float>(shape.radius_mm);
  for (const CutFace& face : cuts) model.cuts[model.cut_count++] = cut_at_level(face, bone.centre, blur_mm);
  return model;
}

}  // namespace

void Models::choose_levels(const Trial& trial, const std::vector<int>& bones, const Vec3& focus) {
  // Pixels much finer than the voxels add noise and time, and nothing to match.
  double wanted_mm = 1e9;
  double largest = 0;
  for (const int bone : bones) {
    wanted_mm = std::min(wanted_mm, 0.7 * mean_voxel_mm(*trial.bones[bone].volume));
    largest = std::max(largest, size_of(shape(bone)));
  }
  wanted_mm = std::max(wanted_mm, largest / kMostPixelsAcross);
  int smallest_image = 1 << 30;
  for (const View& view : trial.views) {
    const int edge = std::min(view.camera.width, view.camera.height);
    const double native_mm = std::max(pixel_size_at(view.camera, focus), 1e-6);
    const double binning =
        std::clamp(std::floor(wanted_mm / native_mm + 0.4), 1.0, std::max(edge / 128.0, 1.0));
    binnings_.push_back(static_cast<int>(binning));
    finest_pixel_mm_ += native_mm * binnings_.back() / static_cast<double>(trial.views.size());
    smallest_image = std::min(smallest_image, edge / binnings_.back());
  }
  for (auto& [bone, entry] : entries_) {
    int& level = entry.coarsest_level;
    while (size_of(entry.shape) >= kFewestPixelsAcross * pixel_mm(level + 1) &&
           (smallest_image >> (level + 1)) >= kSmallestImage)
      ++level;
    level_count_ = std::max(level_count_, level + 1);
  }
  const auto is_thin = [&](int bone) { return shape(bone).width_mm < kFewestPixelsWide * pixel_mm(1); };
  const auto has_one_level = [&](int bone) { return coarsest_level(bone) == 0; };
  choice_level_ = std::ranges::any_of(bones, is_thin) || std::ranges::all_of(bones, has_one_level) ? 0 : 1;
  for (auto& [bone, entry] : entries_) entry.coarsest_level = std::max(entry.coarsest_level, choice_level_);
}

Models::Models(gpu::Device& device, const Trial& trial, const std::vector<int>& main_bones, const Vec3& focus,
               const std::vector<int>& helpers)
    : device_models_(device) {
  std::vector<int> bones = main_bones;
  bones.insert(bones.end(), helpers.begin(), helpers.end());
  const int count = static_cast<int>(bones.size());
  for (const int bone : bones) entries_[bone] = {};
  parallel_for(count, [&](int i) { entries_.at(bones[i]).shape = measure_shape(trial.bones.at(bones[i])); });
  for (auto& [bone, entry] : entries_) {
    if (trial.views.size() == 1) entry.shape.lone_source = source_position(trial.views.front().camera);
  }
  choose_levels(trial, main_bones, focus);

  models_.resize(bones.size() * level_count_);
  std::vector<PreparedVolume> prepared(models_.size());
  std::vector<std::vector<CutFace>> cuts(count);
  std::vector<HullDirections> hulls(count);
  std::vector<SoftVolume> soft(models_.size());
  parallel_for(3 * count, [&](int task) {
    const int i = task % count;
    const Bone& bone = trial.bones[bones[i]];
    if (task < count) {
      const int first = i * level_count_;
      soft[first] = softened(
          shape(bones[i]).is_raw_crop ? as_soft(faded_at_faces(*bone.volume)) : as_soft(*bone.volume),
          pixel_mm(0));
      for (int level = 1; level < level_count_; ++level)
        soft[first + level] = softened(soft[first + level - 1], pixel_mm(level));
    } else if (task < 2 * count) {
      cuts[i] = find_cuts(bone, shape(bones[i]));
    } else {
      hulls[i] = choose_hull(*bone.volume);
    }
  });
  parallel_for(count * level_count_, [&](int index) {
    const int i = index / level_count_;
    const Bone& bone = trial.bones[bones[i]];
    const SoftVolume source = std::move(soft[index]);
    prepared[index] = prepare_volume(source.volume, bone.centre, hulls[i]);
    models_[index] = make_model(bone, shape(bones[i]), cuts[i], index % level_count_,
                                pixel_mm(index % level_count_), 1.0 * source.gain * prepared[index].gain);
  });
  for (int i = 0; i < count; ++i) entries_.at(bones[i]).first_model = i * level_count_;
  DeviceGrids uploaded = upload_grids(device, std::move(prepared));
  volumes_ = std::move(uploaded.volumes);
  for (std::size_t i = 0; i < models_.size(); ++i) models_[i].grid = uploaded.grids[i];
  device_models_.write(models_);
}

}  // namespace bonetrack
