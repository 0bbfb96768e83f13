#include <algorithm>

#include "libtracker/io/images/samples.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/mesh/mesh_bone.h"
#include "libtracker/mesh/mesh_builder.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/open.h"
#include "python/bindings/bindings.h"

namespace bonetrack::python {
namespace {

using Rows = std::array<Point, 3>;

Vec3 vector_from(const double* values) {
  return {values[0], values[1], values[2]};
}

Mat3 matrix_from(const Rows& rows) {
  return from_rows(vector_from(rows[0].data()), vector_from(rows[1].data()), vector_from(rows[2].data()));
}

Point point_of(const Vec3& vector) {
  return {vector.x, vector.y, vector.z};
}

Bone volume_bone(const std::string& name, const Input<std::uint16_t, -1, -1, -1>& voxels, int full_scale,
                 const Rows& steps, const Point& origin) {
  const auto side = [&](int axis) { return static_cast<std::int64_t>(voxels.shape(2 - axis)); };
  check_volume_size(name, {side(0), side(1), side(2)});
  Volume volume{{static_cast<int>(side(0)), static_cast<int>(side(1)), static_cast<int>(side(2))},
                {voxels.data(), voxels.data() + voxels.size()},
                full_scale,
                {matrix_from(steps), vector_from(origin.data())}};
  const Vec3 size = voxel_size(volume);
  const bool likely = std::min({size.x, size.y, size.z}) >= kMinVoxelSize &&
                      std::max({size.x, size.y, size.z}) <= kMaxVoxelSize &&
                      std::abs(determinant(volume.bone_from_voxel.linear)) > 0.01 * size.x * size.y * size.z;
  if (!likely) throw InputError(name, "a voxel must be a box with edges of 0.0001 to 100 mm");
  return make_bone(name, std::move(volume));
}

Bone surface_bone(const std::string& name, const Input<double, -1, 3, 3>& triangles) {
  MeshBuilder builder(name);
  for (const double* corners = triangles.data(); corners != triangles.data() + triangles.size(); corners += 9)
    builder.add({vector_from(corners), vector_from(corners + 3), vector_from(corners + 6)});
  return mesh_bone(name, builder.finish());
}

std::pair<Output<double>, Output<int>> surface_arrays(const Bone& bone) {
  const std::shared_ptr<const Mesh> mesh = unlocked([&] { return surface_of(bone); });
  std::vector<double> vertices;
  std::vector<int> corners;
  for (const Vec3& vertex : mesh->vertices) vertices.insert(vertices.end(), {vertex.x, vertex.y, vertex.z});
  for (const auto& triangle : mesh->triangles)
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  return {to_array(std::move(vertices), {mesh->vertices.size(), 3}),
          to_array(std::move(corners), {mesh->triangles.size(), 3})};
}

/// `bytes` is by frame, row and column, with samples as wide as `white` needs.
View view_from(const Rows& intrinsics, const v1::Pose& camera_from_world,
               const Input<std::uint8_t, -1, -1, -1, -1>& bytes, int white) {
  check_image_size("frames", static_cast<std::int64_t>(bytes.shape(2)),
                   static_cast<std::int64_t>(bytes.shape(1)));
  const Frame shape = frame_shape(static_cast<int>(bytes.shape(2)), static_cast<int>(bytes.shape(1)), white);
  std::vector<Frame> frames(bytes.shape(0), shape);
  const std::size_t size = bytes.shape(1) * bytes.shape(2) * bytes.shape(3);
  for (std::size_t i = 0; i < frames.size(); ++i)
    frames[i].bytes.assign(bytes.data() + i * size, bytes.data() + (i + 1) * size);
  return {{shape.width, shape.height, matrix_from(intrinsics), from_public(camera_from_world)},
          video_in_memory(std::move(frames))};
}

Output<std::uint8_t> frame_bytes(const View& view, int index) {
  check_index("frame", index, view.video->frame_count());
  Frame frame = unlocked([&] { return *view.video->read(index); });
  return to_array(std::move(frame.bytes),
                  {std::size_t(frame.height), std::size_t(frame.width), std::size_t(frame.bytes_per_sample)});
}

v1::Trial open_trial(const std::filesystem::path& file, const OptionValues& values, Mailbox& mailbox) {
  const Job job = from_public(mailbox.job());
  Project project = read_project(file, job);
  // The tracks are not handed on, so nothing is to be said of them.
  project.tracks.clear();
  RunFiles files;
  apply(settings_from<TrialSettings>(values), project, files, job);
  return v1::TrialAccess::wrap(load_trial(project, job));
}

nb::tuple made_trial(int frames, int bones, int size, std::uint64_t seed) {
  const SyntheticTrial made = unlocked([&] {
    return synthesize(procedural_model(bones, 2, seed),
                      {.seed = seed, .size = size, .motion = {.frames = frames}});
  });
  nb::list truth;
  for (const Track& track : made.truth) truth.append(to_array(to_public(track)));
  return nb::make_tuple(v1::TrialAccess::wrap(made.trial), truth);
}

}  // namespace

void bind_trial(nb::module_& core) {
  using Unlocked = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<Bone>(core, "Bone")
      .def_static("from_volume", &volume_bone, Unlocked())
      .def_static("from_triangles", &surface_bone, Unlocked())
      .def("name", [](const Bone& bone) { return nb::bytes(bone.name.data(), bone.name.size()); })
      .def("centre", [](const Bone& bone) { return point_of(bone.centre); })
      .def("surface", &surface_arrays);
  nb::class_<View>(core, "View")
      .def_static("from_frames", &view_from, Unlocked())
      .def("size", [](const View& view) { return std::pair(view.camera.width, view.camera.height); })
      .def("intrinsics",
           [](const View& view) {
             const Mat3& matrix = view.camera.intrinsics;
             return Rows{point_of(matrix[0]), point_of(matrix[1]), point_of(matrix[2])};
           })
      .def("camera_from_world", [](const View& view) { return to_public(view.camera.camera_from_world); })
      .def("frame", &frame_bytes);
  nb::class_<v1::Trial>(core, "Trial")
      .def_static("load", &open_trial, Unlocked())
      .def_static("synthesize", &made_trial)
      .def_static("from_parts",
                  [](const std::vector<View>& views, const std::vector<Bone>& bones) {
                    return v1::TrialAccess::wrap({.views = views, .bones = bones});
                  })
      .def("views", [](const v1::Trial& trial) { return v1::TrialAccess::unwrap(trial).views; })
      .def("bones", [](const v1::Trial& trial) { return v1::TrialAccess::unwrap(trial).bones; })
      .def("frame_count", &v1::Trial::frame_count)
      .def("frame_rate", &v1::Trial::frames_per_second);
}

}  // namespace bonetrack::python
