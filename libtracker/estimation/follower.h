#pragma once

#include <set>

#include "libtracker/estimation/frame_fit.h"
#include "libtracker/estimation/history.h"
#include "libtracker/estimation/passes.h"

namespace bonetrack {

/// One pass through the frames, in either direction: each piece is tried where its own motion leads, where
/// its neighbour carries it and where it was found before, and the less it fits, the wider it is searched
/// for.
class Follower {
 public:
  /// `plan` and `survey` must outlive it.
  Follower(const FitContext& context, const Plan& plan, Survey& survey, const Pass& pass);

  /// Must be asked of every frame in turn. If it says yes, `follow` comes next.
  bool wants(int frame);
  /// `fit` has the frame's slot and displacements, and ends with the poses. Returns whether any is new.
  bool follow(int frame, FrameFit& fit);
  /// Has a piece challenged again, since the finest level speaks against it.
  void doubt(int piece);

 private:
  /// What is known of a piece while its frame is worked on.
  struct Work {
    bool active = false;
    bool told = false;
    std::vector<Pose> led_to{};  ///< By its own motion or its neighbour's.
    std::optional<Pose> followed{};
    std::optional<std::pair<Pose, double>> searched{};  ///< The winner of a search, and its margin.
  };

  [[nodiscard]] bool is_suspect(int piece, int frame) const;
  [[nodiscard]] bool awaits_key(int piece) const;
  [[nodiscard]] std::optional<Pose> start_of(int piece, int frame) const;
  [[nodiscard]] Standing standing(const FrameFit& fit, int piece) const;
  [[nodiscard]] std::optional<double> miss_lengths(const FrameFit& fit, int piece) const;
  [[nodiscard]] double margin(const FrameFit& fit, int piece, int frame) const;
  [[nodiscard]] std::vector<Pose> carried_poses(const FrameFit& fit, int piece) const;

  void expect(Expectation& expectation, int piece, int frame);
  /// Those of `carried_poses` that are worth trying, and are not among `tried`.
  std::vector<Candidate> carried(FrameFit& fit, int piece, std::vector<Pose>& tried);
  void open(FrameFit& fit, int frame);
  void carry(FrameFit& fit);
  void search_near(FrameFit& fit, int frame);
  void search_far(FrameFit& fit, int frame);
  void search_joints(FrameFit& fit, int frame, const Body& body, std::vector<int> due);
  void search_alone(FrameFit& fit, const std::vector<int>& pieces);
  void place(FrameFit& fit, int frame);
  /// The same before any piece has been seen, when the rig may be far off.
  void place_first(FrameFit& fit, int frame);
  bool commit(FrameFit& fit, int frame);

  FitContext context_;
  const Plan* plan_;
  Survey* survey_;
  bool afresh_;
  bool trusts_rig_;
  bool is_first_;
  std::vector<History> histories_;
  std::vector<Work> work_;
  std::set<int> just_moved_;  ///< Pieces whose pose in the pass's previous frame may break with this frame's.
  double shared_parallax_ = 0;
};

}  // namespace bonetrack
