#pragma once

#include <deque>

#include "libtracker/estimation/frame_state.h"

namespace bonetrack {

/// A frame in the pyramid, with no piece placed yet.
struct EmptyFrame {
  int frame = 0;
  FrameFit fit;
};

/// While a few bones move steadily, places them from their motion alone, and on a GPU for several frames in
/// one batch. Its poses count only where they bear out the frames before; see `place_as_predicted`.
class Scout {
 public:
  /// Fills in the `scouted` poses of a frame that is not placed yet. `later` are the frames that follow it.
  void propose(FrameState& state, std::span<const EmptyFrame> later);
  /// Learns from the frame as it was placed how far to look ahead.
  void review(const FrameState& state);

 private:
  void look_ahead(const FrameState& state, std::span<const EmptyFrame> later);

  std::deque<EmptyFrame> ahead_;
  std::size_t reach_ = 1;      ///< In frames.
  std::size_t borne_out_ = 0;  ///< Of the last batch.
};

}  // namespace bonetrack
