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

/// What one frame's images show of themselves.
struct Inspection {
  FrameFault fault = FrameFault::kNone;
  std::vector<std::uint64_t> fingerprints{};
};

/// A hash of a grid of pixels; 0 if they are all alike.
std::uint64_t fingerprint(const Frame& image);

/// `fingerprints` has 0 for a null image. Blank images become null, as unreadable ones are.
Inspection inspect(FrameSet& images, std::vector<std::uint64_t> fingerprints);

/// What is wrong with the recordings themselves, whatever bones they show.
class FrameFaults {
 public:
  void record(int frame, Inspection inspection) { seen_[frame] = std::move(inspection); }
  [[nodiscard]] FrameFault at(int frame) const;

 private:
  std::map<int, Inspection> seen_;
};

}  // namespace bonetrack
