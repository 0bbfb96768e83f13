#include "tests/support/program.h"

#include "libtracker/platform/windows/win32.h"

namespace bonetrack::test {

using native::handle_of;

// NOLINTNEXTLINE(performance-unnecessary-value-param): the other systems change their copy.
void RunningProgram::start(std::vector<std::string> words) {
  const Descriptor out = open_to_write(streams_ / "out");
  const Descriptor err = open_to_write(streams_ / "err");
  native::Started started =
      native::start_process(words, {.output = handle_of(out), .errors = handle_of(err)});
  process_ = static_cast<int>(started.id);
  handle_ = std::move(started.process);
}

void RunningProgram::interrupt() const {
  native::request_stop_of(process_);
}

void RunningProgram::kill() const {
  TerminateProcess(handle_of(handle_), STATUS_CONTROL_C_EXIT);
}

int RunningProgram::wait_for_exit() const {
  WaitForSingleObject(handle_of(handle_), INFINITE);
  DWORD code = 0;
  GetExitCodeProcess(handle_of(handle_), &code);
  return static_cast<int>(code);
}

/// Wine starts the host's programs in the current folder, but cannot wait for them.
bool run_in_shell(const std::filesystem::path& folder, const std::string& command) {
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder);
  native::start_process({R"(Z:\bin\sh)", "-c", command + "; echo $? >.running && mv .running .status"}, {});
  std::filesystem::current_path(before);
  for (int waited = 0; waited < 6000 && !std::filesystem::exists(folder / ".status"); ++waited) Sleep(20);
  const bool has_succeeded = file_content(folder / ".status") == "0\n";
  std::filesystem::remove(folder / ".status");
  return has_succeeded;
}

}  // namespace bonetrack::test
