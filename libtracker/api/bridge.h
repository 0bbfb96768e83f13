#pragma once

// Between the installed interface, bonetrack::v1, and the library's own types.

#include <string_view>

#include "gpu/error.h"
#include "include/bonetrack/tracker.h"
#include "include/bonetrack/tracks.h"
#include "include/bonetrack/trial.h"
#include "libtracker/base/error.h"
#include "libtracker/base/job.h"
#include "libtracker/scene/finding.h"
#include "libtracker/scene/track.h"
#include "libtracker/scene/trial.h"
#include "libtracker/workflows/options.h"

namespace bonetrack {

namespace v1 {
struct TrialAccess {
  static Trial wrap(bonetrack::Trial trial);
  static const bonetrack::Trial& unwrap(const Trial& trial);
};

struct TrackerAccess {
  /// As `Tracker::track`, with further options by their flags: the hints, the filters, the classic settings.
  static TrackResult track(Tracker& tracker, const TrackOptions& options, const OptionValues& more,
                           const Job& job);
};
}  // namespace v1

/// These throw InputError for a matrix that is not rigid.
Pose from_public(const v1::Pose& pose);
Track from_public(const v1::Track& track);
Tracks from_public(const v1::Tracks& tracks);
Job from_public(const v1::Job& job);

v1::Pose to_public(const Pose& pose);
v1::Track to_public(const Track& track);
v1::Tracks to_public(const Tracks& tracks);

/// Empty `cameras` stand for none. Throws InputError unless they are as many as the trial's.
SharedRig from_public(const std::vector<v1::CameraFit>& cameras, const Trial& trial);
/// `measured` may be empty.
std::vector<v1::CameraFit> to_public(const SharedRig& rig, const std::vector<CameraReport>& measured,
                                     const Trial& trial);
std::vector<v1::Finding> to_public(const std::vector<Finding>& findings);

/// Throws InputError unless the trial, which has `count` of `what`, has this one.
void check_index(std::string_view what, int index, std::size_t count);

/// Runs `call`, and throws the public form of its errors.
template <class Call>
auto with_public_errors(const Call& call) {
  try {
    return call();
  } catch (const InputError& error) {
    throw v1::InputError(error.what());
  } catch (const gpu::DeviceError& error) {
    throw v1::DeviceError(error.what());
  }
}

}  // namespace bonetrack
