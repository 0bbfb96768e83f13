#include "libtracker/platform/system.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>

namespace bonetrack {

void prepare_program() {
  std::signal(SIGXFSZ, SIG_IGN);
}

void exit_program(int code) {
  std::exit(code);
}

void exit_at_once(int code) {
  std::_Exit(code);
}

std::string processor_name() {
  constexpr std::string_view kKey = "model name";
  std::ifstream stream("/proc/cpuinfo");
  for (std::string line; std::getline(stream, line);) {
    const std::size_t start = line.find_first_not_of(": \t", kKey.size());
    if (line.starts_with(kKey) && start != std::string::npos) return line.substr(start);
  }
  return {};
}

std::size_t installed_memory_bytes() {
  return static_cast<std::size_t>(std::max(sysconf(_SC_PHYS_PAGES), 0L) * sysconf(_SC_PAGESIZE));
}

std::filesystem::path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", ""}, {"HOME", ".cache"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / below / "bonetrack";
  }
  return {};
}

double thread_processor_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void lower_thread_priority() {
#ifdef __linux__  // Elsewhere this would reach the whole process.
  constexpr int kNicerBy = 5;
  const auto thread = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kNicerBy);
#endif
}

bool standard_error_is_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

bool print_or_show(std::FILE* stream, const std::string& text) {
  return std::fputs(text.c_str(), stream) >= 0;
}

}  // namespace bonetrack
