#include "libtracker/platform/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "libtracker/base/error.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char** environ;
#endif

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

std::string cause(int number) {
  return std::generic_category().message(number);
}

}  // namespace

Child::Child(std::vector<std::string> words, const fs::path& log, const FileLock* lock) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t index = 0; index < words.size(); ++index) pointers[index] = words[index].data();
  const Descriptor output = log.empty() ? Descriptor(-1) : open_to_write(log, true);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (lock != nullptr) posix_spawn_file_actions_adddup2(&actions, lock->descriptor(), STDIN_FILENO);
  // Our standard output is kept for results.
  const int target = log.empty() ? STDERR_FILENO : output.descriptor();
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, target, stream);
  // A parent may have left it ignored, and the exit code would then be lost.
  std::signal(SIGCHLD, SIG_DFL);
  const int refused = posix_spawnp(&id_, pointers.front(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (refused != 0) throw InputError(words.front(), "cannot be run: " + cause(refused));
}

Child::~Child() {
  if (ending_) return;
  kill(id_, SIGKILL);
  wait();
}

std::optional<Ending> Child::ending() {
  reap(false);
  return ending_;
}

Ending Child::wait() {
  while (!ending_) reap(true);
  return *ending_;
}

void Child::ask_to_stop() {
  if (!ending_ && !std::exchange(asked_, true)) kill(id_, SIGTERM);
}

void Child::reap(bool waits) {
  int status = 0;
  if (ending_ || waitpid(id_, &status, waits ? 0 : WNOHANG) != id_) return;
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  ending_ = {.exit_code = signal != 0 ? 128 + signal : WEXITSTATUS(status),
             .abnormal = signal != 0 ? "ended by signal " + std::to_string(signal) : "",
             .from_outside = signal == SIGINT || signal == SIGTERM || signal == SIGKILL || signal == SIGHUP};
}

fs::path own_program() {
#ifdef __APPLE__
  std::uint32_t size = PATH_MAX;
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return fs::canonical(path.c_str());
#else
  return fs::read_symlink("/proc/self/exe");
#endif
}

}  // namespace bonetrack
