#include "libtracker/io/project/trial_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "libtracker/base/parallel.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/images/image_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/meshes/stl.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/platform/files.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// A bone's name as a file name that every system takes, and that no other bone has.
std::string file_stem(std::string name, std::set<std::string>& taken) {
  const auto forbidden = [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' ||
           std::string_view("/\\:*?\"<>|").find(letter) != std::string::npos;
  };
  std::ranges::replace_if(name, forbidden, '_');
  if (name.empty() || name.starts_with('.') || !is_file_name(name + ".nrrd")) name.insert(0, "bone");
  while (!taken.insert(folded_name(name)).second) name += '_';
  return name;
}

std::string format_nrrd(const Volume& volume) {
  const auto vector = [](const Vec3& v) { return fmt::format("({},{},{})", v.x, v.y, v.z); };
  const auto& [axes, origin] = volume.bone_from_voxel;
  const bool narrow = volume.full_scale <= 255;
  std::string content = fmt::format(
      "NRRD0004\ntype: {}\ndimension: 3\nsizes: {} {} {}\nspace: left-posterior-superior\n"
      "space directions: {} {} {}\nspace origin: {}\nendian: little\nencoding: raw\n\n",
      narrow ? "uint8" : "uint16", volume.size[0], volume.size[1], volume.size[2], vector(axes.column(0)),
      vector(axes.column(1)), vector(axes.column(2)), vector(origin));
  for (const std::uint16_t voxel : volume.voxels) {
    content += static_cast<char>(voxel & 0xFFU);
    if (!narrow) content += static_cast<char>(voxel >> 8U);
  }
  return content;
}

BoneSource write_bone(const fs::path& folder, const std::string& stem, const Bone& bone) {
  BoneSource source{.name = stem};
  if (bone.surface) {
    source.surface = folder / path_from_utf8(stem + ".stl");
    write_file(source.surface, format_stl(*bone.surface));
  }
  if (bone.kind == BoneKind::kOpaque && bone.surface) {
    std::swap(source.file, source.surface);
    return source;
  }
  const Volume& volume = *bone.volume;
  const Affine change =
      inverse(tiff_bone_from_voxel(volume.size[1], voxel_size(volume))) * volume.bone_from_voxel;
  if (norm(change.offset) + norm(change.linear * Vec3{1, 2, 3} - Vec3{1, 2, 3}) > 1e-6) {
    source.file = folder / path_from_utf8(stem + ".nrrd");
    write_file(source.file, format_nrrd(volume));
    return source;
  }
  source.file = folder / path_from_utf8(stem + ".tif");
  source.voxel_size = voxel_size(volume);
  write_tiff_volume(source.file, volume);
  return source;
}

std::string frame_name(int frame) {
  return fmt::format("{:06}.tif", frame);
}

/// False if the job was stopped.
bool write_frames(const Project& project, const Trial& trial, const Job& job) {
  const int views = static_cast<int>(trial.views.size());
  const int frames = trial.frame_count();
  // Batches let progress be reported from the calling thread.
  const int batch = 2 * available_threads();
  for (int first = 0; first < frames; first += batch) {
    if (job.stopped()) return false;
    const int count = std::min(batch, frames - first);
    parallel_for(count * views, [&](int index) {
      const int frame = first + index / views;
      write_frame(project.cameras[index % views].video / frame_name(frame),
                  *trial.views[index % views].video->read(frame));
    });
    job.progress(first + count, frames);
  }
  // What a longer trial left in these folders would be taken for more frames of this one.
  for (const CameraSource& camera : project.cameras) {
    std::error_code ignored;
    for (int frame = frames; fs::remove(camera.video / frame_name(frame), ignored);) ++frame;
  }
  return true;
}

}  // namespace

void write_cfg_trial(const fs::path& cfg, const Trial& trial, const Job& job) {
  const fs::path folder = cfg.parent_path();
  make_folder(folder / "calibration");
  make_folder(folder / "volumes");
  check_writable(cfg);
  std::error_code ignored;
  fs::remove(cfg, ignored);  // Until all is written, the folder holds a mix of two trials.
  Project project{.render_size = trial.render_size, .simplex_offsets = trial.simplex_offsets};
  for (const View& view : trial.views) {
    const std::string name = fmt::format("cam{}", project.cameras.size() + 1);
    project.cameras.push_back(
        {.calibration = folder / "calibration" / (name + ".txt"), .video = folder / name});
    write_file(project.cameras.back().calibration, format_calibration(view.camera));
    make_folder(project.cameras.back().video);
  }
  std::set<std::string> taken;
  for (const Bone& bone : trial.bones)
    project.bones.push_back(write_bone(folder / "volumes", file_stem(bone.name, taken), bone));
  if (write_frames(project, trial, job)) write_file(cfg, format_cfg(project, cfg));
}

}  // namespace bonetrack
