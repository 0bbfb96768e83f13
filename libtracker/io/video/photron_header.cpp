#include "libtracker/io/video/photron_header.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/images/corrected_video.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/table.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// The numbers of a .cih by their keys, of which only the letters are kept, in lower case.
std::map<std::string, double> cih_values(const Text& text) {
  std::map<std::string, double> values;
  for (Lines lines(text); lines.next();) {
    const std::string_view line = trimmed(lines.line(), " \t,;\"");
    const std::size_t start = std::min(line.size(), line.find_first_of("-0123456789"));
    std::string key = lower_case(line.substr(0, start));
    std::erase_if(key, [](char letter) { return letter < 'a' || letter > 'z'; });
    if (const std::optional<double> value = parse_number(line.substr(start))) values.emplace(key, *value);
  }
  return values;
}

/// The same of a .cihx, whose XML follows a binary block and so is no document for an XML parser.
std::map<std::string, double> cihx_values(std::string_view bytes) {
  std::map<std::string, double> values;
  for (const auto& [tag, key] : {std::pair<std::string_view, const char*>("<recordRate>", "recordratefps"),
                                 {"<skipFrame>", "savestep"},
                                 {"<startFrame>", "startframe"},
                                 {"<totalFrame>", "totalframe"}}) {
    const std::size_t at = bytes.find(tag);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = bytes.substr(at + tag.size());
    if (const auto value = parse_number(trimmed(rest.substr(0, rest.find('<'))))) values.emplace(key, *value);
  }
  return values;
}

bool is_header_name(const fs::path& file) {
  return extension_of(file) == ".cih" || extension_of(file) == ".cihx";
}

/// The header of the recording's own name, or else the only one in its folder.
struct Found {
  fs::path file{};
  bool by_name = false;
};

Found find_header(const fs::path& path) {
  const fs::path whole = normal_path(absolute_path(path));
  const fs::path video = whole.has_filename() ? whole : whole.parent_path();
  const bool folder = is_folder(video);
  for (const char* extension : {".cih", ".cihx"}) {
    const fs::path name = (folder ? video.filename() : video.stem()) += extension;
    for (const fs::path& place : {video, video.parent_path()}) {
      if (const auto file = is_folder(place) ? find_in(place, name) : std::nullopt) return {*file, true};
    }
  }
  std::vector<fs::path> headers;
  for (const FolderEntry& entry : entries_of(folder ? video : video.parent_path())) {
    if (is_header_name(entry.path) && !utf8_from_path(entry.path.filename()).starts_with('.'))
      headers.push_back(entry.path);
  }
  std::ranges::sort(headers);
  const bool one = !headers.empty() && headers.front().stem() == headers.back().stem();
  return one ? Found{headers.front(), folder} : Found{};
}

std::int64_t least_step(const std::vector<std::int64_t>& numbers) {
  std::int64_t step = 0;
  for (std::size_t index = 1; index < numbers.size(); ++index) {
    const std::int64_t own = numbers[index] - numbers[index - 1];
    step = step == 0 ? own : std::min(step, own);
  }
  return std::max<std::int64_t>(1, step);
}

/// Which of the `total` saved images each one is. Empty unless the first and the last are there.
std::vector<std::int64_t> places_among_saved(const Recording& recording, std::optional<int> total) {
  std::vector<std::int64_t> places(recording.video->frame_count());
  std::iota(places.begin(), places.end(), 0);
  if (total == std::ssize(places)) return places;
  const std::vector<std::int64_t>& numbers = recording.numbers;
  if (numbers.empty()) return {};
  for (const std::int64_t step : {std::int64_t{1}, least_step(numbers)}) {
    const auto on_step = [&](std::int64_t number) { return (number - numbers.front()) % step == 0; };
    if (total != (numbers.back() - numbers.front()) / step + 1 || !std::ranges::all_of(numbers, on_step))
      continue;
    places = numbers;
    for (std::int64_t& place : places) place = (place - numbers.front()) / step;
    return places;
  }
  return {};
}

}  // namespace

PhotronHeader parse_photron_header(const fs::path& file, std::string bytes) {
  const std::map<std::string, double> values =
      extension_of(file) == ".cihx" ? cihx_values(bytes) : cih_values(decode_text(file, std::move(bytes)));
  const auto whole = [&](const char* key) -> std::optional<int> {
    const auto found = values.find(key);
    if (found == values.end() || !(std::abs(found->second) < 1e9)) return std::nullopt;
    return static_cast<int>(found->second);
  };
  const auto rate = values.find("recordratefps");
  if (rate == values.end() || !(rate->second > 0)) throw InputError(file, "it holds no Record Rate(fps)");
  return {.record_rate = rate->second,
          .save_step = std::max(1, whole("savestep").value_or(1)),
          .start_frame = whole("startframe"),
          .total_frames = whole("totalframe"),
          .width = whole("imagewidth")};
}

void apply_photron_header(const fs::path& path, Recording& recording, const Job& job) {
  const auto [file, by_name] = find_header(path);
  if (file.empty()) return;
  PhotronHeader header;
  try {
    header = parse_photron_header(file, read_bytes(file, kMaxImageFileBytes));
  } catch (const InputError& error) {
    job.warn(fmt::format("{}; the frame rate of {} is not taken from it", error.what(), path.string()));
    return;
  }
  const std::vector<std::int64_t> places = places_among_saved(recording, header.total_frames);
  const bool whole = !places.empty();
  if (!by_name && (!whole || header.width.value_or(recording.shape.width) != recording.shape.width)) {
    job.warn(
        fmt::format("{} is not used for {}, whose name and frames differ; if it belongs to that video, "
                    "give it the video's name",
                    file.string(), path.string()));
    return;
  }
  // Images may have been thinned out since they were saved.
  const std::int64_t spacing =
      header.save_step * std::min<std::int64_t>(least_step(whole ? places : recording.numbers), kMaxFrames);
  recording.video =
      corrected(recording.video, {.frame_rate = header.record_rate / static_cast<double>(spacing)});
  recording.decisions.frame_rate_source = utf8_from_path(file.filename());
  recording.decisions.playback_rate = false;
  if (!header.start_frame || recording.numbering == Numbering::kFromTrigger) return;
  if (!by_name || !whole) {
    job.warn(fmt::format(
        "{}: its Start Frame cannot align {} with other cameras, since {}", file.string(), path.string(),
        by_name ? "the images do not span its Total Frame; check that the cameras are in step, or align them "
                  "with `bonetrack new --frame-offset`"
                : "their names differ; if it belongs to that video, give it the video's name"));
    return;
  }
  recording.numbering = Numbering::kFromTrigger;
  recording.numbers = places;
  for (std::int64_t& number : recording.numbers) number = *header.start_frame + header.save_step * number;
}

}  // namespace bonetrack
