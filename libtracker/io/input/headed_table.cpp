#include "libtracker/io/input/headed_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/input/text_cell.h"

namespace bonetrack {

HeadedTable::HeadedTable(const Text& text, const std::vector<std::string>& keys) : file_(text.file) {
  Lines lines(text);
  std::string_view separator;
  while (separator.empty() && lines.next()) {
    std::size_t most = 0;
    for (const std::string_view candidate : {",", ";", "\t", "|"}) {
      std::vector<std::string> cells = text_cells(lines.line(), candidate);
      const auto is_key = [&](const std::string& cell) {
        return std::ranges::count(keys, lower_case(cell)) > 0;
      };
      if (cells.size() <= most || std::ranges::none_of(cells, is_key)) continue;
      most = cells.size();
      separator = candidate;
      headings_ = std::move(cells);
    }
  }
  if (separator.empty())
    throw InputError(file_, fmt::format("it has no column headed '{}'", fmt::join(keys, "' or '")));
  while (headings_.back().empty()) headings_.pop_back();
  while (lines.next()) {
    std::vector<std::string> cells = text_cells(lines.line(), separator);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty()) continue;
    if (cells.size() > headings_.size())
      lines.fail(fmt::format("the row has {} cells, and the header {}", cells.size(), headings_.size()));
    cells.resize(headings_.size());
    rows_.push_back({lines.number(), std::move(cells)});
  }
}

std::optional<std::size_t> HeadedTable::column(const std::string& key) const {
  const auto found = std::ranges::find(headings_, key, lower_case);
  return found == headings_.end() ? std::nullopt : std::optional<std::size_t>(found - headings_.begin());
}

std::string HeadedTable::text(const Row& row, const std::string& key) const {
  const std::optional<std::size_t> index = column(key);
  return index ? row.cells[*index] : "";
}

double HeadedTable::number(const Row& row, std::size_t column) const {
  if (const std::optional<double> value = parse_number(row.cells[column])) return *value;
  throw InputError(
      file_, row.line,
      fmt::format("{} under {} is not a number", excerpt(row.cells[column]), excerpt(headings_[column])));
}

}  // namespace bonetrack
