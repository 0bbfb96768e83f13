#include "libtracker/io/images/corrected_video.h"

#include <utility>

#include "libtracker/io/images/samples.h"

namespace bonetrack {
namespace {

Frame mirrored(const Frame& frame) {
  Frame result = blank_frame(frame.width, frame.height, frame.white);
  std::size_t index = 0;
  for (int y = 0; y < frame.height; ++y) {
    for (int x = frame.width - 1; x >= 0; --x) set_sample(result, index++, frame.at(x, y));
  }
  return result;
}

class CorrectedVideo final : public Video {
 public:
  CorrectedVideo(std::shared_ptr<const Video> video, VideoCorrections corrections)
      : video_(std::move(video)), corrections_(std::move(corrections)) {}

  [[nodiscard]] int frame_count() const override { return video_->frame_count(); }
  [[nodiscard]] VideoDecisions decisions() const override { return corrections_.decisions; }

  [[nodiscard]] std::optional<double> frame_rate() const override {
    return corrections_.frame_rate ? corrections_.frame_rate : video_->frame_rate();
  }

  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    std::shared_ptr<const Frame> frame = video_->read(index);
    if (corrections_.mirror) frame = std::make_shared<const Frame>(mirrored(*frame));
    if (corrections_.undistortion)
      frame = std::make_shared<const Frame>(remapped(*frame, *corrections_.undistortion));
    return frame;
  }

 private:
  std::shared_ptr<const Video> video_;
  VideoCorrections corrections_;
};

}  // namespace

std::shared_ptr<const Video> corrected(std::shared_ptr<const Video> video, VideoCorrections corrections) {
  return std::make_shared<CorrectedVideo>(std::move(video), std::move(corrections));
}

}  // namespace bonetrack
