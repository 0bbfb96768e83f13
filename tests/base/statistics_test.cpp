#include "libtracker/base/statistics.h"

#include <gtest/gtest.h>

#include <numeric>

namespace bonetrack {
namespace {

TEST(Quantile, InterpolatesByDefault) {
  const std::vector<double> values{40, 10, 30, 20};
  EXPECT_EQ(quantile(values, 0), 10);
  EXPECT_EQ(quantile(values, 0.25), 17.5);
  EXPECT_EQ(median(values), 25);
  EXPECT_EQ(quantile(values, 1), 40);
  EXPECT_EQ(median<double>({7}), 7);
  EXPECT_EQ(median<double>({}), 0);
}

TEST(Quantile, EachMethodPicksItsRankExactly) {
  for (int count = 1; count <= 200; ++count) {
    std::vector<int> ranks(count);
    std::iota(ranks.rbegin(), ranks.rend(), 0);
    for (const auto& [above, below] : {std::pair{1, 2}, {2, 3}, {19, 20}}) {
      const double share = 1.0 * above / below;
      const int scaled = above * (count - 1);
      EXPECT_EQ(quantile(ranks, share, QuantileMethod::kLower), scaled / below);
      EXPECT_EQ(quantile(ranks, share, QuantileMethod::kHigher), (scaled + below - 1) / below);
      EXPECT_EQ(quantile(ranks, share, QuantileMethod::kNearest), (2 * scaled + below) / (2 * below));
      EXPECT_EQ(quantile(ranks, share, QuantileMethod::kInvertedCdf), (above * count - 1) / below);
    }
  }
}

}  // namespace
}  // namespace bonetrack
