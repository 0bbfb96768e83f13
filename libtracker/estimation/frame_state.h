// One frame of a pass, while its pieces are placed.
#pragma once

#include "libtracker/estimation/frame_fit.h"
#include "libtracker/estimation/history.h"

namespace bonetrack {

/// Poses that are closer than this are the same.
inline constexpr double kSamePixels = 1;
/// With so many frames, a trial is taken for a video before its motion shows.
inline constexpr int kFramesOfAVideo = 12;

/// What is known of a piece while its frame is worked on.
struct PieceWork {
  bool active = false;
  bool told = false;                   ///< A key or a hint gives its start.
  std::vector<Pose> led_to{};          ///< By its own motion or its neighbour's.
  std::optional<Candidate> scouted{};  ///< See Scout.
  bool is_as_scouted = false;
  std::optional<Pose> followed{};
  std::optional<std::pair<Pose, double>> searched{};  ///< The winner of a search, and its margin.
  std::optional<Reflection> reflection{};
};

/// A copy is a rival way through the frame.
struct FrameState {
  const Plan* plan = nullptr;
  const Survey* survey = nullptr;
  int frame = 0;
  FrameFit fit;
  std::vector<History> histories{};  ///< By piece, like `work`.
  std::vector<PieceWork> work{};

  [[nodiscard]] Standing standing(int piece) const;
  /// By how much it misses the nearest place to which a motion led; empty if none did.
  [[nodiscard]] std::optional<double> miss_lengths(int piece) const;
  /// See Measurement.
  [[nodiscard]] double margin(int piece) const;
  /// A bone whose first key or hint is still to come is left to the pass back from there.
  [[nodiscard]] bool awaits_key(int piece) const;
};

}  // namespace bonetrack
