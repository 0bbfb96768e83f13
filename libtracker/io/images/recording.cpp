#include "libtracker/io/images/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/images/coded_picture.h"
#include "libtracker/io/images/image_series.h"
#include "libtracker/io/images/jpeg_file.h"
#include "libtracker/io/images/png_file.h"
#include "libtracker/io/images/tiff_file.h"
#include "libtracker/io/images/undistortion.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/text.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

ImageKind kind_by_content(const fs::path& file) {
  const std::string head = read_head(file, kSignatureBytes);
  if (head.starts_with("\xFF\xD8")) return ImageKind::kJpeg;
  if (head.starts_with("\x89PNG")) return ImageKind::kPng;
  if (head.starts_with("BM")) return ImageKind::kBmp;
  if (head.starts_with("II") || head.starts_with("MM")) return ImageKind::kTiff;
  refuse_foreign_file(file);
  if (const std::optional<std::string_view> kind = binary_kind(head))
    throw InputError(file, fmt::format("this is {}; give it the extension of one", *kind));
  throw InputError(file, "this is no TIFF, PNG, JPEG or BMP image, or its start is damaged; save it again");
}

const char* name_of(ImageKind kind) {
  if (kind == ImageKind::kJpeg) return "JPEG";
  if (kind == ImageKind::kBmp) return "BMP";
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
  if (kind == ImageKind::kBmp) {
    const Frame frame = read_bmp(place.file);
    return pixels == Pixels::kDecode ? frame : frame_shape(frame.width, frame.height, frame.white);
  }
  TiffReader reader(place.file);
  if (place.page != 0) {
    reader.go_to(place.page);
  } else {
    reader.skip_thumbnails();
  }
  return reader.read_radiograph(pixels);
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

/// ImageJ stores the channels of a frame, or its slices, as pages between the frames.
void refuse_hyperstack(const fs::path& file, const std::string& description) {
  const auto has = [&](const std::string& key) {
    const std::size_t at = description.find('\n' + key + '=');
    return at != std::string::npos && std::strtol(&description[at + key.size() + 2], nullptr, 10) > 1;
  };
  if (!description.starts_with("ImageJ") || has("channels") + has("slices") + has("frames") < 2) return;
  throw InputError(file,
                   "this is an ImageJ hyperstack, whose pages are not one for each frame; split its channels "
                   "or slices, and save one as a stack");
}

/// The pages of a TIFF that are its frames: a smaller picture after the first is a preview, marked or not.
std::vector<Place> pages_of(const fs::path& file) {
  TiffReader reader(file);
  refuse_hyperstack(file, reader.description());
  std::vector<std::uint64_t> pages = reader.list_pages();
  const auto width_of = [&](std::uint64_t page) {
    reader.go_to(page);
    return reader.read(Pixels::kSkip).width;
  };
  if (pages.size() == 2 && width_of(pages[1]) < width_of(pages[0])) pages.pop_back();
  std::vector<Place> places;
  places.reserve(pages.size());
  for (const std::uint64_t page : pages) places.push_back({file, page});
  return places;
}

bool is_stack(const fs::path& file) {
  try {
    return kind_by_content(file) == ImageKind::kTiff && pages_of(file).size() > 1;
  } catch (const InputError&) {
    // It is reported when its frame is read.
    return false;
  }
}

void check_count(const fs::path& folder, std::size_t count) {
  if (count <= kMaxFrames) return;
  throw InputError(folder,
                   fmt::format("{} images exceed the limit of {}; split the trial", count, kMaxFrames));
}

/// Cameras divide a long stack into files of a few gigabytes.
Recording open_stacks(const fs::path& folder, const ImageSeries& series, const Job& job) {
  std::vector<Place> places;
  std::vector<int> first_pages;
  for (const fs::path& file : series.files) {
    first_pages.push_back(static_cast<int>(places.size()));
    std::ranges::move(pages_of(file), std::back_inserter(places));
    check_count(folder, places.size());
  }
  job.warn(
      fmt::format("{}: the pages of its {} TIFF stacks are joined into one video of {} frames; if they are "
                  "separate recordings, name one file",
                  folder.string(), series.files.size(), places.size()));
  Recording recording = recording_of(std::move(places), "TIFF stacks");
  recording.format_1_order = std::move(first_pages);
  return recording;
}

}  // namespace

bool is_image_name(const fs::path& file) {
  return image_kind_by_name(file) != ImageKind::kNone;
}

Recording open_image_folder(const fs::path& folder, const Job& job, NameDash dash) {
  ImageSeries series = main_series(folder, visible_files(folder), dash, job);
  const std::vector<fs::path>& files = series.files;
  if (files.size() == 1) return open_image_file(files.front());
  check_count(folder, files.size());
  Recording recording;
  if (is_stack(files.front())) {
    recording = open_stacks(folder, series, job);
  } else {
    std::vector<Place> places;
    places.reserve(files.size());
    for (const fs::path& file : files) places.push_back({file});
    recording = recording_of(std::move(places),
                             fmt::format("{} sequence", name_of(image_kind_by_name(files.front()))));
    // Only a count from the trigger goes below zero.
    if (!series.numbers.empty() && series.numbers.front() < 0) recording.numbering = Numbering::kFromTrigger;
    recording.numbers = std::move(series.numbers);
    recording.format_1_order = std::move(series.format_1_order);
  }
  recording.undistorted = is_marked_undistorted(files.front());
  recording.decisions.order = fmt::format("by name, from {} to {}", utf8_from_path(files.front().filename()),
                                          utf8_from_path(files.back().filename()));
  return recording;
}

Recording open_image_file(const fs::path& file) {
  const ImageKind kind = kind_by_content(file);
  Recording recording =
      recording_of(kind == ImageKind::kTiff ? pages_of(file) : std::vector<Place>{{file}}, name_of(kind));
  recording.undistorted = is_marked_undistorted(file);
  recording.decisions.order = "as stored";
  return recording;
}

}  // namespace bonetrack
