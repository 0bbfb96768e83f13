#include "libtracker/io/tracks/column_names.h"

#include <algorithm>
#include <sstream>

#include "libtracker/base/strings.h"
#include "libtracker/io/input/text_cell.h"

namespace bonetrack {
namespace {

constexpr std::string_view kSeparators = ",;\t|";

bool is_axis(char letter) {
  return letter >= 'x' && letter <= 'z';
}

bool is_angle_word(std::string_view word) {
  return is_among(trimmed(word, "0123456789"),
                  {"rot", "rotate", "rotation", "ang", "angle", "angles", "euler", "orient", "orientation",
                   "theta", "yaw", "pitch", "roll"});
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
    column.named = named;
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
  // As in xcm.
  if (!words.empty() && is_axis(words.back()[0]) && is_among(words.back().substr(1), {"mm", "cm"})) {
    words.push_back(words.back().substr(1));
    words[words.size() - 2].resize(1);
  }
  if (!words.empty() && (!length_symbol(words.back()).empty() || is_degrees(words.back()))) {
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

}  // namespace

bool has_separators(std::string_view line) {
  return line.find_first_of(kSeparators) != std::string_view::npos;
}

ColumnNames column_names(std::string_view line, bool sentence) {
  const bool spaces_divide = sentence || !has_separators(line);
  std::string spaced(line);
  if (sentence)
    std::ranges::replace_if(
        spaced,
        [](char letter) { return std::string_view(",;\t|:=").find(letter) != std::string_view::npos; }, ' ');
  ColumnNames names;
  for (const std::string& cell : text_cells(spaced, spaces_divide ? " " : kSeparators)) {
    const std::string name = lower_case(cell);
    if (name.empty()) continue;
    if (name.starts_with("frame") || name.starts_with("time")) {
      names.counter = names.columns.size();
      names.counts_time = name.starts_with("time");
    } else if (!spaces_divide || (name[0] != '(' && name[0] != '[')) {
      names.columns.push_back(column_named(cell));
    } else if (names.columns.size() > names.counter.value_or(0)) {
      names.columns.back().unit = column_named(cell).unit;
    }
  }
  return names;
}

Words words_of(std::string_view name) {
  std::string spaced;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z' && !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z')
      spaced += ' ';
    spaced += std::string_view("_.-:/()[]\"=,;|").find(letter) == std::string_view::npos ? letter : ' ';
  }
  Words words;
  std::istringstream stream(lower_case(spaced));
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view length_symbol(std::string_view word) {
  const bool metric =
      word.find("meter") != std::string_view::npos || word.find("metre") != std::string_view::npos;
  if (word == "mm" || (metric && word.starts_with("milli"))) return "mm";
  if (word == "cm" || (metric && word.starts_with("centi"))) return "cm";
  if (is_among(word, {"m", "meter", "meters", "metre", "metres"})) return "m";
  if (is_among(word, {"um", "\xC2\xB5m", "\xCE\xBCm", "micron", "microns"}) ||
      (metric && word.starts_with("micro")))
    return "um";
  if (is_among(word, {"px", "pixel", "pixels"})) return "pixels";
  return is_among(word, {"in", "inch", "inches"}) ? "inches" : "";
}

bool is_degrees(std::string_view word) {
  return is_among(word, {"deg", "degree", "degrees", "\xC2\xB0"});
}

bool is_radians(std::string_view word) {
  return is_among(word, {"rad", "radian", "radians"});
}

}  // namespace bonetrack
