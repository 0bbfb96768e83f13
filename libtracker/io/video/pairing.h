#pragma once

// Which image of each camera belongs to which frame of the trial.

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/io/images/recording.h"

namespace bonetrack {

struct CameraRecording {
  std::filesystem::path path{};  ///< For messages.
  Recording recording{};
  int frame_offset =
      0;  ///< The frames to drop from the start, of which a gap is one; or, if negative, to put before it.
};

/// One camera's part in each frame of the trial.
struct PairedImages {
  static constexpr int kMissing = -1;

  std::vector<int> images{};            ///< By frame, an image of the recording or `kMissing`.
  std::vector<std::int64_t> numbers{};  ///< By frame; empty for a recording that has none.
  std::string rule{};                   ///< For the user.
  int padding = 0;                      ///< The missing frames that a negative offset has put at the start.
};

/// Warns of every gap, and wherever the result is not what the images' positions or numbers alone would give.
/// Throws InputError for an offset outside a video, or numbers that cannot be paired as asked.
std::vector<PairedImages> pair_images(std::span<const CameraRecording> cameras, Pairing pairing,
                                      const Job& job);

/// The camera's video by the trial's frames. Reading a missing one throws InputError, as a damaged one does.
std::shared_ptr<const Video> paired_video(const CameraRecording& camera, PairedImages paired);

}  // namespace bonetrack
