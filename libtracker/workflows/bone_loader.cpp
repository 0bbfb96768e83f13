#include "libtracker/workflows/bone_loader.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/base/parallel.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/mesh/mesh_bone.h"
#include "libtracker/segmentation/labels.h"

namespace bonetrack {
namespace {

using Scans = std::map<std::filesystem::path, Scan>;

Volume load_tiff(const BoneSource& source) {
  if (source.label)
    throw InputError(source.file, "a TIFF has no geometry to lay a label map on; use the CT itself");
  if (!source.voxel_size) {
    throw InputError(source.file,
                     "a TIFF volume needs its voxel size: a VoxelSize line in a .cfg, or --voxel-size");
  }
  return read_tiff_volume(source.file, *source.voxel_size, source.flip);
}

Volume load_from_scan(const BoneSource& source, const Scans& scans) {
  const Scan& scan = scans.at(source.file);
  if (scan.layers > 1 || !scan.segments.empty()) {
    throw InputError(source.file,
                     "this is a label map; give it with its CT, as `bonetrack new --ct CT --labels MAP`");
  }
  if (!source.label) return {scan.size, scan.values, scan.full_scale, scan.patient_from_voxel};
  const BoneLabel& label = *source.label;
  Volume volume = cut_out(scan, scans.at(label.file), label.value, label.layer);
  if (volume.voxels.empty()) {
    throw InputError(
        label.file,
        fmt::format("label {} ({}) covers nothing above 0 in {}; check that the map belongs to this CT",
                    label.value, source.name, source.file.string()));
  }
  return volume;
}

Bone load_bone(const BoneSource& source, const Scans& scans) {
  Bone bone =
      is_mesh_file(source.file)
          ? load_mesh_bone(source.file)
          : make_bone("", is_tiff_name(source.file) ? load_tiff(source) : load_from_scan(source, scans));
  if (!source.surface.empty()) bone.surface = std::make_shared<const Mesh>(read_mesh(source.surface));
  bone.name = source.name;
  bone.file = source.file;
  bone.pivot = source.pivot;
  return bone;
}

}  // namespace

std::vector<Bone> load_bones(std::span<const BoneSource> sources, const Job& job) {
  Scans scans;
  const auto read_once = [&](const std::filesystem::path& file) {
    if (!scans.contains(file)) scans.emplace(file, read_scan(file));
  };
  for (const BoneSource& source : sources) {
    if (is_tiff_name(source.file) || is_mesh_file(source.file)) continue;
    if (source.flip != std::array<bool, 3>{}) {
      job.warn(fmt::format("{}: it carries its own geometry, so the flip is ignored", source.file.string()));
    }
    read_once(source.file);
    if (source.label) read_once(source.label->file);
  }
  std::vector<Bone> bones(sources.size());
  parallel_for(static_cast<int>(sources.size()),
               [&](int index) { bones[index] = load_bone(sources[index], scans); });
  return bones;
}

}  // namespace bonetrack
