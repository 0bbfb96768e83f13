#pragma once

#include <filesystem>

#include "libtracker/scene/scan.h"

namespace bonetrack {

/// NRRD, NIfTI, MetaImage, or DICOM: a folder that holds one series, or any file of the wanted series.
Scan read_scan(const std::filesystem::path& path);

}  // namespace bonetrack

// What the module exports. It is built with the program, so C++ types and exceptions may cross.
extern "C" {
void bonetrack_read_scan(const std::filesystem::path& path, bonetrack::Scan& scan);
}
