// Which recordings are the cameras of one trial, by their names alone.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bonetrack {

struct PairedTrial {
  std::string name{};                           ///< Empty where the paths name nothing but the cameras.
  std::vector<std::filesystem::path> videos{};  ///< In the order of the cameras.
};

struct UnpairedRecording {
  std::filesystem::path path{};
  std::string reason{};
};

struct PairedRecordings {
  std::vector<PairedTrial> trials{};
  std::vector<UnpairedRecording> unpaired{};
  /// Words that may name the cameras of the unpaired ones, for the user to confirm.
  std::vector<std::string> likely_words{};
  std::vector<std::string> notes{};  ///< What the user should check of the trials.
};

/// A recording's path from the folder that holds them all. That of a file has no extension.
struct RecordingName {
  std::filesystem::path path{};
  std::string name{};
};

/// Pairs the recordings whose names differ only in what names a camera: cam1, C001H001, view1, c1 or A. Other
/// `words` may be given, one for each camera in order. Whatever can be read in two ways stays unpaired.
PairedRecordings pair_by_names(const std::vector<RecordingName>& recordings, int camera_count,
                               const std::vector<std::string>& words = {});

/// What tells apart the files of one trial's cameras, in a form that is the same in each trial: 1 and 2 for
/// walk_cam01.avi and walk_cam02.avi, or ap and lat. Empty if their names do not say.
std::vector<std::string> camera_labels(const std::vector<std::filesystem::path>& files);

/// Whether its name is that of a grid, a cube or another object that cameras are calibrated with.
bool is_calibration_name(const std::string& name);

}  // namespace bonetrack
