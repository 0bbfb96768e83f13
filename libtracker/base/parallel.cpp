#include "libtracker/base/parallel.h"

#include <algorithm>
#include <exception>
#include <mutex>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "libtracker/base/job.h"

namespace bonetrack {

int available_threads() {
#ifdef _OPENMP
  return omp_get_max_threads();
#else
  return 1;
#endif
}

void parallel_for(int count, const std::function<void(int index)>& body, [[maybe_unused]] int threads) {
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
#ifdef _OPENMP
  const int team = threads > 0 ? threads : available_threads();
  if (count < 2 || team == 1) {
    for (int index = 0; index < count; ++index) run(index);
  } else if (omp_in_parallel() != 0) {
#pragma omp taskloop default(shared) num_tasks(omp_get_num_threads())
    for (int index = 0; index < count; ++index) run(index);
  } else {
#pragma omp parallel for schedule(dynamic) num_threads(team)
    for (int index = 0; index < count; ++index) run(index);
  }
#else
  for (int index = 0; index < count; ++index) run(index);
#endif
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
