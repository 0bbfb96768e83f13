#include "libtracker/workflows/coordinate_system_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/analysis/anatomy.h"
#include "libtracker/base/error.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

/// From the nearest of the points to the grid of the bone's volume, in mm.
double distance_from_volume(const std::vector<Vec3>& points, const Pose& bone_from_points,
                            const Volume& volume) {
  double least = std::numeric_limits<double>::infinity();
  for (const Vec3& point : points) {
    Vec3 voxel = inverse(volume.bone_from_voxel) * (bone_from_points * point);
    for (int axis = 0; axis < 3; ++axis)
      voxel[axis] -= std::clamp<double>(voxel[axis], -0.5, volume.size[axis] - 0.5);
    least = std::min(least, norm(volume.bone_from_voxel.linear * voxel));
  }
  return least;
}

double mean_distance(const std::vector<Vec3>& points, const Pose& bone_from_points, const Volume& volume) {
  double sum = 0;
  for (const Vec3& point : points) sum += distance_from_volume({point}, bone_from_points, volume);
  return sum / static_cast<double>(points.size());
}

}  // namespace

void move_onto_bone(const std::string& source, Landmarks& landmarks, const Bone& bone, const Job& job) {
  if (!bone.volume) return;
  const Volume& volume = *bone.volume;
  Pose bone_from_file = landmarks.space ? bone.bone_from_ct.value_or(Pose{}) : Pose{};
  // For a cropped stack they may have been placed on the CT, or on the model in the stack's own coordinates.
  if (!is_mesh_file(bone.file) &&
      mean_distance(landmarks.points, {}, volume) < mean_distance(landmarks.points, bone_from_file, volume))
    bone_from_file = {};
  const double apart = distance_from_volume(landmarks.points, bone_from_file, volume);
  const double size = norm(volume.bone_from_voxel.linear *
                           Vec3{1.0 * volume.size[0], 1.0 * volume.size[1], 1.0 * volume.size[2]});
  if (apart > size / 2) {
    job.warn(fmt::format(
        "{}: the nearest landmark is {:.0f} mm from the bone '{}'; check that they are this bone's, in mm "
        "and in its coordinates",
        source, apart, bone.name));
  }
  for (Vec3& point : landmarks.points) point = bone_from_file * point;
}

Pose read_coordinate_system(const std::filesystem::path& file, std::string_view landmark_axes,
                            const Bone* bone, const Job& job) {
  Landmarks landmarks = parse_landmarks(read_text(file));
  if (landmarks.matrix) return *landmarks.matrix;
  if (landmarks.points.size() != 3) {
    throw InputError(
        file, fmt::format("it holds {} landmarks; an anatomical coordinate system takes three: its origin, a "
                          "point on its first axis, and one towards its second",
                          landmarks.points.size()));
  }
  if (bone != nullptr) move_onto_bone(file.string(), landmarks, *bone, job);
  try {
    return landmark_coordinate_system({landmarks.points[0], landmarks.points[1], landmarks.points[2]},
                                      landmark_axes);
  } catch (const InputError& error) {
    throw InputError(file, error.what());
  }
}

Pose coordinate_system_named(const std::string& name, const std::string& landmark_axes, const Bone& bone,
                             RunFiles& files, const Job& job) {
  if (name == "bone") return {.translation = bone.centre};
  if (name == "inertia") return inertia_coordinate_system(bone);
  files.add_input(path_from_utf8(name), "the coordinate system of " + bone.name);
  return read_coordinate_system(path_from_utf8(name), landmark_axes, &bone, job);
}

Option landmark_axes_option() {
  return {.name = "--landmark-axes",
          .help = "The second landmark lies on the first axis, and the third towards the second",
          .choices = {"xy", "xz", "yx", "yz", "zx", "zy"}};
}

}  // namespace bonetrack
