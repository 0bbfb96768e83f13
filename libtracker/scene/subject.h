// What the trials of one person or animal share, stated once. Each trial also has a project, which holds its
// tracks and a copy of all this, and so stands alone.
#pragma once

#include "libtracker/scene/project.h"

namespace bonetrack {

/// The cameras as they stood for some of the trials.
struct SubjectRig {
  std::string name{};
  std::vector<CameraSource> cameras{};  ///< They have no videos.
  std::optional<double> frame_rate{};
  Pairing pairing = Pairing::kAuto;
  bool operator==(const SubjectRig&) const = default;
};

struct SubjectTrial {
  std::string name{};
  std::string rig{};
  std::vector<std::filesystem::path> videos{};  ///< One for each of the rig's cameras.
  std::filesystem::path project{};
  bool operator==(const SubjectTrial&) const = default;
};

struct Subject {
  std::filesystem::path file{};  ///< Where it was read from.
  std::vector<BoneSource> bones{};
  std::vector<SubjectRig> rigs{};
  std::vector<SubjectTrial> trials{};
  bool operator==(const Subject&) const = default;
};

/// These throw InputError if there is none. A subject's only rig needs no name.
const SubjectRig& find_rig(const Subject& subject, const std::string& name);
SubjectRig& find_rig(Subject& subject, const std::string& name);
const SubjectTrial& find_trial(const Subject& subject, const std::string& name);

/// The trial that this project belongs to; null if there is none.
const SubjectTrial* trial_of_project(const Subject& subject, const std::filesystem::path& project);

/// The trial as the subject states it, with no tracks.
Project stated_project(const Subject& subject, const SubjectTrial& trial);

/// Whether it can name a file, and a folder of a study, on any system.
bool is_trial_name(const std::string& name);
/// One that can, and that is as near to `wanted` as may be.
std::string as_trial_name(std::string wanted);

}  // namespace bonetrack
