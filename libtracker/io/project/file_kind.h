#pragma once

#include <cstdint>
#include <filesystem>

namespace bonetrack {

enum class FileKind : std::uint8_t {
  kTrial,
  kCalibration,
  kImages,
  kScan,
  kMesh,
  kTrack,
  kFilters,
  kBatch,
  kLookupTable,
  kLandmarks,
  kCropTransform
};

/// Which reader a file or folder is for, by its name and, where several kinds share an extension, its start.
/// The file may still be one that the reader refuses. Throws InputError for a kind that has no reader.
FileKind kind_of_file(const std::filesystem::path& path);

}  // namespace bonetrack
