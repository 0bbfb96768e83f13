#include "libtracker/workflows/coordinate_system_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/analysis/anatomy.h"
#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/table.h"

namespace bonetrack {
namespace {

/// The numbers of each row, without a header or the rows' names.
std::vector<double> numbers_in(const Text& text) {
  std::vector<double> values;
  for (Rows rows(text); rows.next();) {
    std::span<const std::string_view> cells = rows.filled_cells();
    for (std::size_t i = cells.size(); i > 0; --i) {
      if (parse_number(cells[i - 1])) continue;
      cells = cells.subspan(i);
      break;
    }
    for (const std::string_view cell : cells) {
      values.push_back(rows.number(cell));
      if (std::isnan(values.back())) rows.lines().fail("a value is missing");
    }
  }
  return values;
}

/// The x, y and z of each row below a header that names them, in any order and among any other columns. Empty
/// if there is no such header, or a row is of another length.
std::vector<double> named_coordinates(const Text& text) {
  std::vector<std::string> header;
  const auto column = [&](const char* name) { return std::ranges::find(header, name) - header.begin(); };
  Rows rows(text);
  while (std::max({column("x"), column("y"), column("z")}) == std::ssize(header)) {
    if (!rows.next()) return {};
    header.clear();
    for (const std::string_view cell : rows.cells()) header.push_back(lower_case(cell));
  }
  std::vector<double> values;
  while (rows.next()) {
    if (rows.filled_cells().empty()) continue;
    if (rows.cells().size() != header.size()) return {};
    for (const char* name : {"x", "y", "z"}) {
      values.push_back(rows.number(rows.cells()[column(name)]));
      if (std::isnan(values.back())) rows.lines().fail("a value is missing");
    }
  }
  return values;
}

}  // namespace

Pose read_coordinate_system(const std::filesystem::path& file, std::string_view landmark_axes) {
  const Text text = read_text(file);
  std::vector<double> v = named_coordinates(text);
  if (v.size() != 9) v = numbers_in(text);
  if (v.size() == 16) {
    for (const bool by_rows : {true, false}) {
      if (const std::optional<Pose> pose = pose_from_matrix(v, by_rows)) return *pose;
    }
    throw InputError(file, "the matrix scales, shears or mirrors; it must be a rotation and a translation");
  }
  if (v.size() != 9) {
    throw InputError(file, fmt::format("it holds {} numbers; an anatomical frame is a 4 x 4 matrix, or three "
                                       "landmarks as rows of x, y and z",
                                       v.size()));
  }
  try {
    return landmark_coordinate_system({{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}}},
                                      landmark_axes);
  } catch (const InputError& error) {
    throw InputError(file, error.what());
  }
}

}  // namespace bonetrack
