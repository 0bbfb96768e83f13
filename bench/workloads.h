#pragma once

#include "bench/bench_data.h"
#include "libtracker/estimation/accuracy.h"

namespace bonetrack::bench {

/// Those that run by default. docs/performance.md defines each, and `skeleton`.
inline const std::vector<std::string>& workload_names() {
  static const std::vector<std::string> names{"drr", "cost", "zncc", "swarm", "track", "trial", "find"};
  return names;
}

struct Timing {
  std::vector<double> seconds{};  ///< One for each repeat, after a warm-up.
  std::string each{};             ///< What one repeat's time is for, as in "100 poses".
  double items = 1;               ///< In that time; their rate is reported.
  std::string item_name{};
  std::optional<Accuracy> accuracy{};
};

/// `repeats` 0 takes the workload's own number. `trial` and `skeleton` start this program again with
/// `device_flags`.
Timing run_workload(const std::string& name, gpu::Device& device, BenchData& data, int repeats,
                    const std::vector<std::string>& device_flags);

}  // namespace bonetrack::bench
