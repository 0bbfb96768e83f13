#include "libtracker/io/images/corrected_video.h"

#include <utility>

namespace bonetrack {
namespace {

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
    if (corrections_.changes != ImageChanges{})
      frame = std::make_shared<const Frame>(changed(*frame, corrections_.changes));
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
