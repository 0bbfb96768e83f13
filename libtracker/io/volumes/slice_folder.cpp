#include "libtracker/io/volumes/slice_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/images/recording.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

struct Slice {
  fs::path file;
  std::vector<std::int64_t> numbers{};  ///< Each run of digits in its name.
};

/// By the name without its numbers.
std::map<std::string, std::vector<Slice>> series_of(const fs::path& folder) {
  std::map<std::string, std::vector<Slice>> series;
  for (const fs::path& file : visible_files(folder)) {
    if (!is_image_name(file)) continue;
    const std::string name = lower_case(utf8_from_path(file.filename()));
    Slice slice{file};
    std::string pattern;
    for (const char* at = name.c_str(); *at != '\0';) {
      if (is_digit(*at)) {
        std::uint32_t number = 0;
        at = std::from_chars(at, name.c_str() + name.size(), number).ptr;
        slice.numbers.push_back(number);
        pattern += '/';
      } else {
        pattern += *at++;
      }
    }
    series[pattern].push_back(std::move(slice));
  }
  return series;
}

/// The first number that changes counts the slices. A later one that changes too, such as a depth, is free.
void check_even_steps(const fs::path& folder, const std::vector<Slice>& slices) {
  const std::vector<std::int64_t>& first = slices.front().numbers;
  const std::size_t counter = std::ranges::mismatch(first, slices.back().numbers).in1 - first.begin();
  const auto step = [&](std::size_t index) {
    return counter < first.size() ? slices[index].numbers[counter] - slices[index - 1].numbers[counter] : 0;
  };
  std::int64_t least = step(1);
  for (std::size_t index = 2; index < slices.size(); ++index) least = std::min(least, step(index));
  for (std::size_t index = 1; index < slices.size(); ++index) {
    if (least > 0 ? step(index) == least : step(index) > 0) continue;
    throw InputError(
        folder,
        fmt::format(fmt::runtime(least > 0 ? "a slice is missing between {} and {}; copy the "
                                             "folder again"
                                           : "{} and {} do not count up as the slices of "
                                             "one volume do; give each volume a folder"),
                    slices[index - 1].file.filename().string(), slices[index].file.filename().string()));
  }
}

bool has_dicom_within(const fs::path& folder) {
  constexpr int kFilesToTry = 200;
  std::error_code ignored;
  int tried = 0;
  for (std::vector<FolderEntry> entries = entries_of(folder); !entries.empty() && tried < kFilesToTry;) {
    const FolderEntry entry = std::move(entries.back());
    entries.pop_back();
    if (entry.is_folder) {
      if (!fs::is_symlink(entry.path, ignored))
        std::ranges::move(entries_of(entry.path), std::back_inserter(entries));
    } else if (!is_image_name(entry.path) && has_content(entry.path)) {
      if (extension_of(entry.path) == ".dcm" || has_dicom_mark(entry.path)) return true;
      ++tried;
    }
  }
  return false;
}

}  // namespace

bool is_slice_folder(const fs::path& folder) {
  try {
    return std::ranges::any_of(visible_files(folder), is_image_name) && !has_dicom_within(folder);
  } catch (const InputError&) {
    return false;  // Reading the folder will name the fault.
  }
}

std::vector<fs::path> slice_files(const fs::path& folder, const Job& job) {
  constexpr std::size_t kMoreThanPreviews = 4;
  const auto series = series_of(folder);
  if (series.empty()) throw InputError(folder, "the folder holds no images; check the path");
  const std::vector<Slice>& slices =
      std::ranges::max_element(series, {}, [](const auto& entry) { return entry.second.size(); })->second;
  for (const auto& [pattern, others] : series) {
    if (&others == &slices) continue;
    const std::string ours = slices.front().file.filename().string();
    const std::string theirs = others.front().file.filename().string();
    if (others.size() >= std::min(kMoreThanPreviews, slices.size())) {
      throw InputError(folder,
                       fmt::format("it holds more than one volume, such as {} and {}; name one stack, or "
                                   "give each series of slices a folder",
                                   ours, theirs));
    }
    job.warn(fmt::format("{}: left out {}, whose name does not follow {}", folder.string(), theirs, ours));
  }
  if (slices.size() > 1) check_even_steps(folder, slices);
  std::vector<fs::path> files;
  files.reserve(slices.size());
  for (const Slice& slice : slices) files.push_back(slice.file);
  return files;
}

}  // namespace bonetrack
