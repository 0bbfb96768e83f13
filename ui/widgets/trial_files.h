#pragma once

#include <QWidget>

#include "ui/model/saving.h"
#include "ui/widgets/autosave.h"

namespace bonetrack::ui {

/// Opening, saving and leaving trials, with the questions that keep work from being lost.
class TrialFiles {
 public:
  TrialFiles(Session& session, QWidget* window);

  /// Called before the project is saved, and when the list of recent trials or of leftovers has changed.
  std::function<void()> on_saving;
  std::function<void()> on_lists_changed;
  /// Opens a subject's file.
  std::function<void(const std::filesystem::path&)> on_subject;
  /// Whether the document is a trial of the open subject, which then stands for it among the recent files.
  std::function<bool()> is_of_subject;

  /// Calls `then` once the user has saved the open trial or given it up.
  void leave(const std::function<void()>& then);
  void open(const std::filesystem::path& file, const std::filesystem::path& poses = {});
  void choose_and_open();
  void open_demo();
  void new_trial(const std::vector<BoneSource>& bones = {});
  void edit_trial();
  void close_trial();
  void locate_files();
  void save(const std::function<void()>& then = {});
  void save_as(const std::function<void()>& then = {});
  /// Merges what other programs have saved, or asks. It is also done every second.
  void look_at_file() { watch_.look(); }
  /// The same for a change that the user has asked for, and that needs no more than this hint.
  void expect_change(const std::string& hint) { watch_.expect(hint); }
  /// Puts it first among the recent files.
  void remember(const std::filesystem::path& path);
  void recover(const Leftover& leftover);
  void discard(const Leftover& leftover);
  /// The user has agreed to end the program.
  void forget() { autosave_.forget(); }

  static QStringList recent();

 private:
  void write(const std::filesystem::path& file, const std::function<void()>& then);
  void write_as(const std::filesystem::path& suggestion, const std::function<void()>& then);
  void ask_about(const Conflict& conflict, const std::function<void()>& then);
  void ask_for_missing_files();
  void remember_trial();
  void opened();
  void offer(const Leftover& leftover, const QString& text);

  Session* session_;
  QWidget* window_;
  Autosave autosave_;
  FileWatch watch_;
  QTimer watch_timer_;
  Subscription subscription_;
};

/// The file's name, for a title.
QString trial_title(const std::filesystem::path& file);
/// A name for something made from the trial: beside it, with this ending.
std::filesystem::path beside_trial(const Document& document, const std::string& ending);

}  // namespace bonetrack::ui
