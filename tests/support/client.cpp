#include "tests/support/client.h"

#include <algorithm>

#ifdef _WIN32
#include "libtracker/platform/windows/sockets.h"
#else
#include "libtracker/platform/posix/sockets.h"
#endif

namespace bonetrack::test {

Client::Client(int port) : socket_(native::tcp_socket()) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (connect(socket_.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw std::system_error(native::socket_error());
  native::never_block(socket_);
#ifdef _WIN32
  // Wine knows a socket's process only once that has used it.
  char peeked = 0;
  recv(socket_.descriptor(), &peeked, 1, MSG_PEEK);
#endif
}

void Client::send(std::string_view bytes) const {
  ::send(socket_.descriptor(), bytes.data(), bytes.size(), native::kSendFlags);
}

std::string Client::receive() const {
  std::string bytes(256, '\0');
  bytes.resize(std::max<std::ptrdiff_t>(recv(socket_.descriptor(), bytes.data(), bytes.size(), 0), 0));
  return bytes;
}

}  // namespace bonetrack::test
