#include "libtracker/io/landmarks/landmark_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/json.h"
#include "libtracker/io/input/table.h"

namespace bonetrack {
namespace {

using Cells = std::vector<std::string_view>;
constexpr auto kNowhere = std::string_view::npos;
constexpr std::size_t kMaxLandmarks = 10'000;

bool is_json(const Text& text) {
  return trimmed(text.content).starts_with('{');
}

Landmarks parse_markups(const Text& text) {
  const JsonDocument document(text);
  Landmarks landmarks{.space = PatientSpace::kLps, .unit = "mm", .format = "3D Slicer's markups"};
  for (const JsonValue& markup : document.root()["markups"].items(kMaxLandmarks)) {
    const std::optional<JsonValue> system = markup.find("coordinateSystem");
    const std::string space = system ? lower_case(system->text()) : "lps";
    if (space != "lps" && space != "ras") system->fail("must be LPS or RAS");
    landmarks.space = space == "ras" ? PatientSpace::kRas : PatientSpace::kLps;
    landmarks.unit = "mm";
    if (const std::optional<JsonValue> unit = markup.find("coordinateUnits")) {
      // A word, or a code with its scheme and its meaning.
      const std::vector<JsonValue> words = unit->is_list() ? unit->items(3) : std::vector{*unit};
      landmarks.unit = words.empty() ? "" : words.front().text();
      if (!millimetres_in(landmarks.unit)) unit->fail("must be a length, such as mm");
    }
    for (const JsonValue& point : markup["controlPoints"].items(kMaxLandmarks)) {
      const std::optional<JsonValue> status = point.find("positionStatus");
      if (status && lower_case(status->text()) != "defined")
        point.fail("has not been placed; place it in 3D Slicer, or delete it");
      const std::optional<JsonValue> label = point.find("label");
      landmarks.names.push_back(label ? label->text() : "");
      const std::vector<double> place = point["position"].numbers(3);
      landmarks.points.push_back(lps_from(*landmarks.space) *
                                 (*millimetres_in(landmarks.unit) * Vec3{place[0], place[1], place[2]}));
    }
  }
  return landmarks;
}

/// The value of a .fcsv file's comment `# KEY = value`, in lower case.
std::optional<std::string> comment(const Text& text, std::string_view key) {
  std::string content = lower_case(text.content);
  std::erase(content, '"');
  const std::size_t at = content.find(key);
  const std::size_t equals = content.find('=', at);
  if (equals == kNowhere ||
      !trimmed(std::string_view(content).substr(at + key.size(), equals - at - key.size())).empty())
    return std::nullopt;
  return std::string(trimmed(
      std::string_view(content).substr(equals + 1, content.find('\n', equals) - equals - 1), " \t,;|\""));
}

/// That of a header. Unlike in a table of numbers alone, a landmark's name may hold spaces.
char separator_of(std::string_view line) {
  for (const char separator : {';', '|', ',', '\t'}) {
    if (line.find(separator) != kNowhere) return separator;
  }
  return ' ';
}

Cells split(std::string_view line, char separator) {
  Cells cells;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') quoted = !quoted;
    if (at < line.size() && (quoted || line[at] != separator)) continue;
    if (separator != ' ' || at > start) cells.push_back(trimmed(line.substr(start, at - start), " \t\""));
    start = at + 1;
  }
  return cells;
}

/// Where a table has its coordinates.
struct Columns {
  char separator = ',';
  std::size_t count = 0;
  std::array<std::size_t, 3> of_axis{};
  std::string system{};  ///< Where its axes point, such as "ras"; empty if the headings do not say.
  std::string unit{};
  std::optional<std::size_t> defined{};  ///< 3D Slicer's, which is 0 for a point that has not been placed.
  std::optional<std::size_t> name{};
};

/// In lower case. A capital after a small letter starts a word.
std::vector<std::string> words_of(std::string_view text) {
  const auto small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  std::vector<std::string> words(1);
  char before = ' ';
  for (const char letter : text) {
    const bool capital = letter >= 'A' && letter <= 'Z';
    const bool within =
        capital || small(letter) || is_digit(letter) || static_cast<unsigned char>(letter) > 127;
    if ((!within || (capital && small(before))) && !words.back().empty()) words.emplace_back();
    if (within) words.back() += letter;
    before = letter;
  }
  if (words.back().empty()) words.pop_back();
  for (std::string& word : words) word = lower_case(word);
  return words;
}

constexpr std::array<std::string_view, 8> kSystems{"ras", "lps", "las", "rps", "rai", "lpi", "lai", "rpi"};

/// Such as "x", "X (cm)", "r_mm", "x_RAS", "pos_r" or "Anterior".
struct Heading {
  char axis = 0;
  std::string unit{};
  std::string system{};
  std::string rest{};
};

Heading heading_of(std::string_view cell) {
  constexpr std::array<std::string_view, 6> kDirections{"right",     "left",     "anterior",
                                                        "posterior", "superior", "inferior"};
  const std::vector<std::string> words = words_of(cell);
  Heading heading;
  for (const std::string& word : words) {
    if (word == "x" || word == "y" || word == "z") {
      if (heading.axis == 0) heading.axis = word[0];
    } else if (std::ranges::any_of(kDirections, [&](std::string_view name) {
                 return word == name || word == name.substr(0, 1);
               })) {
      heading.axis = word[0];
    } else if (std::ranges::count(kSystems, word) != 0) {
      heading.system = word;
    } else if (heading.axis != 0 && millimetres_in(word) && (word != "in" || &word == &words.back())) {
      heading.unit = word;
    } else if (word != "in" && word != "pos" && word != "position" && !word.starts_with("coord")) {
      heading.rest += word;
    }
  }
  return heading;
}

std::optional<Columns> columns_of(std::string_view line) {
  const std::string header = lower_case(trimmed(line, " #"));
  Columns columns{.separator = separator_of(header)};
  const Cells cells = split(header, columns.separator);
  columns.count = cells.size();
  if (const auto defined = std::ranges::find(cells, "defined"); defined != cells.end())
    columns.defined = defined - cells.begin();
  for (const char* key : {"point", "landmark", "name", "label"}) {
    if (const auto name = std::ranges::find(cells, key); name != cells.end())
      columns.name = name - cells.begin();
  }
  std::vector<Heading> headings;
  for (const std::string_view cell : split(trimmed(line, " #"), columns.separator))
    headings.push_back(heading_of(cell));
  std::vector<std::string_view> spellings{"xyz"};
  spellings.insert(spellings.end(), kSystems.begin(), kSystems.end());
  for (const std::string_view letters : spellings) {
    for (int axis = 0; axis < 3; ++axis) {
      // Among other words, x, y and z may head a track or a matrix.
      const auto fits = [&](const Heading& heading) {
        return heading.axis == letters[axis] &&
               (letters == "xyz" ? heading.rest.empty()
                                 : axis == 0 || heading.rest == headings[columns.of_axis[0]].rest);
      };
      columns.of_axis[axis] = std::ranges::find_if(headings, fits) - headings.begin();
      if (columns.of_axis[axis] == cells.size()) break;
      if (axis < 2) continue;
      const Heading& first = headings[columns.of_axis[0]];
      columns.unit = first.unit;
      columns.system = letters == "xyz" ? first.system : std::string(letters);
      return columns;
    }
  }
  return std::nullopt;
}

/// NumPy writes its header as a comment.
bool heads_directions(std::string_view line) {
  const std::optional<Columns> columns = columns_of(line);
  return columns && !columns->system.empty() && columns->separator != ' ';
}

/// The systems that comments, titles and headings name, or that every row does. One row's is a landmark's
/// name.
std::set<std::string> named_systems(const Text& text) {
  std::set<std::string> systems;
  if (const std::optional<std::string> stated = comment(text, "coordinatesystem");
      stated == "0" || stated == "1")
    systems.insert(stated == "0" ? "ras" : "lps");
  std::map<std::string, int> in_rows;
  int rows = 0;
  for (Lines lines(text); lines.next([](std::string_view /*line*/) { return true; });) {
    const std::vector<std::string> words = words_of(lines.line());
    const bool row = !trimmed(lines.line(), " \t\"").starts_with('#') &&
                     std::ranges::count_if(words, [](const std::string& word) {
                       return std::ranges::all_of(word, is_digit);
                     }) >= 3;
    rows += row ? 1 : 0;
    for (const std::string_view system : kSystems) {
      if (std::ranges::count(words, system) == 0) continue;
      if (row) {
        ++in_rows[std::string(system)];
      } else if (system == "ras" || system == "lps" || lower_case(lines.line()).find("coord") != kNowhere) {
        systems.emplace(system);
      }
    }
  }
  for (const auto& [system, count] : in_rows) {
    if (count == rows) systems.insert(system);
  }
  return systems;
}

/// Turns the points into LPS from the one system that is left.
Landmarks in_system(const Text& text, Landmarks landmarks, const std::set<std::string>& systems) {
  if (systems.empty() || (landmarks.matrix && systems == std::set<std::string>{"lps"})) return landmarks;
  const std::string& system = *systems.begin();
  if (systems.size() > 1 || (system != "ras" && system != "lps")) {
    throw InputError(
        text.file,
        fmt::format(
            "its coordinate system is given as '{}'; save the points in LPS or RAS, and name only that one",
            fmt::join(systems, "' and '")));
  }
  if (landmarks.matrix) {
    throw InputError(
        text.file,
        "it names RAS, but a matrix is taken in the bone's own coordinates, which are LPS for a CT; "
        "convert it and take out that word, or give three landmarks");
  }
  landmarks.space = system == "ras" ? PatientSpace::kRas : PatientSpace::kLps;
  for (Vec3& point : landmarks.points) point = lps_from(*landmarks.space) * point;
  return landmarks;
}

/// Moves `lines` to the header.
std::optional<Columns> find_header(Lines& lines) {
  constexpr int kMostTitleLines = 100;
  for (int seen = 0; seen < kMostTitleLines && lines.next(heads_directions); ++seen) {
    if (std::optional<Columns> columns = columns_of(lines.line())) return columns;
  }
  return std::nullopt;
}

/// The rest of `lines`.
Landmarks parse_rows(Lines& lines, const Columns& columns, std::string format) {
  Landmarks landmarks{.unit = columns.unit, .format = std::move(format)};
  while (lines.next()) {
    if (trimmed(lines.line(), " \t,;|\"").empty()) continue;
    Cells cells = split(lines.line(), columns.separator);
    while (cells.size() > columns.count && cells.back().empty()) cells.pop_back();
    if (cells.size() > columns.count || cells.size() <= std::ranges::max(columns.of_axis))
      lines.fail(fmt::format("the row has {} cells, and the header {}; give it one for each heading",
                             cells.size(), columns.count));
    if (columns.defined && *columns.defined < cells.size() && cells[*columns.defined] == "0")
      lines.fail("this point has not been placed; place it in 3D Slicer, or delete it");
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view cell = cells[columns.of_axis[axis]];
      const std::optional<double> value = parse_number(cell);
      if (!value || std::isnan(*value))
        lines.fail(value ? "a value is missing" : excerpt(cell) + " is not a number");
      point[axis] = *value * millimetres_in(columns.unit).value_or(1);
    }
    landmarks.points.push_back(point);
    const std::size_t name = columns.name.value_or(0);
    landmarks.names.emplace_back(name < cells.size() && !parse_number(cells[name]) ? cells[name] : "");
  }
  return landmarks;
}

bool is_fcsv(const Text& text) {
  return comment(text, "fiducial file version") ||
         (comment(text, "coordinatesystem") && comment(text, "columns"));
}

Landmarks parse_fcsv(const Text& text) {
  const std::string header =
      comment(text, "columns").value_or("id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatednodeid");
  std::optional<Columns> columns = columns_of(header);
  if (!columns)
    throw InputError(text.file, "its line of columns names no x, y and z; save the markups again");
  // Since version 5, each row ends in the point's status and one more cell that the header does not name.
  columns->defined = columns->count;
  columns->count += 2;
  const std::string space = comment(text, "coordinatesystem").value_or("ras");
  if (space != "ras" && space != "0" && space != "lps" && space != "1")
    throw InputError(text.file, fmt::format("its coordinate system is {}; save the markups in LPS or RAS",
                                            excerpt(space)));
  columns->unit = "mm";
  Lines lines(text);
  // Titles that were typed above the comments are no points.
  const std::size_t start = text.content.find('#');
  for (Lines ahead = lines;
       ahead.next() && ahead.line().data() < &text.content[std::min(start, text.content.size())];)
    lines = ahead;
  return in_system(text, parse_rows(lines, *columns, "3D Slicer's markups"),
                   {space == "ras" || space == "0" ? "ras" : "lps"});
}

struct NumberRow {
  std::vector<double> numbers{};
  bool named = false;
  std::string name{};
};

/// The numbers at the end of each row.
std::vector<NumberRow> number_rows(const Text& text) {
  std::vector<NumberRow> result;
  for (Rows rows(text); rows.next();) {
    Cells cells(rows.filled_cells().begin(), rows.filled_cells().end());
    // Beside names, `Rows` cannot see that commas are decimal marks.
    const std::string_view line = rows.lines().line();
    const bool decimal_commas =
        rows.starts_with_word() && line.find('.') == kNowhere && line.find_first_of(";\t") != kNowhere;
    if (decimal_commas) cells = split(trimmed(line, " \t;"), line.find(';') != kNowhere ? ';' : '\t');
    const auto name =
        std::find_if(cells.rbegin(), cells.rend(), [](std::string_view cell) { return !parse_number(cell); });
    NumberRow row{.named = name != cells.rend()};
    if (row.named) row.name = *name;
    for (auto cell = name.base(); cell != cells.end(); ++cell) {
      row.numbers.push_back(rows.number(*cell));
      if (std::isnan(row.numbers.back())) rows.lines().fail("a value is missing");
    }
    if (!row.numbers.empty()) result.push_back(std::move(row));
  }
  return result;
}

std::vector<double> joined(const std::vector<NumberRow>& rows) {
  std::vector<double> values;
  for (const NumberRow& row : rows) values.insert(values.end(), row.numbers.begin(), row.numbers.end());
  return values;
}

/// Maya exports a coordinate system as a track, with a row for each frame and perhaps the frame's number
/// first.
std::vector<double> repeated_matrix(const Text& text, const std::vector<NumberRow>& rows) {
  const auto matrix = [](const NumberRow& row) {
    return std::vector(row.numbers.end() - 16, row.numbers.end());
  };
  const auto close = [](double a, double b) { return std::abs(a - b) < 1e-4; };
  for (const NumberRow& row : rows) {
    if (std::ranges::equal(matrix(row), matrix(rows.front()), close)) continue;
    throw InputError(text.file,
                     "its rows hold different matrices, as a track does; export the coordinate system "
                     "relative to its bone");
  }
  return matrix(rows.front());
}

Landmarks parse_plain(const Text& text) {
  std::vector<NumberRow> rows = number_rows(text);
  std::vector<double> values = joined(rows);
  if (values.size() != 9 && values.size() != 16) {
    // A title may end in a number.
    std::erase_if(rows, [](const NumberRow& row) { return row.named && row.numbers.size() < 3; });
    const auto wide = [](const NumberRow& row) {
      return row.numbers.size() == 16 || row.numbers.size() == 17;
    };
    values = !rows.empty() && std::ranges::all_of(rows, wide) ? repeated_matrix(text, rows) : joined(rows);
  }
  if (values.size() == 16) {
    for (const bool by_rows : {true, false}) {
      if (const std::optional<Pose> pose = pose_from_matrix(values, by_rows))
        return {.matrix = pose, .format = by_rows ? "matrix by rows" : "matrix by columns"};
    }
    throw InputError(text.file,
                     "the matrix scales, shears or mirrors; it must be a rotation and a translation");
  }
  if (values.size() != 9) {
    throw InputError(
        text.file,
        fmt::format("it holds {} numbers; an anatomical coordinate system is a 4 x 4 matrix, or three "
                    "landmarks as rows of x, y and z",
                    values.size()));
  }
  Landmarks landmarks{.format = "table"};
  for (std::size_t at = 0; at < values.size(); at += 3)
    landmarks.points.push_back({values[at], values[at + 1], values[at + 2]});
  return landmarks;
}

Landmarks parse_plain_points(const Text& text) {
  Landmarks landmarks{.format = "table"};
  for (const NumberRow& row : number_rows(text)) {
    // A title may end in a number.
    if (row.named && row.numbers.size() < 3 && landmarks.points.empty()) continue;
    if (row.numbers.size() != 3)
      throw InputError(text.file, fmt::format("a row has {} numbers; give x, y and z, or head the columns",
                                              row.numbers.size()));
    landmarks.points.push_back({row.numbers[0], row.numbers[1], row.numbers[2]});
    landmarks.names.push_back(row.name);
  }
  return landmarks;
}

/// As written. `lines` is at the header, if there is one.
Landmarks parse_table_or_plain(const Text& text, Lines& lines, const std::optional<Columns>& columns) {
  if (!columns) return parse_plain(text);
  // A header of x, y and z may also stand over a matrix, or lack a cell above the rows' names.
  const std::array<std::size_t, 3>& at = columns->of_axis;
  const bool says_more = !columns->system.empty() || !columns->unit.empty() || !std::ranges::is_sorted(at);
  try {
    Landmarks landmarks = parse_rows(lines, *columns, "table");
    if (says_more || landmarks.points.size() != 4 || columns->count < 4) return landmarks;
  } catch (const InputError&) {
    if (says_more) throw;
  }
  return parse_plain(text);
}

Landmarks parse_any(const Text& text, bool are_points) {
  if (is_json(text)) return parse_markups(text);
  if (is_fcsv(text)) return parse_fcsv(text);
  Lines lines(text);
  const std::optional<Columns> columns = find_header(lines);
  std::set<std::string> systems = named_systems(text);
  if (columns && !columns->system.empty()) {
    // The headings settle a title such as "from RAS to LPS".
    if (systems.contains(columns->system)) systems.clear();
    systems.insert(columns->system);
  }
  if (!are_points) return in_system(text, parse_table_or_plain(text, lines, columns), systems);
  return in_system(text, columns ? parse_rows(lines, *columns, "table") : parse_plain_points(text), systems);
}

}  // namespace

Landmarks parse_landmarks(const Text& text) {
  return parse_any(text, false);
}

Landmarks parse_points(const Text& text) {
  Landmarks landmarks = parse_any(text, true);
  if (landmarks.points.empty()) throw InputError(text.file, "it holds no points");
  return landmarks;
}

bool states_landmarks(const Text& text) {
  if (text.content.size() > kMaxSettingsBytes) return false;
  if (is_json(text)) return text.content.find("\"markups\"") != kNowhere;
  Lines lines(text);
  const std::optional<Columns> columns = find_header(lines);
  return is_fcsv(text) || (columns && !columns->system.empty());
}

}  // namespace bonetrack
