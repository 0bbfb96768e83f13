#pragma once

#include <functional>

/// The threads behind `parallel.h`: OpenMP's, oneTBB's on Windows, or none but the caller's.
namespace bonetrack::thread_team {

/// The size of a team that is asked to have `threads` threads (0: one for each core).
int size(int threads);

/// Calls `body`, which must not throw, for each index below `count`, on a team of at most `threads` threads
/// with the caller among them. A call from inside `body` is shared with the idle threads of the same team.
void share(int count, int threads, const std::function<void(int index)>& body);

}  // namespace bonetrack::thread_team
