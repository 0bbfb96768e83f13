#include "libtracker/scene/video.h"

#include <cmath>
#include <utility>

namespace bonetrack {
namespace {

class MemoryVideo final : public Video {
 public:
  explicit MemoryVideo(std::vector<Frame> frames) {
    for (Frame& frame : frames) frames_.push_back(std::make_shared<const Frame>(std::move(frame)));
  }

  [[nodiscard]] int frame_count() const override { return static_cast<int>(frames_.size()); }
  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override { return frames_.at(index); }

 private:
  std::vector<std::shared_ptr<const Frame>> frames_;
};

}  // namespace

int whole_frames(double frame_offset) {
  return static_cast<int>(std::copysign(std::ceil(std::abs(frame_offset) - 0.5), frame_offset));
}

std::shared_ptr<const Video> video_in_memory(std::vector<Frame> frames) {
  return std::make_shared<MemoryVideo>(std::move(frames));
}

}  // namespace bonetrack
