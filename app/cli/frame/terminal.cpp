#include "app/cli/frame/terminal.h"

#include <chrono>
#include <cstdio>

#include "libtracker/platform/system.h"

namespace bonetrack::cli {
namespace {

void show(const std::string& text) {
  std::fputs(text.c_str(), stderr);
}

}  // namespace

Job warnings_job() {
  return {.on_warning = [](const std::string& message) { show("warning: " + message + '\n'); }};
}

TerminalJob::TerminalJob(std::string activity) : display_(std::move(activity), standard_error_is_terminal()) {
  job_.stop = signals_.token();
  job_.on_warning = [this](const std::string& message) { note("warning: " + message); };
  job_.on_progress = [this](int done, int total) {
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    show(display_.update(done, total, now.count()));
  };
}

TerminalJob::~TerminalJob() {
  show(display_.clear());
}

void TerminalJob::note(const std::string& line) {
  show(display_.clear() + line + '\n');
}

}  // namespace bonetrack::cli
