#include "libtracker/platform/socket.h"

#include <array>
#include <system_error>
#include <vector>

#ifdef _WIN32
#include "libtracker/platform/windows/sockets.h"
#else
#include "libtracker/platform/posix/sockets.h"
#endif

namespace bonetrack {
namespace {

void switch_on(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.descriptor(), level, option, reinterpret_cast<const char*>(&on), sizeof on);
}

}  // namespace

Connection::Connection(Descriptor socket) : socket_(std::move(socket)) {
  native::never_block(socket_);
  switch_on(socket_, IPPROTO_TCP, TCP_NODELAY);
}

Connection::Received Connection::receive() const {
  std::array<char, 8192> buffer{};
  const auto count = recv(socket_.descriptor(), buffer.data(), buffer.size(), 0);
  if (count < 0) return {.broken = !native::should_try_again()};
  return {.bytes = std::string(buffer.data(), count), .ended = count == 0};
}

std::optional<std::size_t> Connection::send(std::string_view bytes) const {
  const auto count = ::send(socket_.descriptor(), bytes.data(), bytes.size(), native::kSendFlags);
  if (count >= 0) return count;
  return native::should_try_again() ? std::optional<std::size_t>(0) : std::nullopt;
}

Listener::Listener(int port) : socket_(native::tcp_socket()) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (native::kListenerReusesAddress) switch_on(socket_, SOL_SOCKET, SO_REUSEADDR);
  native::never_block(socket_);
  if (bind(socket_.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(socket_.descriptor(), SOMAXCONN) != 0)
    throw std::system_error(native::socket_error());
}

int Listener::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(socket_.descriptor(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

std::optional<Connection> Listener::accept() const {
  Descriptor accepted = native::own_socket(::accept(socket_.descriptor(), nullptr, nullptr));
  if (!accepted.is_open()) return std::nullopt;
  return Connection(std::move(accepted));
}

void Listener::wait(std::span<const Awaited> connections, std::chrono::milliseconds longest) const {
  std::vector<pollfd> events{native::awaited(socket_, POLLIN)};
  for (const auto& [connection, to_send] : connections)
    events.push_back(native::awaited(connection->socket_, to_send ? POLLOUT : POLLIN));
  native::wait_for_any(events, static_cast<int>(longest.count()));
}

}  // namespace bonetrack
