#include "libtracker/io/tracks/headings.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "libtracker/io/input/text_cell.h"

namespace bonetrack {
namespace {

constexpr std::size_t kNarrowestPose = 6;
constexpr std::string_view kSeparators = ",;\t|";
using Words = std::vector<std::string>;

/// A column's name, as its axis and the rest: `bead0_X`, `x1` or `rx`.
struct Column {
  Words stem{};
  char axis = 0;  ///< 0 for a name that has none.
  bool angle = false;
  std::string unit{};
};

bool is_axis(char letter) {
  return letter >= 'x' && letter <= 'z';
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_length_unit(std::string_view word) {
  return is_among(word, {"mm", "cm", "m", "in", "inch", "inches"});
}

bool is_degrees(std::string_view word) {
  return is_among(word, {"deg", "degree", "degrees", "\xC2\xB0"});
}

bool is_radians(std::string_view word) {
  return is_among(word, {"rad", "radian", "radians"});
}

/// In lower case. A word also ends where a capital follows a small letter, as in femurRotX.
Words words_of(std::string_view name) {
  std::string spaced;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z' && !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z')
      spaced += ' ';
    spaced += std::string_view("_.-:/()[]\"").find(letter) == std::string_view::npos ? letter : ' ';
  }
  Words words;
  std::istringstream stream(lower_case(spaced));
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

bool is_angle_word(std::string_view word) {
  return is_among(trimmed(word, "0123456789"), {"rot", "rotate", "rotation", "ang", "angle", "angles",
                                                "euler", "orient", "orientation", "theta"});
}

/// Takes the axis from the stem, where it is a word or a word's last or first letter.
void take_axis(Column& column) {
  Words& words = column.stem;
  for (auto word = words.rbegin(); word != words.rend(); ++word) {
    const std::string bare(trimmed(*word, "0123456789"));
    const bool named = is_among(bare, {"yaw", "pitch", "roll"});
    // The r of femur_rx is a rotation, and that of femur_r_x a side.
    const bool joined = bare.size() == 2 && (bare[0] == 'r' || bare[0] == 'a') && is_axis(bare[1]);
    if (!named && !joined && !(bare.size() == 1 && is_axis(bare[0]))) continue;
    column.axis = !named ? bare.back() : bare == "yaw" ? 'z' : bare == "roll" ? 'x' : 'y';
    column.angle = named || joined;
    word->erase(word->find(bare), bare.size());
    std::erase(words, "");
    return;
  }
  if (is_axis(words.back().back())) {
    column.axis = words.back().back();
    words.back().pop_back();
  } else if (is_axis(words.front().front())) {
    column.axis = words.front().front();
    words.front().erase(0, 1);
  }
}

Column column_named(std::string_view name) {
  const std::size_t bracket = std::min(name.size(), name.find_first_of("(["));
  Column column{words_of(name.substr(0, bracket))};
  Words& words = column.stem;
  if (const Words rest = words_of(name.substr(bracket)); !rest.empty()) column.unit = rest.front();
  // Neither a unit nor XMALab's suffix for a filter, such as _30Hz, is a part of the name.
  if (words.size() > 1 && words.back().ends_with("hz") && is_digit(words.back()[0])) words.pop_back();
  if (!words.empty() && (is_length_unit(words.back()) || is_degrees(words.back()))) {
    column.unit = words.back();
    words.pop_back();
  }
  if (!words.empty()) take_axis(column);
  column.angle = column.angle || words == Words{"r"} || std::ranges::any_of(words, is_angle_word) ||
                 is_degrees(column.unit) || is_radians(column.unit);
  // Beside a length, rad is the radius.
  if (!words.empty() && is_radians(words.back()) &&
      (column.angle || (column.axis == 0 && words.size() == 1)) && lower_case(name).ends_with(words.back())) {
    column.unit = words.back();
    words.pop_back();
  }
  return column;
}

/// Such as the error that marker trackers put after each point.
bool rates_a_point(const Column& column) {
  return column.axis == 0 && !column.stem.empty() &&
         is_among(trimmed(column.stem.back(), "0123456789"),
                  {"err", "error", "res", "residual", "rms", "score", "likelihood", "conf", "confidence",
                   "ncams"});
}

bool has_separators(std::string_view line) {
  return line.find_first_of(kSeparators) != std::string_view::npos;
}

std::vector<Column> columns_of(std::string_view line) {
  std::vector<Column> columns;
  // Names may hold spaces, so those divide only where nothing else does.
  for (const std::string& cell : text_cells(line, has_separators(line) ? kSeparators : " ")) {
    const std::string name = lower_case(cell);
    if (name.empty() || name.starts_with("frame") || name.starts_with("time")) continue;
    Column column = column_named(cell);
    if (!has_separators(line) && !columns.empty() && (name[0] == '(' || name[0] == '[')) {
      columns.back().unit = column.unit;
    } else {
      columns.push_back(std::move(column));
    }
  }
  return columns;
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

/// Whether each three lengths are followed by three angles, or follow them.
bool heads_poses(const std::vector<Column>& columns, bool angles_first = false) {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    const bool angle = (index % 6 >= 3) != angles_first;
    if (column.angle != angle || (angle ? column.axis == 0 : column.axis != "xyz"[index % 3])) return false;
  }
  return !columns.empty() && columns.size() % 6 == 0;
}

std::string doubt_about_unit(const Column& column, const TrackLayout& layout) {
  const std::string& unit = column.unit;
  if (is_length_unit(unit) && unit != symbol_of(layout.unit)) {
    return fmt::format(
        "its header states lengths in {}, but they are read as {}; {}", unit, symbol_of(layout.unit),
        unit == "mm" || unit == "cm" ? "give --track-unit " + unit : "export them in mm or cm");
  }
  if (layout.matrix || !(layout.radians ? is_degrees(unit) : is_radians(unit))) return "";
  return fmt::format("its header states angles in {}, but they are read as {}; set --track-angles",
                     layout.radians ? "degrees" : "radians", layout.radians ? "radians" : "degrees");
}

}  // namespace

std::optional<std::string> points_headed_by(const Rows& rows) {
  std::vector<Column> columns = columns_of(rows.lines().line());
  std::erase_if(columns, rates_a_point);
  if (come_in_groups(columns, "xyz") && !heads_poses(columns) && !heads_poses(columns, true))
    return "3D points";
  return come_in_groups(columns, "xy") ? std::optional("2D points") : std::nullopt;
}

std::vector<std::string> doubts_about_columns(std::span<const std::string_view> headings,
                                              const TrackLayout& layout, std::size_t width) {
  std::vector<std::string> doubts;
  // A matrix shows by its values that it is a pose.
  bool known = layout.matrix;
  std::string_view unknown;
  for (const std::string_view line : headings) {
    const std::vector<Column> columns = columns_of(line);
    // Anything else is a title.
    if (columns.size() < kNarrowestPose || (!has_separators(line) && columns.size() != width)) continue;
    for (const Column& column : columns) {
      std::string doubt = doubt_about_unit(column, layout);
      if (!doubt.empty() && std::ranges::count(doubts, doubt) == 0) doubts.push_back(std::move(doubt));
    }
    known = known || heads_poses(columns);
    // One word in every cell is `doubt_about_heading`'s to report.
    const auto is_as_first = [&](const Column& column) {
      return column.stem == columns[0].stem && column.axis == 0;
    };
    if (!std::ranges::all_of(columns, is_as_first)) unknown = line;
  }
  if (!known && !unknown.empty()) {
    doubts.push_back(fmt::format(
        "its header, {}, is not known as that of poses, and the columns are read as x, y, z, yaw, pitch and "
        "roll; if they are others, reorder them, or export the poses as matrices",
        excerpt(unknown)));
  }
  return doubts;
}

std::string doubt_about_heading(const Rows& rows) {
  const auto cells = rows.filled_cells();
  if (cells.size() >= kNarrowestPose && std::ranges::count(cells, cells[0]) == std::ssize(cells)) {
    return fmt::format(
        "line {} is taken for a title; if it is a frame with no pose, write NaN in place of {}",
        rows.lines().number(), excerpt(cells[0]));
  }
  const std::vector<Column> columns = columns_of(rows.lines().line());
  if (!heads_poses(columns)) return "";
  const std::string axes{columns[3].axis, columns[4].axis, columns[5].axis};
  if (axes == "zyx") return "";
  return fmt::format(
      "its header names angles about {}, {} and {}, but they are read as yaw, pitch and roll, about z, "
      "y and x; if they are others, export the poses as matrices",
      axes[0], axes[1], axes[2]);
}

}  // namespace bonetrack
