#include "libtracker/platform/socket.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <vector>

namespace bonetrack {
namespace {

void switch_on(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.descriptor(), level, option, &on, sizeof on);
}

void never_block(const Descriptor& socket) {
  fcntl(socket.descriptor(), F_SETFL, O_NONBLOCK);
  fcntl(socket.descriptor(), F_SETFD, FD_CLOEXEC);
}

bool try_again() {
  return errno == EAGAIN || errno == EINTR;
}

}  // namespace

Connection::Connection(Descriptor socket) : socket_(std::move(socket)) {
  never_block(socket_);
  switch_on(socket_, IPPROTO_TCP, TCP_NODELAY);
}

Connection::Received Connection::receive() const {
  std::array<char, 8192> buffer{};
  const ssize_t count = recv(socket_.descriptor(), buffer.data(), buffer.size(), 0);
  if (count < 0) return {.broken = !try_again()};
  return {.bytes = std::string(buffer.data(), count), .ended = count == 0};
}

std::optional<std::size_t> Connection::send(std::string_view bytes) const {
  const ssize_t count = ::send(socket_.descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (count >= 0) return count;
  return try_again() ? std::optional<std::size_t>(0) : std::nullopt;
}

Listener::Listener(int port) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  switch_on(socket_, SOL_SOCKET, SO_REUSEADDR);
  never_block(socket_);
  if (bind(socket_.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(socket_.descriptor(), SOMAXCONN) != 0)
    throw std::system_error(errno, std::generic_category());
}

int Listener::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(socket_.descriptor(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

std::optional<Connection> Listener::accept() const {
  Descriptor accepted(::accept(socket_.descriptor(), nullptr, nullptr));
  if (accepted.descriptor() < 0) return std::nullopt;
  return Connection(std::move(accepted));
}

void Listener::wait(std::span<const Awaited> connections, std::chrono::milliseconds longest) const {
  std::vector<pollfd> events{{socket_.descriptor(), POLLIN, 0}};
  for (const auto& [connection, to_send] : connections)
    events.push_back({connection->socket_.descriptor(), static_cast<short>(to_send ? POLLOUT : POLLIN), 0});
  poll(events.data(), events.size(), static_cast<int>(longest.count()));
}

}  // namespace bonetrack
