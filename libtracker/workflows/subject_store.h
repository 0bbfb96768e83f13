// Subject files, and the projects of their trials, which follow them.
#pragma once

#include "libtracker/scene/subject.h"
#include "libtracker/scene/subject_change.h"
#include "libtracker/workflows/project_store.h"

namespace bonetrack {

/// Reads none of the files that it names. Its paths are absolute.
Subject read_subject(const std::filesystem::path& file, const Job& job);

/// A subject while it is changed.
struct SubjectEdit {
  Subject subject{};
  /// Of its bones among those that it had. Unset: as `origins_of` says.
  std::optional<BoneOrigins> origins{};
  /// The cameras have only been given a correction that was measured. The poses that there are then keep the
  /// cameras that they were found with, and so their flags.
  bool states_correction = false;
};

/// The only way in which a subject changes. Under a lock, `edit` gets what the file holds now, or an empty
/// subject if there is no file. Each trial's project is then made or follows, and last the subject is
/// replaced whole. A project that cannot follow gets a warning, and stops no other.
Subject update_subject(const std::filesystem::path& file, const std::function<void(SubjectEdit&)>& edit,
                       const Job& job);

/// The trial's project, which is made anew if its file is gone.
Snapshot trial_snapshot(const Subject& subject, const SubjectTrial& trial, const Job& job);

/// Where the project of a trial that has no file yet goes. One that is there is taken up again if it has the
/// same videos, and is never replaced.
std::filesystem::path place_for_project(const Subject& subject, const SubjectTrial& trial);

/// Takes back all that a trial's project has of its own, short of its frame offsets and its tracks.
void reset_trial(const Subject& subject, const std::string& trial, const Job& job);

/// Throws InputError if there is no such subject yet.
void require_subject(const std::filesystem::path& file);

}  // namespace bonetrack
