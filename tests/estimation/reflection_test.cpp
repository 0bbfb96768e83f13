#include "libtracker/estimation/reflection.h"

#include <gtest/gtest.h>

namespace bonetrack::test {
namespace {

/// Twenty frames that hardly prefer their pose to one 90 degrees away, and then ten that clearly do.
std::vector<Measurement> weak_then_clear() {
  std::vector<Measurement> frames(30, {.pose = Pose{}});
  for (std::size_t i = 0; i < frames.size(); ++i) frames[i].reflection = {90, i < 20 ? 0.05 : 0.7};
  return frames;
}

TEST(Reflection, SteadyMotionCarriesWhatLaterFramesSayUnlessThePosesMayHaveCrossed) {
  std::vector<Measurement> frames = weak_then_clear();
  EXPECT_TRUE(beats_reflection(frames, 5, {}));
  frames[12].reflection = {5, 0.05};
  EXPECT_FALSE(beats_reflection(frames, 5, {}));
}

TEST(Reflection, AFrameThatHasChangedOverIsNotBorneOutByItsNeighbours) {
  std::vector<Measurement> frames = weak_then_clear();
  EXPECT_TRUE(beats_reflection(frames, 25, {}));
  frames[25].pose = pose_from_six({0, 0, 0, 0, 90, 0});
  EXPECT_FALSE(beats_reflection(frames, 25, {}));
}

TEST(Reflection, NeighboursThatLieOnATiltDoNotVouchForAFitThatHasStalledNearIt) {
  std::vector<Measurement> frames = weak_then_clear();
  frames[25].pose = pose_from_six({0, 0, 0, 0, 15, 0});
  frames[25].reflection = {.degrees = 15, .has_stalled = true};
  EXPECT_FALSE(beats_reflection(frames, 25, {}));
  EXPECT_TRUE(beats_reflection(frames, 26, {}));
}

}  // namespace
}  // namespace bonetrack::test
