#pragma once

#include <atomic>

#include "libtracker/base/job.h"
#include "libtracker/workflows/tools.h"
#include "ui/model/device_slot.h"
#include "ui/model/document.h"
#include "ui/model/worker.h"

namespace bonetrack::ui {

/// Something for the user to read. A hint passes by itself; the others stay until they are closed.
struct Notice {
  enum class Level : std::uint8_t { kHint, kAdvice, kWarning, kError };

  Level level = Level::kHint;
  std::string text{};
  std::string offer{};  ///< The label of a button that calls `accept`; empty for none.
  std::function<void()> accept{};
  std::function<void()> discard{};  ///< If set, a second button throws away what is offered.
};

/// What workflows have warned of, each once.
struct Warnings {
  std::vector<std::string> all{};

  /// A job that adds to these, which must outlive it.
  [[nodiscard]] Job job();
  /// As sentences, one on each line.
  [[nodiscard]] std::string text() const;
};

struct Outcome {
  std::string error{};
  bool cancelled = false;

  [[nodiscard]] bool succeeded() const { return error.empty() && !cancelled; }
};

/// A long piece of work. Its warnings and its failure become notices.
struct Task {
  std::string title{};
  std::function<void(const Tools&)> work{};    ///< On the job thread; it must not touch the document.
  std::function<void(const Outcome&)> done{};  ///< On the document's thread, however the work ended.
  std::function<void()> resume{};              ///< After a device has failed. Unset: the task starts again.
};

/// The document with the threads that work for it. The owner must make no posted call once this is gone.
class Session {
 public:
  explicit Session(Post poster, OpenDevice opener = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { cancel(); }

  Document document;
  const Post post;
  const OpenDevice open_device;
  std::function<void(const Notice&)> on_notice;
  /// Called before a script replaces a document that has unsaved work.
  std::function<void()> on_displaced;
  /// Next Suspect calls it when no suspect pose lies after the current one, before going round to the trial's
  /// start. True means that it has been handled. Announce kStatus after setting it, as it enables the
  /// command.
  std::function<bool()> on_no_suspect_ahead;

  void say(const Notice& notice) const;
  void hint(const std::string& text) const { say({.text = text}); }
  /// One notice, if there are any.
  void warn(const Warnings& warnings) const;
  /// Calls `action`, and says what it throws. Returns whether it ran to its end.
  bool attempt(const std::function<void()>& action, Notice::Level level = Notice::Level::kHint) const;
  /// `action` for a later call, which shows what it throws as an error.
  [[nodiscard]] std::function<void()> guarded(const std::function<void()>& action) const;

  [[nodiscard]] const gpu::DeviceChoice& device_choice() const { return device_choice_; }
  /// For the views at once, and for every task that starts from now on.
  void choose_device(const gpu::DeviceChoice& choice);
  /// Says that a device has failed, and offers the CPU unless that was the one.
  void report_device_failure(const std::string& cause, std::function<void()> resume);

  /// One task runs at a time: throws InputError if another does.
  void start(Task task);
  void require_idle() const;
  void cancel() { stop_.request_stop(); }
  [[nodiscard]] bool is_busy() const { return !task_title_.empty(); }
  [[nodiscard]] bool is_cancelling() const { return is_busy() && stop_.stop_requested(); }
  [[nodiscard]] const std::string& task_title() const { return task_title_; }
  /// What the task is doing now, such as "Searching for radius"; its title unless it has said.
  [[nodiscard]] std::string activity() const;
  /// For a task's work, on its own thread. Empty goes back to the title.
  void set_activity(std::string activity);
  /// In 0..1, and 0 until the task has said.
  [[nodiscard]] double progress() const { return progress_; }

  /// For saves, which must not wait for a task. What is given is done before the session ends.
  Worker& disk() { return disk_; }
  /// For what dialogs look up, and for watching the file.
  Worker& lookups() { return lookups_; }

 private:
  void run(const Task& task, const gpu::DeviceChoice& choice, const std::stop_token& stop);

  gpu::DeviceChoice device_choice_;
  DeviceSlot device_;
  std::string task_title_;
  mutable std::mutex activity_mutex_;
  std::string activity_;
  std::atomic<double> progress_ = 0;
  std::stop_source stop_;
  Worker disk_;
  Worker lookups_;
  Worker jobs_;
};

/// A message of the library as a sentence for the window, where the command line's flags mean nothing.
std::string as_sentence(std::string message);

/// The message of what `action` throws; empty if it throws nothing.
std::string failure_of(const std::function<void()>& action);

}  // namespace bonetrack::ui
