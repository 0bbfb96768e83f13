#include "libtracker/estimation/slips.h"

#include <gtest/gtest.h>

namespace bonetrack::test {
namespace {

std::string slipped(const std::vector<std::optional<double>>& stretches) {
  std::string marks;
  for (const bool slip : slips_of(stretches, {})) marks += slip ? 'x' : '.';
  return marks;
}

TEST(Slips, ABoneThatCreepsOffAndSnapsBackHasSlipped) {
  EXPECT_EQ(slipped({1, 1.2, 1, 6, 10, 11, 1, 0.8, 1}), "...xxx...");
  EXPECT_EQ(slipped({1, 0.8, 1, 11, 10, 6, 1, 1.2, 1}), "...xxx...");
  EXPECT_EQ(slipped({1, 1.2, 1, 9, 1, 1.1, 1}), "...x...");
  EXPECT_EQ(slipped({1, 1.2, 1, 1, 9, 9.5}), "....xx");
}

TEST(Slips, AJointThatBendsFastOrIsNoisyHasNot) {
  EXPECT_EQ(slipped({1, 1, 1, 9, 17, 25, 33, 33, 33}), ".........");
  EXPECT_EQ(slipped({1, 1, 1, 4, 1, 1, 1}), ".......");
  EXPECT_EQ(slipped({1, 1, 1, std::nullopt, 20, 20, 20}), ".......");
}

}  // namespace
}  // namespace bonetrack::test
