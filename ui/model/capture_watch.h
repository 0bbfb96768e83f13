#pragma once

#include "ui/model/lookup.h"

namespace bonetrack::ui {

/// Gives the document its C3D, which is read off its thread whenever the link or the frame rate changes.
class CaptureWatch {
 public:
  explicit CaptureWatch(Session& session);

  [[nodiscard]] bool is_settled() const { return !is_reading_; }

 private:
  void look();

  Session* session_;
  std::tuple<std::optional<CaptureLink>, std::optional<double>, int> seen_;
  bool is_reading_ = false;
  Lookup lookup_;
  Subscription subscription_;
};

}  // namespace bonetrack::ui
