#pragma once

#include <string>
#include <string_view>

namespace bonetrack {

/// A `data:` address that holds the bytes, for a file that must stand alone.
std::string data_address(std::string_view media_type, std::string_view bytes);

}  // namespace bonetrack
