#pragma once

#include "ui/model/session.h"

namespace bonetrack::ui {

/// Something slow that a dialog wants to know. Only the newest question is answered, and none once this is
/// gone.
class Lookup {
 public:
  /// Runs off the document's thread, and returns what is to be done on it. It must not throw.
  using Work = std::function<std::function<void()>(const Job&)>;

  explicit Lookup(Session& session) : session_(&session) {}
  Lookup(const Lookup&) = delete;
  Lookup& operator=(const Lookup&) = delete;
  ~Lookup() { stop_.request_stop(); }

  void cancel() { stop_.request_stop(); }
  void start(Work work) {
    stop_.request_stop();
    stop_ = {};
    session_->lookups().submit([session = session_, work = std::move(work), stop = stop_.get_token()] {
      if (stop.stop_requested()) return;
      session->post([then = work({.stop = stop}), stop] {
        if (!stop.stop_requested()) then();
      });
    });
  }

 private:
  Session* session_;
  std::stop_source stop_;
};

}  // namespace bonetrack::ui
