#pragma once

#include "libtracker/estimation/score.h"
#include "libtracker/registration/global_search.h"

namespace bonetrack {

/// What every part of the method works with. All of it outlives them.
struct FitContext {
  Matcher* matcher = nullptr;
  const Skeleton* skeleton = nullptr;
  const FitLimits* limits = nullptr;
  const Job* job = nullptr;
};

/// Poses to try, by piece.
using Proposals = std::map<int, std::vector<Candidate>>;

struct SearchScope {
  std::optional<Region> region{};  ///< Or else everywhere.
  bool at_rim = false;             ///< Only poses that are partly out of view count.
  /// The levels from which and to which it goes; or else the piece's coarsest, and the choice level.
  std::optional<int> first_level{};
  std::optional<int> last_level{};
  std::size_t finalists = 8;
};

/// The pieces of one frame on their way to the poses that score best. Each is matched with the others taken
/// out of the images. Matches are those of the choice level. A copy is a rival account of the frame.
class FrameFit {
 public:
  FrameFit(const FitContext& context, int slot);

  [[nodiscard]] const FitContext& context() const { return context_; }
  [[nodiscard]] const Posture& posture() const { return posture_; }
  /// Null for a piece that has no pose.
  [[nodiscard]] const Candidate* leader(int piece) const;
  [[nodiscard]] double merit(int piece) const;
  [[nodiscard]] double score(int piece, const Candidate& candidate) const;
  [[nodiscard]] Expectation& expectation(int piece) { return expectations_[piece]; }
  [[nodiscard]] const Expectation& expectation(int piece) const { return expectations_[piece]; }

  void place(int piece, const Candidate& candidate) { posture_[piece].candidates = {candidate}; }
  void remove(int piece) { posture_[piece].candidates.clear(); }
  void displace(int piece, Displacement displacement) {
    posture_[piece].displacement = std::move(displacement);
  }

  /// Matches are comparable only with those of the same setting. See FitLimits::faint_slope_removed.
  void set_faint(bool is_faint) { is_faint_ = is_faint; }
  [[nodiscard]] bool is_faint() const { return is_faint_; }

  /// The parallax that all pieces share, which each has its own on top of.
  [[nodiscard]] double shared_parallax() const { return shared_parallax_; }
  void add_shared_parallax(double mm);
  /// Makes the median of these pieces' parallax the shared one.
  void share_parallax(std::span<const int> pieces);

  /// Refines the proposals beside their pieces' leaders, coarse to fine, and keeps for each piece the one
  /// that scores best. Returns the pieces whose leader was replaced.
  std::vector<int> offer(const Proposals& proposals);
  /// The same for proposals that are refined already, and at the finest level, where look-alikes differ most.
  /// Returns, by piece, by how much the winner beat its best rival.
  std::map<int, double> decide(const Proposals& proposals);

  /// Places the pieces of several frames in one batch, each at its proposal that then matches best. The fits
  /// have the same settings.
  static void place_together(std::span<FrameFit> fits, std::span<const Proposals> proposals);

  /// The piece's leader and these, refined to the finest level; the best first.
  [[nodiscard]] std::vector<Candidate> at_finest(int piece, const std::vector<Candidate>& others) const;

  /// The few best poses of a global search, the best first.
  [[nodiscard]] std::vector<Candidate> search(int piece, const SearchScope& scope) const;
  /// The same among rough poses from elsewhere.
  [[nodiscard]] std::vector<Candidate> best_of(int piece, const std::vector<Candidate>& rough,
                                               const SearchScope& scope) const;

 private:
  /// From the first steps of a search, which hold the parallax, to the comparison of its finalists.
  enum class Stage : std::uint8_t { kRough, kSearching, kChoosing };

  [[nodiscard]] Posture trying(const Proposals& proposals, bool with_leaders) const;
  /// Of rivals at the finest level, and by how much it beats the next.
  [[nodiscard]] std::pair<Candidate, double> winner_of(int piece, std::vector<Candidate> candidates) const;
  /// `sets` may be the postures of several frames, one after another.
  void narrow(Posture& sets, int level, int steps, std::size_t keep, Stage stage = Stage::kChoosing) const;

  FitContext context_;
  Posture posture_;
  std::vector<Expectation> expectations_;
  double shared_parallax_ = 0;
  bool is_faint_ = false;
};

}  // namespace bonetrack
