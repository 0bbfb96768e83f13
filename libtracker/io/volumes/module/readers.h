#pragma once

#include <filesystem>

#include "libtracker/scene/scan.h"

namespace bonetrack {

Scan read_nrrd(const std::filesystem::path& file);
Scan read_nifti(const std::filesystem::path& file);
Scan read_metaimage(const std::filesystem::path& file);
Scan read_dicom(const std::filesystem::path& path);

}  // namespace bonetrack
