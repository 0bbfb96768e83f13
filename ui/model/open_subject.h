// The subject that the window has open: its trials' states, and the queue that tracks them.
#pragma once

#include <set>

#include "libtracker/workflows/subject_trials.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

/// It is used on the document's thread, and knows the trials only by their files. So the queue never touches
/// the document: a result reaches an open trial as any other program's does.
class OpenSubject {
 public:
  struct Row {
    std::optional<TrialStatus> status{};  ///< Unset until its files have been read.
    std::string failure{};                ///< Of its last run.
    std::string warnings{};               ///< Of the same.
  };

  explicit OpenSubject(Session& session);
  OpenSubject(const OpenSubject&) = delete;
  OpenSubject& operator=(const OpenSubject&) = delete;
  ~OpenSubject();

  /// Called when anything here has changed, other than the progress.
  std::function<void()> on_change;
  /// Called when the queue has saved a result in this track of this project.
  std::function<void(const std::filesystem::path& project, const std::string& track)> on_tracked;

  /// Another subject, none, or the same after a change. The queue goes on with the same.
  void show(Subject subject);
  [[nodiscard]] bool is_open() const { return !subject_.file.empty(); }
  [[nodiscard]] const Subject& subject() const { return subject_; }
  [[nodiscard]] Row row(const std::string& trial) const;
  /// Null if the document is none of its trials.
  [[nodiscard]] const SubjectTrial* open_trial() const;
  /// The first trial after the open one, going round, that has suspect poses to review.
  [[nodiscard]] const SubjectTrial* next_to_review() const;

  /// Reads what has changed on the disk, off this thread.
  void look();
  /// Every row shows what the last look has found.
  [[nodiscard]] bool is_settled() const { return looks_ == 0; }

  /// Tracks each trial that needs it, one after the other, on a thread and a device of its own.
  void start_queue();
  /// The trial that is under way is given up, and the finished ones are kept.
  void stop_queue();
  [[nodiscard]] bool is_queue_running() const { return !running_.empty(); }
  [[nodiscard]] bool is_queue_stopping() const { return is_queue_running() && !goes_on_; }
  [[nodiscard]] const std::string& running_trial() const { return running_; }
  [[nodiscard]] bool is_queued(const std::string& trial) const;
  /// Of the running trial, in 0..1.
  [[nodiscard]] double progress() const { return progress_; }

 private:
  using Versions = std::vector<std::optional<FileVersion>>;
  struct Result;

  void post(std::function<void()> call) const;
  void changed() const;
  void read_rows(const Subject& known, const std::map<std::string, Versions>& seen,
                 const std::stop_token& stop);
  void run_next();
  void run(const Subject& subject, const SubjectTrial& trial, const gpu::DeviceChoice& choice,
           const std::stop_token& stop);
  void finish(const Result& result);
  [[nodiscard]] std::string summary() const;

  Session* session_;
  Subject subject_;
  mutable std::optional<std::pair<std::filesystem::path, const SubjectTrial*>> open_;
  std::map<std::string, Row> rows_;
  std::map<std::string, Versions> seen_;  ///< Of the files that each row's status comes from.
  int looks_ = 0;
  std::stop_source looking_;

  std::string running_;
  bool goes_on_ = false;
  std::set<std::string> tried_;  ///< Since the queue was started, or the subject changed.
  std::atomic<double> progress_ = 0;
  std::stop_source tracking_;
  DeviceSlot device_;

  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
  Worker reader_;
  Worker queue_;
};

}  // namespace bonetrack::ui
