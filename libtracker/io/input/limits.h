#pragma once

// The greatest inputs that are read, each checked before memory is taken for it. docs/files.md states them.

#include <array>
#include <cstdint>
#include <filesystem>

namespace bonetrack {

constexpr int kMaxImageSide = 8192;
constexpr int kMaxVolumeSide = 8192;
constexpr std::int64_t kMaxVoxels = std::int64_t{1} << 31;
constexpr double kMinVoxelSize = 1e-4;  ///< In mm.
constexpr double kMaxVoxelSize = 100;
constexpr int kMaxFrames = 1'000'000;
constexpr int kMaxBones = 256;
constexpr int kMaxCameras = 16;
constexpr int kMaxFilters = 64;
constexpr int kMaxNamedTracks = 1000;
/// Frames times bones in one track.
constexpr std::int64_t kMaxPoses = 4'000'000;
/// Trials, calibrations, filters and batch files.
constexpr std::uintmax_t kMaxSettingsBytes = std::uintmax_t{1} << 20;
/// Tracks, lookup tables and projects.
constexpr std::uintmax_t kMaxTableBytes = std::uintmax_t{256} << 20;
constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;
/// One PNG or JPEG frame.
constexpr std::uintmax_t kMaxImageFileBytes = std::uintmax_t{256} << 20;

/// These throw InputError for a size that is not positive or is past its limit.
void check_image_size(const std::filesystem::path& file, std::int64_t width, std::int64_t height);
void check_volume_size(const std::filesystem::path& file, const std::array<std::int64_t, 3>& size);

}  // namespace bonetrack
