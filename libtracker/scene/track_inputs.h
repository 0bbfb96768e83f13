// Poses belong to the images, cameras and bones that they were found with.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "libtracker/scene/track_merge.h"

namespace bonetrack {

/// A short text for each part of an input, such as a camera's "video", that differs when that part does. A
/// part that could not be read has none.
using Stamps = std::map<std::string, std::string>;

/// The inputs that poses were found or checked with. Both lists are empty where these are not known.
struct TrackInputs {
  struct Camera {
    double frame_offset = 0;
    Stamps stamps{};
    bool operator==(const Camera&) const = default;
  };
  std::vector<Camera> cameras{};
  std::vector<Stamps> bones{};
  bool operator==(const TrackInputs&) const = default;
};

/// `now`, with the stamps that it lacks taken from `before`: a file that is away has not changed.
TrackInputs completed(TrackInputs now, const TrackInputs& before);

/// What a change of inputs means for the poses.
struct InputChange {
  int moved_by = 0;      ///< Added to each pose's frame, so that it stays with camera 0's image.
  std::string of_all{};  ///< What has changed for every bone; empty if nothing has.
  std::map<int, std::string> of_bones{};
  /// Whether the two parts of a rig have lost what they were measured against.
  bool of_calibrations = false;
  bool of_timing = false;

  bool operator==(const InputChange&) const = default;
};

InputChange change_between(const TrackInputs& before, const TrackInputs& now);

/// Moves the poses, and marks as unchecked those whose inputs have changed. One that is suspect keeps its
/// flag. Their rigs lose the part that the change has outdated.
void follow(const InputChange& change, NamedTrack& track);
void follow(const InputChange& change, TrackUpdate& update);

}  // namespace bonetrack
