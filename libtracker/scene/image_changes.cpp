#include "libtracker/scene/image_changes.h"

#include <algorithm>

namespace bonetrack {
namespace {

template <class Sample>
void change(Frame& frame, const ImageChanges& changes) {
  std::vector<Sample> samples(frame.bytes.size() / sizeof(Sample));
  std::memcpy(samples.data(), frame.bytes.data(), frame.bytes.size());
  if (changes.invert) {
    const int brightest = std::ranges::max(samples);
    int white = 1023;
    while (white < brightest) white = 4 * white + 3;
    frame.white = std::min(white, frame.white);
    for (Sample& sample : samples) sample = static_cast<Sample>(std::max(frame.white - sample, 0));
  }
  if (changes.flip_vertical) std::ranges::reverse(samples);
  for (auto row = samples.begin(); changes.mirror != changes.flip_vertical && row != samples.end();
       row += frame.width)
    std::reverse(row, row + frame.width);
  std::memcpy(frame.bytes.data(), samples.data(), frame.bytes.size());
}

class InvertedVideo final : public Video {
 public:
  explicit InvertedVideo(std::shared_ptr<const Video> video) : video_(std::move(video)) {}

  [[nodiscard]] int frame_count() const override { return video_->frame_count(); }
  [[nodiscard]] std::optional<double> frame_rate() const override { return video_->frame_rate(); }
  [[nodiscard]] VideoDecisions decisions() const override { return video_->decisions(); }
  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    return std::make_shared<const Frame>(changed(*video_->read(index), {.invert = true}));
  }

 private:
  std::shared_ptr<const Video> video_;
};

}  // namespace

Frame changed(Frame frame, const ImageChanges& changes) {
  (frame.bytes_per_sample == 1 ? change<std::uint8_t> : change<std::uint16_t>)(frame, changes);
  return frame;
}

std::shared_ptr<const Video> inverted(std::shared_ptr<const Video> video) {
  return std::make_shared<InvertedVideo>(std::move(video));
}

}  // namespace bonetrack
