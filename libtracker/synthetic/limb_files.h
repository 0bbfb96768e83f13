#pragma once

#include <filesystem>
#include <optional>

#include "libtracker/synthetic/limb.h"

namespace bonetrack {

struct LimbSource {
  std::filesystem::path ct{};  ///< In Hounsfield units; or, if none is negative, with air at 0.
  std::filesystem::path labels{};
  std::optional<Vec3> voxel_size{};  ///< In mm; for stacks of images only.
  std::vector<int> soft_labels{};    ///< The values of labels that are no bones.
};

/// Throws InputError, which names the file.
LabelledCt read_labelled_ct(const LimbSource& source, const Job& job);

/// What a whole-limb trial has in its folder beyond the files of any other synthetic one.
inline constexpr std::array<const char*, 3> kLimbFiles{"trial.bonetrack", "ct.tif", "labels.tif"};

/// Writes trial.cfg with a masked stack for each bone, truth.tra and start.tra. Unless the stacks are
/// `cropped`, they all have the scan's grid, and trial.bonetrack holds the same bones as a CT and its labels.
/// False if the job was stopped; the folder then has neither trial file.
bool write_limb_trial(const std::filesystem::path& folder, const LimbTrial& limb, bool cropped,
                      const Job& job);

}  // namespace bonetrack
