#pragma once

#include <stop_token>
#include <thread>

namespace bonetrack {

/// For programs, never for the library itself; only one may live at a time. While it lives, Ctrl-C, SIGTERM
/// and the closing of the terminal request a stop, and a second Ctrl-C or SIGTERM ends the process. Under
/// `nohup` the terminal's closing stops nothing. What is printed to a terminal that has gone is dropped, so
/// that the work can still be saved. On Windows, Ctrl-Break and Child::ask_to_stop stand for SIGTERM.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::jthread watcher_;
};

}  // namespace bonetrack
