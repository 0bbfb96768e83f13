#include "app/cli/frame/rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace bonetrack::cli {

std::string aligned(const Rows& rows) {
  std::map<std::size_t, std::size_t> widths;
  for (const auto& row : rows) {
    for (std::size_t cell = 0; cell < row.size(); ++cell)
      widths[cell] = std::max(widths[cell], row[cell].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t cell = 0; cell < row.size(); ++cell)
      line += fmt::format("  {:{}}", row[cell], widths[cell]);
    // A name from a file must not drive the terminal.
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace bonetrack::cli
