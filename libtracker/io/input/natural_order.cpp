#include "libtracker/io/input/natural_order.h"

#include <fmt/core.h>

#include <algorithm>

namespace bonetrack {

std::string natural_key(const std::string& name) {
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t end = std::min(name.size(), name.find_first_not_of("0123456789", at));
    if (end == at) {
      key += name[at++];
      continue;
    }
    const std::size_t start = std::min(end, name.find_first_not_of('0', at));
    key += fmt::format("{:03}{}", end - start, name.substr(start, end - start));
    at = end;
  }
  return key;
}

}  // namespace bonetrack
