#pragma once

#include <map>
#include <string>
#include <string_view>

namespace bonetrack {

/// The names of a label map's values, from the bytes between a NIfTI header and its voxels, where
/// TotalSegmentator leaves a table in XML. Empty if there is none.
std::map<int, std::string> parse_label_names(std::string_view extensions, bool swapped);

}  // namespace bonetrack
