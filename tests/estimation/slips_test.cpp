#include "libtracker/estimation/slips.h"

#include <gtest/gtest.h>

namespace bonetrack::test {
namespace {

/// Along one axis, in a joint that is bent by `bend` along another.
std::string slipped(const std::vector<std::optional<double>>& pixels, double bend = 0) {
  std::vector<std::optional<Twist>> offsets;
  for (const std::optional<double>& one : pixels)
    offsets.push_back(one ? std::optional<Twist>(*one * Twist::Unit(0) + bend * Twist::Unit(4))
                          : std::nullopt);
  std::string marks;
  for (const bool slip : slips_of(offsets, {})) marks += slip ? 'x' : '.';
  return marks;
}

TEST(Slips, ABoneThatCreepsOffAndSnapsBackHasSlipped) {
  EXPECT_EQ(slipped({1, 1.2, 1, 6, 10, 11, 1, 0.8, 1}), "...xxx...");
  EXPECT_EQ(slipped({1, 0.8, 1, 11, 10, 6, 1, 1.2, 1}), "...xxx...");
  EXPECT_EQ(slipped({1, 1.2, 1, 9, 1, 1.1, 1}), "...x...");
  EXPECT_EQ(slipped({1, 1.2, 1, 1, 9, 9.5}), "....xx");
  EXPECT_EQ(slipped({0, 0, 0, 8, 8, 0, 0, 0, 0, 8, 8, 8}), "...xxxxxxxxx");
}

TEST(Slips, InABentJointTheSideThatComesBackHasSlippedOrElseEitherMayHave) {
  EXPECT_EQ(slipped({12, 12, 12, 12, 5, 5, 5, 5, 12, 12, 12, 12}), "....xxxx....");
  EXPECT_EQ(slipped({12, 12, 12, 6, 12, 12, 12}), "...x...");
  EXPECT_EQ(slipped({0, 0, 0, 6, 6, 6, 0, 0, 0}, 50), "...xxx...");
  EXPECT_EQ(slipped({0, 0, 0, 6, 6, 6}, 50), "xxxxxx");
}

TEST(Slips, AJointThatBendsFastOrIsNoisyHasNot) {
  EXPECT_EQ(slipped({1, 1, 1, 9, 17, 25, 33, 33, 33}), ".........");
  EXPECT_EQ(slipped({1, 1, 1, 4, 1, 1, 1}), ".......");
  EXPECT_EQ(slipped({1, 1, 1, std::nullopt, 20, 20, 20}), ".......");
}

}  // namespace
}  // namespace bonetrack::test
