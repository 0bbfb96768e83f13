#include "libtracker/io/tracks/xmalab_header.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "libtracker/io/input/text_cell.h"

namespace bonetrack {
namespace {

constexpr std::array<std::string_view, 16> kColumns{"_R11", "_R12", "_R13", "_01",  "_R21", "_R22",
                                                    "_R23", "_02",  "_R31", "_R32", "_R33", "_03",
                                                    "_TX",  "_TY",  "_TZ",  "_1"};

/// Unlike numbers, names may hold spaces, so those divide only where nothing else does.
std::string_view separators_of(std::string_view line) {
  for (const std::string_view separators : {",;", "\t|"}) {
    if (line.find_first_of(separators) != std::string_view::npos) return separators;
  }
  return " ";
}

/// A heading as it is compared. Tidied tables have spaces or dots for its underscores.
std::string key_of(std::string_view heading) {
  std::string key = lower_case(heading);
  std::ranges::replace_if(key, [](char letter) { return letter == ' ' || letter == '.'; }, '_');
  return key;
}

/// Where `_R11` stands in a body's first column. A filtered export adds a suffix such as `_30Hz` after it,
/// but in `rib_R11_TX` it is a part of the name.
std::size_t find_first_column(const std::string& lower) {
  const std::size_t at = lower.rfind("_r11");
  if (at == std::string::npos) return at;
  const std::string rest = lower.substr(at + kColumns[0].size()) + '_';
  const bool in_name =
      std::ranges::any_of(kColumns, [&](auto column) { return rest.starts_with(lower_case(column) + '_'); });
  return in_name ? std::string::npos : at;
}

}  // namespace

XmalabHeader parse_xmalab_header(const Lines& lines) {
  const std::vector<std::string> cells = text_cells(lines.line(), separators_of(lines.line()));
  std::multimap<std::string, std::size_t> unused;
  for (std::size_t index = 0; index < cells.size(); ++index) unused.emplace(key_of(cells[index]), index);
  XmalabHeader header;
  if (const auto frame = unused.find("frame"); frame != unused.end()) header.frame_column = frame->second;
  for (const std::string& cell : cells) {
    const std::size_t at = find_first_column(key_of(cell));
    // A title may speak of a rib R11.
    if (at == std::string::npos || (cell[at] != '_' && cells.size() < kColumns.size())) continue;
    header.names.push_back(cell.substr(0, at));
    for (const std::string_view column : kColumns) {
      const std::string wanted = std::string(cell).replace(at, kColumns[0].size(), column);
      const auto [first, end] = unused.equal_range(key_of(wanted));
      if (first == end)
        lines.fail(fmt::format("the column {} is missing; export the table again", excerpt(wanted)));
      header.columns.push_back(first->second);
      unused.erase(first);
    }
  }
  return header;
}

std::string format_xmalab_header(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    for (const std::string_view column : kColumns)
      text += (text.empty() ? "" : ",") + text_cell(fmt::format("{}{}", name, column));
  }
  return text + '\n';
}

}  // namespace bonetrack
