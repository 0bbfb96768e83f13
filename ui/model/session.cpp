#include "ui/model/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/error.h"
#include "libtracker/base/error.h"

namespace bonetrack::ui {

Job Warnings::job() {
  return {.on_warning = [this](const std::string& warning) {
    if (std::ranges::find(all, warning) == all.end()) all.push_back(warning);
  }};
}

std::string Warnings::text() const {
  constexpr std::size_t kMostShown = 20;
  std::string lines;
  for (std::size_t i = 0; i < std::min(all.size(), kMostShown); ++i)
    lines += (i == 0 ? "" : "\n") + as_sentence(all[i]);
  if (all.size() > kMostShown) lines += fmt::format("\nand {} more", all.size() - kMostShown);
  return lines;
}

std::string as_sentence(std::string message) {
  constexpr std::string_view kJudge = "`bonetrack judge`";
  if (const std::size_t at = message.find(kJudge); at != std::string::npos)
    message.replace(at, kJudge.size(), "Check Poses");
  constexpr std::string_view kAnatomy = "`bonetrack anatomy`";
  if (const std::size_t at = message.find(kAnatomy); at != std::string::npos)
    message.replace(at, kAnatomy.size(), "the Analyse menu");
  const std::size_t flag = message.find(" --");
  const std::size_t clause = flag == std::string::npos ? flag : message.rfind("; ", flag);
  if (clause != std::string::npos && message.find('\n', clause) == std::string::npos) message.erase(clause);
  const std::string first_word = message.substr(0, message.find(' '));
  if (!first_word.empty() && first_word.find_first_of("/\\.:_") == std::string::npos && message[0] >= 'a' &&
      message[0] <= 'z')
    message[0] = static_cast<char>(message[0] - 'a' + 'A');
  return message;
}

std::string failure_of(const std::function<void()>& action) {
  try {
    action();
    return {};
  } catch (const std::bad_alloc&) {
    return "There is not enough memory; close other programs, or crop the volumes.";
  } catch (const std::exception& error) {
    return as_sentence(error.what());
  }
}

Session::Session(Post poster, OpenDevice opener)
    : post(std::move(poster)), open_device(std::move(opener)), device_(open_device) {}

void Session::say(const Notice& notice) const {
  if (on_notice) on_notice(notice);
}

void Session::warn(const Warnings& warnings) const {
  if (!warnings.all.empty()) say({Notice::Level::kWarning, warnings.text()});
}

std::function<void()> Session::guarded(const std::function<void()>& action) const {
  return [this, action] { attempt(action, Notice::Level::kError); };
}

bool Session::attempt(const std::function<void()>& action, Notice::Level level) const {
  const std::string failure = failure_of(action);
  if (!failure.empty()) say({level, failure});
  return failure.empty();
}

void Session::choose_device(const gpu::DeviceChoice& choice) {
  device_choice_ = choice;
  document.announce(kView | kStatus);
}

void Session::report_device_failure(const std::string& cause, std::function<void()> resume) {
  Notice notice{Notice::Level::kError,
                "The device has failed: " + cause + "\nYour work is kept. Settings lists the other devices."};
  if (device_choice_.backend != gpu::Backend::kCpu) {
    notice.offer = "Go on with the CPU";
    notice.accept = [this, resume = std::move(resume)] {
      choose_device({.backend = gpu::Backend::kCpu});
      if (resume) attempt(resume, Notice::Level::kError);
    };
  }
  say(notice);
}

void Session::require_idle() const {
  if (is_busy()) throw InputError(task_title_ + " is under way; wait for it, or cancel it with Esc.");
}

std::string Session::activity() const {
  const std::scoped_lock lock(activity_mutex_);
  return activity_.empty() ? task_title_ : activity_;
}

void Session::set_activity(std::string activity) {
  const std::scoped_lock lock(activity_mutex_);
  activity_ = std::move(activity);
}

void Session::start(Task task) {
  require_idle();
  task_title_ = task.title;
  set_activity({});
  progress_ = 0;
  stop_ = {};
  jobs_.submit([this, task = std::move(task), choice = device_choice_, stop = stop_.get_token()] {
    run(task, choice, stop);
  });
  document.announce(kStatus);
}

void Session::run(const Task& task, const gpu::DeviceChoice& choice, const std::stop_token& stop) {
  Warnings warnings;
  const Tools tools{{[this](int done, int total) { progress_ = 1.0 * done / std::max(total, 1); },
                     warnings.job().on_warning, stop},
                    [&]() -> gpu::Device& { return device_.get(choice); }};
  bool device_failed = false;
  Outcome outcome{failure_of([&] {
    try {
      task.work(tools);
    } catch (const gpu::DeviceError&) {
      device_failed = true;
      device_.close();
      throw;
    }
  })};
  outcome.cancelled = stop.stop_requested();
  post([this, task, outcome, warnings, device_failed] {
    task_title_.clear();
    if (task.done) attempt([&] { task.done(outcome); }, Notice::Level::kError);
    warn(warnings);
    if (device_failed) {
      report_device_failure(outcome.error, task.resume ? task.resume : [this, task] { start(task); });
    } else if (!outcome.error.empty()) {
      say({Notice::Level::kError, outcome.error});
    }
    document.announce(kStatus);
  });
}

}  // namespace bonetrack::ui
