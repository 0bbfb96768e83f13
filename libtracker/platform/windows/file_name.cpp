#include "libtracker/platform/file_name.h"

#include <regex>

namespace bonetrack {

bool is_file_name(std::string_view name) {
  // Windows drops a dot or a space at the end, and these names are devices whatever their extension.
  static const std::regex kUnfit(
      R"([\x00-\x1f/\\:*?"<>|]|[. ]$|^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$))", std::regex::icase);
  return !name.empty() && !std::regex_search(name.begin(), name.end(), kUnfit);
}

}  // namespace bonetrack
