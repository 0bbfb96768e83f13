#include "libtracker/io/input/text_cell.h"

#include <algorithm>

#include "libtracker/io/input/text.h"

namespace bonetrack {

constexpr std::string_view kFormulaStarts = "=+-@";

std::string text_cell(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  if (const auto first = text.find_first_not_of(' ');
      first < text.size() && first == text.find_first_of(kFormulaStarts))
    text.insert(text.begin(), '\'');
  if (text.find_first_of(",;|\"") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::vector<std::string> text_cells(std::string_view line, std::string_view separators) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (quoted && line.substr(at, 2) == "\"\"") {
      cells.back() += line[at++];
    } else if (line[at] == '"') {
      quoted = !quoted;
    } else if (quoted || separators.find(line[at]) == std::string_view::npos) {
      cells.back() += line[at];
    } else if (line[at] != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) {
    cell = std::string(trimmed(cell));
    if (cell.starts_with('\'') && cell.find_first_of(kFormulaStarts) == 1) cell.erase(0, 1);
  }
  return cells;
}

}  // namespace bonetrack
