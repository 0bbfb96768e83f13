#include "libtracker/io/tracks/headings.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/io/tracks/column_names.h"

namespace bonetrack {
namespace {

constexpr std::size_t kNarrowestPose = 6;

/// Such as the error that marker trackers put after each point.
bool rates_a_point(const Column& column) {
  return column.axis == 0 && !column.stem.empty() &&
         is_among(trimmed(column.stem.back(), "0123456789"),
                  {"err", "error", "res", "residual", "rms", "score", "likelihood", "conf", "confidence",
                   "ncams"});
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

/// The line without the mark with which a program starts a comment.
std::string without_mark(std::string_view line) {
  std::string text(trimmed(line, " "));
  const std::size_t start = text.starts_with('"') ? 1 : 0;
  return text.erase(start, text.find_first_not_of("#%/ ", start) - start);
}

}  // namespace

std::optional<std::string> points_headed_by(const Rows& rows) {
  std::vector<Column> columns = column_names(rows.lines().line()).columns;
  std::erase_if(columns, rates_a_point);
  const bool has_angles = 2 * std::ranges::count_if(columns, &Column::angle) == std::ssize(columns);
  if (come_in_groups(columns, "xyz") && !has_angles) return "3D points";
  return come_in_groups(columns, "xy") ? std::optional("2D points") : std::nullopt;
}

std::string doubt_about_heading(const Rows& rows) {
  const auto cells = rows.filled_cells();
  if (cells.size() < kNarrowestPose || std::ranges::count(cells, cells[0]) != std::ssize(cells)) return "";
  return fmt::format("line {} is taken for a title; if it is a frame with no pose, write NaN in place of {}",
                     rows.lines().number(), excerpt(cells[0]));
}

Text comments_of(const Text& text) {
  Text comments{text.file};
  int number = 1;
  for (Lines lines(text); lines.next([](std::string_view) { return true; });) {
    if (!is_comment(lines.line())) continue;
    comments.content.append(lines.number() - number, '\n');
    comments.content += without_mark(lines.line());
    number = lines.number();
  }
  return comments;
}

bool is_comment(std::string_view line) {
  line = trimmed(line, " \t\"");
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
}

bool names_columns(std::string_view line, std::size_t width) {
  const std::vector<Column> columns = column_names(line).columns;
  const auto says_something = [](const Column& column) { return column.axis != 0 || !column.unit.empty(); };
  // There may be a column for the frame.
  return columns.size() >= kNarrowestPose && (columns.size() == width || columns.size() + 1 == width) &&
         (has_separators(line) || std::ranges::count_if(columns, says_something) >= 3);
}

}  // namespace bonetrack
