#pragma once

#include <string>

#include "app/cli/frame/progress.h"
#include "libtracker/base/job.h"
#include "libtracker/platform/signals.h"

namespace bonetrack::cli {

/// A Job that only prints warnings, on standard error. It suits loading, which Ctrl-C may simply end.
Job warnings_job();

/// A Job that shows progress and warnings on standard error. While it lives, StopSignals request its stop
/// token. Only one may live at a time.
class TerminalJob {
 public:
  /// `activity` labels the progress, as "Tracking" does.
  explicit TerminalJob(std::string activity);
  TerminalJob(const TerminalJob&) = delete;
  TerminalJob& operator=(const TerminalJob&) = delete;
  ~TerminalJob();

  [[nodiscard]] const Job& job() const { return job_; }
  /// Prints a line on standard error without garbling the bar.
  void note(const std::string& line);

 private:
  ProgressDisplay display_;
  StopSignals signals_;
  Job job_;
};

}  // namespace bonetrack::cli
