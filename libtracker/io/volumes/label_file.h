// Label maps as 3D Slicer saves them: NAME.seg.nrrd.
#pragma once

#include <filesystem>

#include "libtracker/scene/label_map.h"
#include "libtracker/scene/scan.h"

namespace bonetrack {

/// The key in the header of those that this program writes. It holds their seeds.
inline constexpr const char* kSeedsKey = "Bonetrack_Seeds";

struct LabelFile {
  std::array<int, 3> size{};
  Affine patient_from_voxel{};
  std::span<const Label> labels{};  ///< Each has a value of its own. Those that overlap get layers.
  std::string seeds{};
};

/// Whole or not at all.
void write_label_file(const std::filesystem::path& file, const LabelFile& content);

/// Whether this program wrote it, and no other has saved it since.
bool is_own_label_file(const std::filesystem::path& file);

}  // namespace bonetrack

// What the module exports. It returns false, with `errno` set, if the file cannot be written.
extern "C" bool bonetrack_write_labels(const std::filesystem::path& file,
                                       const bonetrack::LabelFile& content);
