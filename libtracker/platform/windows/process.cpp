#include "libtracker/platform/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "libtracker/base/error.h"
#include "libtracker/platform/paths.h"
#include "libtracker/platform/windows/win32.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;
using native::handle_of;

/// A process gets one line, which its C library splits. Backslashes are special only before a quote.
std::wstring command_line_of(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "\"" : " \"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\') += '"';
  }
  return fs::path(line).native();
}

/// A copy that a child can inherit. Where there is no such stream, the child reads nothing and writes
/// nowhere.
Descriptor inheritable(HANDLE stream) {
  const Descriptor nowhere =
      native::open_file("NUL", GENERIC_READ | GENERIC_WRITE, native::kShareAll, OPEN_EXISTING);
  const bool is_absent = stream == nullptr || stream == INVALID_HANDLE_VALUE;
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), is_absent ? handle_of(nowhere) : stream, GetCurrentProcess(), &copy, 0,
                  TRUE, DUPLICATE_SAME_ACCESS);
  return native::own(copy);
}

Ending ending_of(DWORD code) {
  constexpr int kInterrupted = 130;
  constexpr DWORD kHighest = 255;
  if (code == STATUS_CONTROL_C_EXIT) return {kInterrupted, "interrupted", true};
  if (code > kHighest) return {kHighest, fmt::format("crashed with code {:#X}", code)};
  return {static_cast<int>(code)};
}

}  // namespace

native::Started native::start_process(const std::vector<std::string>& words, const Streams& streams) {
  const std::array copies{inheritable(streams.input), inheritable(streams.output),
                          inheritable(streams.errors)};
  std::array<HANDLE, 3> handles{};
  std::ranges::transform(copies, handles.begin(), [](const Descriptor& copy) { return handle_of(copy); });

  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> attributes(size);
  STARTUPINFOEXW start{};
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles.data(),
                            sizeof handles, nullptr, nullptr);
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  start.StartupInfo.hStdInput = handles[0];
  start.StartupInfo.hStdOutput = handles[1];
  start.StartupInfo.hStdError = handles[2];

  PROCESS_INFORMATION made{};
  std::wstring line = command_line_of(words);
  const bool has_started =
      CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, EXTENDED_STARTUPINFO_PRESENT, nullptr,
                     nullptr, &start.StartupInfo, &made) != 0;
  const std::error_code error = last_error();
  DeleteProcThreadAttributeList(start.lpAttributeList);
  if (!has_started) throw InputError(words.front(), "cannot be run: " + error.message());
  CloseHandle(made.hThread);
  return {own(made.hProcess), made.dwProcessId};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the other systems change their copy.
Child::Child(std::vector<std::string> words, const fs::path& log, const FileLock* lock) {
  const Descriptor output = log.empty() ? Descriptor(-1) : open_to_write(log, true);
  // Our standard output is kept for results.
  const HANDLE target = log.empty() ? GetStdHandle(STD_ERROR_HANDLE) : handle_of(output);
  const HANDLE input = lock != nullptr ? handle_of(lock->descriptor()) : GetStdHandle(STD_INPUT_HANDLE);
  native::Started started = native::start_process(words, {input, target, target});
  handle_ = std::move(started.process);
  id_ = static_cast<int>(started.id);
}

Child::~Child() {
  if (ending_) return;
  TerminateProcess(handle_of(handle_), STATUS_CONTROL_C_EXIT);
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
  if (ending_ || std::exchange(asked_, true)) return;
  if (!native::request_stop_of(id_)) TerminateProcess(handle_of(handle_), STATUS_CONTROL_C_EXIT);
}

void Child::reap(bool waits) {
  if (ending_ || WaitForSingleObject(handle_of(handle_), waits ? INFINITE : 0) != WAIT_OBJECT_0) return;
  DWORD code = 0;
  GetExitCodeProcess(handle_of(handle_), &code);
  ending_ = ending_of(code);
}

}  // namespace bonetrack
