#include "libtracker/platform/socket.h"
#include "libtracker/platform/windows/sockets.h"
// It needs the types of Winsock.
#include <iphlpapi.h>

namespace bonetrack {
namespace {

using native::handle_of;

/// A client's IPv6 socket, as Java and so MATLAB has, is in this table too when it connects to an IPv4
/// address.
std::optional<DWORD> process_of(const sockaddr_in& client, const sockaddr_in& server) {
  std::vector<std::byte> bytes;
  DWORD status = ERROR_INSUFFICIENT_BUFFER;
  for (DWORD size = 0; status == ERROR_INSUFFICIENT_BUFFER;) {
    bytes.resize(size);
    status = GetExtendedTcpTable(bytes.data(), &size, FALSE, AF_INET, TCP_TABLE_OWNER_PID_CONNECTIONS, 0);
  }
  if (status != NO_ERROR) return std::nullopt;
  const auto* table = reinterpret_cast<const MIB_TCPTABLE_OWNER_PID*>(bytes.data());
  const auto is_at = [](DWORD address, DWORD port, const sockaddr_in& end) {
    return address == end.sin_addr.s_addr && LOWORD(port) == end.sin_port;
  };
  for (const MIB_TCPROW_OWNER_PID& row : std::span(&table->table[0], table->dwNumEntries)) {
    if (is_at(row.dwLocalAddr, row.dwLocalPort, client) && is_at(row.dwRemoteAddr, row.dwRemotePort, server))
      return row.dwOwningPid;
  }
  return std::nullopt;
}

/// The bytes of its user's identifier. Empty if this user may not ask.
std::string user_of(DWORD process_id) {
  const Descriptor process = native::own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process_id));
  HANDLE opened = nullptr;
  if (!process.is_open() || !OpenProcessToken(handle_of(process), TOKEN_QUERY, &opened)) return {};
  const Descriptor token = native::own(opened);
  struct {
    TOKEN_USER user;
    std::byte identifier[SECURITY_MAX_SID_SIZE];
  } answer{};
  DWORD size = 0;
  if (!GetTokenInformation(opened, TokenUser, &answer, sizeof answer, &size)) return {};
  return {static_cast<const char*>(answer.user.User.Sid), GetLengthSid(answer.user.User.Sid)};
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
  const std::optional<DWORD> process = process_of(client, server);
  const std::string user = process ? user_of(*process) : "";
  return !user.empty() && user == user_of(GetCurrentProcessId());
}

}  // namespace bonetrack
