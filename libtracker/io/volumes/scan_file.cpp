#include "libtracker/io/volumes/scan_file.h"

#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/platform/module.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {

Scan read_scan(const std::filesystem::path& path) {
  refuse_foreign_file(path);
  if (!is_folder(path)) input_size(path);
  const auto read = reinterpret_cast<decltype(&bonetrack_read_scan)>(module_function(
      "medical", "bonetrack_read_scan", path, "use a TIFF stack, or a build with BONETRACK_MEDICAL=ON"));
  Scan scan;
  read(path, scan);
  return scan;
}

}  // namespace bonetrack
