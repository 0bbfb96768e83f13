#include "libtracker/workflows/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libtracker/autoscoper/guess_numbers.h"
#include "libtracker/autoscoper/scorer.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {
namespace {

bool show_frame(ClassicScene& scene, int frame, const Job& job) {
  try {
    scene.set_frame(frame);
    return true;
  } catch (const InputError& error) {
    job.warn(fmt::format("frame {} is not tracked: {}", frame, error.what()));
    return false;
  }
}

/// Each pose becomes a key at once, so that the guesses after it follow the curve through it.
int run_as_autoscoper(gpu::Device& device, BatchWork& work, const BatchPass& pass,
                      const TrackOptions& options, const Job& job) {
  ClassicScene scene(device, work.trial, job);
  ClassicScorer scorer(scene);
  const ClassicOptions search{
      .use_swarm = options.method == Method::kSwarm, .repeats = pass.repeats, .seed = options.seed};
  const int step = pass.last_frame < pass.first_frame ? -1 : 1;
  const int count = step * (pass.last_frame - pass.first_frame) + 1;
  int found = 0;
  for (int done = 0; done < count; job.progress(++done, count)) {
    const int frame = pass.first_frame + step * done;
    if (!show_frame(scene, frame, job)) continue;
    for (const int index : options.bones) {
      const Bone& bone = work.trial.bones[index];
      const std::optional<Pose> guess =
          autoscoper_guess(work.tracks[index], frame, step, pass.guess, bone.centre);
      if (!guess) {
        throw InputError(work.entry.start,
                         fmt::format("it has no pose for {}; give it one, or use --method auto", bone.name));
      }
      const ClassicResult result = scorer.optimise(index, *guess, search, {.stop = job.stop});
      if (job.stopped()) return found;
      if (result.cost) {
        work.tracks[index][frame] = result.pose;
        ++found;
      } else {
        job.warn(fmt::format("frame {} is not tracked: no camera sees {}", frame, bone.name));
      }
    }
  }
  return found;
}

int run_automatic(gpu::Device& device, BatchWork& work, const TrackOptions& options, const Job& job) {
  const TrackResult result = track(device, work.trial, options, job);
  int found = 0;
  for (const PoseReport& report : result.poses) {
    const std::optional<Pose>& pose = result.tracks[report.bone][report.frame];
    if (!pose) continue;
    work.tracks[report.bone][report.frame] = pose;
    ++found;
  }
  for (const ReviewRange& range : ranges_to_review(result.poses)) {
    job.warn(fmt::format("review {} in frames {} to {}: {}", work.trial.bones[range.bone].name, range.first,
                         range.last, range.flag));
  }
  return found;
}

}  // namespace

BatchWork prepare_batch(const BatchFile& batch, const BatchTrial& entry, Project project, const Job& job) {
  for (CameraSource& camera : project.cameras) {
    const std::filesystem::path file = batch_filter_file(batch, camera.calibration);
    if (is_present(file)) {
      camera.filters = read_filters(file, camera.filters);
    } else if (camera.filters == FilterSettings{}) {
      job.warn(fmt::format("{} is missing, so its camera is tracked without filters", file.string()));
    }
  }
  for (const auto& [bone, pivot] : entry.pivots) {
    if (bone >= std::ssize(project.bones)) {
      throw InputError(batch.file, fmt::format("there is a Pivot for bone {}, and the trial has {} bones",
                                               bone, project.bones.size()));
    }
    project.bones[bone].pivot = pivot;
  }
  if (project.bones.empty()) throw InputError(project.file, "the trial has no bones; add a VolumeFile");
  BatchWork work{.entry = entry, .trial = load_trial(project, job)};
  const TrackLayout& layout = entry.layout;
  work.tracks = fit_to_trial(
      entry.start, read_track_file(entry.start, {layout.unit, layout.radians, layout.matrix, layout.by_rows}),
      work.trial);
  for (const BatchPass& pass : entry.passes) {
    if (std::max(pass.first_frame, pass.last_frame) < work.trial.frame_count()) continue;
    throw InputError(batch.file,
                     fmt::format("TrackingOptions asks for frames {} to {}, and the trial has 0 to {}",
                                 pass.first_frame, pass.last_frame, work.trial.frame_count() - 1));
  }
  check_writable(batch_result_file(entry));
  return work;
}

int run_batch(gpu::Device& device, BatchWork& work, const std::vector<int>& bones, Method method,
              std::uint64_t seed, const Job& job) {
  int found = 0;
  for (const BatchPass& pass : work.entry.passes) {
    const TrackOptions options{.method = method,
                               .first_frame = pass.first_frame,
                               .last_frame = pass.last_frame,
                               .bones = bones,
                               .start = work.tracks,
                               .seed = seed};
    if (job.stopped()) break;
    found += method == Method::kAuto ? run_automatic(device, work, options, job)
                                     : run_as_autoscoper(device, work, pass, options, job);
  }
  return found;
}

void save_batch_result(const BatchWork& work) {
  Tracks tracks = work.tracks;
  for (std::size_t bone = 0; work.entry.interpolate && bone < tracks.size(); ++bone) {
    tracks[bone] = interpolated(tracks[bone], work.trial.bones[bone].centre);
  }
  write_tracks(batch_result_file(work.entry), tracks, work.entry.layout);
}

}  // namespace bonetrack
