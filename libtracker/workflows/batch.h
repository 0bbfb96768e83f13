#pragma once

#include <vector>

#include "gpu/device.h"
#include "libtracker/io/project/batch_file.h"
#include "libtracker/scene/project.h"
#include "libtracker/workflows/track.h"

namespace bonetrack {

/// One trial of a batch file, loaded and checked.
struct BatchWork {
  BatchTrial entry{};
  Trial trial{};  ///< With the batch's filters and pivots.
  Tracks tracks{};
};

/// `project` is that of `entry.trial`.
BatchWork prepare_batch(const BatchFile& batch, const BatchTrial& entry, Project project, const Job& job);

/// Runs the passes on these bones. A frame that is damaged, or in which no camera sees a bone, keeps its
/// starting pose, with a warning. Returns the number of poses found; a stopped job keeps those that are
/// finished.
int run_batch(gpu::Device& device, BatchWork& work, const std::vector<int>& bones, Method method,
              std::uint64_t seed, const Job& job);

/// Writes all bones to `batch_result_file`, in the layout of the start.
void save_batch_result(const BatchWork& work);

}  // namespace bonetrack
