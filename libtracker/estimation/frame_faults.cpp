#include "libtracker/estimation/frame_faults.h"

namespace bonetrack {
namespace {

/// A hash of a grid of pixels; 0 if they are all alike.
std::uint64_t fingerprint(const Frame& image) {
  constexpr int kStride = 5;
  const int first = image.at(0, 0);
  std::uint64_t hash = 0;
  for (int y = 0; y < image.height; y += kStride) {
    for (int x = 0; x < image.width; x += kStride)
      hash = hash * 1000003 + static_cast<std::uint64_t>(image.at(x, y) - first);
  }
  return hash;
}

}  // namespace

Inspection inspect(FrameSet& images) {
  Inspection seen;
  for (std::shared_ptr<const Frame>& image : images) {
    seen.fingerprints.push_back(image ? fingerprint(*image) : 0);
    if (seen.fingerprints.back() != 0) continue;
    if (seen.fault != FrameFault::kUnreadable)
      seen.fault = image ? FrameFault::kBlank : FrameFault::kUnreadable;
    image = nullptr;
  }
  return seen;
}

FrameFault FrameFaults::at(int frame) const {
  const auto own = seen_.find(frame);
  if (own == seen_.end()) return FrameFault::kNone;
  const auto& [fault, fingerprints] = own->second;
  // Either of two equal images may be the one that is out of step.
  for (const int near : {frame - 1, frame + 1}) {
    const auto other = seen_.find(near);
    if (fault != FrameFault::kNone || other == seen_.end() || other->second.fingerprints == fingerprints)
      continue;
    for (std::size_t camera = 0; camera < fingerprints.size(); ++camera) {
      if (fingerprints[camera] == other->second.fingerprints[camera]) return FrameFault::kRepeated;
    }
  }
  return fault;
}

}  // namespace bonetrack
