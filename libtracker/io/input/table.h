#pragma once

// The one reader of cells and numbers, for every text format.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libtracker/io/input/text.h"

namespace bonetrack {

/// A number with a decimal point or comma; NaN for the usual spellings of a missing value, and for no text.
std::optional<double> parse_number(std::string_view cell);

/// Walks a text as rows of cells, divided by commas, semicolons, tabs or spaces. Where numbers are divided by
/// anything but commas, a comma between digits is a decimal mark.
class Rows {
 public:
  explicit Rows(const Text& text);

  /// Moves to the next line that is not blank; false at the end.
  bool next();
  /// Without quotes and outer spaces. A cell between two commas, semicolons or tabs may be empty.
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  /// The cells without the empty ones at either end, with which a spreadsheet pads a row.
  [[nodiscard]] std::span<const std::string_view> filled_cells() const;
  /// Whether the first filled cell is text, as in a title or a header.
  [[nodiscard]] bool starts_with_word() const;
  /// A cell as a finite number or NaN; throws InputError for anything else.
  [[nodiscard]] double number(std::string_view cell) const;
  /// The filled cells, which must be `count` finite numbers. `what` names them in the error.
  [[nodiscard]] std::vector<double> numbers(std::size_t count, std::string_view what) const;
  [[nodiscard]] bool divided_by_commas() const { return commas_divide_; }
  [[nodiscard]] const Lines& lines() const { return lines_; }

 private:
  Lines lines_;
  bool commas_divide_ = true;
  bool has_decimal_points_ = false;
  std::vector<std::string_view> cells_;
};

/// Walks a text of `Key value` lines.
class KeyValues {
 public:
  explicit KeyValues(const Text& text) : lines_(text) {}

  bool next();
  /// In lower case.
  [[nodiscard]] const std::string& key() const { return key_; }
  /// The rest of the line, without quotes or a spreadsheet's padding.
  [[nodiscard]] std::string_view value() const { return value_; }
  /// The value as `count` finite numbers, which a comment may follow.
  [[nodiscard]] std::vector<double> numbers(std::size_t count) const;
  /// The value as `count` numbers within `least` to `greatest`.
  [[nodiscard]] std::vector<double> numbers(std::size_t count, double least, double greatest) const;
  [[nodiscard]] const Lines& lines() const { return lines_; }

 private:
  Lines lines_;
  std::string key_;
  std::string_view written_key_;
  std::string_view value_;
};

}  // namespace bonetrack
