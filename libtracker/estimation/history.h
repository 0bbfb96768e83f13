#pragma once

#include <deque>

#include "libtracker/estimation/measurement.h"

namespace bonetrack {

/// Beyond this distance, in lengths of the bone, a pose has nothing to do with the one that was expected.
inline constexpr double kLeapLengths = 0.5;

/// What a pass remembers of one bone: where it has just been, how well it usually fits, and when it is next
/// worth searching the whole image for it.
class History {
 public:
  /// A trial of many frames is taken for a video until its motion says otherwise.
  History(const Vec3& centre, const Shape& shape, std::size_t frame_count)
      : centre_(centre), shape_(&shape), predictability_(frame_count >= 12 ? 3 : 0) {}

  /// Frames come in the order of the pass.
  void add(int frame, const Measurement& measurement);
  /// This is known only now and then, or some frames late.
  void add_similarity(double similarity);
  /// A bone that was found by a search, and on which the cameras then keep disagreeing, is no longer
  /// anchored.
  void add_disagreement(const std::optional<ViewDisagreement>& disagreement);

  /// Its motion continued for a few frames, and then held; empty if the bone was never seen.
  [[nodiscard]] std::optional<Pose> predict(int frame) const;
  [[nodiscard]] std::optional<Pose> last_pose() const;
  [[nodiscard]] std::optional<int> last_good_frame() const { return last_good_frame_; }
  [[nodiscard]] int frames_unseen() const { return frames_unseen_; }
  [[nodiscard]] int frames_not_good() const { return frames_not_good_; }
  /// How far apart two of its poses are, in lengths of the bone.
  [[nodiscard]] double lengths_between(const Pose& a, const Pose& b) const;
  /// Whether a pose is about where its motion leads.
  [[nodiscard]] bool expects(int frame, const Pose& pose) const;
  /// Whether its poses have mostly been expected, as in a video. The frames of a trial need not be one.
  [[nodiscard]] bool is_predictable() const { return predictability_ >= 2; }
  /// Whether the last pose was; see Measurement.
  [[nodiscard]] bool is_anchored() const { return anchored_; }

  [[nodiscard]] Standing judge(const Match& match) const;
  /// 0 until one is known.
  [[nodiscard]] double usual_similarity() const;

  /// Whether a full search is due in this frame, for a bone that is missed. Each one doubles the wait for the
  /// next, until the bone fits well.
  bool may_search();
  /// The same for a bone that fits but may be a look-alike, which another frame can give away. There are only
  /// a few.
  bool may_challenge();

 private:
  Vec3 centre_;
  const Shape* shape_;
  int predictability_;
  std::deque<std::pair<int, Pose>> seen_;
  std::deque<double> correlations_;
  std::deque<double> similarities_;
  std::optional<int> last_good_frame_;
  bool anchored_ = false;
  bool from_told_ = false;
  int disagreements_ = 0;
  int frames_unseen_ = 0;
  int frames_not_good_ = 0;

  int search_wait_ = 0;
  int search_gap_ = 1;
  int frames_since_leap_ = 0;
  int next_challenge_ = 0;
};

}  // namespace bonetrack
