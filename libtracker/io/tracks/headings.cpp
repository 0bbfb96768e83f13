#include "libtracker/io/tracks/headings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "libtracker/io/input/text_cell.h"

namespace bonetrack {
namespace {

/// A column's name in lower case, as its axis and the rest: `bead0_X`, `x1` or `rx`.
struct Column {
  std::string stem;
  char axis = 0;  ///< 0 for a name that has none.
};

bool is_axis(char letter) {
  return letter >= 'x' && letter <= 'z';
}

Column column_named(std::string name) {
  // Neither a unit nor XMALab's suffix for a filter, such as _30Hz, is a part of the name.
  name = std::string(trimmed(name.substr(0, name.find_first_of("(["))));
  const std::size_t last_word = name.find_last_of("_ ");
  if (last_word != std::string::npos && last_word > 0) {
    const std::string_view word = std::string_view(name).substr(last_word + 1);
    if (word == "mm" || word == "cm" || (word.ends_with("hz") && is_digit(word[0]))) name.resize(last_word);
  }
  if (name == "yaw" || name == "pitch" || name == "roll")
    return {"rot", name == "yaw" ? 'z' : name == "roll" ? 'x' : 'y'};
  if (name.empty()) return {};
  if (is_axis(name.back())) return {name.substr(0, name.size() - 1), name.back()};
  return is_axis(name.front()) ? Column{name.substr(1), name.front()} : Column{name};
}

std::vector<Column> columns_of(const Rows& rows) {
  const std::string_view line = rows.lines().line();
  std::vector<Column> columns;
  // Names may hold spaces, so those divide only where nothing else does.
  for (const std::string& cell :
       text_cells(line, line.find_first_of(",;\t|") == std::string::npos ? " " : ",;\t|")) {
    const std::string name = lower_case(cell);
    if (!name.empty() && !name.starts_with("frame") && !name.starts_with("time"))
      columns.push_back(column_named(name));
  }
  return columns;
}

bool names_an_angle(const Column& column) {
  const std::string_view stem = trimmed(column.stem, "_ .-");
  constexpr auto kWords = std::to_array<std::string_view>({"rot", "ang", "euler", "orient", "theta", "deg"});
  return stem == "r" || stem == "a" || stem.ends_with("_r") || stem.ends_with(".r") || stem.ends_with(" r") ||
         std::ranges::any_of(kWords,
                             [&](std::string_view word) { return stem.find(word) != std::string::npos; });
}

/// Whether the columns come in groups of `axes` that share a stem.
bool come_in_groups(const std::vector<Column>& columns, std::string_view axes) {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const std::size_t within = index % axes.size();
    if (columns[index].axis != axes[within] || columns[index].stem != columns[index - within].stem)
      return false;
  }
  return !columns.empty() && columns.size() % axes.size() == 0;
}

/// Whether each three lengths are followed by three angles.
bool heads_poses(const std::vector<Column>& columns) {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (columns[index].axis == 0 || (index % 6 >= 3 && !names_an_angle(columns[index]))) return false;
  }
  return !columns.empty() && columns.size() % 6 == 0;
}

}  // namespace

std::optional<std::string> points_headed_by(const Rows& rows) {
  const std::vector<Column> columns = columns_of(rows);
  if (come_in_groups(columns, "xyz") && !heads_poses(columns)) return "3D points";
  return come_in_groups(columns, "xy") ? std::optional("2D points") : std::nullopt;
}

std::string doubt_about_heading(const Rows& rows) {
  constexpr std::size_t kNarrowestPose = 6;
  const auto cells = rows.filled_cells();
  if (cells.size() >= kNarrowestPose && std::ranges::count(cells, cells[0]) == std::ssize(cells)) {
    return fmt::format(
        "line {} is taken for a title; if it is a frame with no pose, write NaN in place of {}",
        rows.lines().number(), excerpt(cells[0]));
  }
  const std::vector<Column> columns = columns_of(rows);
  if (!heads_poses(columns)) return "";
  const std::string axes{columns[3].axis, columns[4].axis, columns[5].axis};
  if (axes == "zyx") return "";
  return fmt::format(
      "its header names angles about {}, {} and {}, but they are read as yaw, pitch and roll, about z, "
      "y and x; if they are others, export the poses as matrices",
      axes[0], axes[1], axes[2]);
}

}  // namespace bonetrack
