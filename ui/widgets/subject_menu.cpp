#include "ui/widgets/subject_menu.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QMenuBar>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "ui/model/files.h"
#include "ui/model/key_edits.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/trial_files.h"
#include "ui/widgets/trials_panel.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

constexpr int kSubjectWatchMs = 1500;
constexpr int kRecountMs = 150;
constexpr int kTrialsPanelWidth = 220;

QMenu* menu_holding(const QAction* action) {
  for (QObject* owner : action->associatedObjects()) {
    if (auto* menu = qobject_cast<QMenu*>(owner)) return menu;
  }
  throw std::logic_error("a command is in no menu");
}

}  // namespace

SubjectMenu::SubjectMenu(QMainWindow& window, Session& session, Commands& commands, TrialFiles& files)
    : window_(&window), session_(&session), commands_(&commands), files_(&files), subject_(session) {
  add_commands();
  add_panel();
  files.on_subject = [this](const fs::path& file) { open(file); };
  files.is_of_subject = [this] { return subject_.open_trial() != nullptr; };
  subject_.on_change = [this] { refresh(); };
  subject_.on_tracked = [this](const fs::path& project, const std::string& track) {
    if (!is_same_file(project, session_->document.file())) return;
    // The user may have begun to place bones meanwhile, and then stays in that track.
    const NamedTrack& shown = session_->document.content().track();
    files_->expect_change(shown.has_keys() && shown.name != track
                              ? "The queue has tracked this trial, beside your keys. Choose the track '" +
                                    track + "' in the timeline."
                              : "The queue has tracked this trial.");
  };
  QObject::connect(&watch_, &QTimer::timeout, &watch_, [this] {
    if (subject_.is_settled()) subject_.look();
  });
  watch_.start(kSubjectWatchMs);
  pause_.setSingleShot(true);
  QObject::connect(&pause_, &QTimer::timeout, panel_, &TrialsPanel::refresh);
  subscriptions_ = {session.document.observe(kStatus,
                                             [this] {
                                               if (subject_.is_open()) pause_.start(kRecountMs);
                                             }),
                    session.document.observe(kOpened, [this] {
                      panel_->refresh();
                      if (const SubjectTrial* trial = subject_.open_trial()) panel_->select(trial->name);
                    })};
}

SubjectMenu::~SubjectMenu() {
  session_->on_no_suspect_ahead = {};
  delete dock_;
}

void SubjectMenu::add_commands() {
  const auto is_open = [this] { return subject_.is_open(); };
  const auto is_idle = [this] { return subject_.is_open() && !session_->is_busy(); };
  const auto has_trials = [this] { return !subject_.subject().trials.empty() && !session_->is_busy(); };
  const auto has_open_trial = [this] { return subject_.open_trial() != nullptr && !session_->is_busy(); };
  const auto has_selected = [this] {
    return panel_ != nullptr && !panel_->selected_trial().empty() && !session_->is_busy();
  };
  auto* menu = new QMenu("&Subject", window_);
  window_->menuBar()->insertMenu(menu_holding((*commands_)["joints"])->menuAction(), menu);
  commands_->add(
      menu,
      {{"new_subject", "New S&ubject…", "Ctrl+Alt+N", "folder", "Make a subject from a folder of recordings",
        [this] { choose_folder({}); }, [this] { return !session_->is_busy(); }},
       {"add_recordings", "&Add Recordings…", "Ctrl+Alt+A", "add", "Add the trials of a folder",
        [this] { choose_folder(subject_.subject()); }, is_idle},
       {},
       {"track_trials", "&Track All Trials", "F6", "track_all",
        "Track each trial that needs it, while you work on the others",
        [this] { when_saved([this] { subject_.start_queue(); }); },
        [this] {
          return !subject_.subject().trials.empty() && !subject_.is_queue_running() &&
                 !session_->document.is_tracking();
        }},
       {"cancel_queue", "&Cancel the Queue", "Shift+F6", "close",
        "Stop tracking trials; the finished ones are kept", [this] { subject_.stop_queue(); },
        [this] { return subject_.is_queue_running(); }},
       {"next_trial", "&Next Trial", "Ctrl+PgDown", "", "Save this trial and open the next",
        [this] { step(1); }, has_trials},
       {"previous_trial", "&Previous Trial", "Ctrl+PgUp", "", "Save this trial and open the one before",
        [this] { step(-1); }, has_trials},
       {},
       {"share_setup", "Give These &Bones and Cameras to All Trials…", "F7", "",
        "The subject takes this trial's bones, and its rig this trial's cameras", [this] { share_setup(); },
        has_open_trial},
       {"share_arrangement", "Save This Frame's A&rrangement", "F8", "",
        "The search in every trial starts with the bones lying as they do here",
        [this] { share_arrangement(); }, has_open_trial},
       {"share_correction", "Save This Trial's Camera C&orrection", "F9", "",
        "Every trial of this rig starts with the cameras as they were corrected here",
        [this] { share_correction(); }, has_open_trial},
       {},
       {"reset_trial", "R&eset Trial…", "Shift+F7", "",
        "Give the selected trial the subject's settings in place of its own", [this] { reset_selected(); },
        has_selected},
       {"remove_trial", "Re&move Trial…", "Shift+F8", "",
        "Take the selected trial out of the subject; its project stays on the disk",
        [this] { remove_selected(); }, has_selected},
       {},
       {"trials_panel", "Trials Panel", "Ctrl+5", "", "Show or hide the list of trials",
        [this] { dock_->setVisible(dock_->isHidden()); }, is_open,
        [this] { return dock_ != nullptr && !dock_->isHidden(); }},
       {"close_subject", "C&lose Subject", "Ctrl+Shift+W", "", "Go back to the start page",
        [this] { close(); }, is_idle}});
  menu_holding((*commands_)["open"])->insertAction((*commands_)["open"], (*commands_)["new_subject"]);
}

void SubjectMenu::add_panel() {
  panel_ = new TrialsPanel(*session_, subject_, *commands_);
  panel_->on_chosen = [this](const std::string& trial) {
    const SubjectTrial* open = subject_.open_trial();
    if (open == nullptr || open->name != trial)
      session_->attempt([&] { go_to(trial); }, Notice::Level::kAdvice);
    commands_->refresh();
  };
  // It is outside the layout that each project stores, so that it stays in its place from trial to trial.
  dock_ = new QDockWidget(window_);
  dock_->setObjectName("Trials");
  dock_->setFeatures(QDockWidget::NoDockWidgetFeatures);
  dock_->setWidget(panel_);
  window_->addDockWidget(Qt::LeftDockWidgetArea, dock_);
  dock_->hide();
}

void SubjectMenu::refresh() {
  if (subject_.is_open() != static_cast<bool>(session_->on_no_suspect_ahead)) {
    session_->on_no_suspect_ahead = {};
    if (subject_.is_open()) session_->on_no_suspect_ahead = [this] { return review_next_trial(); };
    dock_->setVisible(subject_.is_open());
    window_->resizeDocks({dock_}, {std::max(kTrialsPanelWidth, window_->width() / 7)}, Qt::Horizontal);
  }
  dock_->setWindowTitle(qt(subject_.subject().file.filename()).replace("&", "&&"));
  panel_->refresh();
  if (const SubjectTrial* open = subject_.open_trial(); open != nullptr && panel_->selected_trial().empty())
    panel_->select(open->name);
  commands_->refresh();
}

void SubjectMenu::leave_queue(const Then& then) {
  if (!subject_.is_queue_running() || subject_.is_queue_stopping()) return then();
  ask(window_,
      {"Trials Are Being Tracked",
       "The finished trials are saved. " + qt(subject_.running_trial()) + " will start afresh the next time.",
       {{"Stop Tracking", session_->guarded([this, then] {
           subject_.stop_queue();
           then();
         })}}});
}

void SubjectMenu::when_saved(const Then& then) {
  const Document& document = session_->document;
  if (subject_.open_trial() == nullptr || !document.is_modified()) return then();
  // Edits may be made while the save is under way.
  files_->save(session_->guarded([this, then] {
    subject_.look();
    session_->document.has_edits() ? when_saved(then) : then();
  }));
}

void SubjectMenu::open(const fs::path& file) {
  session_->require_idle();
  leave_queue([this, file] {
    when_saved(
        [this, file] { change("Loading", [file](const Job& job) { return read_subject(file, job); }); });
  });
}

void SubjectMenu::change(const std::string& title, const Change& work, const std::string& done) {
  const auto changed = std::make_shared<Subject>();
  const auto warnings = std::make_shared<Warnings>();
  const auto tell = [this, warnings, done] {
    session_->warn(*warnings);
    if (!done.empty()) session_->say({Notice::Level::kAdvice, done});
    if (done.empty() && !subject_.subject().trials.empty() && !subject_.is_queue_running())
      session_->hint("Track All Trials tracks in the background, and N goes through the suspect poses.");
  };
  const auto first = std::make_shared<std::string>();
  const auto show = [this, changed, first, tell](const Outcome& outcome) {
    if (!outcome.error.empty()) return;
    const bool is_another = changed->file != subject_.subject().file;
    const SubjectTrial* open = subject_.open_trial();
    const Project before = open != nullptr ? stated_project(subject_.subject(), *open) : Project{};
    subject_.show(*changed);
    files_->remember(changed->file);
    open = subject_.open_trial();
    // A trial that has followed is opened again, as its bones may be others.
    const bool is_stale = open != nullptr && !is_another && stated_project(*changed, *open) != before &&
                          !session_->document.has_edits();
    const bool needs_one =
        open == nullptr && !first->empty() && (is_another || !session_->document.is_open());
    if (!is_stale && !needs_one) return tell();
    go_to(is_stale ? open->name : *first, [this, tell] { session_->post(tell); });
  };
  const auto run = [changed, first, warnings, work](const Tools&) {
    *changed = work(warnings->job());
    const auto sound = std::ranges::find_if(changed->trials, [&](const SubjectTrial& trial) {
      const TrialStatus status = trial_status(*changed, trial);
      return status.state != TrialState::kFailed || status.poses > 0;
    });
    if (sound != changed->trials.end()) *first = sound->name;
  };
  session_->start({title, run, show});
}

void SubjectMenu::change_when_saved(const std::string& title, const Change& work, const std::string& done) {
  when_saved([this, title, work, done] { change(title, work, done); });
}

void SubjectMenu::go_to(const std::string& name, const Then& then) {
  session_->require_idle();
  const Then open = [this, name, then] {
    const auto read = [subject = subject_.subject(), name](const Job& job) {
      const Snapshot snapshot = trial_snapshot(subject, find_trial(subject, name), job);
      return Loaded{.project = snapshot->project, .snapshot = snapshot};
    };
    panel_->select(name);
    open_document(*session_, {.read = read, .then = then});
  };
  subject_.open_trial() != nullptr ? when_saved(open) : files_->leave(open);
}

void SubjectMenu::step(int by) {
  const std::vector<SubjectTrial>& trials = subject_.subject().trials;
  // From the selected one, so that a trial which cannot be opened is passed.
  const auto selected = std::ranges::find(trials, panel_->selected_trial(), &SubjectTrial::name);
  const auto index = selected == trials.end() ? 0 : selected - trials.begin() + by + std::ssize(trials);
  go_to(trials[index % trials.size()].name);
}

bool SubjectMenu::review_next_trial() {
  const Document& document = session_->document;
  if (document.is_open() && subject_.open_trial() == nullptr) return false;
  if (document.is_open() && suspect_count(document) == 0 && show_first_suspect()) return true;
  if (const SubjectTrial* next = subject_.next_to_review(); next != nullptr && !session_->is_busy()) {
    go_to(next->name, [this] { session_->post([this] { show_first_suspect(); }); });
    return true;
  }
  if (suspect_count(document) > 0 || session_->is_busy()) return false;
  when_saved([this] {
    const auto is_unfinished = [this](const SubjectTrial& trial) {
      const std::optional<TrialStatus> status = subject_.row(trial.name).status;
      return status && status->needs_tracking();
    };
    session_->hint(subject_.is_queue_running() ||
                           std::ranges::any_of(subject_.subject().trials, is_unfinished)
                       ? "No suspect pose is left in the trials that are tracked so far."
                       : "No suspect pose is left in any tracked trial.");
  });
  return true;
}

bool SubjectMenu::show_first_suspect() {
  Document& document = session_->document;
  const Project& project = document.content().project;
  const auto result = std::ranges::find(project.tracks, result_track_of(project), &NamedTrack::name);
  if (result == project.tracks.end() || session_->is_busy()) return false;
  for (const PoseReport& report : result->reports()) {
    if (!report.suspect() || report.frame >= document.frame_count()) continue;
    document.switch_track(static_cast<int>(result - project.tracks.begin()));
    document.set_bone(report.bone);
    document.set_frame(report.frame);
    on_suspect_shown();
    session_->hint("This is " + panel_->selected_trial() +
                   ". Drag the bone near its place and press C, or press A if it is right as it is.");
    return true;
  }
  return false;
}

void SubjectMenu::close() {
  leave_queue([this] {
    when_saved([this] {
      if (subject_.open_trial() != nullptr) session_->document.close();
      subject_.show({});
    });
  });
}

}  // namespace bonetrack::ui
