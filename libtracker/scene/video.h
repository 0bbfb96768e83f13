#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/scene/image.h"

namespace bonetrack {

/// How the images of a trial's cameras are put together into frames.
enum class Pairing : std::uint8_t {
  kAuto,      ///< By position, but for the gaps in a camera's numbers and the image numbers from a trigger.
  kPosition,  ///< The n-th image of each camera, whatever its number.
  kNumber,    ///< Images of the same number.
};

/// What a dash before the number in an image's name means.
enum class NameDash : std::uint8_t { kAuto, kMinus, kSeparator };

/// What was decided when a video was opened. The texts are for the user, and empty where nothing was.
struct VideoDecisions {
  std::string order{};
  std::string pairing{};
  std::string frame_rate_source{};
  bool playback_rate = false;  ///< The rate is a video file's own, which may not be that of the recording.
  std::string undistortion{};
  bool lens_applied = false;
  std::string polarity{};
  bool polarity_stated = false;  ///< The file or the user says how its values follow the X-ray intensity.
  int frame_offset = 0;          ///< The whole frames of the stated one.
  int first_image = 0;           ///< Which of the recording's images is frame 0, or the next after it.
  std::optional<std::int64_t> first_number{};  ///< The number of frame 0 in the recording's own count.
  std::vector<int> missing_frames{};           ///< These have no image, and throw when they are read.
};

/// The part of a frame offset that pairs the images: the nearest whole number, and at a tie the one that
/// drops or lacks fewer.
int whole_frames(double frame_offset);

/// The frames of one camera, all of the calibration's size.
class Video {
 public:
  Video() = default;
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  virtual ~Video() = default;

  [[nodiscard]] virtual int frame_count() const = 0;
  [[nodiscard]] virtual std::optional<double> frame_rate() const { return std::nullopt; }
  [[nodiscard]] virtual VideoDecisions decisions() const { return {}; }
  /// Decodes one frame, and may be called from several threads at once. Throws InputError for a bad one.
  [[nodiscard]] virtual std::shared_ptr<const Frame> read(int index) const = 0;
};

/// A video of frames that are already decoded.
std::shared_ptr<const Video> video_in_memory(std::vector<Frame> frames);

}  // namespace bonetrack
