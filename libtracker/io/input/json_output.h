#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace bonetrack {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 become the replacement character, and numbers that are not finite
/// null.
std::string json_line(const Json& value);

/// For a file that people read and compare: indented, with a line for each list of plain values and for each
/// small object in a list, such as a pose. It ends with a line break.
std::string format_json(const Json& value);

}  // namespace bonetrack
