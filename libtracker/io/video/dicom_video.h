#pragma once

#include <filesystem>

#include "libtracker/base/job.h"
#include "libtracker/io/images/recording.h"

namespace bonetrack {

/// Whether a file is DICOM, or a folder holds more DICOM files than images of other kinds.
bool holds_dicom(const std::filesystem::path& path);
/// Whether those are radiographs, and not the slices of a volume.
bool holds_xray_dicom(const std::filesystem::path& path);

/// A file of one frame or many, or a folder with a file for each frame. Bone is dark in the result as far as
/// the files say which way their values run.
Recording open_xray_dicom(const std::filesystem::path& path, const Job& job);

}  // namespace bonetrack
