#include <gmock/gmock.h>

#include <numeric>

#include "gpu/staging.h"
#include "libtracker/registration/matcher.h"
#include "tests/device/devices.h"
#include "tests/device/phantoms.h"

namespace bonetrack::test {
namespace {

constexpr std::size_t kMebibyte = 1 << 20;

SUITE_ON_EVERY_DEVICE(SmallMemory);

std::unique_ptr<gpu::Device> with_memory(gpu::DeviceChoice choice, std::size_t bytes) {
  choice.memory_bytes = bytes;
  return gpu::open_device(choice);
}

TEST_P(SmallMemory, WhatIsPastTheLimitIsRefusedUntilSomethingIsFreed) {
  const std::unique_ptr<gpu::Device> small = with_memory(GetParam().choice, 8 * kMebibyte);
  gpu::Memory first = small->allocate(5 * kMebibyte);
  EXPECT_THAT([&] { small->allocate(4 * kMebibyte); },
              testing::ThrowsMessage<gpu::DeviceError>(testing::HasSubstr("5 of 8 MiB in use")));
  if (const std::unique_ptr<gpu::Device> queue = small->another_queue()) {
    EXPECT_THROW(queue->allocate(4 * kMebibyte), gpu::DeviceError);
  }
  first.reset();
  EXPECT_NE(small->allocate(8 * kMebibyte), nullptr);
}

TEST_P(SmallMemory, TransfersThatAreLargerThanTheStagingArriveWholeAndInOrder) {
  std::vector<std::vector<int>> sent;
  std::vector<gpu::Array<int>> arrays;
  for (const std::size_t bytes : {std::size_t{12}, 3 * gpu::Staging::kBytes / 4,
                                  5 * gpu::Staging::kBytes / 2 + 4, std::size_t{70000}}) {
    std::vector<int> values(bytes / sizeof(int));
    std::iota(values.begin(), values.end(), static_cast<int>(bytes));
    sent.push_back(values);
    arrays.emplace_back(device(), values);
    std::ranges::fill(values, 0);
  }
  for (std::size_t i = 0; i < sent.size(); ++i) {
    EXPECT_TRUE(arrays[i].read(sent[i].size()) == sent[i]) << i;
    EXPECT_EQ(arrays[i].read(1, 2).front(), sent[i][2]);
  }
}

TEST_P(SmallMemory, ABatchThatIsTooLargeGoesInPartsWithTheSameResult) {
  const Trial trial = filmed(knobbly_trial(), {Pose{}});
  const auto refined = [&](gpu::Device& on) {
    Matcher matcher(on, trial, {0}, {}, 1);
    FrameSet frames;
    for (const View& view : trial.views) frames.push_back(view.video->read(0));
    matcher.pyramid().load({&frames, 1});
    // The first two move each other, the third stays, and all the rest depend on those three.
    std::vector<Hypothesis> hypotheses{{.pose = {.translation = {9, 0, 0}}, .others = {1}},
                                       {.pose = {.translation = {0, 9, 0}}, .others = {0, 2}},
                                       {.pose = {.translation = {0, 0, 9}}, .role = Role::kContext}};
    for (int i = 0; i < 80; ++i)
      hypotheses.push_back({.pose = pose_from_six({0.02 * i, -1, 0.5, 3, -2, 2}), .others = {i % 3}});
    const std::size_t bytes = matcher.draw(std::span(hypotheses).first(1), 0).pixel_count * sizeof(float);
    matcher.refine(hypotheses, {.max_steps = 2});
    return std::pair(hypotheses, bytes * hypotheses.size());
  };
  const auto [whole, bytes] = refined(device());
  const std::vector<Hypothesis> parted = refined(*with_memory(GetParam().choice, bytes * 9 / 10)).first;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    EXPECT_EQ(parted[i].pose, whole[i].pose) << i;
    EXPECT_EQ(parted[i].match.correlation, whole[i].match.correlation) << i;
    EXPECT_EQ(parted[i].others, whole[i].others) << i;
  }
  EXPECT_EQ(whole.back().steps, 2);
}

}  // namespace
}  // namespace bonetrack::test
