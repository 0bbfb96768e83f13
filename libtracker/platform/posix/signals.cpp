#include "libtracker/platform/signals.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>

#include "libtracker/platform/descriptor.h"

namespace bonetrack {
namespace {

using Handler = void (*)(int);

// A signal handler can reach nothing but a global, and may not request a stop itself.
std::atomic<bool> signalled{false};

void note_signal(int /*number*/) {
  signalled = true;
}

/// Unlike SIG_IGN, it is not handed down to child processes.
void do_nothing(int /*number*/) {}

void handle_stop_requests(Handler handler) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

void handle_unless_ignored(int number, Handler handler) {
  struct sigaction old{};
  if (sigaction(number, nullptr, &old) == 0 && old.sa_handler != SIG_IGN) std::signal(number, handler);
}

/// A pipe's reader, such as `tee`, ends with its terminal, so after a signal a broken pipe counts as gone
/// too.
void drop_output_that_has_gone() {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    pollfd state{stream, POLLOUT, 0};
    if (poll(&state, 1, 0) != 1 || (state.revents & (signalled ? POLLHUP | POLLERR : POLLHUP)) == 0) continue;
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    dup2(nowhere.descriptor(), stream);
  }
}

void watch(const std::stop_token& finished, std::stop_source* stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any wake;
  const auto pause = [&] {
    wake.wait_for(lock, finished, std::chrono::milliseconds(20), [] { return false; });
    drop_output_that_has_gone();
  };
  while (!signalled) {
    if (finished.stop_requested()) return;
    pause();
  }
  drop_output_that_has_gone();
  stop->request_stop();
  // `timeout` and job schedulers signal a process and then its group, which is one request and not two.
  for (int pauses = 0; pauses < 10; ++pauses) pause();
  handle_stop_requests(SIG_DFL);
  while (!finished.stop_requested()) pause();
}

}  // namespace

StopSignals::StopSignals() {
  signalled = false;
  handle_stop_requests(note_signal);
  handle_unless_ignored(SIGHUP, note_signal);
  handle_unless_ignored(SIGPIPE, do_nothing);
  watcher_ = std::jthread(watch, &stop_);
}

StopSignals::~StopSignals() {
  handle_stop_requests(SIG_DFL);
  // Both the shell and the system report a terminal's closing, and the second report must not end the save.
  if (signalled) return;
  handle_unless_ignored(SIGHUP, SIG_DFL);
  handle_unless_ignored(SIGPIPE, SIG_DFL);
}

}  // namespace bonetrack
