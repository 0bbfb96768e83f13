#include "libtracker/io/images/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/images/jpeg_file.h"
#include "libtracker/io/images/png_file.h"
#include "libtracker/io/images/tiff_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/text.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// From the worst to the best for tracking.
enum class ImageKind : std::uint8_t { kNone, kJpeg, kPng, kTiff };

ImageKind kind_by_name(const fs::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".tif" || extension == ".tiff") return ImageKind::kTiff;
  if (extension == ".jpg" || extension == ".jpeg") return ImageKind::kJpeg;
  return extension == ".png" ? ImageKind::kPng : ImageKind::kNone;
}

ImageKind kind_by_content(const fs::path& file) {
  const std::string head = read_head(file, 4);
  if (head.starts_with("\xFF\xD8")) return ImageKind::kJpeg;
  return head == "\x89PNG" ? ImageKind::kPng : ImageKind::kTiff;
}

const char* name_of(ImageKind kind) {
  if (kind == ImageKind::kJpeg) return "JPEG";
  return kind == ImageKind::kPng ? "PNG" : "TIFF";
}

/// Where one frame is stored. Page 0 is the first of its file.
struct Place {
  fs::path file;
  std::uint64_t page = 0;
};

Frame read_place(const Place& place, Pixels pixels) {
  const ImageKind kind = kind_by_content(place.file);
  if (kind == ImageKind::kJpeg) return read_jpeg(place.file, pixels);
  if (kind == ImageKind::kPng) return read_png(place.file, pixels);
  TiffReader reader(place.file);
  if (place.page != 0) reader.go_to(place.page);
  if (pixels == Pixels::kDecode && !reader.holds_whole_numbers()) {
    throw InputError(place.file, "floating-point frames have no known white; save them as 8- or 16-bit grey");
  }
  return reader.read(pixels);
}

/// Opens a file for each frame, so that any number of threads can read at once.
class ImageVideo final : public Video {
 public:
  ImageVideo(std::vector<Place> places, Frame shape) : places_(std::move(places)), shape_(std::move(shape)) {}

  [[nodiscard]] int frame_count() const override { return static_cast<int>(places_.size()); }

  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    const Place& place = places_.at(index);
    auto frame = std::make_shared<const Frame>(read_place(place, Pixels::kDecode));
    if (frame->width != shape_.width || frame->height != shape_.height) {
      throw InputError(place.file,
                       fmt::format("frame {} has {} x {} pixels, and the others have {} x {}", index,
                                   frame->width, frame->height, shape_.width, shape_.height));
    }
    return frame;
  }

 private:
  std::vector<Place> places_;
  Frame shape_;
};

Recording recording_of(std::vector<Place> places, std::string format) {
  // A damaged first frame must not make the others unreadable.
  constexpr std::size_t kTries = 3;
  Frame shape;
  for (std::size_t index = 0; shape.width == 0; ++index) {
    try {
      shape = read_place(places[index], Pixels::kSkip);
    } catch (const InputError&) {
      if (index + 1 == std::min(kTries, places.size())) throw;
    }
  }
  return {std::make_shared<ImageVideo>(std::move(places), shape), shape, std::move(format)};
}

/// The same for the frames of one series: the name with each number as one '#'. Names with no number share
/// one.
std::string pattern_of(const fs::path& file) {
  std::string pattern;
  bool numbered = false;
  for (const char letter : lower_case(utf8_from_path(file.stem()))) {
    numbered = numbered || is_digit(letter);
    if (!is_digit(letter) || !pattern.ends_with('#')) pattern += is_digit(letter) ? '#' : letter;
  }
  return numbered ? pattern : "";
}

/// Where the frame numbers start again, as cam2_1 does after cam1_9; or null.
const fs::path* start_of_second_run(const std::vector<fs::path>& files) {
  const auto last_number = [](const fs::path& file) {
    std::string name = utf8_from_path(file.stem());
    name.resize(name.find_last_of("0123456789") + 1);
    return name.substr(name.find_last_not_of("0123456789") + 1);
  };
  const std::string first = last_number(files.front());
  const auto again = std::ranges::find(files.begin() + 1, files.end(), first, last_number);
  const std::ptrdiff_t run = again - files.begin();
  // More runs than that are the digits of a clock.
  constexpr int kMostRuns = 4;
  const bool repeats = again != files.end() && run > 1 && std::ssize(files) <= kMostRuns * run;
  return repeats ? &*again : nullptr;
}

/// The longest series among the images of a folder, in order.
std::vector<fs::path> main_series(const fs::path& folder, const Job& job) {
  std::map<std::pair<ImageKind, std::string>, std::vector<fs::path>> series;
  std::size_t image_count = 0;
  for (fs::path& file : visible_files(folder)) {
    if (!is_image_name(file)) continue;
    ++image_count;
    series[{kind_by_name(file), pattern_of(file)}].push_back(std::move(file));
  }
  if (series.empty())
    throw InputError(folder, "the folder holds no TIFF, PNG or JPEG images; check the path");
  const auto rank = [](const auto& entry) {
    return std::tuple(!entry.first.second.empty(), entry.second.size(), entry.first.first);
  };
  const auto best = std::ranges::max_element(series, {}, rank);
  fs::path stray;
  const fs::path* rival = start_of_second_run(best->second);
  for (auto other = series.begin(); other != series.end(); ++other) {
    if (other == best) continue;
    stray = other->second.front().filename();
    if (rank(*other) == rank(*best)) rival = &other->second.front();
  }
  if (rival != nullptr) {
    throw InputError(folder,
                     fmt::format("the folder holds two series of images, such as {} and {}; give each "
                                 "camera a folder of its own",
                                 best->second.front().filename().string(), rival->filename().string()));
  }
  if (!stray.empty()) {
    job.warn(fmt::format("{}: left out {} of {} images, such as {}, whose names do not follow {}",
                         folder.string(), image_count - best->second.size(), image_count, stray.string(),
                         best->second.front().filename().string()));
  }
  return std::move(best->second);
}

}  // namespace

bool is_image_name(const fs::path& file) {
  return kind_by_name(file) != ImageKind::kNone;
}

Recording open_image_folder(const fs::path& folder, const Job& job) {
  const std::vector<fs::path> files = main_series(folder, job);
  if (files.size() == 1) return open_image_file(files.front());
  if (files.size() > kMaxFrames) {
    throw InputError(
        folder, fmt::format("{} images exceed the limit of {}; split the trial", files.size(), kMaxFrames));
  }
  std::vector<Place> places;
  places.reserve(files.size());
  for (const fs::path& file : files) places.push_back({file});
  return recording_of(std::move(places), fmt::format("{} sequence", name_of(kind_by_name(files.front()))));
}

Recording open_image_file(const fs::path& file) {
  const ImageKind kind = kind_by_content(file);
  if (kind != ImageKind::kTiff) return recording_of({{file}}, name_of(kind));
  std::vector<Place> places;
  for (const std::uint64_t page : TiffReader(file).list_pages()) places.push_back({file, page});
  return recording_of(std::move(places), "TIFF");
}

}  // namespace bonetrack
