#pragma once

// A Photron camera exports an AVI at a rate for playback, or images with no rate. The truth is in the .cih or
// .cihx that it writes beside them.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "libtracker/base/job.h"
#include "libtracker/io/images/recording.h"

namespace bonetrack {

struct PhotronHeader {
  double record_rate = 0;
  int save_step = 1;                  ///< Every n-th image was saved.
  std::optional<int> start_frame{};   ///< The first saved image's number from the trigger.
  std::optional<int> total_frames{};  ///< Those that were saved.
  std::optional<int> width{};
};

/// A .cih or a .cihx, by the extension. Throws InputError if it holds no rate.
PhotronHeader parse_photron_header(const std::filesystem::path& file, std::string bytes);

/// Gives the recording at `path` the rate and the numbers of the header that belongs to it, if there is one.
void apply_photron_header(const std::filesystem::path& path, Recording& recording, const Job& job);

}  // namespace bonetrack
