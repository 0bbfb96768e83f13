#include "libtracker/io/images/image_series.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Stands for a number in a pattern. No name holds it.
constexpr char kNumberMark = '/';

struct Name {
  fs::path file;
  std::string pattern;  ///< In lower case, with a mark for each number. Empty for a name with no number.
  std::vector<std::string> fields;  ///< The digits of each number.
};
using Names = std::vector<Name>;
using Groups = std::map<std::pair<ImageKind, std::string>, Names>;

Name parse_name(fs::path file) {
  Name name{std::move(file), "", {}};
  for (const char letter : lower_case(utf8_from_path(name.file.stem()))) {
    if (!is_digit(letter)) {
      name.pattern += letter;
      continue;
    }
    if (!name.pattern.ends_with(kNumberMark)) {
      name.pattern += kNumberMark;
      name.fields.emplace_back();
    }
    name.fields.back() += letter;
  }
  if (name.fields.empty()) name.pattern.clear();
  return name;
}

/// Empty for more digits than any count of frames has.
std::optional<std::int64_t> value_of(std::string_view digits) {
  std::int64_t value = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return result.ec == std::errc{} && value < std::int64_t{1} << 60 ? std::optional(value) : std::nullopt;
}

std::vector<std::int64_t> numbers_in(const Names& names, std::size_t field) {
  std::vector<std::int64_t> numbers;
  for (const Name& name : names) {
    const std::optional<std::int64_t> number = value_of(name.fields[field]);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

/// Whether every step of rising numbers is a multiple of the least, as a clock's need not be.
bool steps_evenly(const std::vector<std::int64_t>& numbers) {
  std::vector<std::int64_t> steps;
  for (std::size_t index = 1; index < numbers.size(); ++index)
    steps.push_back(numbers[index] - numbers[index - 1]);
  const std::int64_t least = std::ranges::min(steps);
  return std::ranges::all_of(steps, [&](std::int64_t step) { return step % least == 0; });
}

/// Which of the numbers in the names counts the frames: the first that rises with every image, evenly if any
/// does; or else the first that changes, or the last.
std::size_t counting_field(const Names& names) {
  const std::vector<std::string>& first = names.front().fields;
  std::optional<std::size_t> rising;
  for (std::size_t field = 0; field < first.size(); ++field) {
    const std::vector<std::int64_t> numbers = numbers_in(names, field);
    if (numbers.size() < 2 || std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end())
      continue;
    if (steps_evenly(numbers)) return field;
    rising = rising.value_or(field);
  }
  if (rising) return *rising;
  std::size_t field = 0;
  const auto is_as_first = [&](const Name& name) { return name.fields[field] == first[field]; };
  while (field + 1 < first.size() && std::ranges::all_of(names, is_as_first)) ++field;
  return field;
}

/// Where the number `field` stands in a pattern.
std::size_t place_of(const std::string& pattern, std::size_t field) {
  std::size_t place = pattern.find(kNumberMark);
  for (; field > 0; --field) place = pattern.find(kNumberMark, place + 1);
  return place;
}

/// Where the frame numbers start again, as cam2_1 does after cam1_9; or null.
const Name* start_of_second_run(const Names& names) {
  const auto last_number = [](const Name& name) { return name.fields.empty() ? "" : name.fields.back(); };
  const auto again =
      std::ranges::find(names.begin() + 1, names.end(), last_number(names.front()), last_number);
  const std::ptrdiff_t run = again - names.begin();
  // More runs than that are the digits of a clock.
  constexpr int kMostRuns = 4;
  const bool repeats = again != names.end() && run > 1 && std::ssize(names) <= kMostRuns * run;
  return repeats ? &*again : nullptr;
}

/// A series whose names have a dash before the number, and the one with no dash that would continue it.
struct SignedSeries {
  const Names* negative = nullptr;
  const Names* rest = nullptr;  ///< May be null.
  std::size_t field = 0;
};

/// The names that follow `negative` in time if its dash is a minus sign.
const Names* continuation_of(const Groups& groups, Groups::const_iterator negative, std::size_t field) {
  const Names& names = negative->second;
  const std::vector<std::int64_t> before = numbers_in(names, field);
  const std::int64_t step = before.size() > 1 ? before[1] - before[0] : 1;
  for (const char* sign : {"", "+"}) {
    auto key = negative->first;
    key.second.replace(place_of(key.second, field) - 1, 1, sign);
    const auto found = groups.find(key);
    if (found == groups.end()) continue;
    const Names& rest = found->second;
    const std::vector<std::int64_t> after = numbers_in(rest, field);
    const auto is_same_recording = [&](const Name& name) {
      return std::equal(name.fields.begin(), name.fields.begin() + static_cast<std::ptrdiff_t>(field),
                        names.front().fields.begin());
    };
    if (after.empty() || !std::ranges::all_of(rest, is_same_recording)) continue;
    // A lone file must be the very next image, or it is a stray.
    const std::int64_t across = after.front() + before.front();
    const std::int64_t step_after = after.size() > 1 ? after[1] - after[0] : step;
    if ((before.size() > 1 && after.size() > 1) || across == (before.size() > 1 ? step : step_after))
      return &rest;
  }
  return nullptr;
}

/// Whether a dash is a minus sign though no name goes without it: where it follows another separator or
/// nothing, or in Phantom's own names.
bool is_lone_minus(const Name& name, std::size_t field) {
  const std::size_t dash = place_of(name.pattern, field) - 1;
  const bool phantom = utf8_from_path(name.file.stem()).starts_with("Img-") && name.pattern == "img-/" &&
                       name.fields[0].size() == 6;
  return phantom || dash == 0 || name.pattern[dash - 1] == '_' || name.pattern[dash - 1] == '.';
}

/// The negative numbers of the series `main`, or those that come before it.
std::optional<SignedSeries> find_signed(const Groups& groups, const Names& main, NameDash dash) {
  for (auto group = groups.begin(); dash != NameDash::kSeparator && group != groups.end(); ++group) {
    const auto& [key, names] = *group;
    if (key.second.empty()) continue;
    const std::size_t field = counting_field(names);
    const std::size_t place = place_of(key.second, field);
    const std::vector<std::int64_t> numbers = numbers_in(names, field);
    const bool ascending = std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
    // There is no minus zero.
    if (place == 0 || key.second[place - 1] != '-' || numbers.empty() || numbers.front() == 0 || !ascending)
      continue;
    const Names* rest = continuation_of(groups, group, field);
    const bool is_minus = rest != nullptr || dash == NameDash::kMinus || is_lone_minus(names.front(), field);
    if (is_minus && (&names == &main || rest == &main)) return SignedSeries{&names, rest, field};
  }
  return std::nullopt;
}

ImageSeries signed_series(const SignedSeries& parts, const Names& longest) {
  ImageSeries series{.numbers = numbers_in(*parts.negative, parts.field)};
  for (const Name& name : *parts.negative) series.files.push_back(name.file);
  for (std::int64_t& number : series.numbers) number = -number;
  std::ranges::reverse(series.files);
  std::ranges::reverse(series.numbers);
  const int negatives = static_cast<int>(series.files.size());
  if (parts.rest != nullptr) {
    for (const Name& name : *parts.rest) series.files.push_back(name.file);
    std::ranges::copy(numbers_in(*parts.rest, parts.field), std::back_inserter(series.numbers));
  }
  for (int index = 0; index < std::ssize(longest); ++index)
    series.format_1_order.push_back(&longest == parts.negative ? negatives - 1 - index : negatives + index);
  return series;
}

ImageSeries plain_series(const Names& names) {
  ImageSeries series;
  for (const Name& name : names) series.files.push_back(name.file);
  if (!names.front().fields.empty()) series.numbers = numbers_in(names, counting_field(names));
  return series;
}

/// Two files for one frame, as 1.tif and 01.tif or 1.tiff are, would make all later frames late.
void refuse_twins(const fs::path& folder, const Names& names) {
  const auto twin = std::ranges::adjacent_find(names, [](const Name& a, const Name& b) {
    const auto same = [](const std::string& x, const std::string& y) {
      return value_of(x) && value_of(x) == value_of(y);
    };
    return !a.fields.empty() && std::ranges::equal(a.fields, b.fields, same);
  });
  if (twin == names.end()) return;
  throw InputError(folder, fmt::format("{} and {} have the same number; move one of them out of the folder",
                                       twin[0].file.filename().string(), twin[1].file.filename().string()));
}

[[noreturn]] void refuse_two_series(const fs::path& folder, const fs::path& one, const fs::path& other) {
  throw InputError(folder, fmt::format("the folder holds two series of images, such as {} and {}; give each "
                                       "camera a folder of its own",
                                       one.filename().string(), other.filename().string()));
}

}  // namespace

ImageKind image_kind_by_name(const fs::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".tif" || extension == ".tiff") return ImageKind::kTiff;
  if (extension == ".jpg" || extension == ".jpeg") return ImageKind::kJpeg;
  if (extension == ".bmp") return ImageKind::kBmp;
  return extension == ".png" ? ImageKind::kPng : ImageKind::kNone;
}

ImageSeries main_series(const fs::path& folder, const std::vector<fs::path>& files, NameDash dash,
                        const Job& job) {
  Groups groups;
  std::size_t image_count = 0;
  for (const fs::path& file : files) {
    if (image_kind_by_name(file) == ImageKind::kNone) continue;
    ++image_count;
    Name name = parse_name(file);
    groups[{image_kind_by_name(file), name.pattern}].push_back(std::move(name));
  }
  if (groups.empty()) {
    if (!files.empty()) refuse_foreign_file(files.back());
    throw InputError(folder,
                     "the folder holds no TIFF, PNG, JPEG, BMP or DICOM images; check the path, and name a "
                     "video file itself");
  }
  const auto rank = [](const auto& entry) {
    return std::tuple(!entry.first.second.empty(), entry.second.size(), entry.first.first);
  };
  const auto best = std::ranges::max_element(groups, {}, rank);
  const Names& longest = best->second;
  if (const Name* again = start_of_second_run(longest))
    refuse_two_series(folder, longest.front().file, again->file);
  refuse_twins(folder, longest);
  const std::optional<SignedSeries> parts = find_signed(groups, longest, dash);
  ImageSeries series = parts ? signed_series(*parts, longest) : plain_series(longest);
  if (std::ranges::adjacent_find(series.numbers, std::greater_equal()) != series.numbers.end())
    series.numbers.clear();

  fs::path stray;
  for (auto other = groups.begin(); other != groups.end(); ++other) {
    const Names* names = &other->second;
    if (other == best || (parts && (names == parts->negative || names == parts->rest))) continue;
    stray = names->front().file;
    if (rank(*other) == rank(*best) && names->size() == series.files.size())
      refuse_two_series(folder, longest.front().file, stray);
  }
  if (!stray.empty()) {
    job.warn(fmt::format("{}: left out {} of {} images, such as {}, whose names do not follow {}",
                         folder.string(), image_count - series.files.size(), image_count,
                         stray.filename().string(), longest.front().file.filename().string()));
  }
  if (parts && parts->rest == nullptr && dash == NameDash::kAuto && series.files.size() > 1) {
    job.warn(
        fmt::format("{}: the dash in the names is taken for a minus sign, so {} comes first; if it only "
                    "divides the name, say so with `bonetrack new --name-dash separator`",
                    folder.string(), series.files.front().filename().string()));
  }
  return series;
}

}  // namespace bonetrack
