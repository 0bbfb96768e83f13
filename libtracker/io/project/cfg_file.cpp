#include "libtracker/io/project/cfg_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/volumes/image_stack.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// The lines that come once for each camera or bone, in the order of the file.
struct Lists {
  std::vector<fs::path> calibrations;
  std::vector<fs::path> videos;
  std::vector<fs::path> volumes;
  std::vector<fs::path> surfaces;
  /// With the index of the `VolumeFile` line above each.
  std::vector<std::pair<std::size_t, Vec3>> sizes;
  std::vector<std::pair<std::size_t, Vec3>> flips;
};

/// Calls `assign(bone, value)` for lines that pair by order with all the bones, or with the TIFF volumes.
/// Fewer lines than that belong each to the volume above it.
template <typename Assign>
void pair_with_bones(Project& project, const std::vector<std::pair<std::size_t, Vec3>>& lines,
                     std::string_view key, const Assign& assign) {
  std::vector<BoneSource*> bones;
  for (BoneSource& bone : project.bones) {
    if (lines.size() == project.bones.size() || is_image_stack(bone.file)) bones.push_back(&bone);
  }
  const bool by_order = bones.size() == lines.size();
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::size_t above = lines[index].first;
    if (!by_order && (above >= project.bones.size() || (index > 0 && above == lines[index - 1].first))) {
      throw InputError(project.file,
                       fmt::format("{} VolumeFile lines do not pair with {} {} lines; put one under "
                                   "each TIFF volume",
                                   project.bones.size(), lines.size(), key));
    }
    assign(by_order ? *bones[index] : project.bones[above], lines[index].second);
  }
}

void add_cameras_and_bones(Project& project, const Lists& lists) {
  if (lists.calibrations.empty() || lists.calibrations.size() != lists.videos.size()) {
    throw InputError(project.file,
                     fmt::format("it has {} mayaCam_csv and {} CameraRootDir lines; a trial needs one "
                                 "of each for every camera",
                                 lists.calibrations.size(), lists.videos.size()));
  }
  if (!lists.surfaces.empty() && lists.surfaces.size() != lists.volumes.size()) {
    throw InputError(
        project.file,
        fmt::format("it has {} VolumeFile and {} MeshFile lines; give every bone a mesh, or none",
                    lists.volumes.size(), lists.surfaces.size()));
  }
  for (std::size_t index = 0; index < lists.videos.size(); ++index) {
    project.cameras.push_back({.calibration = lists.calibrations[index], .video = lists.videos[index]});
  }
  for (std::size_t index = 0; index < lists.volumes.size(); ++index) {
    project.bones.push_back({.name = default_bone_name(lists.volumes[index]),
                             .file = lists.volumes[index],
                             .surface = lists.surfaces.empty() ? fs::path() : lists.surfaces[index],
                             .material = Material::kAuto});
  }
  pair_with_bones(project, lists.sizes, "VoxelSize",
                  [](BoneSource& bone, const Vec3& size) { bone.voxel_size = size; });
  pair_with_bones(project, lists.flips, "VolumeFlip", [](BoneSource& bone, const Vec3& flip) {
    bone.flip = {flip.x != 0, flip.y != 0, flip.z != 0};
  });
}

}  // namespace

Project parse_cfg(const Text& text, const Job& job) {
  Project project{.file = text.file};
  Lists lists;
  double version = 1;
  KeyValues entries(text);
  const auto add_path = [&](std::vector<fs::path>& list, std::size_t limit) {
    if (entries.value().empty()) entries.lines().fail("a path must follow the key");
    if (list.size() == limit) entries.lines().fail(fmt::format("the limit is {} such lines", limit));
    list.push_back(locate(text.file, entries.value(), job));
    // Before version 1.1, paths were relative to the working folder.
    if (version < 1.1 && !is_present(list.back())) {
      if (fs::path here = locate({}, entries.value(), {}); is_present(here)) list.back() = std::move(here);
    }
  };
  const auto add_triple = [&](auto& list, double least, double greatest) {
    const std::vector<double> values = entries.numbers(3, least, greatest);
    list.emplace_back(lists.volumes.size() - 1, Vec3{values[0], values[1], values[2]});
  };
  std::vector<std::string> unknown;
  while (entries.next()) {
    const std::string& key = entries.key();
    if (key == "version") {
      version = entries.numbers(1)[0];
      if (version >= 2) entries.lines().fail("this version is not known; versions 1.0 to 1.2 are read");
    } else if (key == "mayacam_csv") {
      add_path(lists.calibrations, kMaxCameras);
    } else if (key == "camerarootdir") {
      add_path(lists.videos, kMaxCameras);
    } else if (key == "volumefile") {
      add_path(lists.volumes, kMaxBones);
    } else if (key == "meshfile") {
      add_path(lists.surfaces, kMaxBones);
    } else if (key == "voxelsize") {
      add_triple(lists.sizes, kMinVoxelSize, kMaxVoxelSize);
    } else if (key == "volumeflip") {
      add_triple(lists.flips, 0, 1);
    } else if (key == "renderresolution") {
      const std::vector<double> size = entries.numbers(2, 1, kMaxImageSide);
      project.render_size = {static_cast<int>(size[0]), static_cast<int>(size[1])};
    } else if (key == "optimizationoffsets") {
      std::ranges::copy(entries.numbers(6), project.simplex_offsets.begin());
    } else {
      unknown.push_back(fmt::format("line {}: {} is not a key of a trial, and is ignored",
                                    entries.lines().number(), excerpt(key)));
    }
  }
  // A file of another kind gets one error, not a warning for each line.
  if (!lists.calibrations.empty() || !lists.videos.empty()) {
    for (const std::string& warning : unknown) job.warn(text.file.string() + ": " + warning);
  }
  add_cameras_and_bones(project, lists);
  return project;
}

std::string format_cfg(const Project& project, const fs::path& file) {
  const bool surfaces =
      !project.bones.empty() &&
      std::ranges::none_of(project.bones, [](const BoneSource& bone) { return bone.surface.empty(); });
  std::string text = surfaces ? "Version 1.2\n" : "Version 1.1\n";
  const auto add_path = [&](std::string_view key, const fs::path& path) {
    text += fmt::format("{} {}\n", key, relative_to(file, path));
  };
  for (const CameraSource& camera : project.cameras) add_path("mayaCam_csv", camera.calibration);
  for (const CameraSource& camera : project.cameras) add_path("CameraRootDir", camera.video);
  for (const BoneSource& bone : project.bones) {
    add_path("VolumeFile", bone.file);
    if (const std::optional<Vec3>& size = bone.voxel_size) {
      text += fmt::format("VolumeFlip {:d}\nVoxelSize {} {} {}\n", fmt::join(bone.flip, " "), size->x,
                          size->y, size->z);
    }
    if (surfaces) add_path("MeshFile", bone.surface);
  }
  return text + fmt::format("RenderResolution {}\nOptimizationOffsets {}\n",
                            fmt::join(project.render_size, " "), fmt::join(project.simplex_offsets, " "));
}

std::string default_bone_name(const fs::path& file) {
  const fs::path name = file.has_filename() ? file.filename() : file.parent_path().filename();
  return utf8_from_path(extension_of(name) == ".gz" ? name.stem().stem() : name.stem());
}

}  // namespace bonetrack
