#pragma once

#include <filesystem>
#include <vector>

#include "libtracker/base/job.h"

namespace bonetrack {

/// Whether a folder holds images, and no DICOM of which they might be previews.
bool is_slice_folder(const std::filesystem::path& folder);

/// The numbered images of a folder, in order. Others, such as a scanner's previews, are left out with a
/// warning. Throws InputError for a gap in the numbers, and for two series.
std::vector<std::filesystem::path> slice_files(const std::filesystem::path& folder, const Job& job);

}  // namespace bonetrack
