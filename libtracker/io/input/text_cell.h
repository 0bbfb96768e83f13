#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bonetrack {

/// A CSV cell that a spreadsheet shows as this text, and never runs as a formula.
std::string text_cell(std::string text);

/// The cells of a line, divided at any of `separators`. It undoes `text_cell`, and drops outer spaces.
std::vector<std::string> text_cells(std::string_view line, std::string_view separators);

}  // namespace bonetrack
