#include "app/study/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <list>
#include <memory>
#include <set>
#include <thread>

#include "app/cli/frame/dispatch.h"
#include "app/study/record.h"
#include "libtracker/base/error.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/platform/process.h"
#include "libtracker/workflows/read_watch.h"

namespace bonetrack::study {
namespace {

namespace fs = std::filesystem;

// A run that is interrupted saves the frames that it has, and these must not pass for a result.
constexpr const char* kPartialPosesName = "partial.tra";
constexpr const char* kPartialReportName = "partial.json";

std::vector<std::string> track_words(const Entry& entry, const Slot& slot) {
  std::vector<std::string> words{own_program().string(), "track", entry.trial.string(),
                                 "--output=" + (entry.folder / kPartialPosesName).string()};
  if (!entry.subject.empty())
    words = {own_program().string(), "subject", entry.subject.string(), "--track-trials",
             "--only=" + entry.name};
  words.push_back("--report=" + (entry.folder / kPartialReportName).string());
  for (const std::string& flag : entry.flags)
    words.push_back(flag == kCalibrationsFlag ? flag + '=' + (entry.folder / kCalibrationsName).string()
                                              : flag);
  words.insert(words.end(), slot.begin(), slot.end());
  return words;
}

/// What follows the label in the last line of the log that starts with one of them.
std::optional<std::string> last_labelled(const fs::path& log, const std::vector<std::string>& labels) {
  std::optional<std::string> found;
  std::ifstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    for (const std::string& label : labels) {
      if (line.starts_with(label)) found = line.substr(label.size());
    }
  }
  return found;
}

std::string cause_of(const Ending& ending, const fs::path& log) {
  if (!ending.abnormal.empty()) return ending.abnormal;
  if (ending.exit_code == cli::kExitInterrupted) return "interrupted";
  return last_labelled(log, {"error: ", "unexpected error: "})
      .value_or(fmt::format("exit code {}; see {}", ending.exit_code, kLogName));
}

/// One trial from its start to its last record, under its lock.
class Run {
 public:
  Run(const Study& study, const Entry& entry, FileLock lock, const Slot& slot)
      : study_(&study),
        entry_(&entry),
        lock_(std::move(lock)),
        record_(written(entry, starting_record(study, entry))),
        child_(track_words(entry, slot), entry.folder / kLogName, &lock_) {}

  [[nodiscard]] const Entry& entry() const { return *entry_; }
  Child& child() { return child_; }

  Record finish(const Ending& ending) {
    const fs::path& folder = entry_->folder;
    record_.exit_code = ending.exit_code;
    const std::optional<std::string> incomplete =
        last_labelled(folder / kLogName, {fmt::format("warning: {}", kIncompleteWarning)});
    if (ending.exit_code == 0 && incomplete) {
      record_.state = State::kFailed;
      record_.exit_code = cli::kExitBadInput;
      record_.message = *incomplete;
    } else if (ending.exit_code == 0) {
      // A subject's trial may have been finished elsewhere, and then has had no run.
      const bool has_run = entry_->subject.empty() || is_present(folder / kPartialReportName);
      if (has_run) add_report(record_, folder / kPartialReportName);
      if (!entry_->subject.empty()) add_project(record_, *study_, *entry_, folder / kPartialPosesName);
      move_file(folder / kPartialPosesName, folder / kPosesName);
      if (has_run) move_file(folder / kPartialReportName, folder / kReportName);
      record_.state = State::kDone;
    } else {
      const bool from_outside = ending.exit_code == cli::kExitInterrupted || ending.from_outside;
      record_.state = from_outside ? State::kCutOff : State::kFailed;
      record_.message = cause_of(ending, folder / kLogName);
    }
    return written(*entry_, record_);
  }

 private:
  static Record written(const Entry& entry, Record record) {
    write_record(entry, record);
    return record;
  }

  const Study* study_;
  const Entry* entry_;
  FileLock lock_;
  Record record_;
  Child child_;
};

class Runner {
 public:
  Runner(const Study& study, const std::function<void(const std::string&)>& note)
      : study_(&study), note_(&note) {
    for (const Entry& entry : study.entries) queue_.push_back(&entry);
  }

  [[nodiscard]] int queued() const { return static_cast<int>(queue_.size()); }

  /// The first trial that needs work and is free, or null.
  std::unique_ptr<Run> start_next(const Slot& slot) {
    std::unique_ptr<Run> run;
    for (auto next = queue_.begin(); next != queue_.end() && !run;) {
      bool is_busy = false;
      contain(**next, [&] { is_busy = !try_start(**next, slot, run); });
      next = is_busy ? std::next(next) : queue_.erase(next);
    }
    return run;
  }

  void finish(Run& run, const Ending& ending) const {
    contain(run.entry(), [&] {
      const Record record = run.finish(ending);
      tell(run.entry(), record.state == State::kDone
                            ? fmt::format("done; {} of {} poses suspect{}{}", record.suspect_poses,
                                          record.poses, record.message.empty() ? "" : "; ", record.message)
                            : fmt::format("{}: {}", name_of(record.state), record.message));
    });
  }

 private:
  /// False if another process has the trial.
  bool try_start(const Entry& entry, const Slot& slot, std::unique_ptr<Run>& run) {
    make_folder(entry.folder);
    std::optional<FileLock> lock = FileLock::take(entry.folder / kLockName);
    if (!lock) {
      if (awaited_.insert(&entry).second) tell(entry, "another process has it; waiting for that");
      return false;
    }
    if (current_record(*study_, entry).state == State::kDone) return true;
    // `track` would keep these, and write an interrupted result beside them.
    for (const char* name : {kPartialPosesName, kPartialReportName}) fs::remove(entry.folder / name);
    run = std::make_unique<Run>(*study_, entry, std::move(*lock), slot);
    return true;
  }

  /// A folder that cannot be written stops only its own trial.
  void contain(const Entry& entry, const std::function<void()>& work) const {
    try {
      work();
    } catch (const std::runtime_error& error) {
      tell(entry, fmt::format("failed: {}", error.what()));
    }
  }

  void tell(const Entry& entry, const std::string& event) const { (*note_)(entry.name + ": " + event); }

  const Study* study_;
  const std::function<void(const std::string&)>* note_;
  std::list<const Entry*> queue_;
  std::set<const Entry*> awaited_;
};

}  // namespace

void run_trials(const Study& study, const std::vector<Slot>& slots, const Job& job,
                const std::function<void(const std::string&)>& note) {
  const int total = static_cast<int>(study.entries.size());
  Runner runner(study, note);
  std::vector<std::unique_ptr<Run>> runs(slots.size());
  for (int shown = -1;; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    int running = 0;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      std::unique_ptr<Run>& run = runs[slot];
      if (const std::optional<Ending> ending = run ? run->child().ending() : std::nullopt) {
        runner.finish(*run, *ending);
        run.reset();
      }
      if (run && job.stopped()) run->child().ask_to_stop();
      if (!run && !job.stopped()) run = runner.start_next(slots[slot]);
      running += run ? 1 : 0;
    }
    const int ended = total - runner.queued() - running;
    if (std::exchange(shown, ended) != ended) job.progress(ended, total);
    if (running == 0 && (runner.queued() == 0 || job.stopped())) return;
  }
}

}  // namespace bonetrack::study
