// The commands of the Subject menu that make or change a subject.

#include <QMainWindow>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/workflows/subject_roster.h"
#include "libtracker/workflows/subject_setup.h"
#include "libtracker/workflows/subject_starts.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/subject_menu.h"
#include "ui/widgets/trial_files.h"
#include "ui/widgets/trials_panel.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

/// The user may have put the first trial's videos in another order while choosing the calibrations.
std::vector<PairedTrial> in_order_of(const Project& project, const ChosenRecordings& chosen) {
  if (project.cameras.size() != chosen.sound_videos.size())
    throw InputError(
        "The recordings were paired for another number of cameras; begin again, and give that number.");
  std::vector<fs::path> videos;
  for (const CameraSource& camera : project.cameras) videos.push_back(camera.video);
  std::vector<PairedTrial> trials = chosen.trials;
  const bool is_reordered = std::ranges::is_permutation(videos, chosen.sound_videos);
  for (PairedTrial& trial : trials) {
    const std::vector<fs::path> paired = trial.videos;
    for (std::size_t camera = 0; is_reordered && camera < videos.size(); ++camera)
      trial.videos[camera] =
          paired[std::ranges::find(chosen.sound_videos, videos[camera]) - chosen.sound_videos.begin()];
    if (paired == chosen.sound_videos) trial.videos = videos;
  }
  return trials;
}

}  // namespace

void SubjectMenu::choose_folder(const Subject& subject) {
  ask_path(window_, {PathQuestion::Kind::kFolder, "Choose the Folder of the Recordings"},
           [this, subject](const fs::path& folder) { session_->guarded([&] { pair(subject, folder); })(); });
}

void SubjectMenu::add_recordings(const fs::path& folder) {
  pair(subject_.subject(), folder);
}

void SubjectMenu::pair(const Subject& subject, const fs::path& folder) {
  session_->require_idle();
  show_recordings_dialog(window_, *session_, subject, folder, [this](const ChosenRecordings& chosen) {
    const Then go_on = session_->guarded([this, chosen] { when_saved([this, chosen] { take(chosen); }); });
    chosen.subject == subject_.subject().file ? go_on() : leave_queue(go_on);
  });
}

void SubjectMenu::take(const ChosenRecordings& chosen) {
  using Setup = ChosenRecordings::Setup;
  if (chosen.setup == Setup::kChosenNext) return choose_setup(chosen);
  if (chosen.setup == Setup::kRig) {
    change("Adding trials",
           [chosen](const Job& job) { return put_trials(chosen.subject, chosen.trials, chosen.rig, job); });
    return;
  }
  const auto make = [this, chosen] {
    const auto work = [this, chosen, project = session_->document.project(),
                       revision = session_->document.revision()](const Job& job) {
      const bool has_its_file = is_project_name(project.file) && has_content(project.file);
      const Subject subject = take_setup(chosen.subject, project, chosen.rig, chosen.open_trial_name, job);
      // Its work is in the subject's first trial now, which is about to be opened.
      if (!has_its_file)
        session_->post([this, revision] {
          if (session_->document.revision() == revision) session_->document.mark_unmodified();
        });
      return put_trials(subject.file, chosen.trials, chosen.rig, job);
    };
    change("Making the subject", work);
  };
  const Document& document = session_->document;
  is_project_name(document.file()) && document.is_modified() ? files_->save(session_->guarded(make)) : make();
}

void SubjectMenu::choose_setup(const ChosenRecordings& chosen) {
  const bool is_new = chosen.subject != subject_.subject().file;
  Project start{.file = chosen.subject, .bones = is_new ? chosen.bones : subject_.subject().bones};
  for (const fs::path& video : chosen.sound_videos) start.cameras.push_back({.video = video});
  const auto make = [this, chosen](const Loaded& loaded) {
    const auto work = [chosen, project = loaded.project](const Job& job) {
      const std::vector<PairedTrial> trials = in_order_of(project, chosen);
      take_setup(chosen.subject, project, chosen.rig, std::nullopt, job, OffsetsFor::kRig);
      return put_trials(chosen.subject, trials, chosen.rig, job);
    };
    session_->guarded([&] { change("Adding trials", work); })();
  };
  show_trial_dialog(window_, *session_, start,
                    is_new ? "New Subject: Calibrations and Bones" : "New Rig: Calibrations", make);
}

void SubjectMenu::share_setup() {
  const auto share = [this](OffsetsFor offsets_for) {
    return session_->guarded([this, offsets_for] {
      when_saved([this, offsets_for] {
        change(
            "Changing the trials",
            [file = subject_.subject().file, project = session_->document.project(),
             offsets_for](const Job& job) { return take_setup(file, project, "", "", job, offsets_for); },
            "All trials now have these bones, and those of this rig these cameras.");
      });
    });
  };
  Question question{
      "Give to All Trials",
      "All trials get this trial's bones, and those of its rig get its cameras. They keep their "
      "poses; those that the change outdates are flagged, and Track All Trials tracks them again.",
      {{"Give to All", share(OffsetsFor::kTrial)}}};
  if (!std::ranges::equal(session_->document.content().project.cameras,
                          find_rig(subject_.subject(), subject_.open_trial()->rig).cameras, {},
                          &CameraSource::frame_offset, &CameraSource::frame_offset)) {
    question.text += " Give its frame offsets too only if the cameras were started alike in every trial.";
    question.answers.push_back({"Give with Frame Offsets", share(OffsetsFor::kRig)});
  }
  ask(window_, question);
}

void SubjectMenu::share_arrangement() {
  change_when_saved(
      "Changing the trials",
      [file = subject_.subject().file, trial = subject_.open_trial()->name,
       frame = session_->document.frame()](const Job& job) {
        return save_arrangement(file, trial, frame, job);
      },
      "The search in every trial now starts from this arrangement.");
}

void SubjectMenu::share_correction() {
  change_when_saved(
      "Changing the trials",
      [file = subject_.subject().file, trial = subject_.open_trial()->name](const Job& job) {
        return save_correction(file, trial, job);
      },
      "The trials of this rig now start from this trial's cameras.");
}

void SubjectMenu::reset_selected() {
  const std::string trial = panel_->selected_trial();
  const auto work = [file = subject_.subject().file, trial](const Job& job) {
    Subject subject = read_subject(file, job);
    reset_trial(subject, trial, job);
    return subject;
  };
  ask(window_,
      {"Reset Trial",
       qt(trial) + " gets the subject's bones and cameras in place of its own. It keeps its poses; "
                   "those that the change outdates are flagged.",
       {{"Reset", session_->guarded([this, work] { change_when_saved("Changing the trial", work, ""); })}}});
}

void SubjectMenu::remove_selected() {
  const std::string trial = panel_->selected_trial();
  const auto work = [file = subject_.subject().file, trial](const Job& job) {
    return drop_trials(file, {trial}, job);
  };
  ask(window_,
      {"Remove Trial",
       qt(trial) + " leaves the subject. Its recordings and its project stay on the disk, and come back if "
                   "you add them again.",
       {{"Remove",
         session_->guarded([this, work] { change_when_saved("Changing the subject", work, ""); })}}});
}

}  // namespace bonetrack::ui
