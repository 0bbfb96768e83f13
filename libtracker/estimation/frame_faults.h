#pragma once

#include <map>

#include "libtracker/registration/pyramid.h"

namespace bonetrack {

enum class FrameFault : std::uint8_t {
  kNone,
  kUnreadable,
  kBlank,
  kUncovered,  ///< A camera that is out of step began later, or ended sooner.
  kRepeated,   ///< One camera shows the same image as in a neighbouring frame, and another does not.
};

/// What is wrong with the recordings themselves, whatever bones they show.
class FrameFaults {
 public:
  /// Blank images become null, as unreadable ones are.
  void inspect(int frame, FrameSet& images, bool is_covered);
  [[nodiscard]] FrameFault at(int frame) const;

 private:
  struct Seen {
    FrameFault fault = FrameFault::kNone;
    std::vector<std::uint64_t> fingerprints{};
  };
  std::map<int, Seen> seen_;
};

}  // namespace bonetrack
