#include "libtracker/platform/file_name.h"

namespace bonetrack {

bool is_file_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.find('/') == std::string_view::npos;
}

}  // namespace bonetrack
