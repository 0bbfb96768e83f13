#include "libtracker/estimation/reacquisition.h"

#include <algorithm>

namespace bonetrack {
namespace {

/// A nearby search looks this far, in lengths of the bone: some 25 mm for the bones of a wrist.
constexpr double kNearbyLengths = 0.3;
/// In a video, a pose further than this from all that are expected must fit as well as it used to.
constexpr double kStrayLengths = 0.1;
/// A pose that was found with no closer rival is not challenged again.
constexpr double kClearRivalry = 0.8;
/// A similarity that look-alikes seldom reach.
constexpr double kConvincing = 0.5;
constexpr double kConvincingInATie = 0.62;
constexpr std::size_t kMostNeighbours = 3;
/// The share of its similarity that a pose loses for being unexpected.
constexpr double kPenaltyInVideo = 0.5;
constexpr double kPenaltyInStills = 0.12;
constexpr double kPenaltyUnanchored = 0.05;
/// Shares of the usual similarity: what an unexpected pose needs in a video and in stills, and what spares a
/// still the full search.
constexpr double kAsUsual = 0.85;
constexpr double kAsUsualInStills = 0.7;
constexpr double kBelieved = 0.95;

class Reacquisition {
 public:
  Reacquisition(Searches& searches, std::vector<HypothesisSet>& hypothesis_sets, std::size_t index,
                History& history, const Expectation& expectation, const Job& job)
      : searches_(&searches),
        hypothesis_sets_(&hypothesis_sets),
        index_(index),
        history_(&history),
        expectation_(&expectation),
        job_(&job) {
    for (const std::optional<Pose>& pose :
         {expectation.told, expectation.carried, history.predict(expectation.frame)}) {
      if (pose) expected_.push_back(*pose);
    }
  }

  Measurement run() && {
    if (expectation_->click) candidates().clear();
    followed_ = candidates();
    if (!candidates().empty()) take(candidates().front());
    const Measurement followed = result_;
    if (expectation_->click) {
      search_at_click(*expectation_->click);
    } else {
      if (result_.standing != Standing::kGood || !history_->expects(expectation_->frame, result_.pose))
        search_nearby();
      if (wants_full_search()) search_everywhere();
    }
    result_.told = expectation_->told || expectation_->click;
    result_.rescued = result_.has_pose &&
                      (!followed.has_pose || !pose_error(followed.pose, result_.pose, centre()).within(2, 5));
    result_.leapt = !history_->last_pose() || surprise(result_.pose) > kLeapLengths;
    result_.anchored = result_.told || result_.rivalry.value_or(1) < kClearRivalry ||
                       (history_->is_anchored() && !result_.leapt);
    if (!is_seen(result_)) candidates().clear();
    if (result_.standing == Standing::kGood && similarity_ > 0) history_->add_similarity(similarity_);
    return result_;
  }

 private:
  [[nodiscard]] std::vector<Candidate>& candidates() const { return (*hypothesis_sets_)[index_].candidates; }
  [[nodiscard]] int bone() const { return (*hypothesis_sets_)[index_].bone; }
  [[nodiscard]] const Vec3& centre() const { return searches_->matcher().trial().bones[bone()].centre; }
  [[nodiscard]] const Shape& shape() const { return searches_->matcher().models().shape(bone()); }

  /// The distance from the nearest expected pose, in lengths of the bone.
  [[nodiscard]] double surprise(const Pose& pose) const {
    double least = 1e9;
    for (const Pose& expected : expected_) least = std::min(least, history_->lengths_between(expected, pose));
    return least;
  }

  void take(Candidate candidate) {
    result_ = {.standing = history_->judge(candidate.match),
               .pose = candidate.pose,
               .has_pose = true,
               .choice = candidate.match};
    candidates() = {candidate};
  }

  /// The finalists among those found and the present candidate, the best first. A pose far from all that are
  /// expected loses the fraction `penalty`.
  std::vector<Searches::Finalist> ranked_with(std::vector<Candidate> found, double penalty) {
    found.insert(found.end(), candidates().begin(), candidates().end());
    if (found.empty()) return {};
    std::vector<Searches::Finalist> finalists =
        searches_->compare(*hypothesis_sets_, index_, std::move(found));
    std::ranges::stable_sort(finalists, std::greater{}, [&](const Searches::Finalist& finalist) {
      return finalist.similarity *
             (1 - penalty * std::min(surprise(finalist.candidate.pose) / kNearbyLengths, 1.0));
    });
    return finalists;
  }

  void take_best(const std::vector<Searches::Finalist>& finalists) {
    if (finalists.empty()) return;
    take(finalists.front().candidate);
    similarity_ = finalists.front().similarity;
  }

  [[nodiscard]] double leap_penalty() const {
    return expectation_->in_video ? kPenaltyInVideo : kPenaltyInStills;
  }

  void search_at_click(const Vec3& click) {
    std::vector<Candidate> found =
        searches_->search(*hypothesis_sets_, index_, Region{click, 1.15 * norm(shape().half_extents)}, *job_);
    // The click is on the bone in every view, which rules out its look-alike neighbours.
    for (const Camera& camera : searches_->matcher().trial().cameras()) {
      const Vec3 ray = normalized(click - source_position(camera));
      std::erase_if(found, [&](const Candidate& candidate) {
        return std::ranges::none_of(shape().points, [&](const Vec3& point) {
          return norm(cross(ray, candidate.pose * point - click)) < 0.3 * shape().width_mm;
        });
      });
    }
    take_best(ranked_with(std::move(found), 0));
  }

  void search_nearby() {
    if (expected_.empty()) return;
    // Its own motion says more than a neighbour's, for as long as it has been fitting well.
    const bool by_own_motion =
        !expectation_->told && expectation_->in_video && history_->frames_not_good() == 0;
    const Pose& around = by_own_motion ? expected_.back() : expected_.front();
    std::vector<Candidate> found = searches_->search(
        *hypothesis_sets_, index_,
        Region{around * centre(), kNearbyLengths * shape().length_mm, around.rotation}, *job_);
    if (expectation_->carried) found.push_back({*expectation_->carried});
    // Without a motion to go by, a shaft may as well have come to rest further along itself.
    if (result_.has_pose && (!history_->last_pose() || !expectation_->in_video)) {
      for (const double lengths : {-0.14, -0.07, 0.07, 0.14})
        found.push_back({result_.pose * Pose{.translation = lengths * shape().length_mm * shape().axes[0]}});
    }
    if (followed_.size() > 1) found.insert(found.end(), followed_.begin() + 1, followed_.end());
    take_best(ranked_with(std::move(found), leap_penalty()));
    // Something can always be fitted nearby. A bone that is hidden or gone is better lost than led astray.
    if (expectation_->in_video && !expectation_->told && surprise(result_.pose) > kStrayLengths &&
        similarity_ < kAsUsual * history_->usual_similarity())
      result_.standing = Standing::kLost;
  }

  bool wants_full_search() {
    if (!expectation_->may_search_everywhere || (expectation_->told && is_seen(result_))) return false;
    const bool is_good = result_.standing == Standing::kGood;
    if (is_good && history_->last_pose() && history_->may_challenge()) return true;
    if (!expectation_->in_video || !history_->last_pose()) {
      const bool believed =
          is_good && (similarity_ == 0 ||
                      (history_->is_anchored() && similarity_ >= kBelieved * history_->usual_similarity()));
      return !believed && history_->may_search();
    }
    // In a video a bone is most likely only hidden for a while.
    return !is_good && (history_->frames_unseen() >= 3 || history_->frames_not_good() >= 12) &&
           history_->may_search();
  }

  /// A bone that lies beside another is overlapped by it in some view, and faint in a search of the whole
  /// image.
  [[nodiscard]] std::vector<Region> beside_others() const {
    const Matcher& matcher = searches_->matcher();
    std::vector<Region> regions;
    for (const HypothesisSet& other : *hypothesis_sets_) {
      if (other.bone == bone() || other.candidates.empty() || regions.size() == kMostNeighbours) continue;
      regions.push_back({other.candidates.front().pose * matcher.trial().bones[other.bone].centre,
                         0.6 * std::max(shape().length_mm, matcher.models().shape(other.bone).length_mm)});
    }
    return regions;
  }

  void search_everywhere() {
    const double penalty = history_->is_anchored() ? leap_penalty() : kPenaltyUnanchored;
    std::vector<Searches::Finalist> finalists =
        ranked_with(searches_->search(*hypothesis_sets_, index_, std::nullopt, *job_), penalty);
    // A bone that has been followed out of the field is waited for; any other may have been at its rim all
    // along.
    const bool is_clear =
        !finalists.empty() && finalists.front().similarity >
                                  (rivalry_of(finalists) < kClearRivalry ? kConvincing : kConvincingInATie);
    if (!is_clear && !history_->is_anchored()) {
      std::vector<Candidate> found = searches_->search(*hypothesis_sets_, index_, std::nullopt, *job_, true);
      for (const Region& region : beside_others())
        std::ranges::copy(searches_->search(*hypothesis_sets_, index_, region, *job_),
                          std::back_inserter(found));
      for (const Searches::Finalist& finalist : finalists) found.push_back(finalist.candidate);
      finalists = ranked_with(std::move(found), penalty);
    }
    if (finalists.empty()) return;
    // Something like the bone can always be found, so after a leap it must fit as well as it used to.
    const Searches::Finalist& best = finalists.front();
    const double needed =
        expectation_->in_video ? (history_->is_anchored() ? kAsUsual : 1.0) : kAsUsualInStills;
    if (surprise(best.candidate.pose) > kLeapLengths &&
        best.similarity < needed * history_->usual_similarity())
      return;
    take_best(finalists);
    result_.rivalry = rivalry_of(finalists);
  }

  [[nodiscard]] double rivalry_of(const std::vector<Searches::Finalist>& finalists) const {
    const Searches::Finalist& best = finalists.front();
    double rival = 0;
    for (const Searches::Finalist& other : finalists) {
      if (!pose_error(other.candidate.pose, best.candidate.pose, centre()).within(2, 8))
        rival = std::max(rival, other.similarity);
    }
    return rival / std::max(best.similarity, 1e-6);
  }

  Searches* searches_;
  std::vector<HypothesisSet>* hypothesis_sets_;
  std::size_t index_;
  History* history_;
  const Expectation* expectation_;
  const Job* job_;
  std::vector<Pose> expected_;
  std::vector<Candidate> followed_;  ///< Where the descent from its motion has led.
  Measurement result_{.standing = Standing::kLost};
  double similarity_ = 0;  ///< Of the result; 0 unless a search has measured it.
};

}  // namespace

Measurement reacquire(Searches& searches, std::vector<HypothesisSet>& hypothesis_sets, std::size_t index,
                      History& history, const Expectation& expectation, const Job& job) {
  return Reacquisition(searches, hypothesis_sets, index, history, expectation, job).run();
}

}  // namespace bonetrack
