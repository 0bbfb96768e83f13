#pragma once

// Mending a stretch of suspect frames from one frame in it.

#include "ui/model/tracking_run.h"

namespace bonetrack::ui {

struct Correction {
  int frame = 0;
  int bone = 0;     ///< The current one.
  SharedRig rig{};  ///< It is held, since so little of a trial says nothing of its cameras.
  /// The selected bones, each with the suspect frames on either side.
  Stretches selected{};
  std::map<int, Pose> starts{};  ///< In `frame`, for those of them that have a pose.
  /// The other bones of the current one's group or body that are suspect in `frame`. They have most likely
  /// slipped with it.
  Stretches companions{};

  [[nodiscard]] std::vector<int> bones() const;
  [[nodiscard]] bool is_one_frame() const;
};

/// For the selected bones in the current frame. Throws InputError if locks leave nothing to do.
Correction plan_correction(const Document& document);

/// Fits the selected bones from where they stand and follows them outwards, and then their companions from
/// where they carry them. A result that does not join the sound frames beside it competes with one that is
/// followed in from those. `options` gives the method.
void carry_out(const Correction& correction, const TrackOptions& options, Runner& runner);

}  // namespace bonetrack::ui
