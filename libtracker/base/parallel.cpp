#include "libtracker/base/parallel.h"

#include <algorithm>
#include <exception>
#include <mutex>

#include "libtracker/base/job.h"
#include "libtracker/base/thread_team.h"

namespace bonetrack {

int available_threads() {
  return thread_team::size(0);
}

void parallel_for(int count, const std::function<void(int index)>& body, int threads) {
  std::mutex mutex;
  std::exception_ptr failure;
  int failed_index = count;
  const auto run = [&](int index) {
    try {
      body(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (index < failed_index) {
        failed_index = index;
        failure = std::current_exception();
      }
    }
  };
  const int team = thread_team::size(threads);
  if (count < 2 || team == 1) {
    for (int index = 0; index < count; ++index) run(index);
  } else {
    thread_team::share(count, team, run);
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_steps(int count, const Job& job, const std::function<void(int index)>& body) {
  const int at_once = 16 * available_threads();
  for (int done = 0; done < count && !job.stopped(); done += at_once) {
    job.progress(done, count);
    parallel_for(std::min(at_once, count - done), [&](int index) {
      if (!job.stopped()) body(done + index);
    });
  }
}

void parallel_ranges(std::size_t count, std::size_t length,
                     const std::function<void(std::size_t first, std::size_t end)>& body) {
  parallel_for(static_cast<int>((count + length - 1) / length),
               [&](int range) { body(range * length, std::min((range + 1) * length, count)); });
}

}  // namespace bonetrack
