#pragma once

#include <QWidget>

#include "libtracker/scene/subject.h"
#include "libtracker/workflows/recording_names.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

struct ChosenRecordings {
  /// Where the bones and cameras of these trials come from.
  enum class Setup : std::uint8_t { kRig, kOpenTrial, kChosenNext };

  std::filesystem::path subject{};
  std::vector<PairedTrial> trials{};
  Setup setup = Setup::kRig;
  std::string rig{};                ///< One of the subject's, or the name for a new one.
  std::vector<BoneSource> bones{};  ///< Those that the subject has so far.
  std::string open_trial_name{};    ///< As the folder has it; empty if the open trial is not in there.
  std::vector<std::filesystem::path> sound_videos{};  ///< Those of a trial that can be opened.
};

/// Shows how the recordings of a folder are paired, and lets the user swap cameras and leave trials out. A
/// `subject` with no file stands for a new one.
void show_recordings_dialog(QWidget* parent, Session& session, const Subject& subject,
                            const std::filesystem::path& folder,
                            const std::function<void(const ChosenRecordings&)>& then);

}  // namespace bonetrack::ui
