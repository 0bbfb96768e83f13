#pragma once

// Small scenes with known answers.

#include <functional>

#include "gpu/backends.h"
#include "libtracker/autoscoper/scene.h"
#include "libtracker/scene/track.h"

namespace bonetrack::test {

/// The solid where `distance_mm` is negative, within `reach_mm` of the origin, on voxels that are not cubes.
inline Bone solid(const std::function<double(const Vec3&)>& distance_mm, double reach_mm) {
  const Vec3 edges{0.8, 1, 0.9};
  Volume volume;
  for (int axis = 0; axis < 3; ++axis) {
    volume.size[axis] = 2 * static_cast<int>(reach_mm / edges[axis]) + 1;
    volume.bone_from_voxel.linear[axis][axis] = edges[axis];
    volume.bone_from_voxel.offset[axis] = -edges[axis] * (volume.size[axis] - 1) / 2;
  }
  for (int i = 0; i < volume.size[0] * volume.size[1] * volume.size[2]; ++i) {
    const std::div_t column = std::div(i, volume.size[0]);
    const std::div_t row = std::div(column.quot, volume.size[1]);
    const double distance =
        distance_mm(volume.bone_from_voxel * Vec3{1.0 * column.rem, 1.0 * row.rem, 1.0 * row.quot});
    volume.voxels.push_back(static_cast<std::uint16_t>(65535 * std::clamp(0.5 - distance / 2, 0.0, 1.0)));
  }
  return make_bone("solid", std::move(volume));
}

/// Two cameras that see the origin off their axes, with pixels of about a millimetre, and one white frame.
inline Trial blank_trial(Bone bone) {
  Trial trial{.bones = {std::move(bone)}, .render_size = {112, 90}};
  for (const double angle : {0.0, 70.0}) {
    Camera camera{
        .width = 112, .height = 90, .camera_from_world = pose_from_six({30, -20, 900, 0, angle, 0})};
    camera.intrinsics.rows = {Vec3{900, 0, 22}, Vec3{0, 950, 68}, Vec3{0, 0, 1}};
    trial.views.push_back(
        {camera, video_in_memory(
                     {{.width = 112, .height = 90, .bytes = std::vector<std::uint8_t>(112UL * 90, 255)}})});
  }
  return trial;
}

/// Three balls of different sizes, which have no symmetry.
inline Trial knobbly_trial() {
  Trial trial = blank_trial(solid(
      [](const Vec3& point) {
        return std::min({norm(point - Vec3{0, -7, 0}) - 10, norm(point - Vec3{7, 8, 2}) - 8,
                         norm(point - Vec3{-8, 7, -8}) - 6});
      },
      20));
  for (View& view : trial.views) view.filters.ray_caster = {.step_mm = 1, .intensity = 45};
  return trial;
}

/// The trial with a frame for each pose of its bone: its DRR, dark on a slope of grey.
inline Trial filmed(Trial trial, const std::vector<Pose>& poses) {
  const std::unique_ptr<gpu::Device> cpu = gpu::open_device({.backend = gpu::Backend::kCpu});
  ClassicScene scene(*cpu, trial);
  for (int camera = 0; camera < 2; ++camera) {
    std::vector<Frame> frames;
    for (const Pose& pose : poses) {
      const Image drr = scene.drr(0, camera, pose).download();
      Frame& frame = frames.emplace_back(Frame{.width = drr.width, .height = drr.height});
      for (int i = 0; i < std::ssize(drr.values); ++i)
        frame.bytes.push_back(static_cast<std::uint8_t>(235 - 0.1 * (i % drr.width) - 220 * drr.values[i]));
    }
    trial.views[camera].video = video_in_memory(std::move(frames));
  }
  return trial;
}

}  // namespace bonetrack::test
