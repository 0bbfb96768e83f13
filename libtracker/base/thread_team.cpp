#include "libtracker/base/thread_team.h"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace bonetrack::thread_team {

#ifdef _OPENMP

int size(int threads) {
  return threads > 0 ? threads : omp_get_max_threads();
}

void share(int count, int threads, const std::function<void(int index)>& body) {
  if (omp_in_parallel() != 0) {
#pragma omp taskloop default(shared) num_tasks(omp_get_num_threads())
    for (int index = 0; index < count; ++index) body(index);
  } else {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int index = 0; index < count; ++index) body(index);
  }
}

#else

int size(int /*threads*/) {
  return 1;
}

void share(int count, int /*threads*/, const std::function<void(int index)>& body) {
  for (int index = 0; index < count; ++index) body(index);
}

#endif

}  // namespace bonetrack::thread_team
