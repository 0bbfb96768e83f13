#include "libtracker/io/video/pairing.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {
namespace {

using Cameras = std::span<const CameraRecording>;
using Numbers = std::vector<std::int64_t>;

constexpr const char* kByPosition = "--pairing position";
constexpr const char* kByNumber = "--pairing number";

int image_count(const CameraRecording& camera) {
  return camera.recording.video->frame_count();
}

/// How a camera's numbers advance.
struct Steps {
  std::int64_t step = 1;      ///< The least.
  bool regular = true;        ///< Most steps are the least, and the others are multiples of it.
  std::vector<int> breaks{};  ///< The images after which the step is longer.
  std::int64_t frames = 0;    ///< With the gaps.
};

/// Half of the steps are enough for a regular count where other cameras can bear it out.
Steps steps_of(const CameraRecording& camera, bool alone) {
  const Numbers& numbers = camera.recording.numbers;
  Steps steps{.frames = image_count(camera)};
  if (numbers.size() < 2) return steps;
  Numbers lengths(numbers.size());
  std::adjacent_difference(numbers.begin(), numbers.end(), lengths.begin());
  lengths.erase(lengths.begin());
  steps.step = std::ranges::min(lengths);
  for (int index = 0; index < std::ssize(lengths); ++index) {
    if (lengths[index] != steps.step) steps.breaks.push_back(index);
    steps.regular = steps.regular && lengths[index] % steps.step == 0;
  }
  steps.regular = steps.regular && 2 * steps.breaks.size() + (alone ? 1 : 0) <= lengths.size();
  if (steps.regular) steps.frames = (numbers.back() - numbers.front()) / steps.step + 1;
  return steps;
}

/// Whether the breaks are lost images, and not stretches that were picked alike from every camera. Keeping
/// those would move every later row of the tracks that other programs made from the same folders.
bool breaks_are_gaps(Cameras cameras, const std::vector<Steps>& steps) {
  int most = 0;
  int fewest = kMaxFrames;
  for (const CameraRecording& camera : cameras) {
    most = std::max(most, image_count(camera));
    fewest = std::min(fewest, image_count(camera));
  }
  // So long a jump is a clock's digits or another recording.
  if (std::ranges::any_of(steps, [&](const Steps& own) { return own.frames > 2 * most; })) return false;
  if (cameras.size() == 1) return true;
  if (most == fewest && !std::ranges::all_of(steps, &Steps::regular)) return false;
  return std::ranges::any_of(steps, [&](const Steps& own) { return own.breaks != steps.front().breaks; });
}

bool is_numbered(const CameraRecording& camera) {
  return !camera.recording.numbers.empty() && camera.recording.numbering != Numbering::kTimeStamps;
}

const Numbers& longest_numbers(Cameras cameras) {
  return std::ranges::max_element(cameras, {}, image_count)->recording.numbers;
}

/// Whether each camera's numbers are some of those of the camera that has most.
bool share_one_count(Cameras cameras) {
  return std::ranges::all_of(cameras, [&](const CameraRecording& camera) {
    return is_numbered(camera) && std::ranges::includes(longest_numbers(cameras), camera.recording.numbers);
  });
}

std::int64_t first_number(const CameraRecording& camera) {
  return camera.recording.numbers.front();
}

/// The first number that every camera has.
std::optional<std::int64_t> first_common_number(Cameras cameras) {
  for (const std::int64_t number : cameras.front().recording.numbers) {
    const auto has_it = [&](const CameraRecording& camera) {
      return std::ranges::binary_search(camera.recording.numbers, number);
    };
    if (std::ranges::all_of(cameras, has_it)) return number;
  }
  return std::nullopt;
}

template <typename Property>
bool all_alike(Cameras cameras, const Property& property) {
  return std::ranges::all_of(
      cameras, [&](const auto& camera) { return property(camera) == property(cameras.front()); });
}

template <typename Property>
std::string listed(Cameras cameras, const Property& property) {
  Numbers values;
  for (const CameraRecording& camera : cameras) values.push_back(property(camera));
  return fmt::format("{}", fmt::join(values, ", "));
}

int offset_of(const CameraRecording& camera) {
  return camera.frame_offset;
}

/// Whether to align recordings by their numbers from the trigger. Offsets that differ are the user's own
/// alignment, and are left to do it.
bool aligns_by_trigger(Cameras cameras, const Job& job) {
  const auto counts_from_trigger = [](const CameraRecording& camera) {
    return is_numbered(camera) && camera.recording.numbering == Numbering::kFromTrigger;
  };
  const bool numbered = std::ranges::all_of(cameras, is_numbered);
  if (std::ranges::none_of(cameras, counts_from_trigger) || (numbered && all_alike(cameras, first_number)))
    return false;
  if (!std::ranges::all_of(cameras, counts_from_trigger)) {
    // One camera's names may start after the trigger, and so show no sign. But where the lengths are equal,
    // the same stretch was more likely exported under a new count.
    const auto is_negative_name = [](const CameraRecording& camera) {
      return !camera.recording.format_1_order.empty() && first_number(camera) < 0;
    };
    const auto length = [](const CameraRecording& camera) { return steps_of(camera, false).frames; };
    if (!numbered || std::ranges::none_of(cameras, is_negative_name) || all_alike(cameras, image_count) ||
        all_alike(cameras, length)) {
      if (all_alike(cameras, offset_of)) {
        job.warn(fmt::format(
            "{} counts its images from a trigger, but not every camera does, so they are paired by position; "
            "confirm that with {}, or align them with {}",
            std::ranges::find_if(cameras, counts_from_trigger)->path.string(), kByPosition,
            numbered ? kByNumber : "`bonetrack new --frame-offset`"));
      }
      return false;
    }
  }
  const std::string starts = fmt::format("the cameras' recordings start at images {} from the trigger",
                                         listed(cameras, first_number));
  const std::optional<double> rate = cameras.front().recording.video->frame_rate();
  const auto has_other_rate = [&](const CameraRecording& camera) {
    const std::optional<double> own = camera.recording.video->frame_rate();
    return rate && own && std::abs(*own / *rate - 1) > 1e-2;
  };
  const std::optional<std::int64_t> common = first_common_number(cameras);
  if (!common || std::ranges::any_of(cameras, has_other_rate)) {
    job.warn(starts +
             ", and share no image or no frame rate, so they are paired by position; check that they belong "
             "to one trial");
    return false;
  }
  if (all_alike(cameras, offset_of)) {
    job.warn(fmt::format(
        "{}; they are aligned by those numbers, from image {}. To pair them as they were saved, use {}",
        starts, *common, kByPosition));
    return true;
  }
  const auto at_offset = [](const CameraRecording& camera) {
    return camera.recording.numbers[std::clamp(camera.frame_offset, 0, image_count(camera) - 1)];
  };
  if (!all_alike(cameras, at_offset)) {
    job.warn(fmt::format(
        "{}, and the frame offsets pair images {}; if the cameras had one trigger, give them all the "
        "same offset",
        starts, listed(cameras, at_offset)));
  }
  return false;
}

bool pairs_by_number(Cameras cameras, Pairing pairing, const Job& job) {
  if (pairing == Pairing::kPosition || cameras.size() < 2) return false;
  if (pairing == Pairing::kNumber) {
    const auto unnumbered = std::ranges::find_if_not(cameras, is_numbered);
    if (unnumbered != cameras.end())
      throw InputError(unnumbered->path,
                       fmt::format("its images have no numbers to pair by; use {}", kByPosition));
    if (!first_common_number(cameras))
      throw InputError(fmt::format("the cameras have no image number in common; use {}", kByPosition));
    return true;
  }
  if (aligns_by_trigger(cameras, job)) return true;
  if (!share_one_count(cameras)) return false;
  const auto ends = [](const CameraRecording& camera) {
    return std::pair(first_number(camera), camera.recording.numbers.back());
  };
  return all_alike(cameras, ends) && !all_alike(cameras, image_count);
}

/// The numbers that a camera would have if it had lost no image.
Numbers with_gaps(const CameraRecording& camera, const Steps& steps) {
  if (!steps.regular || steps.breaks.empty()) return camera.recording.numbers;
  if (steps.frames > kMaxFrames) {
    throw InputError(camera.path, fmt::format("with its gaps it has {} frames, and the limit is {}; use {}",
                                              steps.frames, kMaxFrames, kByPosition));
  }
  Numbers numbers(steps.frames);
  for (std::int64_t frame = 0; frame < steps.frames; ++frame)
    numbers[frame] = first_number(camera) + frame * steps.step;
  return numbers;
}

/// Gives every camera the numbers that any has, from the first that all have to its own last.
void merge_numbers(Cameras cameras, std::vector<PairedImages>& paired) {
  std::set<std::int64_t> all;
  for (const PairedImages& own : paired) all.insert(own.numbers.begin(), own.numbers.end());
  const auto start = all.find(*first_common_number(cameras));
  for (PairedImages& own : paired) own.numbers.assign(start, all.upper_bound(own.numbers.back()));
}

void find_images(const CameraRecording& camera, PairedImages& paired) {
  const Numbers& own = camera.recording.numbers;
  for (const std::int64_t number : paired.numbers) {
    const auto found = std::ranges::lower_bound(own, number);
    paired.images.push_back(*found == number ? static_cast<int>(found - own.begin())
                                             : PairedImages::kMissing);
  }
  if (own.empty()) {
    paired.images.resize(image_count(camera));
    std::iota(paired.images.begin(), paired.images.end(), 0);
  }
  if (camera.frame_offset >= std::ssize(paired.images)) {
    throw InputError(camera.path,
                     fmt::format("the frame offset is {}, and must be one of its frames, 0 to {}",
                                 camera.frame_offset, paired.images.size() - 1));
  }
  if (camera.frame_offset < 0) {
    paired.padding = -camera.frame_offset;
    paired.images.insert(paired.images.begin(), paired.padding, PairedImages::kMissing);
    if (own.empty()) return;
    Numbers earlier(paired.padding);
    std::iota(earlier.begin(), earlier.end(), paired.numbers.front() - paired.padding);
    paired.numbers.insert(paired.numbers.begin(), earlier.begin(), earlier.end());
    return;
  }
  paired.images.erase(paired.images.begin(), paired.images.begin() + camera.frame_offset);
  if (!own.empty())
    paired.numbers.erase(paired.numbers.begin(), paired.numbers.begin() + camera.frame_offset);
}

/// As "3, 8 to 10"; only the first few.
std::string runs_of(const PairedImages& paired, const std::vector<int>& frames, bool as_numbers) {
  constexpr std::size_t kMostRuns = 5;
  const auto shown = [&](int frame) { return as_numbers ? paired.numbers[frame] : frame; };
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < frames.size(); first = ++last) {
    if (runs.size() == kMostRuns)
      return fmt::format("{} and {} more", fmt::join(runs, ", "), frames.size() - first);
    while (last + 1 < frames.size() && frames[last + 1] == frames[last] + 1) ++last;
    runs.push_back(first == last ? fmt::format("{}", shown(frames[first]))
                                 : fmt::format("{} to {}", shown(frames[first]), shown(frames[last])));
  }
  return fmt::format("{}", fmt::join(runs, ", "));
}

std::vector<int> missing_frames(const PairedImages& paired) {
  std::vector<int> frames;
  for (int frame = paired.padding; frame < std::ssize(paired.images); ++frame) {
    if (paired.images[frame] == PairedImages::kMissing) frames.push_back(frame);
  }
  return frames;
}

void warn_of_gaps(const CameraRecording& camera, const PairedImages& paired, const Job& job) {
  const std::vector<int> frames = missing_frames(paired);
  if (frames.empty()) return;
  const bool one = frames.size() == 1;
  const std::string cause = camera.recording.numbering == Numbering::kTimeStamps
                                ? "its time stamps show that images were dropped"
                                : fmt::format("{} {} {} missing", one ? "image" : "images",
                                              runs_of(paired, frames, true), one ? "is" : "are");
  job.warn(fmt::format(
      "{}: {}. The gap keeps its place as {} {}, so that later frames stay paired and on time; "
      "to close it, use {}",
      camera.path.string(), cause, one ? "frame" : "frames", runs_of(paired, frames, false), kByPosition));
}

void warn_of_closed_gap(const CameraRecording& camera, const Steps& steps, const Job& job) {
  const Recording& recording = camera.recording;
  const bool stamped = recording.numbering == Numbering::kTimeStamps;
  if (steps.breaks.empty() || !(steps.regular || stamped)) return;
  const int image = steps.breaks.front();
  const std::string cause = stamped ? fmt::format("frames seem to have been dropped after frame {}", image)
                                    : fmt::format("its numbers jump from {} to {}", recording.numbers[image],
                                                  recording.numbers[image + 1]);
  job.warn(fmt::format("{}: {}. The frames are taken one after another, so times are wrong from there{}",
                       camera.path.string(), cause,
                       stamped ? ", and the cameras may be out of step"
                               : fmt::format("; to keep the gap, use {}", kByNumber)));
}

/// Labs delete a camera's first images to bring it into step, so a later start is no proof of a loss.
void warn_of_unequal_numbers(Cameras cameras, const std::vector<PairedImages>& paired, const Job& job) {
  if (!share_one_count(cameras) || !all_alike(cameras, offset_of)) return;
  for (std::size_t camera = 1; camera < cameras.size(); ++camera) {
    const auto [first, own] = std::ranges::mismatch(paired.front().numbers, paired[camera].numbers);
    if (first == paired.front().numbers.end() || own == paired[camera].numbers.end()) continue;
    job.warn(fmt::format(
        "image {} of camera 0 is paired with image {} of camera {}, by position; if the same number "
        "is the same moment, an image is missing: use {}",
        *first, *own, camera, kByNumber));
  }
}

class PairedVideo final : public Video {
 public:
  PairedVideo(const CameraRecording& camera, PairedImages paired)
      : path_(camera.path),
        video_(camera.recording.video),
        decisions_(camera.recording.decisions),
        paired_(std::move(paired)) {
    decisions_.pairing = paired_.rule;
    decisions_.frame_offset = camera.frame_offset;
    decisions_.missing_frames = missing_frames(paired_);
    const auto first =
        std::ranges::find_if(paired_.images, [](int image) { return image != PairedImages::kMissing; });
    decisions_.first_image = *first;
    if (is_numbered(camera)) decisions_.first_number = paired_.numbers.front();
  }

  [[nodiscard]] int frame_count() const override { return static_cast<int>(paired_.images.size()); }
  [[nodiscard]] std::optional<double> frame_rate() const override { return video_->frame_rate(); }
  [[nodiscard]] VideoDecisions decisions() const override { return decisions_; }

  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    if (paired_.images.at(index) != PairedImages::kMissing) return video_->read(paired_.images[index]);
    if (index < paired_.padding)
      throw InputError(path_,
                       fmt::format("frame {} has no image: by its frame offset, the video starts in frame {}",
                                   index, paired_.padding));
    throw InputError(
        path_, fmt::format("frame {} has no image: number {} is missing", index, paired_.numbers[index]));
  }

 private:
  std::filesystem::path path_;
  std::shared_ptr<const Video> video_;
  VideoDecisions decisions_;
  PairedImages paired_;
};

}  // namespace

std::vector<PairedImages> pair_images(Cameras cameras, Pairing pairing, const Job& job) {
  if (cameras.empty()) return {};
  std::vector<Steps> steps;
  for (const CameraRecording& camera : cameras)
    steps.push_back(steps_of(camera, cameras.size() == 1 && pairing == Pairing::kAuto));
  const bool automatic = pairing == Pairing::kAuto;
  const bool keeps_gaps = automatic ? breaks_are_gaps(cameras, steps) : pairing == Pairing::kNumber;
  const bool by_number = pairs_by_number(cameras, pairing, job);
  std::vector<PairedImages> paired(cameras.size());
  for (std::size_t index = 0; index < cameras.size(); ++index) {
    paired[index].numbers =
        keeps_gaps ? with_gaps(cameras[index], steps[index]) : cameras[index].recording.numbers;
  }
  if (by_number) merge_numbers(cameras, paired);
  for (std::size_t index = 0; index < cameras.size(); ++index) {
    PairedImages& own = paired[index];
    find_images(cameras[index], own);
    const bool has_gaps = !missing_frames(own).empty();
    own.rule = by_number ? "by image number" : fmt::format("by position{}", has_gaps ? ", keeping gaps" : "");
    warn_of_gaps(cameras[index], own, job);
    if (automatic && !has_gaps && !(keeps_gaps && steps[index].regular))
      warn_of_closed_gap(cameras[index], steps[index], job);
  }
  if (automatic && !by_number) warn_of_unequal_numbers(cameras, paired, job);
  return paired;
}

std::shared_ptr<const Video> paired_video(const CameraRecording& camera, PairedImages paired) {
  return std::make_shared<PairedVideo>(camera, std::move(paired));
}

}  // namespace bonetrack
