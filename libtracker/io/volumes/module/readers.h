#pragma once

#include <filesystem>
#include <mutex>

#include "libtracker/io/volumes/scan_file.h"

namespace bonetrack {

/// teem keeps its error messages in a global.
std::mutex& teem_mutex();

Scan read_nrrd(const std::filesystem::path& file, const ScanOptions& options, const Job& job);
Scan read_nifti(const std::filesystem::path& file, const ScanOptions& options, const Job& job);
Scan read_metaimage(const std::filesystem::path& file, const ScanOptions& options, const Job& job);
Scan read_dicom(const std::filesystem::path& path, const ScanOptions& options, const Job& job);
std::vector<DicomSeries> list_dicom_series(const std::filesystem::path& folder);

}  // namespace bonetrack
