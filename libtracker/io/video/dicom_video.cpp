#include "libtracker/io/video/dicom_video.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/images/samples.h"
#include "libtracker/io/images/time_stamps.h"
#include "libtracker/io/input/binary_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/video/dicom_frames.h"
#include "libtracker/platform/module.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

DicomHeader read_header(const fs::path& file) {
  // Old files have no mark and start with their first group. The parser would walk through any other file.
  const auto group = little_endian<std::uint16_t>(read_head(file, 2), 0);
  if (!has_dicom_mark(file) && group != 0x0002 && group != 0x0008)
    throw InputError(file, "this is no DICOM file, or its start is damaged; export it again");
  DicomHeader header;
  reinterpret_cast<decltype(&bonetrack_read_dicom_header)>(
      module_function("medical", "bonetrack_read_dicom_header", file,
                      "use TIFF images, or a build with BONETRACK_MEDICAL=ON"))(file, header);
  return header;
}

bool is_dicom(const fs::path& file) {
  std::error_code ignored;
  if (extension_of(file) == ".dcm") return true;
  return !is_image_name(file) && fs::is_regular_file(file, ignored) && !fs::is_empty(file, ignored) &&
         has_dicom_mark(file) && lower_case(utf8_from_path(file.filename())) != "dicomdir";
}

std::vector<fs::path> dicom_files(const fs::path& path) {
  std::vector<fs::path> files = is_folder(path) ? visible_files(path) : std::vector{path};
  std::erase_if(files, [](const fs::path& file) { return !is_dicom(file); });
  return files;
}

/// Turns stored values into a frame's, in which bone is dark.
struct GreyScale {
  int offset = 0;
  int white = 255;
  bool inverted = false;
};

/// Signed values that are never negative keep their zero, which attenuation is measured from.
GreyScale grey_scale(const DicomHeader& header, const DicomFrames& first) {
  const int range = 1 << header.pixels.bits_stored;
  GreyScale scale{.white = range - 1,
                  .inverted = header.intensity_sign != 0 ? header.intensity_sign < 0 : header.shown_inverted};
  if (!header.pixels.is_signed) return scale;
  constexpr int kNoiseShare = 64;
  if (std::ranges::min(first.read(0)) < -range / kNoiseShare) {
    scale.offset = range / 2;
  } else {
    scale.white = range / 2 - 1;
  }
  return scale;
}

class DicomVideo final : public Video {
 public:
  DicomVideo(std::vector<DicomFrames> files, GreyScale scale, std::optional<double> rate)
      : files_(std::move(files)), scale_(scale), rate_(rate) {}

  [[nodiscard]] int frame_count() const override {
    return files_.size() == 1 ? files_.front().pixels().frames : static_cast<int>(files_.size());
  }
  [[nodiscard]] std::optional<double> frame_rate() const override { return rate_; }

  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    if (index < 0 || index >= frame_count()) throw std::out_of_range("no such frame");
    const DicomFrames& file = files_.size() == 1 ? files_.front() : files_[index];
    const std::vector<int> values = file.read(files_.size() == 1 ? index : 0);
    Frame frame = blank_frame(file.pixels().width, file.pixels().height, scale_.white);
    for (std::size_t at = 0; at < values.size(); ++at) {
      const int value = std::clamp(values[at] + scale_.offset, 0, scale_.white);
      set_sample(frame, at, scale_.inverted ? scale_.white - value : value);
    }
    return std::make_shared<const Frame>(std::move(frame));
  }

 private:
  std::vector<DicomFrames> files_;
  GreyScale scale_;
  std::optional<double> rate_;
};

/// The headers of the files that hold pixels. In a folder, a file that cannot be read is left out, and so
/// becomes a gap in the instance numbers.
std::vector<DicomHeader> image_headers(const fs::path& path, const Job& job) {
  const std::vector<fs::path> files = dicom_files(path);
  if (files.size() > kMaxFrames)
    throw InputError(
        path, fmt::format("{} images exceed the limit of {}; split the trial", files.size(), kMaxFrames));
  std::vector<DicomHeader> headers;
  std::vector<InputError> faults;
  for (const fs::path& file : files) {
    try {
      DicomHeader header = read_header(file);
      if (header.is_slice) break;
      if (!header.has_pixels && header.pixels.width == 0) continue;
      // This refuses pixel data that is not read, and inflates what is deflated.
      header.pixels = DicomFrames(file, header.pixels).pixels();
      headers.push_back(std::move(header));
    } catch (const InputError& error) {
      faults.push_back(error);
    }
  }
  if (headers.empty() && !faults.empty()) throw InputError(faults.front());
  if (headers.empty()) {
    throw InputError(path,
                     "this DICOM holds no X-ray images; a CT is given as a bone or with --ct, and a "
                     "camera needs its radiographs");
  }
  for (const InputError& fault : faults) job.warn(fmt::format("{}; it is left out", fault.what()));
  return headers;
}

/// The files of one run. Single exposures each have a series of their own, and are taken together.
std::vector<DicomHeader> one_run(const fs::path& path, std::vector<DicomHeader> headers, const Job& job) {
  const auto refuse = [&](const DicomHeader& one, const DicomHeader& other) {
    throw InputError(path,
                     fmt::format("the folder holds several X-ray runs, such as {} and {}; name one file of "
                                 "many frames, or give each run a folder of its own",
                                 one.file.filename().string(), other.file.filename().string()));
  };
  std::map<std::string, std::vector<DicomHeader>> series;
  for (const DicomHeader& header : headers)
    series[header.pixels.frames > 1 ? utf8_from_path(header.file) : header.series].push_back(header);
  const std::vector<DicomHeader>* run = nullptr;
  for (const auto& [name, own] : series) {
    if (own.size() == 1 && own.front().pixels.frames == 1) continue;
    if (run != nullptr) refuse(run->front(), own.front());
    run = &own;
  }
  if (run != nullptr && run->size() < headers.size()) {
    job.warn(fmt::format("{}: left out {} of {} files, which are not of the run of {}", path.string(),
                         headers.size() - run->size(), headers.size(),
                         run->front().file.filename().string()));
    headers = *run;
  }
  const auto look = [](const DicomHeader& header) {
    const DicomPixels& pixels = header.pixels;
    return std::tuple(pixels.width, pixels.height, pixels.bits_stored, pixels.is_signed,
                      header.shown_inverted, header.intensity_sign);
  };
  for (const DicomHeader& header : headers) {
    if (look(header) != look(headers.front())) refuse(headers.front(), header);
  }
  return headers;
}

/// Sorts by `key` if every file has one, and no two the same.
template <typename Key>
bool sort_by(std::vector<DicomHeader>& headers, const Key& key) {
  std::vector<DicomHeader> sorted = headers;
  std::ranges::sort(sorted, {}, key);
  if (!key(sorted.front()) || std::ranges::adjacent_find(sorted, {}, key) != sorted.end()) return false;
  headers = std::move(sorted);
  return true;
}

void put_in_order(std::vector<DicomHeader>& headers, Recording& recording) {
  const auto time = [](const DicomHeader& header) {
    return header.seconds.empty() || !std::isfinite(header.seconds[0]) ? std::nullopt
                                                                       : std::optional(header.seconds[0]);
  };
  const char* order = "name";
  if (sort_by(headers, [](const DicomHeader& header) { return header.instance; })) {
    order = "instance number";
    for (const DicomHeader& header : headers) recording.numbers.push_back(*header.instance);
  } else if (sort_by(headers, time)) {
    order = "time of acquisition";
  }
  recording.decisions.order =
      fmt::format("by {}, from {} to {}", order, utf8_from_path(headers.front().file.filename()),
                  utf8_from_path(headers.back().file.filename()));
}

/// The rate of the frames' own times where they are even, or else the one that the header states.
std::optional<double> frame_rate_of(const fs::path& path, const std::vector<DicomHeader>& headers,
                                    Recording& recording, const Job& job) {
  std::vector<double> seconds;
  for (const DicomHeader& header : headers) std::ranges::copy(header.seconds, std::back_inserter(seconds));
  const DicomHeader& first = headers.front();
  const auto out_of_order = [](double a, double b) { return !(a < b) || !std::isfinite(b - a); };
  const bool timed = seconds.size() > 1 && seconds.size() == headers.size() * first.pixels.frames &&
                     std::ranges::adjacent_find(seconds, out_of_order) == seconds.end();
  if (timed) {
    constexpr double kClockStep = 1e-3;
    std::vector<std::int64_t> numbers = numbers_from_times(seconds, kClockStep);
    const double step = (seconds.back() - seconds.front()) / static_cast<double>(numbers.back());
    bool even = true;
    for (std::size_t index = 0; index < seconds.size(); ++index) {
      const double late = seconds[index] - seconds.front() - step * static_cast<double>(numbers[index]);
      even = even && std::abs(late) <= std::max(kClockStep, 0.25 * step);
    }
    if (even) {
      const bool skips = numbers.back() >= std::ssize(numbers);
      const bool counted = !recording.numbers.empty() &&
                           recording.numbers.back() - recording.numbers.front() >= std::ssize(numbers);
      if (skips && !counted) {
        recording.numbers = std::move(numbers);
        recording.numbering = Numbering::kTimeStamps;
      }
      // Rounded times give a less exact rate than a header that agrees with them.
      const double slack = kClockStep / (seconds.back() - seconds.front());
      if (!first.frame_rate || first.playback_rate || std::abs(*first.frame_rate * step - 1) > slack) {
        recording.decisions.frame_rate_source = "the DICOM frames' times";
        return 1 / step;
      }
    } else {
      job.warn(
          fmt::format("{}: its frames are not evenly spaced in time, so no one frame rate is right for them",
                      path.string()));
    }
  }
  if (first.frame_rate) recording.decisions.frame_rate_source = "the DICOM header";
  recording.decisions.playback_rate = first.playback_rate;
  return first.frame_rate;
}

std::string polarity_of(const DicomHeader& header, const GreyScale& scale) {
  const char* cause =
      header.intensity_sign != 0 ? "by its Pixel Intensity Relationship Sign" : "as a viewer shows it";
  return fmt::format("{}, {}", scale.inverted ? "inverted" : "as stored", cause);
}

}  // namespace

bool holds_dicom(const fs::path& path) {
  if (!is_folder(path)) return is_dicom(path);
  const std::vector<fs::path> files = visible_files(path);
  // Images that were converted where they lay are as many as their DICOM files, and are the ones meant.
  const auto images = std::ranges::count_if(files, is_image_name);
  return images <= 2 && std::ranges::count_if(files, is_dicom) > images;
}

bool holds_xray_dicom(const fs::path& path) {
  bool radiographs = false;
  try {
    // A CT may come with a dose report or a scout, so its first file does not tell.
    for (const fs::path& file : dicom_files(path)) {
      const DicomHeader header = read_header(file);
      if (header.is_slice) return false;
      radiographs = radiographs || header.has_pixels;
    }
  } catch (const InputError&) {
    return radiographs;
  }
  return radiographs;
}

Recording open_xray_dicom(const fs::path& path, const Job& job) {
  std::vector<DicomHeader> headers = one_run(path, image_headers(path, job), job);
  Recording recording{.decisions = {.order = "as stored"}};
  if (headers.size() > 1) put_in_order(headers, recording);
  std::vector<DicomFrames> files;
  files.reserve(headers.size());
  for (const DicomHeader& header : headers) files.emplace_back(header.file, header.pixels);
  const DicomHeader& first = headers.front();
  const GreyScale scale = grey_scale(first, files.front());
  recording.shape = frame_shape(first.pixels.width, first.pixels.height, scale.white);
  recording.format = fmt::format("DICOM{}{}{}", first.modality.empty() ? "" : " ", first.modality,
                                 headers.size() > 1 ? " series" : "");
  recording.decisions.polarity = polarity_of(first, scale);
  recording.decisions.polarity_stated = first.intensity_sign != 0;
  const std::optional<double> rate = frame_rate_of(path, headers, recording, job);
  recording.video = std::make_shared<DicomVideo>(std::move(files), scale, rate);
  return recording;
}

}  // namespace bonetrack
