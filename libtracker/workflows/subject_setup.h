// A subject's bones and rigs. Each change is saved at once, reaches the trials' projects, and returns the new
// subject.
#pragma once

#include "libtracker/workflows/create.h"
#include "libtracker/workflows/subject_store.h"

namespace bonetrack {

struct SubjectSetup {
  /// As for a project, without `from` and the videos. A file that the subject has bones of is read anew, and
  /// a label map alone is one of the subject's CT.
  CreateSettings sources{};
  std::string rig{};  ///< The one that is meant, which is made if it is new.
  std::vector<std::string> dropped_bones{};
  std::vector<std::string> coordinate_systems{};  ///< Each is BONE=AXES.
  std::string landmark_axes = "zy";
  /// New trials come with it, so it may change the cameras of earlier ones only if `rig` is named.
  bool comes_with_trials = false;
};

/// Makes the subject or changes its bones and cameras, whose files are opened and checked.
Subject set_up_subject(const std::filesystem::path& file, const SubjectSetup& setup, const Job& job);

/// Whom a project's frame offsets are meant for.
enum class OffsetsFor : std::uint8_t {
  kTrial,  ///< The rig takes only a timing that is less than a frame from its own.
  kRig,
};

/// The bones and cameras of a trial become the subject's, and those of `rig`. That may be empty for the
/// trial's own rig, or the only one. With `joins_as` the project becomes a trial of that name, or if that is
/// empty of its file's, with its tracks. One that has a file stays where it is.
Subject take_setup(const std::filesystem::path& file, const Project& project, const std::string& rig,
                   const std::optional<std::string>& joins_as, const Job& job,
                   OffsetsFor offsets_for = OffsetsFor::kTrial);

}  // namespace bonetrack
