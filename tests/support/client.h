#pragma once

#include <string>
#include <string_view>

#include "libtracker/platform/descriptor.h"

namespace bonetrack::test {

/// A connection to a port of the loopback address. Throws std::system_error if nothing listens there.
class Client {
 public:
  explicit Client(int port);

  void send(std::string_view bytes) const;
  /// What has arrived, which may be nothing.
  [[nodiscard]] std::string receive() const;

 private:
  Descriptor socket_;
};

}  // namespace bonetrack::test
