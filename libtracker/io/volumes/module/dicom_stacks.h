#pragma once

// From the loose slices of a folder to volumes. No DICOM library is involved.

#include "libtracker/io/volumes/module/dicom_slice.h"

namespace bonetrack {

/// Parallel slices of one series, one at each place, in order along their normal.
struct DicomStack {
  std::string name{};  ///< No other stack has it.
  std::vector<DicomSlice> slices{};
  std::vector<DicomSlice> repeats{};  ///< Left out, since another slice lies at their place.
};

/// Divides slices by series and orientation, and again where a series covers its places several times.
std::vector<DicomStack> sort_into_stacks(std::vector<DicomSlice> slices);

/// The even grid of a stack.
struct DicomGrid {
  Affine patient_from_voxel{};
  int pages = 0;
  /// The page at which each slice lies, from 0 to `pages` - 1. Whole numbers unless the spacing changes.
  std::vector<double> places{};
  bool resampled = false;
};

/// Throws InputError, naming the slice, if one is missing or differs in size. `path` is for messages.
DicomGrid grid_of(const std::filesystem::path& path, const DicomStack& stack);

}  // namespace bonetrack
