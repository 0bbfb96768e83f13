#include "libtracker/estimation/trajectory.h"

#include <algorithm>

#include "libtracker/base/statistics.h"

namespace bonetrack {
namespace {

Stencil stencil_of(const Run& run, int frame, double fraction) {
  if (!run.is_video) return {.first = frame};
  const int first = std::clamp(frame - 1, run.first, run.end() - 3);
  const double t = frame + fraction - (first + 1);
  return {first, 3, {t * (t - 1) / 2, 1 - t * t, t * (t + 1) / 2}, {t - 0.5, -2 * t, t + 0.5}};
}

/// By how many of its lengths a piece misses in frame `to` what the frames on the side of `from` predict.
double miss_lengths(const Skeleton& skeleton, const Survey& survey, int piece, int from, int to) {
  const std::vector<Measurement>& own = survey.measurements[piece];
  const int before = 2 * from - to;
  const bool has_motion = before >= 0 && before < survey.frame_count && own[before].is_seen();
  const Pose& last = *own[from].pose;
  return skeleton.lengths_between(
      piece, has_motion ? blend(*own[before].pose, last, skeleton.centre(piece), 2) : last, *own[to].pose);
}

std::vector<Run> runs_of(const Skeleton& skeleton, const Survey& survey, int piece, const FitLimits& limits) {
  const std::vector<Measurement>& own = survey.measurements[piece];
  std::vector<Run> runs;
  for (int frame = 0; frame < std::ssize(own); ++frame) {
    if (!own[frame].is_seen()) continue;
    const bool goes_on = !runs.empty() && runs.back().end() == frame &&
                         std::min({miss_lengths(skeleton, survey, piece, frame - 1, frame),
                                   miss_lengths(skeleton, survey, piece, frame, frame - 1),
                                   skeleton.lengths_between(piece, *own[frame - 1].pose, *own[frame].pose)}) <
                             limits.leap_lengths;
    if (!goes_on) runs.push_back({frame});
    ++runs.back().count;
    runs.back().margin = std::max(runs.back().margin, own[frame].margin);
  }
  for (Run& run : runs) {
    std::vector<double> misses;
    for (int frame = run.first + 2; frame < run.end(); ++frame)
      misses.push_back(miss_lengths(skeleton, survey, piece, frame - 1, frame));
    run.is_video = !misses.empty() && median(misses) < 2 * limits.video_lengths;
  }
  return runs;
}

}  // namespace

const Run* Trajectory::run_at(int frame) const {
  const auto run = std::ranges::upper_bound(runs, frame, {}, &Run::end);
  return run != runs.end() && run->first <= frame ? &*run : nullptr;
}

Moment Trajectory::at(int frame, double fraction) const {
  Moment moment{.stencil = stencil_of(*run_at(frame), frame, fraction)};
  Motion offset;
  for (int k = 0; k < moment.stencil.count; ++k) {
    if (moment.stencil.first + k == frame) continue;
    const auto [translation, rotation] =
        motion_between(poses[frame], poses[moment.stencil.first + k], centre);
    offset.translation_mm += moment.stencil.weights[k] * translation;
    offset.rotation_radians += moment.stencil.weights[k] * rotation;
    moment.velocity.translation_mm += moment.stencil.rates[k] * translation;
    moment.velocity.rotation_radians += moment.stencil.rates[k] * rotation;
  }
  moment.pose = moved(poses[frame], centre, offset);
  return moment;
}

Trajectories trajectories_of(const Skeleton& skeleton, const Survey& survey, const FitLimits& limits) {
  Trajectories trajectories(skeleton.count());
  for (const int piece : skeleton.order()) {
    Trajectory& own = trajectories[piece];
    own.centre = skeleton.centre(piece);
    for (const Measurement& measurement : survey.measurements[piece])
      own.poses.push_back(measurement.pose.value_or(Pose{}));
    own.runs = runs_of(skeleton, survey, piece, limits);
    // In its own lengths, a small bone misses by more than the large one that carries it.
    for (Run& run : own.runs) {
      if (run.is_video || run.count < 3) continue;
      const std::optional<int> larger = neighbour_of(skeleton, trajectories, piece, run);
      run.is_video = larger && trajectories[*larger].run_at(run.first)->is_video;
    }
  }
  return trajectories;
}

std::optional<int> neighbour_of(const Skeleton& skeleton, const Trajectories& trajectories, int piece,
                                const Run& frames) {
  const int middle = frames.first + frames.count / 2;
  const auto place = [&](int one) { return trajectories[one].poses[middle] * trajectories[one].centre; };
  std::optional<int> nearest;
  double least = 1e300;
  for (const int other : skeleton.order()) {
    if (other == piece) break;
    const Run* run = trajectories[other].run_at(frames.first);
    if (run == nullptr || run->end() < frames.end()) continue;
    const double distance = norm(place(other) - place(piece)) / skeleton.size_mm(other);
    if (distance < least) nearest = other;
    least = std::min(least, distance);
  }
  return nearest;
}

}  // namespace bonetrack
