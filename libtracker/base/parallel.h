#pragma once

#include <cstddef>
#include <functional>

namespace bonetrack {

struct Job;

/// The number of cores that this process may use; 1 in a build without OpenMP.
int available_threads();

/// Calls `body` for each index below `count`, in any order, on `threads` threads (0: all). The exception of
/// the lowest failing index is rethrown. A call from inside another is shared with those of its threads that
/// are idle.
void parallel_for(int count, const std::function<void(int index)>& body, int threads = 0);

/// The same in turns, between which the job hears of the progress and may stop it.
void parallel_steps(int count, const Job& job, const std::function<void(int index)>& body);

/// The same for many light indices: `body` gets each range of `length` of them, up to but without `end`.
void parallel_ranges(std::size_t count, std::size_t length,
                     const std::function<void(std::size_t first, std::size_t end)>& body);

}  // namespace bonetrack
