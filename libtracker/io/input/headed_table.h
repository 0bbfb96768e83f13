#pragma once

#include <optional>
#include <vector>

#include "libtracker/io/input/text.h"

namespace bonetrack {

/// A table of words and numbers under a line of headings, as a spreadsheet saves it.
class HeadedTable {
 public:
  struct Row {
    int line = 0;
    std::vector<std::string> cells{};  ///< One for each heading.
  };

  /// The header is the first line that has one of `keys`, in any case. Throws InputError if none has.
  HeadedTable(const Text& text, const std::vector<std::string>& keys);

  [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  /// `key` is in lower case.
  [[nodiscard]] std::optional<std::size_t> column(const std::string& key) const;
  /// Empty if there is no such column.
  [[nodiscard]] std::string text(const Row& row, const std::string& key) const;
  /// NaN for an empty cell. Throws InputError for one that is no number.
  [[nodiscard]] double number(const Row& row, std::size_t column) const;

 private:
  std::filesystem::path file_;
  std::vector<std::string> headings_;
  std::vector<Row> rows_;
};

}  // namespace bonetrack
