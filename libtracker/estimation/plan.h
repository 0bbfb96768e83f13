#pragma once

#include "libtracker/estimation/options.h"

namespace bonetrack {

/// A request, checked and spelled out.
struct Plan {
  std::vector<int> bones{};
  std::vector<int> frames{};  ///< In the order asked for.
  Cost cost = Cost::kAuto;    ///< Never kAuto under a classic method.
  Tracks keys{};              ///< The given poses, for every bone and frame.
  Tracks starts{};            ///< The keys, and the poses that landmarks give.
  /// Clicked points in the world, by bone and frame.
  std::map<std::pair<int, int>, Vec3> clicks{};
  Vec3 focus{};  ///< A point near the bones.

  [[nodiscard]] int step() const { return frames.front() <= frames.back() ? 1 : -1; }
  /// Empty also for a piece or a frame that the trial does not have.
  [[nodiscard]] std::optional<Pose> start_of(int piece, int frame) const;
  [[nodiscard]] bool is_hinted(int piece, int frame) const {
    return start_of(piece, frame) || clicks.contains({piece, frame});
  }
};

/// Throws InputError.
Plan make_plan(const Trial& trial, const TrackOptions& options, const Job& job);

/// The mean position of the bones' first poses, or where the cameras look.
Vec3 focus_of(const Trial& trial, const Tracks& tracks);

}  // namespace bonetrack
