#pragma once

#include <QTimer>

#include "ui/model/open_subject.h"
#include "ui/widgets/recordings_dialog.h"

class QDockWidget;
class QMainWindow;

namespace bonetrack::ui {

class Commands;
class TrialFiles;
class TrialsPanel;

/// What the user does with a subject: the Subject menu, the Trials panel, and going from trial to trial.
class SubjectMenu {
 public:
  /// The window must have its File and Analyse menus.
  SubjectMenu(QMainWindow& window, Session& session, Commands& commands, TrialFiles& files);
  SubjectMenu(const SubjectMenu&) = delete;
  SubjectMenu& operator=(const SubjectMenu&) = delete;
  ~SubjectMenu();

  /// Called when Next Suspect has gone to a pose of another trial.
  std::function<void()> on_suspect_shown;

  [[nodiscard]] const OpenSubject& subject() const { return subject_; }
  void open(const std::filesystem::path& file);
  /// Asks for the recordings of a subject, or of a new one, which has no file and may have bones.
  void choose_folder(const Subject& subject);
  /// To the open subject, or else to a new one.
  void add_recordings(const std::filesystem::path& folder);
  /// Calls `then` at once if the queue is idle, and else if the user agrees to stop it.
  void leave_queue(const std::function<void()>& then);

 private:
  using Then = std::function<void()>;
  using Change = std::function<Subject(const Job&)>;

  void add_commands();
  void add_panel();
  void refresh();
  void pair(const Subject& subject, const std::filesystem::path& folder);
  void take(const ChosenRecordings& chosen);
  void choose_setup(const ChosenRecordings& chosen);
  /// Runs it as a task, shows the subject that it gives with one of its trials, and says `done`.
  void change(const std::string& title, const Change& work, const std::string& done = {});
  /// A change that is made from the open trial's file, or that reaches it.
  void change_when_saved(const std::string& title, const Change& work, const std::string& done);
  void when_saved(const Then& then);
  void go_to(const std::string& name, const Then& then = {});
  void step(int by);
  bool review_next_trial();
  /// In the track that is the open trial's result. False if that has none.
  bool show_first_suspect();
  void share_setup();
  void share_arrangement();
  void share_correction();
  void reset_selected();
  void remove_selected();
  void close();

  QMainWindow* window_;
  Session* session_;
  Commands* commands_;
  TrialFiles* files_;
  OpenSubject subject_;
  QDockWidget* dock_ = nullptr;
  TrialsPanel* panel_ = nullptr;
  QTimer watch_;
  QTimer pause_;
  std::vector<Subscription> subscriptions_;
};

}  // namespace bonetrack::ui
