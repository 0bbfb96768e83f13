// What BSD sockets and Winsock do differently; see windows/sockets.h for the other side.
#pragma once

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <span>
#include <system_error>

#include "libtracker/platform/descriptor.h"

namespace bonetrack::native {

constexpr int kSendFlags = MSG_NOSIGNAL;
/// A server that has just ended leaves its port free.
constexpr bool kListenerReusesAddress = true;

inline Descriptor own_socket(int socket) {
  return Descriptor(socket);
}

inline Descriptor tcp_socket() {
  return own_socket(socket(AF_INET, SOCK_STREAM, 0));
}

inline void never_block(const Descriptor& socket) {
  fcntl(socket.descriptor(), F_SETFL, O_NONBLOCK);
  fcntl(socket.descriptor(), F_SETFD, FD_CLOEXEC);
}

inline std::error_code socket_error() {
  return {errno, std::generic_category()};
}

inline bool should_try_again() {
  return errno == EAGAIN || errno == EINTR;
}

inline pollfd awaited(const Descriptor& socket, int event) {
  return {socket.descriptor(), static_cast<short>(event), 0};
}

inline void wait_for_any(std::span<pollfd> events, int milliseconds) {
  poll(events.data(), events.size(), milliseconds);
}

}  // namespace bonetrack::native
