// What Winsock and BSD sockets do differently; see posix/sockets.h for the other side.
#pragma once

#include <span>

#include "libtracker/platform/windows/win32.h"

using socklen_t = int;

namespace bonetrack::native {

constexpr int kSendFlags = 0;
/// Windows frees the port of a server that has ended by itself, and this option would take that of a live
/// one.
constexpr bool kListenerReusesAddress = false;

inline Descriptor own_socket(SOCKET socket) {
  return Descriptor(static_cast<Descriptor::Native>(socket),
                    [](Descriptor::Native open) { closesocket(open); });
}

inline Descriptor tcp_socket() {
  WSADATA ignored;
  WSAStartup(MAKEWORD(2, 2), &ignored);
  return own_socket(
      WSASocketW(AF_INET, SOCK_STREAM, 0, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT));
}

inline void never_block(const Descriptor& socket) {
  u_long on = 1;
  ioctlsocket(socket.descriptor(), FIONBIO, &on);
}

inline std::error_code socket_error() {
  const int number = WSAGetLastError();
  if (number == WSAEADDRINUSE) return std::make_error_code(std::errc::address_in_use);
  return {number, std::system_category()};
}

inline bool should_try_again() {
  return WSAGetLastError() == WSAEWOULDBLOCK;
}

inline pollfd awaited(const Descriptor& socket, int event) {
  return {static_cast<SOCKET>(socket.descriptor()), static_cast<short>(event), 0};
}

inline void wait_for_any(std::span<pollfd> events, int milliseconds) {
  WSAPoll(events.data(), events.size(), milliseconds);
}

}  // namespace bonetrack::native
