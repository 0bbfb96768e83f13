#pragma once

// One file of a DICOM volume.

#include "libtracker/io/volumes/module/dicom_slice.h"
#include "libtracker/io/volumes/module/voxels.h"

namespace bonetrack {

struct SlicesOfFile {
  std::shared_ptr<const DicomFile> file{};
  std::vector<DicomSlice> slices{};  ///< Its grey images that have a place in the patient, without scouts.
  std::string instead{};             ///< What the file is, if it has no slices.
  bool parsed = true;                ///< False if the header itself is at fault.
};

/// Also without the preamble, as older scanners write it.
bool is_dicom_file(const std::filesystem::path& file);

SlicesOfFile read_slices(const std::filesystem::path& path);

/// The decoded frames of a file.
class SlicePixels {
 public:
  explicit SlicePixels(std::shared_ptr<const DicomFile> file);

  /// By rows, rescaled. Negative values and padding are 0.
  [[nodiscard]] std::vector<double> values(const DicomSlice& slice) const;

 private:
  void decode_with_vtk(const std::filesystem::path& path);
  void decode_with_gdcm();

  std::shared_ptr<const DicomFile> file_;
  SampleType type_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace bonetrack
