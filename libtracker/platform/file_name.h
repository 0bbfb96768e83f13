#pragma once

#include <string_view>

namespace bonetrack {

/// Whether this system takes the text for the name of one file or folder, just as it is.
bool is_file_name(std::string_view name);

}  // namespace bonetrack
