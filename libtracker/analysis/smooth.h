#pragma once

#include "libtracker/scene/track.h"

namespace bonetrack {

constexpr int kGreatestFilterOrder = 8;

struct SmoothOptions {
  double frame_rate = 0;
  double cutoff_hz = 0;
  int order = 2;        ///< Of each of the two passes.
  int longest_gap = 5;  ///< Gaps of up to this many frames are filled; a longer one splits the track.
};

/// The track with its short gaps interpolated, by `pose_at`. Nothing is added before the first pose or after
/// the last.
Track with_gaps_filled(const Track& track, const Vec3& centre, int longest_gap);

/// Fills gaps, then filters the path of `centre` (in the bone's coordinate system) and the rotation about it
/// without lag. The result does not depend on how the world's axes or the bone's lie. Throws InputError for
/// bad options.
Track smoothed(const Track& track, const Vec3& centre, const SmoothOptions& options);

}  // namespace bonetrack
