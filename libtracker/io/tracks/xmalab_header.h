#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libtracker/io/input/text.h"

namespace bonetrack {

/// What the header of a rigid-body CSV says. Its columns may come in any order, among others.
struct XmalabHeader {
  std::vector<std::string> names{};
  std::optional<std::size_t> frame_column{};
  std::vector<std::size_t> columns{};  ///< For each body, those of its 16 values by columns.
};

/// It has no names if the current line is no such header. Throws InputError if a body lacks a column.
XmalabHeader parse_xmalab_header(const Lines& lines);

/// With a line end, and no `Frame` column.
std::string format_xmalab_header(const std::vector<std::string>& names);

}  // namespace bonetrack
