#pragma once

#include <span>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/scan.h"
#include "libtracker/scene/trial.h"
#include "libtracker/workflows/options.h"

namespace bonetrack {

/// What a user may say of the bones' files.
struct BoneFileSettings {
  std::optional<std::string> mesh_unit{};
  std::optional<std::string> series{};
  bool legacy_placement = false;
  std::optional<std::string> material{};
  bool operator==(const BoneFileSettings&) const = default;
};
void declare(OptionTable& table, BoneFileSettings& settings);
/// Each setting goes to a bone that has a file of its kind.
void apply(const BoneFileSettings& settings, BoneSource& bone);

/// One of `kMaterialNames`.
Material material_named(const std::string& name);

/// All of `source.file`. `value_offset` is as in ScanOptions.
Scan read_ct(const BoneSource& source, double value_offset, const Job& job);
/// A label map or a mask of that CT, with the geometry that lays it on `ct`.
Scan read_labels_on(const BoneSource& source, const Scan& ct, const std::filesystem::path& file,
                    const Job& job);

/// Reads each bone's stack of images, scan or mesh. A CT that several bones are cut from is read once, and
/// only one CT and one label map are in memory at a time.
std::vector<Bone> load_bones(std::span<const BoneSource> sources, const Job& job);

/// A bone for each segment of a label map, or for each mask of a folder that is not empty. Each is `ct` with
/// a name and a label.
std::vector<BoneSource> bones_from_labels(const BoneSource& ct, const std::filesystem::path& labels);

}  // namespace bonetrack
