#include "libtracker/estimation/history.h"

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/registration/descent.h"

namespace bonetrack {
namespace {

constexpr std::size_t kValuesKept = 15;
constexpr double kLongestCoast = 3;
constexpr int kLongestSearchGap = 16;
constexpr int kFirstChallenge = 6;
constexpr int kLastChallenge = 200;
constexpr double kExpectedLengths = 0.07;

// Below these, nothing is there at all.
constexpr double kLeastCorrelation = 0.15;
constexpr double kLeastShare = 0.2;
// Below this, a fit is worth a search whatever came before.
constexpr double kFairCorrelation = 0.3;
constexpr double kLostOfUsual = 0.5;
constexpr double kGoodOfUsual = 0.88;

void remember(std::deque<double>& values, double value) {
  values.push_back(value);
  if (values.size() > kValuesKept) values.pop_front();
}

double usual(const std::deque<double>& values) {
  return quantile<double>({values.begin(), values.end()}, 2.0 / 3, QuantileMethod::kHigher);
}

}  // namespace

void History::add(int frame, const Measurement& measurement) {
  search_wait_ = std::max(search_wait_ - 1, 0);
  frames_not_good_ = measurement.standing == Standing::kGood ? 0 : frames_not_good_ + 1;
  frames_unseen_ = is_seen(measurement) ? 0 : frames_unseen_ + 1;
  if (!is_seen(measurement)) return;
  if (!seen_.empty())
    predictability_ = std::clamp(predictability_ + (expects(frame, measurement.pose) ? 1 : -1), 0, 6);
  ++frames_since_leap_;
  if (const std::optional<Pose> predicted = predict(frame);
      !predicted || lengths_between(*predicted, measurement.pose) > kLeapLengths) {
    seen_.clear();
    frames_since_leap_ = 0;
    next_challenge_ = kFirstChallenge;
  }
  anchored_ = measurement.anchored;
  from_told_ = measurement.told || (from_told_ && !measurement.leapt);
  seen_.emplace_back(frame, measurement.pose);
  if (seen_.size() > 2) seen_.pop_front();
  if (measurement.standing == Standing::kGood) {
    search_gap_ = 1;
    last_good_frame_ = frame;
  }
  remember(correlations_, measurement.choice.correlation);
}

void History::add_similarity(double similarity) {
  remember(similarities_, similarity);
}

void History::add_disagreement(const std::optional<ViewDisagreement>& disagreement) {
  disagreements_ = std::clamp(disagreements_ + (!disagreement || disagreement->is_large() ? 1 : -1), 0, 4);
  if (disagreements_ == 4 && !from_told_) anchored_ = false;
}

double History::usual_similarity() const {
  return usual(similarities_);
}

std::optional<Pose> History::predict(int frame) const {
  if (seen_.size() < 2) return last_pose();
  const auto& [earlier_frame, earlier] = seen_.front();
  const auto& [later_frame, later] = seen_.back();
  const double ahead = std::min<double>(std::abs(frame - later_frame), kLongestCoast);
  return blend(earlier, later, centre_, 1 + ahead / std::abs(later_frame - earlier_frame));
}

std::optional<Pose> History::last_pose() const {
  return seen_.empty() ? std::nullopt : std::optional(seen_.back().second);
}

double History::lengths_between(const Pose& a, const Pose& b) const {
  return pose_distance(a, b, centre_, *shape_) / shape_->length_mm;
}

bool History::expects(int frame, const Pose& pose) const {
  const std::optional<Pose> predicted = predict(frame);
  return predicted && lengths_between(*predicted, pose) < (seen_.size() < 2 ? 2.5 : 1) * kExpectedLengths;
}

Standing History::judge(const Match& match) const {
  const double correlation = usual(correlations_);
  if (match.share < kLeastShare ||
      match.correlation < std::max(kLeastCorrelation, kLostOfUsual * correlation))
    return Standing::kLost;
  return match.correlation >= std::max(kFairCorrelation, kGoodOfUsual * correlation) ? Standing::kGood
                                                                                     : Standing::kWeak;
}

bool History::may_search() {
  if (search_wait_ > 0) return false;
  search_wait_ = search_gap_;
  search_gap_ = std::min(2 * search_gap_, kLongestSearchGap);
  return true;
}

bool History::may_challenge() {
  if (anchored_ || frames_since_leap_ < next_challenge_ || next_challenge_ > kLastChallenge) return false;
  next_challenge_ = 2 * frames_since_leap_ + kFirstChallenge;
  return true;
}

}  // namespace bonetrack
