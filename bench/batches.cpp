#include "bench/batches.h"

#include "libtracker/autoscoper/scorer.h"
#include "libtracker/base/random.h"
#include "libtracker/io/input/json_output.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack::bench {
namespace {

constexpr int kEdge = 256;

/// Four rows of four.
Json matrix_json(const Affine& map) {
  Json rows = Json::array();
  for (int row = 0; row < 3; ++row)
    rows.push_back({map.linear[row].x, map.linear[row].y, map.linear[row].z, map.offset[row]});
  rows.push_back({0, 0, 0, 1});
  return rows;
}

template <class Value>
void write_raw(const std::filesystem::path& file, const std::vector<Value>& values) {
  write_file(file, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)});
}

}  // namespace

std::vector<Pose> poses_near_first(const Posed& stills) {
  Random random(1);
  const auto within = [&](double limit) {
    return Vec3{random.uniform(-limit, limit), random.uniform(-limit, limit), random.uniform(-limit, limit)};
  };
  std::vector<Pose> poses(kBatch);
  for (Pose& pose : poses)
    pose = moved(stills.truth[0][0].value_or(Pose{}), stills.trial.bones[0].centre,
                 {within(3), within(radians(3))});
  return poses;
}

Trial drr_trial(const Posed& stills) {
  Trial trial = stills.trial;
  trial.views.resize(1);
  // No ray is bright enough to stop early.
  trial.views[0].filters = {.ray_caster = {.step_mm = 0.5, .intensity = 1000}};
  trial.render_size = {kEdge, kEdge};
  Camera& camera = trial.views[0].camera;
  camera = resized(camera, camera.width * 2 / 5, camera.height * 2 / 5);
  const Vec2 middle = project(camera, stills.truth[0][0].value_or(Pose{}) * trial.bones[0].centre);
  camera.intrinsics[0][2] += (kEdge - 1) / 2.0 - middle.x;
  camera.intrinsics[1][2] += (kEdge - 1) / 2.0 - middle.y;
  camera.width = camera.height = kEdge;
  return trial;
}

void export_drr(const std::filesystem::path& folder, gpu::Device& device, const Posed& stills) {
  const Trial trial = drr_trial(stills);
  const Camera& camera = trial.views[0].camera;
  const Volume& volume = *trial.bones[0].volume;
  const std::vector<Pose> poses = poses_near_first(stills);
  Json matrices = Json::array();
  for (const Pose& pose : poses)
    matrices.push_back(matrix_json(to_affine(camera.camera_from_world * pose) * volume.bone_from_voxel));
  make_folder(folder);
  write_file(folder / "scene.json", format_json({{"edge", kEdge},
                                                 {"step_mm", trial.views[0].filters.ray_caster.step_mm},
                                                 {"size", volume.size},
                                                 {"intrinsics", matrix_json({camera.intrinsics})},
                                                 {"camera_from_voxel", matrices}}));
  write_raw(folder / "voxels.u16", volume.voxels);
  ClassicScene scene(device, trial);
  ClassicScorer scorer(scene);
  write_raw(folder / "images.f32", scorer.cast(0, poses).read(poses.size() * kEdge * kEdge));
}

}  // namespace bonetrack::bench
