#pragma once

#include <functional>
#include <string>

#include "libtracker/autoscoper/request.h"
#include "libtracker/base/job.h"
#include "libtracker/platform/socket.h"

namespace bonetrack {

/// The socket protocol's listener, on the loopback address only.
class Server {
 public:
  using Answer = std::function<std::string(const Request&)>;

  /// Port 0 takes any free one. Throws InputError if the port cannot be had.
  explicit Server(int port);

  [[nodiscard]] int port() const;

  /// Serves until the job is stopped. Several clients may be connected; their requests are answered one at a
  /// time, on the calling thread.
  void run(const Answer& answer, const Job& job) const;

 private:
  Listener listener_;
};

}  // namespace bonetrack
