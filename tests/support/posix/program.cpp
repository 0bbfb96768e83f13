#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "libtracker/platform/shell_word.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): not every system's headers have it.

namespace bonetrack::test {

void RunningProgram::start(std::vector<std::string> words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, 1, (streams_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&streams, 2, (streams_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawn(&process_, pointers.front(), &streams, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + words.front());
}

void RunningProgram::interrupt() const {
  if (process_ != 0) ::kill(process_, SIGINT);
}

void RunningProgram::kill() const {
  ::kill(process_, SIGKILL);
}

int RunningProgram::wait_for_exit() const {
  int status = 0;
  if (waitpid(process_, &status, 0) < 0) return -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

bool run_in_shell(const std::filesystem::path& folder, const std::string& command) {
  return std::system(("cd " + shell_word(folder) + " && " + command).c_str()) == 0;
}

}  // namespace bonetrack::test
