#include <fmt/core.h>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/volumes/module/readers.h"
#include "libtracker/io/volumes/scan_file.h"

namespace bonetrack {
namespace {

Scan read_any(const std::filesystem::path& path, const ScanOptions& options, const Job& job) {
  if (is_folder(path)) return read_dicom(path, options, job);
  const std::string extension = extension_of(path);
  if (extension == ".nrrd" || extension == ".nhdr") return read_nrrd(path, options, job);
  if (extension == ".mha" || extension == ".mhd") return read_metaimage(path, options, job);
  // Some scanners name their DICOM files .img.
  if (extension == ".dcm" || extension == ".ima" || has_dicom_mark(path))
    return read_dicom(path, options, job);
  if (extension == ".nii" || extension == ".gz" || extension == ".hdr" || extension == ".img")
    return read_nifti(path, options, job);
  if (extension == ".raw" || extension == ".zraw")
    throw InputError(path, "these are voxels with no header; name the .mhd or .nhdr file beside them");
  throw InputError(path,
                   "this is no known kind of volume or mesh; use TIFF, NRRD, NIfTI, MetaImage or DICOM, or "
                   "STL, OBJ, PLY or Open Inventor");
}

void check_geometry(const std::filesystem::path& path, const Affine& patient_from_voxel) {
  const Mat3& axes = patient_from_voxel.linear;
  double box = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double edge = norm(axes.column(axis));
    box *= edge;
    if (edge >= kMinVoxelSize && edge <= kMaxVoxelSize) continue;
    throw InputError(path,
                     fmt::format("a voxel's edge is {} mm, and must lie between {} and {}; save the volume "
                                 "with its spacing",
                                 edge, kMinVoxelSize, kMaxVoxelSize));
  }
  const bool spans_space = std::abs(determinant(axes)) > 0.1 * box && norm(patient_from_voxel.offset) < 1e9;
  if (!spans_space) throw InputError(path, "its origin or axes are not those of a volume; export it again");
}

}  // namespace

std::mutex& teem_mutex() {
  static std::mutex mutex;
  return mutex;
}

}  // namespace bonetrack

void bonetrack_read_scan(const std::filesystem::path& path, const bonetrack::ScanOptions& options,
                         const bonetrack::Job& job, bonetrack::Scan& scan) {
  const std::scoped_lock lock(bonetrack::teem_mutex());
  try {
    scan = bonetrack::read_any(path, options, job);
  } catch (const std::bad_alloc&) {
    throw bonetrack::InputError(path, "the volume does not fit in the memory that is free; crop it");
  }
  bonetrack::check_geometry(path, scan.patient_from_voxel);
}

void bonetrack_list_series(const std::filesystem::path& folder, std::vector<bonetrack::DicomSeries>& series) {
  series = bonetrack::list_dicom_series(folder);
}
