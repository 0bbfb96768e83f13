#include "libtracker/platform/signals.h"

#include <atomic>

#include "libtracker/platform/windows/win32.h"

namespace bonetrack {
namespace {

using native::handle_of;

std::atomic<bool> key_was_pressed{false};

/// Windows cannot send Ctrl-C to a single process, so every request goes through this event.
std::wstring stop_event_name(DWORD process_id) {
  return L"Local\\bonetrack-stop-" + std::to_wstring(process_id);
}

/// Windows calls it on a thread of its own, and ends the process if it returns false.
BOOL WINAPI on_console_event(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  if (is_key && key_was_pressed.exchange(true)) return FALSE;
  if (!native::request_stop_of(GetCurrentProcessId())) return FALSE;
  // When its console closes, a process has until this returns, or for about five seconds, to save and exit.
  if (!is_key) Sleep(INFINITE);
  return TRUE;
}

void watch(const std::stop_token& finished, const Descriptor& requested, std::stop_source* stop) {
  constexpr DWORD kPauseMs = 10;
  // It goes on after a request: while the event exists, a parent that asks too does not end this process.
  for (; !finished.stop_requested(); Sleep(kPauseMs)) {
    if (WaitForSingleObject(handle_of(requested), 0) == WAIT_OBJECT_0) stop->request_stop();
  }
}

}  // namespace

bool native::request_stop_of(DWORD process_id) {
  const Descriptor event = own(OpenEventW(EVENT_MODIFY_STATE, FALSE, stop_event_name(process_id).c_str()));
  return event.is_open() && SetEvent(handle_of(event));
}

StopSignals::StopSignals() {
  key_was_pressed = false;
  const std::wstring name = stop_event_name(GetCurrentProcessId());
  watcher_ = std::jthread(watch, native::own(CreateEventW(nullptr, TRUE, FALSE, name.c_str())), &stop_);
  // It is never taken off: that would wait for a running call, and the one for a closed console does not
  // return.
  [[maybe_unused]] static const BOOL kIsHandled = SetConsoleCtrlHandler(on_console_event, TRUE);
}

StopSignals::~StopSignals() = default;

}  // namespace bonetrack
