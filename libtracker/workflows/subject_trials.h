// How far a subject's trials have come, and tracking what they lack.
#pragma once

#include "libtracker/io/tracks/track_report.h"
#include "libtracker/workflows/subject_store.h"
#include "libtracker/workflows/tools.h"

namespace bonetrack {

enum class TrialState : std::uint8_t {
  kWaiting,   ///< Some bone lacks poses.
  kOutdated,  ///< An input has changed since they were found.
  kFailed,    ///< Its files cannot be opened, or no pose can be trusted.
  kReview,    ///< It is tracked, and some poses are suspect.
  kDone,
};
std::string name_of(TrialState state);

struct TrialStatus {
  TrialState state = TrialState::kWaiting;
  std::string message{};  ///< Why it has failed, or is outdated.
  int frames = 0;         ///< 0 where that is not known.
  int poses = 0;
  int suspect_poses = 0;
  std::vector<std::string> own_settings{};  ///< Where its project differs from the subject.
  std::string chosen_track{};               ///< Its result, if several tracks have poses.

  [[nodiscard]] bool needs_tracking() const { return state < TrialState::kReview; }
  bool operator==(const TrialStatus&) const = default;
};

/// Which track counts and where the trial differs from its subject, in words; empty if there is nothing to
/// say.
std::string remarks_on(const TrialStatus& status);

/// The name of the track that counts as the trial's result, whichever is showing: the first of `tracked`,
/// `Main` and the others that a run has made that is at least half as full as any of them.
std::string result_track_of(const Project& project);

/// Opens the videos, and not the bones. What is wrong with a file is told in the result.
TrialStatus trial_status(const Subject& subject, const SubjectTrial& trial);

/// Tracks the bones that lack poses or whose poses are outdated, and merges the result into the trial's
/// project. It reads nothing of any other trial. Accepted poses stay, as locked ones do, and so do edits that
/// are saved meanwhile. Returns nothing if no bone needed it, or if it was stopped: a part is not kept, so
/// that every result is that of an unbroken run. Throws InputError if the trial fails, and gpu::DeviceError.
std::optional<TrackRecord> track_trial(const Subject& subject, const SubjectTrial& trial, const Tools& tools);

/// Each of these trials in turn, or all if there are none. `on_trial` gets the result of each, or why it
/// failed.
void track_trials(
    const Subject& subject, const std::vector<std::string>& names, const Tools& tools,
    const std::function<void(const SubjectTrial& trial, const std::optional<TrackRecord>& record,
                             const std::string& failure)>& on_trial);

}  // namespace bonetrack
