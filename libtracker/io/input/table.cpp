#include "libtracker/io/input/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>

namespace bonetrack {
namespace {

constexpr std::string_view kPadding = " \t,;|";
constexpr auto kNowhere = std::string_view::npos;
/// Far beyond any length or angle, and far enough from overflow that products of inputs stay finite.
constexpr double kGreatestNumber = 1e12;

std::optional<double> parse_plain(std::string_view cell) {
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return error == std::errc{} && end == std::to_address(cell.end()) ? std::optional(value) : std::nullopt;
}

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part) {
  for (auto at = text.find(old_part); at != kNowhere; at = text.find(old_part, at + new_part.size())) {
    text.replace(at, old_part.size(), new_part);
  }
}

/// 1,234.5 and 1.234,5 hold both marks, and so can be read only one way.
void drop_group_marks(std::string& text) {
  const std::size_t decimal = text.find_last_of(".,");
  if (decimal == kNowhere) return;
  const char group = text[decimal] == '.' ? ',' : '.';
  for (std::size_t at = decimal; at > 4 && text[at - 4] == group; at -= 4) text.erase(at - 4, 1);
}

/// How programs and people write that a cell has no value.
bool is_missing_word(std::string_view lower) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"",        "na",        "n/a",     "<na>",     "n.a.",   "none",    "null",         "nil",
       "missing", "undefined", "nan",     "-nan",     "-",      "--",      "\xE2\x80\x93", "\xE2\x80\x94",
       "?",       ".",         "1.#qnan", "-1.#qnan", "1.#ind", "-1.#ind", "#n/a",         "#nv",
       "#num!",   "#value!",   "#div/0!", "#ref!"});
  return std::ranges::find(kWords, lower) != kWords.end();
}

/// What a spreadsheet shows for a number that is wider than its column.
bool is_overflow(std::string_view cell) {
  return cell.size() > 1 && cell.find_first_not_of('#') == kNowhere;
}

/// Alone on a line, an error has the form of a remark such as #NOTE!, so there it must be known by name.
bool is_translated_error(std::string_view cell) {
  constexpr auto kErrors = std::to_array<std::string_view>(
      {"#NAME?",   "#NULL!",   "#ZAHL!",    "#WERT!",  "#BEZUG!",  "#¡VALOR!", "#¡NUM!",   "#¡REF!",
       "#¡DIV/0!", "#¡NULO!",  "#¿NOMBRE?", "#N/D",    "#NOMBRE!", "#VALEUR!", "#NOM?",    "#NUL!",
       "#VALORE!", "#RIF!",    "#NOME?",    "#VALOR!", "#NÚM!",    "#GETAL!",  "#WAARDE!", "#VERW!",
       "#NAAM?",   "#DEEL/0!", "#N/B",      "#ЧИСЛО!", "#ЗНАЧ!",   "#ДЕЛ/0!",  "#Н/Д"});
  return std::ranges::find(kErrors, cell) != kErrors.end();
}

/// A spreadsheet's errors are translated, so they are known by their form: #ZAHL!, #NOM?, #N/D, #YOK,
/// Err:502.
bool is_spreadsheet_error(std::string_view cell) {
  if (cell.starts_with("Err:") || is_overflow(cell)) return true;
  if (cell.size() < 3 || cell[0] != '#' || is_digit(cell[1]) || cell.find(' ') != kNowhere) return false;
  const auto is_small_or_digit = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || is_digit(letter);
  };
  return cell.ends_with('!') || cell.ends_with('?') || cell.find('/') != kNowhere ||
         std::ranges::none_of(cell, is_small_or_digit);
}

bool is_missing(std::string_view cell) {
  return is_missing_word(lower_case(cell)) || is_spreadsheet_error(cell);
}

constexpr std::string_view kAnySeparator = " \t,;|\"";
constexpr int kNarrowestPose = 6;

bool is_separator(char letter) {
  return kAnySeparator.find(letter) != kNowhere;
}

/// The line with NaN for each word that means a missing value, so that it is divided as numbers are.
std::string with_plain_nan(std::string_view line) {
  std::string plain;
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t end = std::min(line.size(), line.find_first_of(kAnySeparator, at));
    const std::string_view word = line.substr(at, end - at);
    plain += !word.empty() && (!is_digit(word.back()) || word[0] == 'E') && is_missing(word) ? "NaN" : word;
    if (end < line.size()) plain += line[end];
    at = end + 1;
  }
  return plain;
}

bool ends_number(char letter) {
  return is_digit(letter) || letter == '"' || letter == 'N' || letter == 'n';
}

/// Whether a line of numbers divides two of them by something other than a comma.
bool divides_without_commas(std::string_view line) {
  line = trimmed(line, " \t");
  if (line.find(';') != kNowhere) return true;
  for (auto gap = line.find_first_of(" \t|"); gap != kNowhere; gap = line.find_first_of(" \t|", gap)) {
    const bool after_number = gap > 0 && ends_number(line[gap - 1]);
    gap = line.find_first_not_of(" \t|", gap);
    if (after_number && gap != kNowhere && line[gap] != ',') return true;
  }
  return false;
}

bool holds_only_numbers(std::string_view line) {
  return line.find_first_not_of("0123456789.,-+eE \t;|\"NnAa") == kNowhere;
}

/// Whether a line that starts with '#' is a row whose first cell is a spreadsheet's error, and no comment.
bool starts_with_error(std::string_view line) {
  line = trimmed(line, kAnySeparator);
  const std::string_view first = line.substr(0, line.find_first_of(kAnySeparator));
  if (is_missing_word(lower_case(first)) || is_translated_error(line)) return true;
  // A remark such as "#TRIAL 3" or "### 1 2 3" has fewer values than a pose.
  int cells = 0;
  for (std::size_t at = 0; at != kNowhere; ++cells)
    at = line.find_first_not_of(kAnySeparator, line.find_first_of(kAnySeparator, at));
  if (cells < kNarrowestPose || !is_spreadsheet_error(first) || !holds_only_numbers(with_plain_nan(line)))
    return false;
  if (!is_overflow(first)) return first.find_first_not_of("#-=*") != kNowhere;
  // The marks before a row that is commented out are a cell too many.
  return line[first.size()] != ' ' || cells % kNarrowestPose == 0 || cells % 16 == 0;
}

void split(std::string_view line, bool commas_divide, std::vector<std::string_view>& cells) {
  cells.clear();
  const auto divides = [&](std::size_t at) {
    if (line[at] != ',') return line[at] == ';' || line[at] == '\t' || line[at] == '|';
    return commas_divide || at == 0 || at + 1 == line.size() || !is_digit(line[at - 1]) ||
           !is_digit(line[at + 1]);
  };
  // Beside commas or semicolons, a tab only lines up the columns.
  const bool tabs_are_spaces = line.find(commas_divide ? ',' : ';') != kNowhere;
  std::size_t at = 0;
  const auto skip_spaces = [&] {
    while (at < line.size() && (line[at] == ' ' || (tabs_are_spaces && line[at] == '\t'))) ++at;
  };
  for (skip_spaces(); at < line.size(); skip_spaces()) {
    const std::size_t start = at;
    if (line[at] == '"') {
      at = std::min(line.size() - 1, line.find('"', at + 1)) + 1;
    } else {
      while (at < line.size() && line[at] != ' ' && !divides(at)) ++at;
    }
    cells.push_back(trimmed(line.substr(start, at - start), "\" "));
    skip_spaces();
    if (at < line.size() && divides(at) && ++at == line.size()) cells.emplace_back();
  }
}

std::vector<double> finite_numbers(const Lines& lines, std::span<const std::string_view> cells,
                                   std::size_t count, std::string_view what) {
  std::vector<double> values;
  for (const std::string_view cell : cells) {
    const std::optional<double> value = parse_number(cell);
    if (!value || std::isnan(*value))
      lines.fail(fmt::format("{} in {} is not a number", excerpt(cell), what));
    values.push_back(*value);
  }
  if (values.size() != count) {
    lines.fail(fmt::format("{} needs {} number{} here, and the line has {}", what, count,
                           count == 1 ? "" : "s", values.size()));
  }
  return values;
}

}  // namespace

std::optional<double> parse_number(std::string_view cell) {
  std::optional<double> value = parse_plain(cell);
  if (!value && cell.size() < 100) {
    std::string text = lower_case(cell);
    replace_all(text, "\xC2\xA0", "");       // A space that does not break.
    replace_all(text, "\xE2\x88\x92", "-");  // A typeset minus.
    if (is_missing_word(text) || is_spreadsheet_error(cell)) return std::numeric_limits<double>::quiet_NaN();
    if (text.starts_with('+')) text.erase(0, 1);
    drop_group_marks(text);
    std::ranges::replace(text, ',', '.');
    value = parse_plain(text);
  }
  return value && std::abs(*value) > kGreatestNumber ? std::nullopt : value;
}

Rows::Rows(const Text& text) : lines_(text) {
  constexpr int kSampleLines = 200;
  Lines sample(text);
  for (int seen = 0; seen < kSampleLines && sample.next(starts_with_error);) {
    const std::string line = with_plain_nan(sample.line());
    if (!holds_only_numbers(line)) continue;
    // A title such as "- 1 -" has no say.
    if (line != sample.line() && std::ranges::count_if(line, is_separator) < kNarrowestPose - 1) continue;
    seen += std::ranges::any_of(line, is_digit) ? 1 : 0;
    commas_divide_ = commas_divide_ && !divides_without_commas(line);
    has_decimal_points_ = has_decimal_points_ || line.find('.') != kNowhere;
  }
}

bool Rows::next() {
  if (!lines_.next(starts_with_error)) return false;
  // Among decimal points, a comma divides wherever the line has no other separator.
  const bool commas =
      commas_divide_ || (has_decimal_points_ && !divides_without_commas(with_plain_nan(lines_.line())));
  split(lines_.line(), commas, cells_);
  return true;
}

std::span<const std::string_view> Rows::filled_cells() const {
  std::span<const std::string_view> filled = cells_;
  while (!filled.empty() && filled.front().empty()) filled = filled.subspan(1);
  while (!filled.empty() && filled.back().empty()) filled = filled.first(filled.size() - 1);
  return filled;
}

bool Rows::starts_with_word() const {
  const std::span<const std::string_view> filled = filled_cells();
  return !filled.empty() && !parse_number(filled.front());
}

double Rows::number(std::string_view cell) const {
  const std::optional<double> value = parse_number(cell);
  if (!value) lines_.fail(fmt::format("{} is not a number", excerpt(cell)));
  if (has_decimal_points_ && cell.find(',') != kNowhere && cell.find('.') == kNowhere) {
    lines_.fail(
        fmt::format("the comma in {} may mark decimals or thousands, since other numbers have a "
                    "decimal point; write all numbers one way",
                    excerpt(cell)));
  }
  return *value;
}

std::vector<double> Rows::numbers(std::size_t count, std::string_view what) const {
  std::vector<double> values = finite_numbers(lines_, filled_cells(), count, what);
  std::ranges::transform(filled_cells(), values.begin(), [&](std::string_view cell) { return number(cell); });
  return values;
}

bool KeyValues::next() {
  std::string_view line;
  while (line.empty()) {
    if (!lines_.next()) return false;
    line = trimmed(lines_.line(), " \t,;\"");
  }
  const std::size_t end = std::min({line.size(), line.find_first_of(" \t,;=:\""), line.find("\xC2\xA0")});
  written_key_ = line.substr(0, end);
  key_ = lower_case(written_key_);
  value_ = line.substr(end);
  if (value_.starts_with("\xC2\xA0")) value_.remove_prefix(2);
  value_.remove_prefix(std::min(value_.size(), value_.find_first_not_of(" \t,;=:\"")));
  return true;
}

std::vector<double> KeyValues::numbers(std::size_t count) const {
  std::string line(trimmed(value_.substr(0, value_.find('#')), kPadding));
  std::erase(line, '"');
  std::vector<std::string_view> cells;
  split(line, false, cells);
  if (cells.size() != count) split(line, true, cells);
  return finite_numbers(lines_, cells, count, written_key_);
}

std::vector<double> KeyValues::numbers(std::size_t count, double least, double greatest) const {
  std::vector<double> values = numbers(count);
  for (const double value : values) {
    if (value >= least && value <= greatest) continue;
    lines_.fail(
        fmt::format("{} is {}, and must lie between {} and {}", written_key_, value, least, greatest));
  }
  return values;
}

}  // namespace bonetrack
