// Autoscoper's batch files.
#pragma once

#include "libtracker/io/project/batch_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/track.h"

namespace bonetrack {

/// One trial of a batch file, loaded and checked.
struct BatchWork {
  BatchTrial entry{};
  Trial trial{};  ///< With the batch's filters and pivots.
  NamedTrack track{};
};

BatchFile read_batch(const std::filesystem::path& file, const Job& job);

/// Throws now what would go wrong with its result after a long job. Each trial needs files of its own, since
/// one may start from the result of another.
BatchWork prepare_batch(const BatchFile& batch, const BatchTrial& entry, const TrialSettings& settings,
                        const Job& job);

/// Runs the passes on these bones. A frame that is damaged, or in which no camera sees a bone, keeps its
/// starting pose, with a warning. Returns the number of poses found; a stopped job keeps those that are
/// finished.
int run_batch(gpu::Device& device, BatchWork& work, const std::vector<int>& bones, Method method,
              std::uint64_t seed, const Job& job);

/// Writes all bones to `batch_result_file` in the layout of the start, or beside an older result if the job
/// was stopped. Returns the file that was written.
std::filesystem::path save_batch_result(const BatchWork& work, const Job& job);

/// What becomes of a camera's filter file that is there already and says something else. Its name is the
/// calibration's, so other batch files in the folder may rely on it.
enum class OtherFilters : std::uint8_t { kKeep, kReplace, kRefuse };

/// Writes a batch file of one trial, with the project's pivots, and each camera's filters beside it.
void write_batch(const std::filesystem::path& file, BatchTrial entry, const Project& project,
                 OtherFilters other_filters, RunFiles& files);

}  // namespace bonetrack
