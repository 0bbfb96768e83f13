// Storing the bones' axes, joints and ligaments, in a project or for all the trials of a subject.
#pragma once

#include "libtracker/workflows/axes.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/joint_choice.h"
#include "libtracker/workflows/ligaments.h"
#include "libtracker/workflows/pose_files.h"

namespace bonetrack {

struct AnatomySettings {
  std::optional<std::string> bone{};
  AxesSettings axes{};
  JointChoice joint{};
  std::optional<std::string> angles{};
  std::optional<std::string> ligament{};
  LigamentStatement statement{};
  std::vector<std::string> removed{};

  [[nodiscard]] bool changes_something() const { return bone || joint.joint || ligament || !removed.empty(); }
};
void declare(OptionTable& table, AnatomySettings& settings);

/// A joint as it is to be stored. What is not stated is as in the stored one of that name, or as the guides
/// of its bones say.
NamedJoint stated_joint(const JointChoice& choice, const std::optional<std::string>& angles,
                        const std::optional<std::string>& side, const Loaded& loaded);

/// Makes each change that the settings ask for, and describes all that the bones then have.
Facts change_anatomy(Loaded& loaded, const NamedTrack& track, const AnatomySettings& settings,
                     RunFiles& files, const Job& job);

/// The same in the file of a project or a subject. `poses` may be empty for a project's own.
Facts change_anatomy(const std::filesystem::path& file, const AnatomySettings& settings,
                     const std::filesystem::path& poses, const PoseFileSettings& reading, const Job& job);

Facts describe_guides();

}  // namespace bonetrack
