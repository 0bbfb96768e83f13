// Making and changing a subject, as a user states it in options.
#pragma once

#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/recording_folder.h"
#include "libtracker/workflows/subject_setup.h"
#include "libtracker/workflows/subject_trials.h"

namespace bonetrack {

struct SubjectSettings {
  SubjectSetup setup{};  ///< Here its sources have `from`, and the videos of `trial`.
  std::filesystem::path recordings{};
  std::optional<std::string> camera_words{};
  bool dry_run = false;
  std::optional<std::string> trial{};
  std::vector<std::string> dropped_trials{};
  std::vector<std::string> reset_trials{};
  std::optional<std::string> arrangement_from{};
  std::optional<std::string> correction_from{};
};
void declare(OptionTable& table, SubjectSettings& settings);

/// Of the trials to track.
Option only_option();

struct ChangedSubject {
  Subject subject{};
  std::optional<FolderPairing> pairing{};  ///< Of the recordings, without the trials that were left out.
};

/// Makes each change that the settings ask for, and with none only reads the subject.
ChangedSubject change_subject(const std::filesystem::path& file, const SubjectSettings& settings,
                              const Job& job);

/// `statuses` has one for each trial.
Facts describe(const ChangedSubject& changed, const std::vector<TrialStatus>& statuses);
/// `failures` are those of a run that has just ended, by trial.
std::vector<TrialStatus> trial_statuses(const Subject& subject,
                                        const std::map<std::string, std::string>& failures = {});

}  // namespace bonetrack
