#include "libtracker/workflows/read_watch.h"

#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "libtracker/base/error.h"

namespace bonetrack {
namespace {

using testing::HasSubstr;

constexpr int kFrames = 40;
constexpr int kAlways = 1000;

/// Each frame in `failures` fails that many times.
class FailingVideo final : public Video {
 public:
  explicit FailingVideo(std::map<int, int> failures) : failures_(std::move(failures)) {}

  [[nodiscard]] int frame_count() const override { return kFrames; }
  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    if (failures_[index]-- > 0) throw InputError("cut short");
    return std::make_shared<const Frame>();
  }

 private:
  mutable std::map<int, int> failures_;
};

/// The warning of a run that reads every frame, and tracks the first `tracked`.
std::string warning_of(std::map<int, int> failures, int tracked = kFrames) {
  Trial trial;
  trial.views.emplace_back().video = std::make_shared<FailingVideo>(std::move(failures));
  const ReadWatch watch(trial);
  for (int frame = 0; frame < kFrames; ++frame) {
    try {
      EXPECT_TRUE(watch.trial().views[0].video->read(frame));
    } catch (const InputError& error) {
      EXPECT_STREQ(error.what(), "cut short");
    }
  }
  std::vector<int> frames(tracked);
  std::iota(frames.begin(), frames.end(), 0);
  std::string warnings;
  watch.warn_if_incomplete(frames, {.on_warning = [&](const std::string& text) { warnings += text; }});
  return warnings;
}

TEST(ReadWatch, AFrameThatIsWholeByTheEndWasStillBeingCopied) {
  EXPECT_THAT(warning_of({{7, 2}}), HasSubstr("still being copied, during the run (cut short)"));
  EXPECT_EQ(warning_of({{7, 1}}), "") << "the second try gave the frame";
}

TEST(ReadWatch, ATenthOfTheTrackedFramesMayBeDamaged) {
  std::map<int, int> failures{{11, kAlways}, {12, kAlways}, {13, kAlways}, {14, kAlways}};
  EXPECT_EQ(warning_of(failures), "");
  failures[15] = kAlways;
  EXPECT_THAT(warning_of(failures), HasSubstr("5 of 40 frames cannot be read"));
  EXPECT_EQ(warning_of(failures, 12), "");
}

}  // namespace
}  // namespace bonetrack
