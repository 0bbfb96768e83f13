#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/scene/scan.h"

namespace bonetrack {

struct BoneSource;

struct ScanOptions {
  /// Of a DICOM folder: a name that `list_series` gives, a series number or a UID.
  std::string series{};
  /// Where a file can be placed in two ways, takes that of version 0.1 instead of ITK's.
  bool legacy_placement = false;
  /// Added to every value before the negative ones become 0; 1000 keeps the fat and the lungs of a CT.
  double value_offset = 0;
};

/// Whether the name ends as that of a NRRD, NIfTI or MetaImage file does. The data file of a header does not.
bool is_scan_name(const std::filesystem::path& file);

/// Whether a bone has a file of a kind for which `legacy_placement` can matter.
bool placement_may_differ(const BoneSource& bone);

/// NRRD, NIfTI, MetaImage, or DICOM: a folder, or any file of the wanted series.
Scan read_scan(const std::filesystem::path& path, const ScanOptions& options = {}, const Job& job = {});

/// One volume of a DICOM folder.
struct DicomSeries {
  std::string name{};     ///< No other in the folder has it.
  std::string summary{};  ///< Its size and spacing.
};

/// The volumes to choose from, without scouts and reports. Empty for anything but a DICOM folder.
std::vector<DicomSeries> list_series(const std::filesystem::path& path);

}  // namespace bonetrack

// What the module exports. It is built with the program, so C++ types and exceptions may cross.
extern "C" {
void bonetrack_read_scan(const std::filesystem::path& path, const bonetrack::ScanOptions& options,
                         const bonetrack::Job& job, bonetrack::Scan& scan);
void bonetrack_list_series(const std::filesystem::path& folder, std::vector<bonetrack::DicomSeries>& series);
}
