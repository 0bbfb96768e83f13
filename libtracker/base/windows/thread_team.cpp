// MinGW's OpenMP makes new semaphores for each loop and puts every thread to sleep after it, which costs more
// than a short kernel does. oneTBB's threads spin for a while, as OpenMP's do on Linux.
#include "libtracker/base/thread_team.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace bonetrack::thread_team {
namespace {

/// Arenas are used again, so that their threads stay in them between loops, but by one caller at a time, so
/// that no caller waits for another's loop to end.
class IdleArenas {
 public:
  std::unique_ptr<tbb::task_arena> take(int threads) {
    const std::scoped_lock lock(mutex_);
    auto idle = arenas_.extract(threads);
    return idle.empty() ? std::make_unique<tbb::task_arena>(threads) : std::move(idle.mapped());
  }

  void give_back(int threads, std::unique_ptr<tbb::task_arena> arena) {
    const std::scoped_lock lock(mutex_);
    // In front of those of its size, so that it is the next to be taken.
    arenas_.emplace_hint(arenas_.lower_bound(threads), threads, std::move(arena));
  }

 private:
  std::mutex mutex_;
  std::multimap<int, std::unique_ptr<tbb::task_arena>> arenas_;
};

thread_local bool in_team = false;

/// The threads of the current arena take the indices in rising order, as a video is best decoded.
void share_in_arena(int count, const std::function<void(int index)>& body) {
  std::atomic<int> next = 0;
  const auto take_indices = [&](int /*member*/) {
    const bool was_in_team = std::exchange(in_team, true);
    for (int index = next++; index < count; index = next++) body(index);
    in_team = was_in_team;
  };
  const int members = std::min(count, tbb::this_task_arena::max_concurrency());
  tbb::parallel_for(0, members, take_indices, tbb::simple_partitioner());
}

}  // namespace

int size(int threads) {
  return threads > 0 ? threads : tbb::info::default_concurrency();
}

void share(int count, int threads, const std::function<void(int index)>& body) {
  if (in_team) {
    // While it waits, the caller must not take up an outer loop's index, which may need a lock that it holds.
    tbb::this_task_arena::isolate([&] { share_in_arena(count, body); });
    return;
  }
  // Never destroyed: Windows ends the other threads before a DLL's destructors run, whatever locks they hold.
  static IdleArenas& idle = *new IdleArenas;
  const int slots = std::min(threads, size(0));
  std::unique_ptr<tbb::task_arena> arena = idle.take(slots);
  arena->execute([&] { share_in_arena(count, body); });
  idle.give_back(slots, std::move(arena));
}

}  // namespace bonetrack::thread_team
