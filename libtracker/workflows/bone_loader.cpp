#include "libtracker/workflows/bone_loader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/base/parallel.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/volumes/crop_transform.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/mesh/material.h"
#include "libtracker/segmentation/labels.h"
#include "libtracker/workflows/bone_surface_file.h"
#include "libtracker/workflows/file_stamps.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// `parallel_for` with a job for each index, whose warnings reach `job` in order and on this thread.
void for_each_with_job(std::size_t count, const Job& job, const std::function<void(int, const Job&)>& body) {
  std::vector<std::vector<std::string>> warnings(count);
  parallel_for(static_cast<int>(count), [&](int index) {
    body(index, {.on_warning = [&](const std::string& warning) { warnings[index].push_back(warning); }});
  });
  for (const std::vector<std::string>& some : warnings) {
    for (const std::string& warning : some) job.warn(warning);
  }
}

Scan read_densities(const BoneSource& source, const Job& job) {
  Scan scan = read_ct(source, 0, job);
  for (std::uint16_t& value : std::span(scan.values).first(source.background > 0 ? scan.values.size() : 0))
    value = static_cast<std::uint16_t>(std::max(value - source.background, 0));
  return scan;
}

void give_material(const BoneSource& source, Bone& bone) {
  if (!source.material || (bone.kind != BoneKind::kOpaque && !is_mask(*bone.volume))) return;
  bone.is_material_open = source.material == Material::kAuto;
  if (source.material == Material::kBone) bone = as_natural_bone(std::move(bone));
  if (source.material == Material::kMetal) bone = as_metal(std::move(bone));
}

/// Whether a map was drawn on a stack of images, as `segment` and 3D Slicer do: along its axes, and from 0.
bool is_drawn_on_stack(const Scan& labels) {
  const auto& [axes, origin] = labels.patient_from_voxel;
  return origin == Vec3{} &&
         axes == diagonal({std::abs(axes[0].x), std::abs(axes[1].y), std::abs(axes[2].z)});
}

/// Makes it what `read_image_stack` would have given.
void read_as_stack(const BoneSource& ct, Scan& labels) {
  std::size_t step = labels.layers;
  for (int axis = 0; axis < 3; step *= labels.size[axis++]) {
    const std::size_t length = step * labels.size[axis];
    for (std::size_t start = 0; ct.flip[axis] && start < labels.values.size(); start += length) {
      std::uint16_t* first = &labels.values[start];
      for (std::uint16_t* last = first + length - step; first < last; first += step, last -= step)
        std::swap_ranges(first, first + step, last);
    }
  }
  labels.patient_from_voxel = tiff_bone_from_voxel(labels.size[1], ct.voxel_size.value_or(Vec3{1, 1, 1}));
}

Scan read_labels(const BoneSource& ct, const fs::path& file, const Job& job) {
  const bool stack = is_image_stack(file);
  Scan labels = stack ? read_image_stack(file, ct.voxel_size.value_or(Vec3{1, 1, 1}), ct.flip, job)
                      : read_scan(file, {.legacy_placement = ct.legacy_placement}, job);
  if (stack != is_image_stack(ct.file)) {
    if (stack || !is_drawn_on_stack(labels)) {
      throw InputError(stack ? file : ct.file,
                       "a stack of images has no geometry to lay a label map on; give both the CT and the "
                       "map with their geometry, as NRRD for one, or both as stacks of one size");
    }
    read_as_stack(ct, labels);
  }
  if (!labels.exact_values)
    throw InputError(file,
                     fmt::format("its values are {}; save a label map in whole numbers, on an even grid",
                                 labels.reading.values));
  return labels;
}

/// A stack's place in its CT is known where SlicerAutoscoperM's transform lies near it.
Bone bone_of(const BoneSource& source, const Scan& ct, Volume volume, const Job& job) {
  Bone bone = make_bone("", std::move(volume));
  bone.reading = ct.reading;
  if (!is_image_stack(source.file)) {
    bone.bone_from_ct = Pose{};
  } else if (const std::optional<fs::path> file = find_crop_transform(source.file)) {
    try {
      bone.bone_from_ct = bone_from_ct(read_crop_transform(*file), ct.size, *source.voxel_size, source.flip);
      bone.reading.coordinate_system +=
          fmt::format(", tied to the CT's by {}", utf8_from_path(file->filename()));
    } catch (const InputError& error) {
      job.warn(fmt::format("{} (the bone is read without this file)", error.what()));
    }
  }
  return bone;
}

/// Lays a label map on its CT, and says how.
std::string lay_on_ct(const BoneSource& source, const fs::path& file, const Scan& ct, Scan& labels,
                      const Job& job) {
  if (is_image_stack(source.file) && labels.size != ct.size)
    throw InputError(file,
                     fmt::format("it is not of the size of {}; stacks of images must match voxel for voxel",
                                 source.file.string()));
  if (share_grid(ct, labels)) {
    labels.patient_from_voxel = ct.patient_from_voxel;
    return "voxel on voxel";
  }
  if (labels.size == ct.size && !cover_same_box(ct, labels)) {
    job.warn(fmt::format(
        "{}: it has as many voxels as {}, but lies elsewhere, as when a program has dropped the geometry "
        "of one; check the two in 3D Slicer",
        file.string(), source.file.string()));
  }
  return "by its own geometry";
}

/// The bones at `indices`, which share one CT.
void load_from_ct(std::span<const BoneSource> sources, const std::vector<std::size_t>& indices,
                  std::vector<Bone>& bones, const Job& job) {
  const Scan ct = read_densities(sources[indices.front()], job);
  std::map<fs::path, std::vector<std::size_t>> by_map;
  for (const std::size_t index : indices) {
    if (sources[index].label) {
      by_map[sources[index].label->file].push_back(index);
    } else {
      bones[index] =
          bone_of(sources[index], ct, {ct.size, ct.values, ct.full_scale, ct.patient_from_voxel}, job);
    }
  }
  const auto whole =
      by_map.empty()
          ? nullptr
          : std::make_shared<const Volume>(Volume{ct.size, ct.values, ct.full_scale, ct.patient_from_voxel});
  for (const auto& entry : by_map) {
    const std::vector<std::size_t>& cut = entry.second;
    Scan labels = read_labels(sources[cut.front()], entry.first, job);
    const std::string laid = lay_on_ct(sources[cut.front()], entry.first, ct, labels, job);
    for_each_with_job(cut.size(), job, [&](int at, const Job& own) {
      const BoneSource& source = sources[cut[at]];
      Volume volume = cut_out(ct, labels, source.label->value, source.label->layer);
      if (volume.voxels.empty()) {
        throw InputError(
            source.label->file,
            fmt::format("label {} ({}) covers nothing above 0 in {}; check that the map belongs to this CT",
                        source.label->value, source.name, source.file.string()));
      }
      bones[cut[at]] = bone_of(source, ct, std::move(volume), own);
      bones[cut[at]].reading.labels = laid;
      bones[cut[at]].scan = whole;
    });
  }
}

bool share_ct(const BoneSource& a, const BoneSource& b) {
  return std::tie(a.file, a.series, a.legacy_placement, a.voxel_size, a.flip, a.background) ==
         std::tie(b.file, b.series, b.legacy_placement, b.voxel_size, b.flip, b.background);
}

/// Those of a folder, without the CT. Empty for a label map, which may be a folder of slices.
std::vector<fs::path> masks_in(const fs::path& labels, const fs::path& ct) {
  if (!is_folder(labels)) return {};
  std::vector<fs::path> masks = visible_files(labels);
  std::erase_if(masks, [&](const fs::path& file) { return !is_scan_name(file) || is_same_file(file, ct); });
  return masks;
}

/// `mask` is the name that the file gives to its only segment; empty for a label map.
void add_labelled(const BoneSource& ct, const fs::path& file, const std::string& mask,
                  std::vector<BoneSource>& bones) {
  const std::vector<Segment> segments = find_segments(read_labels(ct, file, {}));
  if (segments.size() > kMaxBones) {
    throw InputError(file,
                     fmt::format("it has {} different values, and the limit is {} bones; check that it is "
                                 "the label map and not the CT",
                                 segments.size(), kMaxBones));
  }
  const std::string stamp = stamp_of_path(file, kVolumeBytes);
  for (const Segment& segment : segments) {
    BoneSource bone = ct;
    bone.name = segment.name.empty()
                    ? fmt::format("{}{}label{}", mask, mask.empty() ? "" : "_", segment.value)
                    : segment.name;
    if (!mask.empty() && segments.size() == 1) bone.name = mask;
    if (std::ranges::find(bones, bone.name, &BoneSource::name) != bones.end())
      bone.name += fmt::format("_{}", bones.size());
    bone.label = {file, segment.value, segment.layer, stamp};
    bones.push_back(std::move(bone));
  }
}

}  // namespace

void declare(OptionTable& table, BoneFileSettings& settings) {
  table.add(settings.mesh_unit,
            {.name = "--mesh-unit",
             .help = "The unit of meshes and surfaces (default mm, or what the project says)",
             .choices = {"mm", "cm", "m"}});
  table.add(settings.series, {.name = "--series",
                              .help = "Which series of a DICOM folder to read, by its name or number",
                              .value_name = "NAME"});
  table.add(settings.legacy_placement,
            {.name = "--legacy-placement",
             .help = "Place and read volumes as version 0.1 did, for poses that it made"});
  table.add(
      settings.material,
      {.name = "--material",
       .help =
           "What meshes and masks are drawn as (default: what the project says, or auto, as the images show)",
       .choices = {kMaterialNames.begin(), kMaterialNames.end()}});
}

Material material_named(const std::string& name) {
  return static_cast<Material>(std::find(kMaterialNames.begin(), kMaterialNames.end(), name) -
                               kMaterialNames.begin());
}

void apply(const BoneFileSettings& settings, BoneSource& bone) {
  const bool mesh = is_mesh_file(bone.file);
  for (const LengthUnit unit : {LengthUnit::kMillimetre, LengthUnit::kCentimetre, LengthUnit::kMetre}) {
    if (settings.mesh_unit == symbol_of(unit) && (mesh || !bone.surface.empty())) bone.mesh_unit = unit;
  }
  if (settings.series && !mesh && !is_scan_name(bone.file) && !is_image_stack(bone.file))
    bone.series = *settings.series;
  if (settings.legacy_placement && placement_may_differ(bone)) bone.legacy_placement = true;
  if (settings.material) bone.material = material_named(*settings.material);
}

Scan read_ct(const BoneSource& source, double value_offset, const Job& job) {
  if (!is_image_stack(source.file)) {
    if (source.flip != std::array<bool, 3>{})
      job.warn(fmt::format("{}: it carries its own geometry, so the flip is ignored", source.file.string()));
    Scan scan = read_scan(source.file, {source.series, source.legacy_placement, value_offset}, job);
    if (!scan.segments.empty())
      throw InputError(source.file,
                       "this is a label map; give it with its CT, as `bonetrack new --ct CT --labels MAP`");
    if (scan.layers > 1) {
      throw InputError(
          source.file,
          fmt::format(
              "it holds {} volumes, as of times or of a label map's layers; save the one that you want",
              scan.layers));
    }
    return scan;
  }
  if (source.voxel_size)
    return read_image_stack(source.file, *source.voxel_size, source.flip, job, source.legacy_placement,
                            value_offset);
  const std::optional<Vec3> stated = stated_voxel_size(source.file);
  throw InputError(source.file,
                   fmt::format("{} needs its voxel size: a VoxelSize line in a .cfg, or --voxel-size{}",
                               is_folder(source.file) ? "a folder of slices" : "a TIFF volume",
                               stated ? fmt::format(" {:.5g},{:.5g},{:.5g}, as ImageJ noted in it", stated->x,
                                                    stated->y, stated->z)
                                      : ""));
}

Scan read_labels_on(const BoneSource& source, const Scan& ct, const fs::path& file, const Job& job) {
  Scan labels = read_labels(source, file, job);
  lay_on_ct(source, file, ct, labels, job);
  return labels;
}

std::vector<Bone> load_bones(std::span<const BoneSource> sources, const Job& job) {
  // Meshes and whole stacks are small, and are read side by side below.
  const auto is_small = [](const BoneSource& source) {
    return is_mesh_file(source.file) || (!source.label && is_image_stack(source.file));
  };
  std::vector<Bone> bones(sources.size());
  for (std::size_t first = 0; first < sources.size(); ++first) {
    if (bones[first].volume || is_small(sources[first])) continue;
    std::vector<std::size_t> indices;
    for (std::size_t index = first; index < sources.size(); ++index) {
      if (share_ct(sources[first], sources[index])) indices.push_back(index);
    }
    load_from_ct(sources, indices, bones, job);
  }
  for_each_with_job(sources.size(), job, [&](int index, const Job& own) {
    const BoneSource& source = sources[index];
    Bone& bone = bones[index];
    if (is_mesh_file(source.file)) {
      bone = load_mesh_bone(source.file, source.mesh_unit);
    } else if (!bone.volume) {
      Scan stack = read_densities(source, own);
      Volume volume{stack.size, std::move(stack.values), stack.full_scale, stack.patient_from_voxel};
      bone = bone_of(source, stack, std::move(volume), own);
    }
    bone.name = source.name;
    bone.file = source.file;
    bone.pivot = source.pivot;
    bone.arrangement = source.arrangement;
    bone.coordinate_system = source.coordinate_system;
    if (!source.surface.empty()) load_surface(source.surface, source.mesh_unit, bone, own);
    give_material(source, bone);
  });
  return bones;
}

std::vector<BoneSource> bones_from_labels(const BoneSource& ct, const fs::path& labels) {
  std::vector<BoneSource> bones;
  const std::vector<fs::path> masks = masks_in(labels, ct.file);
  if (masks.empty()) add_labelled(ct, labels, "", bones);
  for (const fs::path& mask : masks) {
    const std::string name = default_bone_name(mask);
    add_labelled(ct, mask, name.ends_with(".seg") ? name.substr(0, name.size() - 4) : name, bones);
  }
  if (bones.empty()) {
    throw InputError(labels, fmt::format("{} is 0 everywhere; segment the bones first",
                                         masks.empty() ? "the label map" : "each mask"));
  }
  if (bones.size() > kMaxBones)
    throw InputError(labels, fmt::format("its masks make {} bones, and the limit is {}; take some out",
                                         bones.size(), kMaxBones));
  return bones;
}

}  // namespace bonetrack
