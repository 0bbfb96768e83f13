#pragma once

#include <string>
#include <vector>

namespace bonetrack::cli {

using Rows = std::vector<std::vector<std::string>>;

/// As indented columns, for a terminal.
std::string aligned(const Rows& rows);

}  // namespace bonetrack::cli
