#include "app/server/server.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <vector>

#include "libtracker/base/error.h"

namespace bonetrack {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMaxClients = 64;
constexpr std::string_view kFailure{"\0", 1};

/// Any web page can make the user's browser send to this port, with a body of the page's choice.
bool is_from_browser(std::string_view bytes) {
  return std::ranges::any_of(std::array{"GET /", "POST /", "HEAD /", "OPTIONS /"},
                             [&](const char* start) { return bytes.starts_with(start); });
}

class Client {
 public:
  explicit Client(Connection connection) : connection_(std::move(connection)) {}

  /// Sends the failure byte, without which the Python client would wait for ever, and then ends.
  void refuse() {
    unsent_ = kFailure;
    closing_ = true;
  }

  [[nodiscard]] Listener::Awaited awaited() const { return {&connection_, !unsent_.empty()}; }
  [[nodiscard]] bool is_waiting_for_silence() const { return unsent_.empty() && decoder_.patience(); }
  [[nodiscard]] bool is_done() const { return closing_ && unsent_.empty(); }

  /// Does what can be done without waiting. Nothing more is read from a client that does not read its
  /// replies.
  void serve(const Server::Answer& answer) {
    bool has_read = false;
    bool quiet = false;
    for (send_some(); unsent_.empty() && !closing_; send_some()) {
      if (const std::optional<Request> request = decoder_.next(quiet || ended_)) {
        closing_ = request->operation == Operation::kClose;
        if (!closing_) unsent_ = answer(*request);
        quiet = false;
      } else if (has_read || ended_) {
        closing_ = ended_;
        return;
      } else {
        receive_some();
        has_read = true;
        const auto patience = decoder_.patience();
        quiet = patience && Clock::now() - last_heard_ >= *patience;
      }
    }
  }

 private:
  void receive_some() {
    const auto [bytes, ended, broken] = connection_.receive();
    ended_ = ended;
    closing_ = broken;
    if (bytes.empty()) return;
    if (last_heard_ == Clock::time_point() && is_from_browser(bytes)) refuse();
    decoder_.append(bytes);
    last_heard_ = Clock::now();
  }

  void send_some() {
    if (unsent_.empty()) return;
    const std::optional<std::size_t> count = connection_.send(unsent_);
    closing_ = closing_ || !count;
    unsent_.erase(0, count.value_or(unsent_.size()));
  }

  Connection connection_;
  RequestDecoder decoder_;
  Clock::time_point last_heard_;
  std::string unsent_;
  bool ended_ = false;  ///< The client will send no more.
  bool closing_ = false;
};

void admit(Connection connection, std::vector<Client>& clients, const Job& job) {
  const bool trusted = connection.is_from_own_user();
  clients.emplace_back(std::move(connection));
  if (trusted && clients.size() <= kMaxClients) return;
  clients.back().refuse();
  job.warn(trusted ? fmt::format("refused a client: the limit is {} at once", kMaxClients)
                   : "refused a client that belongs to another user, or had already left");
}

Listener listen_on(int port) {
  try {
    return Listener(port);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format(
        "cannot listen on port {}: {}; end the program that has it, or choose another with --port", port,
        error.code().message()));
  }
}

}  // namespace

Server::Server(int port) : listener_(listen_on(port)) {}

int Server::port() const {
  return listener_.port();
}

void Server::run(const Answer& answer, const Job& job) const {
  constexpr std::chrono::milliseconds kSilenceCheck{10};
  constexpr std::chrono::milliseconds kStopCheck{100};
  std::vector<Client> clients;
  while (!job.stopped()) {
    std::vector<Listener::Awaited> awaited(clients.size());
    std::ranges::transform(clients, awaited.begin(), &Client::awaited);
    listener_.wait(
        awaited, std::ranges::any_of(clients, &Client::is_waiting_for_silence) ? kSilenceCheck : kStopCheck);
    if (std::optional<Connection> connection = listener_.accept())
      admit(std::move(*connection), clients, job);
    for (Client& client : clients) client.serve(answer);
    std::erase_if(clients, [](const Client& client) { return client.is_done(); });
  }
}

}  // namespace bonetrack
