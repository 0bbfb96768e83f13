#include "libtracker/platform/system.h"

#include <fcntl.h>
#include <io.h>
#include <process.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "libtracker/base/strings.h"
#include "libtracker/platform/windows/win32.h"
// It needs the types of windows.h.
#include <winternl.h>

// Windows' shells hand on *.tra as it is. This has MinGW's start-up code expand it.
extern "C" {
int _dowildcard = -1;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
}

namespace bonetrack {
namespace {

/// The manifest asks for long paths, but Windows grants that only where an administrator has allowed them.
/// The loader keeps its decision in this bit of the process's own block, from Windows 10 1703 on.
void allow_long_paths() {
  constexpr BYTE kLongPathAware = 0x80;
  PROCESS_BASIC_INFORMATION process{};
  if (NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &process, sizeof process,
                                nullptr) == 0)
    process.PebBaseAddress->Reserved2[0] |= kLongPathAware;
}

/// The console outlives the program, and gets it back.
const UINT kFormerCodePage = GetConsoleOutputCP();

void prepare_streams() {
  SetConsoleOutputCP(CP_UTF8);
  // Results are the same bytes as on Linux, also when they are redirected.
  for (std::FILE* stream : {stdout, stderr}) {
    if (_fileno(stream) >= 0) _setmode(_fileno(stream), _O_BINARY);
  }
  // Windows' C library would hold back what goes to a log or a pipe.
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  DWORD mode = 0;
  if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode))
    SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/// Stands in for Windows' own last handler, which calls ExitProcess.
BOOL WINAPI exit_on_console_event(DWORD /*event*/) {
  exit_at_once(static_cast<int>(STATUS_CONTROL_C_EXIT));
}

}  // namespace

void prepare_program() {
  SetConsoleCtrlHandler(exit_on_console_event, TRUE);
  allow_long_paths();
  prepare_streams();
  // An empty drive or a missing library is an error to report, and not a box that waits for a click.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX);
}

void exit_program(int code) {
  _cexit();
  std::fflush(nullptr);  // Wine's _cexit does not.
  exit_at_once(code);
}

// ExitProcess kills the other threads and then unloads the DLLs. If a thread was just starting or ending, it
// dies with a lock of MinGW's thread library, for which GCC's library then waits for ever.
void exit_at_once(int code) {
  SetConsoleOutputCP(kFormerCodePage);
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(code));
  std::abort();
}

std::string processor_name() {
  std::array<char, 128> name{};
  DWORD size = name.size();
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", "ProcessorNameString",
               RRF_RT_REG_SZ, nullptr, name.data(), &size);
  return std::string(trimmed(name.data()));
}

std::size_t installed_memory_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

std::filesystem::path cache_folder() {
  const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");
  if (folder == nullptr || *folder == L'\0') return {};
  return std::filesystem::path(folder) / "bonetrack" / "cache";
}

double thread_processor_seconds() {
  std::array<FILETIME, 4> times{};
  auto& [created, ended, in_kernel, in_program] = times;
  GetThreadTimes(GetCurrentThread(), &created, &ended, &in_kernel, &in_program);
  const auto seconds = [](const FILETIME& time) {
    return 1e-7 * static_cast<double>(std::uint64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime);
  };
  return seconds(in_kernel) + seconds(in_program);
}

void lower_thread_priority() {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

bool standard_error_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

bool print_or_show(std::FILE* stream, const std::string& text) {
  if (GetFileType(GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE)) != FILE_TYPE_UNKNOWN)
    return std::fputs(text.c_str(), stream) >= 0;
  return MessageBoxA(nullptr, text.c_str(), "Bonetrack", stream == stdout ? MB_OK : MB_ICONERROR) != 0;
}

}  // namespace bonetrack
