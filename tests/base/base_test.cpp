#include <gtest/gtest.h>

#include <chrono>
#include <future>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/base/parallel.h"
#include "libtracker/base/random.h"
#include "tests/support/refusal.h"

namespace bonetrack {
namespace {

TEST(InputError, NamesTheFileAndTheLine) {
  EXPECT_STREQ(InputError("a.cfg", "no cameras").what(), "a.cfg: no cameras");
  EXPECT_STREQ(InputError("a.cfg", 7, "no number").what(), "a.cfg: line 7: no number");
}

TEST(Job, NeedsNoCallbacksAndSeesAStop) {
  const std::stop_source source;
  const Job job{.stop = source.get_token()};
  job.progress(1, 2);
  job.warn("unheard");
  EXPECT_FALSE(job.stopped());
  source.request_stop();
  EXPECT_TRUE(job.stopped());
}

TEST(ParallelFor, VisitsEachIndexOnce) {
  std::vector<int> visits(1000);
  parallel_for(1000, [&](int index) { ++visits[index]; }, 4);
  EXPECT_EQ(visits, std::vector<int>(1000, 1));
}

TEST(ParallelFor, RethrowsTheLowestFailure) {
  const auto fail_some = [](int index) {
    if (index % 10 == 7) throw InputError(std::to_string(index));
  };
  EXPECT_EQ(test::refusal([&] { parallel_for(100, fail_some, 4); }), "7");
}

TEST(ParallelFor, NestedCallsVisitEachIndexOnceOnTheOuterThreadsAndPassOnAFailure) {
  std::vector<int> visits(60);
  std::vector<std::thread::id> threads(visits.size());
  const auto outer = [&](int row) {
    parallel_for(
        20,
        [&](int column) {
          ++visits[20 * row + column];
          threads[20 * row + column] = std::this_thread::get_id();
          if (row == 1 && column > 4) throw InputError(std::to_string(column));
        },
        8);
  };
  EXPECT_EQ(test::refusal([&] { parallel_for(3, outer, 2); }), "5");
  EXPECT_EQ(visits, std::vector<int>(60, 1));
  EXPECT_LE(std::set(threads.begin(), threads.end()).size(), 2);
}

// Far longer than a thread needs to start; only a failing test waits for it.
constexpr std::chrono::seconds kPatience{60};

bool runs_two_indices_at_once() {
  std::promise<void> second_began;
  const std::future<void> began = second_began.get_future();
  bool have_met = false;
  parallel_for(2, [&](int index) {
    if (index == 0) {
      have_met = began.wait_for(kPatience) == std::future_status::ready;
    } else {
      second_began.set_value();
    }
  });
  return have_met;
}

TEST(ParallelFor, RunsTwoIndicesAtOnce) {
  if (available_threads() < 2) GTEST_SKIP() << "there is only one thread";
  EXPECT_TRUE(runs_two_indices_at_once());
}

TEST(ParallelFor, TheCallerHelpsWithALoopThatAnotherThreadNests) {
  if (available_threads() < 2) GTEST_SKIP() << "there is only one thread";
  const std::thread::id caller = std::this_thread::get_id();
  std::promise<void> other_began;
  const std::future<void> began = other_began.get_future();
  std::once_flag once;
  bool was_helped = false;
  const auto outer = [&](int /*index*/) {
    if (std::this_thread::get_id() == caller) return void(began.wait_for(kPatience));
    std::call_once(once, [&] {
      other_began.set_value();
      was_helped = runs_two_indices_at_once();
    });
  };
  parallel_for(2, outer, 2);
  EXPECT_TRUE(was_helped);
}

TEST(ParallelFor, DoesNotWaitForTheLoopOfAnotherCaller) {
  std::promise<void> short_loop_ended;
  const std::shared_future<void> ended = short_loop_ended.get_future();
  std::promise<void> long_loop_began;
  const std::future<void> began = long_loop_began.get_future();
  std::vector<std::future_status> seen(available_threads());
  std::jthread other([&] {
    parallel_for(available_threads(), [&](int index) {
      if (index == available_threads() - 1) long_loop_began.set_value();
      seen[index] = ended.wait_for(kPatience);
    });
  });
  began.wait();
  parallel_for(100, [](int /*index*/) {});
  short_loop_ended.set_value();
  other.join();
  EXPECT_EQ(seen, std::vector(seen.size(), std::future_status::ready));
}

TEST(ParallelRanges, CoverAllWithAShortLastOne) {
  std::vector<std::size_t> ends(10);
  parallel_ranges(10, 4, [&](std::size_t first, std::size_t end) { ends[first] = end; });
  EXPECT_EQ(ends, (std::vector<std::size_t>{4, 0, 0, 0, 8, 0, 0, 0, 10, 0}));
}

TEST(Random, IsSplitMix64AndHasIndependentStreams) {
  // The generator's published first output for the state 0.
  EXPECT_EQ(Random(0).bits(), 0xe220a8397b1dcdafU);
  EXPECT_NE(Random(5, 1).bits(), Random(5, 2).bits());
  EXPECT_NE(Random(5, 1).bits(), Random(1, 5).bits());
}

TEST(Random, HasTheRightMoments) {
  constexpr int kCount = 40000;
  Random random(3);
  double uniform = 0;
  double normal = 0;
  double squares = 0;
  for (int i = 0; i < kCount; ++i) {
    uniform += random.uniform(2, 4) / kCount;
    const double value = random.normal();
    normal += value / kCount;
    squares += value * value / kCount;
  }
  EXPECT_NEAR(uniform, 3, 0.012);
  EXPECT_NEAR(normal, 0, 0.02);
  EXPECT_NEAR(squares, 1, 0.03);
}

}  // namespace
}  // namespace bonetrack
