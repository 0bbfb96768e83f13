// Label maps as 3D Slicer saves them: NAME.seg.nrrd.
#pragma once

#include <filesystem>

#include "libtracker/scene/label_map.h"
#include "libtracker/scene/scan.h"

namespace bonetrack {

/// The key in the header that holds the seeds: those of a command, or those that were clicked in the window.
inline constexpr const char* kSeedsKey = "Bonetrack_Seeds";
inline constexpr const char* kClicksKey = "Bonetrack_Clicks";

struct LabelFile {
  std::array<int, 3> size{};
  Affine patient_from_voxel{};
  std::span<const Label> labels{};  ///< Each has a value of its own. Those that overlap get layers.
  std::string seeds{};
  const char* seeds_key = kSeedsKey;
};

/// Whole or not at all.
void write_label_file(const std::filesystem::path& file, const LabelFile& content);

/// Whether a command wrote it, so that it holds nobody's work.
bool is_own_label_file(const std::filesystem::path& file);

}  // namespace bonetrack

// What the module exports. It returns false, with `errno` set, if the file cannot be written.
extern "C" bool bonetrack_write_labels(const std::filesystem::path& file,
                                       const bonetrack::LabelFile& content);
