#include "libtracker/synthetic/procedural_ct.h"

#include <algorithm>

#include "libtracker/synthetic/synthetic.h"

namespace bonetrack {
namespace {

constexpr double kVoxelMm = 0.7;
/// The scan ends where it cuts the forearm's shafts.
constexpr Vec3 kFirstVoxel{-42, -52, -68};
constexpr VoxelIndex kSize{140, 118, 296};
constexpr double kFleshRadiusMm = 20;
constexpr std::uint16_t kFleshValue = kWaterValue + 40;

/// A bone of the model where it lies in the CT.
struct Placed {
  const Volume* volume = nullptr;
  Affine voxel_from_ct{};
  std::array<Vec3, 2> ends{};

  [[nodiscard]] double mm_from_axis(const Vec3& point) const {
    const Vec3 axis = ends[1] - ends[0];
    return norm(point - ends[0] - std::clamp(dot(point - ends[0], axis) / dot(axis, axis), 0.0, 1.0) * axis);
  }
};

Placed placed(const Volume& volume, const Pose& ct_from_bone) {
  const Affine ct_from_voxel = to_affine(ct_from_bone) * volume.bone_from_voxel;
  const auto middle_of = [&](double page) {
    return ct_from_voxel * Vec3{(volume.size[0] - 1) / 2.0, (volume.size[1] - 1) / 2.0, page};
  };
  return {&volume, inverse(ct_from_voxel), {middle_of(0), middle_of(volume.size[2] - 1)}};
}

}  // namespace

LabelledCt procedural_ct() {
  const SynthModel model = procedural_model(kMostProceduralBones);
  LabelledCt scan{
      .ct = {.size = kSize, .bone_from_voxel = {diagonal({kVoxelMm, kVoxelMm, kVoxelMm}), kFirstVoxel}}};
  std::vector<Placed> bones;
  for (const Bone& bone : model.trial.bones) {
    scan.names.push_back(bone.name);
    bones.push_back(placed(*bone.volume, model.poses[bones.size()]));
  }
  scan.labels.resize(scan.ct.index(0, 0, kSize[2]));
  scan.ct.voxels.resize(scan.labels.size());
  for_each_voxel(scan.ct, whole(scan.ct), [&](const VoxelIndex& at, std::size_t index) {
    const Vec3 point = scan.ct.bone_from_voxel * Vec3{1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
    std::uint16_t& value = scan.ct.voxels[index];
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
      if (bones[bone].mm_from_axis(point) > kFleshRadiusMm) continue;
      const double own = sample(*bones[bone].volume, bones[bone].voxel_from_ct * point);
      if (own > kWaterValue / 2.0) scan.labels[index] = static_cast<std::uint16_t>(bone + 1);
      value = std::max({value, kFleshValue, static_cast<std::uint16_t>(own)});
    }
  });
  return scan;
}

}  // namespace bonetrack
