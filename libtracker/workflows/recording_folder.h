// From a folder of recordings to the trials that it would add to a subject.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/subject.h"
#include "libtracker/workflows/recording_names.h"

namespace bonetrack {

struct FolderPairing : PairedRecordings {
  std::filesystem::path folder{};
  int known_recordings = 0;                 ///< Those that the subject's trials have already.
  std::vector<PairedTrial> known_trials{};  ///< What these would have been called.
  int reordered_trials =
      0;  ///< The last of `trials` are the subject's own, whose cameras the words exchange.

  /// A recording's path from the folder.
  [[nodiscard]] std::string short_name(const std::filesystem::path& recording) const;
};

/// Looks through the folder and those in it for video files, TIFF stacks, X-ray DICOM and folders of images,
/// and pairs them as `pair_by_names` does. The subject's own files are left out, and each trial gets a name
/// that the subject does not have yet. `rig` is the one that they are for, which may be new and lack its
/// calibrations. Without words, the cameras come in the order of its trials. After a stop request the result
/// is empty.
FolderPairing pair_folder(const std::filesystem::path& folder, const Subject& subject, const SubjectRig& rig,
                          const std::vector<std::string>& camera_words, const Job& job);

/// `wanted`, or a numbered form of it that none of these trials has.
std::string free_trial_name(const std::string& wanted, const std::vector<SubjectTrial>& trials);

}  // namespace bonetrack
