#pragma once

// The words of a table's header, taken apart.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bonetrack {

using Words = std::vector<std::string>;

/// A column's name, as its axis and the rest: `bead0_X`, `x1` or `rx`.
struct Column {
  Words stem{};
  char axis = 0;  ///< 0 for a name that has none.
  bool angle = false;
  bool named = false;  ///< Yaw, pitch or roll, which also say in what order the rotations are made.
  std::string unit{};
};

struct ColumnNames {
  std::vector<Column> columns{};         ///< Without those of the frame and the time.
  std::optional<std::size_t> counter{};  ///< How many of them come before that of the frame or the time.
  bool counts_time = false;
};

bool has_separators(std::string_view line);
/// Names may hold spaces, so those divide only where nothing else does, or in a `sentence`.
ColumnNames column_names(std::string_view line, bool sentence = false);

/// In lower case. A word also ends where a capital follows a small letter, as in femurRotX.
Words words_of(std::string_view name);
bool is_among(std::string_view word, std::initializer_list<std::string_view> words);

/// These take a word in lower case. The symbol, such as "cm", is empty for what is no unit of length.
std::string_view length_symbol(std::string_view word);
bool is_degrees(std::string_view word);
bool is_radians(std::string_view word);

}  // namespace bonetrack
