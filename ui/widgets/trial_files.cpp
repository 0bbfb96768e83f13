#include "ui/widgets/trial_files.h"

#include <QApplication>
#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>
#include <ranges>

#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/workflows/project_edits.h"
#include "ui/model/files.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/dialogs.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

constexpr int kMostRecent = 10;
constexpr int kMostConflictsShown = 8;
constexpr int kWatchMs = 1000;

}  // namespace

QString trial_title(const fs::path& file) {
  return file.empty() ? "Untitled" : qt(file.filename());
}

fs::path beside_trial(const Document& document, const std::string& ending) {
  return (document.file().empty() ? fs::path("untitled") : fs::path(document.file()).replace_extension()) +=
         ending;
}

TrialFiles::TrialFiles(Session& session, QWidget* window)
    : session_(&session),
      window_(window),
      autosave_(session),
      watch_(session),
      subscription_(session.document.observe(kLoaded, [this, last = -1]() mutable {
        const int opening = session_->document.opening();
        // After the other observers, one of which clears the last trial's notices.
        session_->post([this, is_new = std::exchange(last, opening) != opening] {
          ask_for_missing_files();
          if (is_new) opened();
        });
      })) {
  // A dialog's fields and a drag hold on to the content that they began with.
  watch_.must_wait = [] {
    return QApplication::activeModalWidget() != nullptr || QApplication::mouseButtons() != Qt::NoButton;
  };
  watch_.on_conflict = [this](const Conflict& conflict) { ask_about(conflict, {}); };
  QObject::connect(&watch_timer_, &QTimer::timeout, &watch_timer_, [this] { look_at_file(); });
  watch_timer_.start(kWatchMs);
  session.on_displaced = [this] {
    session_->post([this, left = autosave_.set_aside()] {
      QTimer::singleShot(0, window_, [this, left] {
        offer(left, "Another trial was opened, and unsaved work on %1 has been set aside.");
      });
    });
  };
}

QStringList TrialFiles::recent() {
  return QSettings().value("recent").toStringList();
}

void TrialFiles::remember_trial() {
  remember(is_of_subject() ? fs::path() : session_->document.file());
}

void TrialFiles::remember(const fs::path& path) {
  const QString file = qt(path);
  if (!file.isEmpty()) {
    QStringList files = recent();
    files.removeAll(file);
    files.prepend(file);
    QSettings().setValue("recent", QStringList(files.mid(0, kMostRecent)));
  }
  on_lists_changed();
}

void TrialFiles::ask_for_missing_files() {
  const std::vector<fs::path> missing = missing_files(session_->document.content().project);
  if (missing.empty()) return;
  const std::string others =
      missing.size() == 1 ? " is" : " and " + std::to_string(missing.size() - 1) + " more are";
  session_->say(
      {Notice::Level::kWarning,
       utf8_from_path(missing.front()) + others + " missing. The tracks are kept. Where did the files go?",
       "Locate…", session_->guarded([this] { locate_files(); })});
}

void TrialFiles::opened() {
  const Document& document = session_->document;
  remember_trial();
  if (document.is_modified() || document.file().empty()) return;
  for (const Leftover& left : Autosave::leftovers()) {
    if (QFileInfo(left.original) != QFileInfo(qt(document.file()))) continue;
    offer(left, "Unsaved work on %1 was left behind at " +
                    QLocale().toString(left.time, QLocale::ShortFormat) + ".");
    break;
  }
}

void TrialFiles::offer(const Leftover& leftover, const QString& text) {
  session_->say({Notice::Level::kAdvice, text.arg(trial_title(path_of(leftover.original))).toStdString(),
                 "Recover", session_->guarded([this, leftover] { recover(leftover); }),
                 [this, leftover] { discard(leftover); }});
}

void TrialFiles::recover(const Leftover& leftover) {
  session_->require_idle();
  leave([this, leftover] { autosave_.recover(leftover); });
}

void TrialFiles::discard(const Leftover& leftover) {
  ask(window_,
      {"Discard Unsaved Work",
       "The unsaved work on " + trial_title(path_of(leftover.original)) + " will be deleted for good.",
       {{"Discard", [this, leftover] {
           Autosave::discard(leftover);
           on_lists_changed();
         }}}});
}

void TrialFiles::leave(const std::function<void()>& then) {
  const Document& document = session_->document;
  const std::function<void()> go_on = session_->guarded(then);
  if (!document.is_modified()) {
    go_on();
    return;
  }
  // Edits may be made while the save is under way.
  const auto saved = [this, then, go_on] { session_->document.has_edits() ? leave(then) : go_on(); };
  ask(window_, {"Unsaved Work",
                "Save the changes to " + trial_title(document.file()) + "?",
                {{"Save", [this, saved] { save(saved); }}, {"Don't Save", go_on}}});
}

void TrialFiles::open(const fs::path& file, const fs::path& poses) {
  if (is_subject_name(file)) return on_subject(file);
  session_->require_idle();
  leave([this, file, poses] {
    open_document(*session_,
                  {.read = [file](const Job& job) { return read_trial_file(file, job); },
                   .then =
                       [this, poses] {
                         if (!poses.empty())
                           session_->post(session_->guarded([this, poses] { show_poses(*session_, poses); }));
                       }});
  });
}

void TrialFiles::choose_and_open() {
  ask_path(
      window_,
      {PathQuestion::Kind::kOpen, "Open", "Trials and subjects (*.bonetrack *.cfg *.subject);;All files (*)"},
      [this](const fs::path& file) { session_->guarded([&] { open(file); })(); });
}

void TrialFiles::open_demo() {
  leave([this] {
    const fs::path folder =
        path_of(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)) / "demo";
    open_document(*session_,
                  {.read = [folder](const Job& job) { return read_demo(folder, job); },
                   .then =
                       [this] {
                         session_->post([this] {
                           session_->say({Notice::Level::kAdvice,
                                          "This is a synthetic wrist. Track All finds its bones; the track "
                                          "called Truth holds the right answer."});
                         });
                       }});
  });
}

void TrialFiles::new_trial(const std::vector<BoneSource>& bones) {
  leave([this, bones] { show_trial_dialog(window_, *session_, {.bones = bones}); });
}

void TrialFiles::edit_trial() {
  show_edit_trial_dialog(window_, *session_);
}

void TrialFiles::close_trial() {
  leave([this] { session_->document.close(); });
}

void TrialFiles::locate_files() {
  ask_path(window_,
           {PathQuestion::Kind::kFolder,
            "Choose the Folder That Now Holds the Files",
            {},
            session_->document.file()},
           [this](const fs::path& folder) { session_->guarded([&] { relink_trial(*session_, folder); })(); });
}

void TrialFiles::ask_about(const Conflict& conflict, const std::function<void()>& then) {
  const Document& document = session_->document;
  QString text = trial_title(document.file());
  if (conflict.parts.empty()) {
    text +=
        " may have been changed since this work was left unsaved.\n\nIf its bones are the same, the poses of "
        "both are kept. Choose whose count where they differ; a locked key stays either way. The frame rate "
        "and all settings of the cameras and bones are those of the version that you choose.";
  } else if (conflict.is_whole()) {
    text +=
        " has been changed by another program, and its cameras or bones differ from yours.\n\nThe two cannot "
        "be joined: the version that you do not choose is lost, with its tracks.";
  } else {
    text += " has been changed by another program. Its version and yours disagree on:\n";
    for (const std::string& part : conflict.parts | std::views::take(kMostConflictsShown))
      text += "\n  •  " + qt(part);
    if (std::ssize(conflict.parts) > kMostConflictsShown)
      text += QString("\n  •  and %1 more").arg(std::ssize(conflict.parts) - kMostConflictsShown);
    text +=
        "\n\nThe other changes of both are kept. Choose whose count here; a key that you have just locked "
        "stays either way.";
  }
  text += " Or save your version as a copy, and leave the file as it is.";
  // The first answer loses nothing, as the question may come while the user is pressing keys.
  ask(window_, {"File Has Changed",
                text,
                {{"Save a Copy…",
                  [this, then] { write_as(beside_trial(session_->document, "_copy.bonetrack"), then); }},
                 {"Take Theirs", [conflict] { conflict.resolve(Side::kTheirs); }},
                 {"Keep Mine", [conflict] { conflict.resolve(Side::kOurs); }}}});
}

void TrialFiles::write(const fs::path& file, const std::function<void()>& then) {
  on_saving();
  save_document(*session_, {file,
                            [this, then] {
                              remember_trial();
                              if (then) then();
                              look_at_file();
                            },
                            [this, then](const Conflict& conflict) { ask_about(conflict, then); }});
}

void TrialFiles::save(const std::function<void()>& then) {
  const fs::path file = session_->document.file();
  is_project_name(file) ? write(file, then) : save_as(then);
}

void TrialFiles::save_as(const std::function<void()>& then) {
  write_as(beside_trial(session_->document, ".bonetrack"), then);
}

void TrialFiles::write_as(const fs::path& suggestion, const std::function<void()>& then) {
  ask_path(window_,
           {PathQuestion::Kind::kSave, "Save Project", "Bonetrack projects (*.bonetrack)", suggestion},
           [this, then](const fs::path& chosen) {
             // The dialog adds no extension to a name such as "walk.v2", and has not asked about the longer
             // name.
             const fs::path file = is_project_name(chosen) ? chosen : fs::path(chosen) += ".bonetrack";
             if (file == chosen || !is_present(file)) {
               write(file, then);
               return;
             }
             ask(window_, {"Save Project",
                           trial_title(file) + " exists.",
                           {{"Replace It", [this, file, then] { write(file, then); }}}});
           });
}

}  // namespace bonetrack::ui
