#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <optional>
#include <sstream>
#include <vector>

#include "libtracker/platform/socket.h"

namespace bonetrack {

#ifdef __linux__

namespace {

/// An end of a connection as the kernel's tables spell it.
std::string table_address(const sockaddr_in& address, bool in_ipv6) {
  constexpr std::uint32_t kMappedMark = 0xFFFF;
  return fmt::format("{}{:08X}:{:04X}", in_ipv6 ? fmt::format("{:016X}{:08X}", 0, htonl(kMappedMark)) : "",
                     address.sin_addr.s_addr, ntohs(address.sin_port));
}

std::optional<std::string> owner_in_table(bool ipv6, const sockaddr_in& client, const sockaddr_in& server) {
  enum Column : std::uint8_t { kLocal = 1, kRemote = 2, kUser = 7, kInode = 9 };
  const std::string local = table_address(client, ipv6);
  const std::string remote = table_address(server, ipv6);
  std::ifstream table(ipv6 ? "/proc/net/tcp6" : "/proc/net/tcp");
  for (std::string line; std::getline(table, line);) {
    std::istringstream words(line);
    const std::vector<std::string> cells{std::istream_iterator<std::string>(words), {}};
    // A socket that was already closed has no inode, and is listed as root's.
    if (cells.size() > kInode && cells[kLocal] == local && cells[kRemote] == remote && cells[kInode] != "0")
      return cells[kUser];
  }
  return std::nullopt;
}

}  // namespace

bool Connection::is_from_own_user() const {
  sockaddr_in client{};
  sockaddr_in server{};
  socklen_t size = sizeof client;
  if (getpeername(socket_.descriptor(), reinterpret_cast<sockaddr*>(&client), &size) != 0 ||
      getsockname(socket_.descriptor(), reinterpret_cast<sockaddr*>(&server), &size) != 0) {
    return false;
  }
  // A table that changes while it is read can skip a row. Java, and so MATLAB, connects from an IPv6 socket.
  constexpr int kTries = 6;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    if (const auto owner = owner_in_table(attempt % 2 == 1, client, server))
      return *owner == std::to_string(geteuid());
  }
  return false;
}

#else

bool Connection::is_from_own_user() const {
  return true;
}

#endif

}  // namespace bonetrack
