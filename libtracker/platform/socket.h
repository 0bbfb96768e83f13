// TCP on the loopback address. Only `Listener::wait` ever waits.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "libtracker/platform/descriptor.h"

namespace bonetrack {

class Connection {
 public:
  struct Received {
    std::string bytes{};
    bool ended = false;  ///< The other end will send no more, but may still listen.
    bool broken = false;
  };

  /// Some of what has arrived, which may be nothing.
  [[nodiscard]] Received receive() const;
  /// How many of the bytes were taken; empty if the connection is broken.
  [[nodiscard]] std::optional<std::size_t> send(std::string_view bytes) const;
  /// Whether the other end belongs to this process's user. Only Linux and Windows tell; elsewhere it is
  /// always true.
  [[nodiscard]] bool is_from_own_user() const;

 private:
  friend class Listener;
  explicit Connection(Descriptor socket);

  Descriptor socket_;
};

class Listener {
 public:
  struct Awaited {
    const Connection* connection = nullptr;
    bool to_send = false;  ///< Or else to receive.
  };

  /// Port 0 takes any free one. Throws std::system_error.
  explicit Listener(int port);

  [[nodiscard]] int port() const;
  /// Empty if no client is waiting.
  [[nodiscard]] std::optional<Connection> accept() const;
  /// Returns when a client is waiting, when one of the connections is ready, or after `longest`.
  void wait(std::span<const Awaited> connections, std::chrono::milliseconds longest) const;

 private:
  Descriptor socket_;
};

}  // namespace bonetrack
