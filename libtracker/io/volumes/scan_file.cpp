#include "libtracker/io/volumes/scan_file.h"

#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/platform/module.h"
#include "libtracker/platform/paths.h"
#include "libtracker/scene/project.h"

namespace bonetrack {
namespace {

template <typename Function>
Function* medical(const char* name, const std::filesystem::path& wanted_for) {
  return reinterpret_cast<Function*>(
      module_function("medical", name, wanted_for, "use a TIFF stack, or a build with BONETRACK_MEDICAL=ON"));
}

}  // namespace

bool is_scan_name(const std::filesystem::path& file) {
  const bool zipped = extension_of(file) == ".gz";
  const std::string extension = extension_of(zipped ? file.stem() : file);
  if (extension == ".nii" || extension == ".hdr") return true;
  return !zipped &&
         (extension == ".nrrd" || extension == ".nhdr" || extension == ".mha" || extension == ".mhd");
}

bool placement_may_differ(const BoneSource& bone) {
  const auto nifti_or_nrrd = [](const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".nrrd" && extension_of(file.stem()) == ".seg") return false;  // It states its space.
    return extension == ".img" || extension == ".gz" || (is_scan_name(file) && !extension.starts_with(".mh"));
  };
  if (!is_present(bone.file)) return true;  // It may turn out to be of any kind.
  if (is_image_stack(bone.file)) return !stated_calibration(bone.file).empty();
  return is_folder(bone.file) || nifti_or_nrrd(bone.file) || (bone.label && nifti_or_nrrd(bone.label->file));
}

Scan read_scan(const std::filesystem::path& path, const ScanOptions& options, const Job& job) {
  refuse_foreign_file(path);
  if (!is_folder(path)) input_size(path);
  Scan scan;
  medical<decltype(bonetrack_read_scan)>("bonetrack_read_scan", path)(path, options, job, scan);
  return scan;
}

std::vector<DicomSeries> list_series(const std::filesystem::path& path) {
  std::vector<DicomSeries> series;
  if (is_folder(path) && !is_image_stack(path))
    medical<decltype(bonetrack_list_series)>("bonetrack_list_series", path)(path, series);
  return series;
}

}  // namespace bonetrack
