#include "libtracker/estimation/frame_faults.h"

namespace bonetrack {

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

Inspection inspect(FrameSet& images, std::vector<std::uint64_t> fingerprints) {
  Inspection seen{.fingerprints = std::move(fingerprints)};
  for (std::size_t camera = 0; camera < images.size(); ++camera) {
    if (seen.fingerprints[camera] != 0) continue;
    std::shared_ptr<const Frame>& image = images[camera];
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
