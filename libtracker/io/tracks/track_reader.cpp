#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/tracks/column_names.h"
#include "libtracker/io/tracks/headings.h"
#include "libtracker/io/tracks/jointtrack.h"
#include "libtracker/io/tracks/repeated_poses.h"
#include "libtracker/io/tracks/stated_layout.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/io/tracks/xmalab_header.h"

namespace bonetrack {
namespace {

bool is_missing(double value) {
  return std::isnan(value);
}

/// Where a track's table holds its data.
struct Extent {
  XmalabHeader header{};  ///< Its columns are filled in for a file without a header too.
  std::size_t end = 0;    ///< Every row has at least this many cells.
  int header_line = 0;    ///< The last line of text above the numbers.
  int last_line = 0;
  std::int64_t row_count = 0;
  bool spells_out_nan = false;
  bool jointtrack = false;
  std::string doubt{};                   ///< What a heading casts on the reading.
  bool counts_time = false;              ///< The column that is taken for the frame is headed as the time.
  std::vector<std::string> headings{};   ///< Titles, headers and comments above the numbers.
  std::vector<std::string> footnotes{};  ///< The other comments.
};

bool holds_whole_poses(std::size_t width) {
  return width > 0 && (width % 16 == 0 || width % 6 == 0);
}

/// A row of numbers with one bad cell is a fault to report, not a title to skip.
bool is_heading(const Rows& rows) {
  const auto cells = rows.filled_cells();
  const auto words = std::ranges::count_if(cells, [](auto cell) { return !parse_number(cell); });
  const auto numbers = std::ssize(cells) - words - std::ranges::count(cells, "");
  return words > 0 && (numbers < 5 || numbers <= words);
}

/// One word for the whole frame, such as `None`.
bool is_frame_without_pose(const Rows& rows) {
  const auto cells = rows.filled_cells();
  if (cells.size() != 1) return is_unsolved_row(rows);
  const std::optional<double> value = parse_number(cells[0]);
  return (value && is_missing(*value)) || is_unsolved_row(rows);
}

void take_heading(const Rows& rows, Extent& extent) {
  extent.headings.emplace_back(rows.lines().line());
  if (!extent.header.names.empty()) return;
  extent.header = parse_xmalab_header(rows.lines());
  extent.jointtrack = is_jointtrack_heading(rows) || extent.jointtrack;
  if (!extent.header.names.empty() || extent.jointtrack) {
    extent.doubt.clear();
    return;
  }
  if (const std::optional<std::string> points = points_headed_by(rows)) {
    rows.lines().fail(
        fmt::format("these columns are {}, not poses; in XMALab, export the rigid-body "
                    "transformations instead",
                    *points));
  }
  if (extent.doubt.empty()) extent.doubt = doubt_about_heading(rows);
}

/// A comment above `first_line` counts as a header where it names the `width` columns, and is otherwise a
/// remark.
void take_comments(const Text& comments, int first_line, std::size_t width, Extent& extent) {
  for (Rows rows(comments); rows.next();) {
    if (!is_heading(rows)) continue;
    if (rows.lines().number() >= first_line) {
      extent.footnotes.emplace_back(rows.lines().line());
    } else if (names_columns(rows.lines().line(), width) || is_jointtrack_heading(rows)) {
      take_heading(rows, extent);
    } else {
      extent.headings.emplace_back(rows.lines().line());
    }
  }
}

/// The column of the frame comes first, unless a header has it elsewhere.
void find_frame_column(Extent& extent) {
  auto& [names, frame_column, columns] = extent.header;
  if (!frame_column) return;
  for (const std::string& line : extent.headings) {
    const ColumnNames header = column_names(line);
    if (!header.counter || header.columns.size() != columns.size()) continue;
    columns.insert(columns.begin(), *frame_column);
    frame_column = columns[*header.counter];
    std::erase(columns, *frame_column);
    extent.counts_time = header.counts_time;
    return;
  }
}

/// Finds the columns of a file that has only numbers, in its cells from `first` to `extent.end`.
void take_columns_in_order(const Text& text, std::size_t first, Extent& extent) {
  // Empty columns as wide as a pose are a bone with no poses, not a margin.
  if (holds_whole_poses(first) && holds_whole_poses(extent.end)) first = 0;
  const std::size_t width = extent.end - first;
  if (!holds_whole_poses(width) && !holds_whole_poses(width - 1)) {
    throw InputError(text.file,
                     fmt::format("its lines have up to {} values, but a pose is 16 or 6 values; check "
                                 "that the file is a whole track",
                                 width));
  }
  extent.header.frame_column = holds_whole_poses(width) ? std::nullopt : std::optional(first++);
  for (; first < extent.end; ++first) extent.header.columns.push_back(first);
  find_frame_column(extent);
}

Extent measure(const Text& text) {
  Extent extent;
  bool has_values = false;
  int first_line = 0;  // Of those with values.
  std::size_t first = kMaxLineBytes;
  for (Rows rows(text); rows.next();) {
    const auto filled = rows.filled_cells();
    if (filled.empty()) continue;
    const bool no_pose = is_frame_without_pose(rows);
    if (!has_values && !no_pose && is_heading(rows)) {
      if (!is_comment(rows.lines().line())) take_heading(rows, extent);
      extent.header_line = rows.lines().number();
      extent.row_count = 0;
      continue;
    }
    extent.last_line = rows.lines().number();
    if (++extent.row_count > kMaxFrames) rows.lines().fail(fmt::format("the limit is {} frames", kMaxFrames));
    if (no_pose) continue;
    if (!std::exchange(has_values, true)) first_line = rows.lines().number();
    const auto start = static_cast<std::size_t>(filled.data() - rows.cells().data());
    first = std::min(first, start);
    extent.end = std::max(extent.end, start + filled.size());
    for (const std::string_view cell : filled) {
      if (extent.header.names.empty() && !cell.empty() && is_missing(rows.number(cell)))
        extent.spells_out_nan = true;
    }
  }
  if (has_values) take_comments(comments_of(text), first_line, extent.end - first, extent);
  if (extent.jointtrack && !has_values && extent.row_count > 0) {
    first = 0;
    extent.end = 6;
  } else if (!has_values) {
    throw InputError(text.file, "it holds no poses; a track has a line of numbers a frame");
  }
  if (extent.header.names.empty()) {
    take_columns_in_order(text, first, extent);
    // Only the name is left to tell where the title was cut off.
    if (is_jointtrack_name(text.file) && extent.header.columns.size() == 6) extent.jointtrack = true;
  } else {
    extent.end =
        1 + std::max(std::ranges::max(extent.header.columns), extent.header.frame_column.value_or(0));
  }
  return extent;
}

int frame_after(const Rows& rows, int previous, std::optional<std::size_t> column) {
  if (!column) return previous + 1;
  const double number = rows.number(rows.cells()[*column]);
  if (number == std::floor(number) && number > previous + 1 && number <= kMaxFrames)
    return static_cast<int>(number) - 1;
  rows.lines().fail(fmt::format(
      "column {} is taken for the frame number, which must count up from 1 to at most {}, but it is {}",
      *column + 1, kMaxFrames, number));
}

/// Calls `visit(rows, frame, values)` for each line of poses.
template <typename Visit>
void for_each_frame(const Text& text, const Extent& extent, const Visit& visit) {
  const auto& [names, frame_column, columns] = extent.header;
  std::vector<double> values;
  int frame = -1;
  for (Rows rows(text); rows.next() && rows.lines().number() <= extent.last_line;) {
    const Lines& line = rows.lines();
    if (line.number() <= extent.header_line) continue;
    if (rows.filled_cells().empty()) {
      if (frame_column || extent.spells_out_nan || rows.cells().size() < extent.end) continue;
      line.fail(
          "a row of empty cells may be a frame with no pose or only a gap; fill it with NaN or delete it");
    }
    if (is_frame_without_pose(rows)) {
      values.assign(columns.size(), std::numeric_limits<double>::quiet_NaN());
      if (!frame_column) visit(rows, ++frame, std::span<const double>(values));
      continue;
    }
    if (rows.cells().size() < extent.end) {
      line.fail(fmt::format("the line has {} values and needs {}; the file may be cut short or mix layouts",
                            rows.cells().size(), extent.end));
    }
    values.clear();
    for (const std::size_t column : columns) values.push_back(rows.number(rows.cells()[column]));
    const int previous = std::exchange(frame, frame_after(rows, frame, frame_column));
    if (extent.counts_time && frame != previous + 1)
      line.fail(
          "a column of times does not say which frame a pose is of; delete it, or put the frames' numbers "
          "from 1 in its place");
    visit(rows, frame, std::span<const double>(values));
  }
}

TrackLayout detect_layout(const Text& text, const Extent& extent, const TrackHints& hints) {
  const bool xmalab = !extent.header.names.empty();
  const std::size_t width = extent.header.columns.size();
  if (extent.jointtrack && !xmalab) {
    if (width != 6)
      throw InputError(text.file, fmt::format("its lines have {} values, and JointTrack's have 6", width));
    return {.matrix = false, .unit = hints.unit};
  }
  std::int64_t poses = 0;
  std::int64_t by_rows = 0;
  std::int64_t by_columns = 0;
  if (width % 16 == 0) {
    for_each_frame(text, extent, [&](const Rows&, int, std::span<const double> values) {
      for (; !values.empty(); values = values.subspan(16)) {
        if (std::ranges::all_of(values.first(16), is_missing)) continue;
        ++poses;
        const auto empty = [&](int a, int b, int c) {
          return norm({values[a], values[b], values[c]}) + std::abs(values[15] - 1) < 1e-4 ? 1 : 0;
        };
        by_rows += empty(12, 13, 14);
        by_columns += empty(3, 7, 11);
      }
    });
  }
  // 48 values are three matrices or eight poses of six numbers; only a matrix ends in 0, 0, 0, 1.
  const bool matrix = hints.matrix.value_or(xmalab || width % 6 != 0 ||
                                            (width % 16 == 0 && 2 * std::max(by_rows, by_columns) >= poses));
  if (width % (matrix ? 16 : 6) != 0) {
    throw InputError(text.file,
                     fmt::format("its lines have {} values, which are not poses of {} values each; "
                                 "choose the other layout",
                                 width, matrix ? 16 : 6));
  }
  const bool rows_detected = by_rows == by_columns ? !xmalab : by_rows > by_columns;
  return {.matrix = matrix,
          .by_rows = !matrix || hints.by_rows.value_or(rows_detected),
          .commas = Rows(text).divided_by_commas(),
          .unit = hints.unit,
          .radians = hints.radians};
}

std::optional<Pose> parse_pose(const Lines& line, std::span<const double> values, const TrackFile& file,
                               std::size_t bone) {
  const TrackLayout& layout = file.layout;
  const auto missing = std::ranges::count_if(values, is_missing);
  // Some programs keep a matrix's constant last row in a frame that has no pose.
  if (missing >= (layout.matrix ? 12 : 6)) return std::nullopt;
  if (missing > 0) {
    line.fail(fmt::format("the pose of bone {} lacks {} of its values; give all or none", bone, missing));
  }
  const auto angle = [&](int index) { return layout.radians ? degrees(values[index]) : values[index]; };
  const SixNumbers six{values[0], values[1], values[2], angle(3), angle(4), angle(5)};
  std::optional<Pose> pose = layout.matrix ? pose_from_matrix(values, layout.by_rows) : pose_from_six(six);
  if (file.origin == TrackOrigin::kJointTrack) pose = pose_from_jointtrack(six);
  if (!pose) {
    line.fail(
        fmt::format("the matrix of bone {}, read by {}, is not a rotation and a translation; write NaN for "
                    "a frame with no pose",
                    bone, layout.by_rows ? "rows" : "columns"));
  }
  pose->translation = millimetres_in(layout.unit) * pose->translation;
  return pose;
}

/// What the file says of itself counts for more than the hints, which may be meant for several files.
void follow_headings(const Text& text, Extent& extent, TrackFile& file) {
  TrackLayout& layout = file.layout;
  std::vector<std::size_t>& columns = extent.header.columns;
  PoseColumns kind = layout.matrix ? PoseColumns::kMatrix : PoseColumns::kYawPitchRoll;
  if (file.origin == TrackOrigin::kJointTrack) kind = PoseColumns::kJointTrack;
  StatedLayout stated = stated_layout(text.file, {extent.headings, extent.footnotes}, kind, columns.size(),
                                      layout.unit, layout.radians);
  layout.unit = stated.unit.value_or(layout.unit);
  layout.radians = stated.radians.value_or(layout.radians);
  for (std::size_t& index : stated.order) index = columns[index];
  if (!stated.order.empty()) columns = std::move(stated.order);
  for (const std::string& doubt : stated.doubts)
    file.warnings.push_back(fmt::format("{}: {}", text.file.string(), doubt));
}

/// A spreadsheet's error in a language that is not known cannot be told from a remark.
void warn_of_skipped_error(const Text& text, TrackFile& file) {
  constexpr auto kLooksLikeError = [](std::string_view line) {
    line = trimmed(line, " \t,;\"");
    return line.starts_with('#') && (line.ends_with('!') || line.ends_with('?')) &&
           line.find_first_of(" \t,;abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
  };
  for (Lines lines(text); lines.next(kLooksLikeError);) {
    if (!kLooksLikeError(lines.line())) continue;
    const Text alone{text.file, std::string(lines.line())};
    if (Rows(alone).next()) continue;
    file.warnings.push_back(fmt::format(
        "{}: line {} is taken for a comment; if it is a frame with no pose, write NaN in place of {}",
        text.file.string(), lines.number(), excerpt(lines.line())));
    return;
  }
}

void settle_repeats(const Text& text, const TrackHints& hints, TrackFile& file) {
  if (hints.repeats_are_missing == false) return;
  for (std::size_t bone = 0; bone < file.tracks.size(); ++bone) {
    const std::vector<int> frames = repeated_frames(file.tracks[bone]);
    if (hints.repeats_are_missing) {
      for (const int frame : frames) file.tracks[bone][frame].reset();
      continue;
    }
    // Two equal poses may lie either side of a turning point.
    if (std::ranges::adjacent_find(frames, [](int a, int b) { return b == a + 1; }) == frames.end()) continue;
    file.warnings.push_back(fmt::format(
        "{}: {} of the {} poses of {} only repeat a neighbour, from frame {} on; if those frames were not "
        "tracked, "
        "read them as missing with --repeated-poses missing, or else confirm them with keep",
        text.file.string(), frames.size(), file.tracks[bone].size(),
        file.names.empty() ? fmt::format("bone {}", bone) : excerpt(file.names[bone]), frames.front()));
  }
}

}  // namespace

TrackFile parse_track_file(const Text& text, const TrackHints& hints) {
  Extent extent = measure(text);
  TrackFile result{.names = extent.header.names, .layout = detect_layout(text, extent, hints)};
  if (!result.names.empty()) {
    result.origin = TrackOrigin::kXmalab;
  } else if (extent.jointtrack) {
    result.origin = TrackOrigin::kJointTrack;
  }
  if (!extent.doubt.empty())
    result.warnings.push_back(fmt::format("{}: {}", text.file.string(), extent.doubt));
  follow_headings(text, extent, result);
  warn_of_skipped_error(text, result);
  const std::size_t pose_width = result.layout.matrix ? 16 : 6;
  const std::size_t bones = extent.header.columns.size() / pose_width;
  if (bones > kMaxBones)
    throw InputError(text.file, fmt::format("{} bones exceed the limit of {}", bones, kMaxBones));
  if (result.names.size() != bones) result.names.clear();
  result.tracks.resize(bones);
  for_each_frame(text, extent, [&](const Rows& rows, int frame, std::span<const double> values) {
    if (std::cmp_greater(bones * std::max<std::int64_t>(frame + 1, extent.row_count), kMaxPoses)) {
      rows.lines().fail(fmt::format("the track exceeds the limit of {} poses; split it", kMaxPoses));
    }
    for (std::size_t bone = 0; bone < bones; ++bone) {
      Track& track = result.tracks[bone];
      track.reserve(extent.row_count);
      track.resize(frame + 1);
      track.back() = parse_pose(rows.lines(), values.subspan(bone * pose_width, pose_width), result, bone);
    }
  });
  settle_repeats(text, hints, result);
  return result;
}

TrackFile read_track_file(const std::filesystem::path& file, const TrackHints& hints) {
  return parse_track_file(read_text(file, kMaxTableBytes), hints);
}

Tracks read_tracks(const std::filesystem::path& file, const TrackHints& hints) {
  return read_track_file(file, hints).tracks;
}

}  // namespace bonetrack
