#include "libtracker/io/volumes/label_file.h"

#include <cerrno>
#include <system_error>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/platform/module.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {

void write_label_file(const std::filesystem::path& file, const LabelFile& content) {
  auto* write = reinterpret_cast<decltype(bonetrack_write_labels)*>(
      module_function("medical", "bonetrack_write_labels", file, "use a build with BONETRACK_MEDICAL=ON"));
  write_file_with(file, [&](const std::filesystem::path& temporary) {
    if (!write(temporary, content))
      throw InputError(file, "it cannot be written: " + std::generic_category().message(errno));
  });
}

bool is_own_label_file(const std::filesystem::path& file) {
  // The key comes first after the geometry.
  constexpr std::size_t kHeadBytes = 4096;
  return has_content(file) &&
         read_head(file, kHeadBytes).find('\n' + std::string(kSeedsKey) + ":=") != std::string::npos;
}

}  // namespace bonetrack
