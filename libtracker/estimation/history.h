#pragma once

#include <deque>

#include "libtracker/estimation/limits.h"
#include "libtracker/estimation/skeleton.h"
#include "libtracker/estimation/survey.h"

namespace bonetrack {

/// What a pass remembers of one piece: where it has just been, how well it usually fits, and when it is next
/// worth searching the whole image for it.
class History {
 public:
  /// `skeleton` and `limits` must outlive it.
  History(const Skeleton& skeleton, int piece, const FitLimits& limits)
      : skeleton_(&skeleton), limits_(&limits), piece_(piece) {}

  /// Frames come in the order of the pass. `miss_lengths` is by how much the piece missed where it was
  /// expected.
  void add(int frame, const Measurement& measurement, std::optional<double> miss_lengths);

  /// Its motion continued for a few frames, and then held; empty if it was never seen.
  [[nodiscard]] std::optional<Pose> predict(int frame) const;
  /// Where a parabola through its last few poses leads; empty if they were not in a row up to now.
  [[nodiscard]] std::optional<Pose> extrapolate(int frame) const;
  /// Whether that has been coming true to a pixel or two, and it fitted well in the last frame.
  [[nodiscard]] bool is_steady() const;
  [[nodiscard]] std::optional<Pose> last_pose() const;
  [[nodiscard]] std::optional<int> last_good_frame() const { return last_good_frame_; }
  [[nodiscard]] bool is_long_gone() const;
  /// By how much the next prediction may miss.
  [[nodiscard]] double spread_lengths() const;
  /// Whether its predictions have mostly come true, as in a video. The frames of a trial need not be one.
  [[nodiscard]] bool is_predictable() const { return is_predictable_; }
  /// Whether they have mostly failed.
  [[nodiscard]] bool is_erratic() const { return misses_.values.size() > 2 && !is_predictable(); }
  /// That of the last pose.
  [[nodiscard]] double margin() const { return margin_; }
  /// The same for a pose near the last. A bone that comes back into the field has none, since it may have
  /// rotated meanwhile, and a part of it fits many ways.
  [[nodiscard]] double margin_to_inherit() const;
  void limit_margin(double most) { margin_ = std::min(margin_, most); }

  /// Adds a frame's margin over the reflection to what the frames before have said, and returns whether they
  /// still speak for the pose. If not, it is taken to have changed over.
  bool keeps_side(double margin);

  /// Against how it usually fits. Something can always be fitted, so a pose that costs must fit the better.
  [[nodiscard]] Standing judge(const Match& match, double cost) const;

  /// Whether the whole image is to be searched in this frame, in which its pose is in doubt. Searches
  /// double the wait for the next, until it is found for sure. In a video it is most likely only
  /// hidden for a while.
  bool is_search_due(Standing standing, bool in_video);

 private:
  struct Recent {
    std::vector<double> values{};
    double usual = 0;  ///< A third of them are greater.

    void add(double value);
  };

  const Skeleton* skeleton_;
  const FitLimits* limits_;
  int piece_;
  std::deque<std::pair<int, Pose>> seen_;
  std::deque<std::pair<int, Pose>> in_a_row_;
  Recent extrapolation_misses_;  ///< In mm.
  Recent clarities_;
  Recent misses_;
  std::optional<int> last_good_frame_;
  bool is_predictable_ = false;
  double margin_ = 0;
  double last_share_ = 1;
  double side_lead_ = 0;
  int frames_unseen_ = 0;
  int frames_in_doubt_ = 0;
  int searches_ = 0;
};

}  // namespace bonetrack
