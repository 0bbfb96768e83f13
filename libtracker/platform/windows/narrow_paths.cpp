// GCC's library gives a path's narrow text as UTF-8, but before version 14 it reads narrow text as Latin-1,
// through this function. The linker takes ours first, so that any text becomes the path that it names.
#include <locale>

#include "libtracker/platform/windows/win32.h"

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 14
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
std::codecvt_base::result std::codecvt<wchar_t, char, std::mbstate_t>::do_in(
    std::mbstate_t&, const char* from, const char* from_end, const char*& from_next, wchar_t* to,
    wchar_t* to_end, wchar_t*& to_next) const {
  const int room = static_cast<int>(to_end - to);
  const int count =
      room > 0 ? MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to, room) : 0;
  from_next = count > 0 ? from_end : from;
  to_next = to + count;
  return from_next == from_end ? ok : partial;
}
#endif
