#include "libtracker/estimation/history.h"

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/score.h"

namespace bonetrack {
namespace {

// These count frames, and set only how soon work is done.
constexpr std::size_t kValuesKept = 15;
constexpr std::size_t kPosesOfAParabola = 5;
constexpr int kLongestCoast = 3;
constexpr int kFirstWaitIfSeen = 6;
constexpr int kLongestWaitIfLost = 16;
constexpr int kMostDoublings = 8;
constexpr int kTriesIfAlone = 6;
constexpr int kTriesIfJointed = 2;

}  // namespace

void History::Recent::add(double value) {
  if (values.size() == kValuesKept) values.erase(values.begin());
  values.push_back(value);
  usual = quantile(values, 2.0 / 3, QuantileMethod::kHigher);
}

void History::add(int frame, const Measurement& measurement, std::optional<double> miss_lengths) {
  // A sliver at the rim slides and rolls, so the next frame is not predicted from it.
  const bool tells = measurement.is_seen() && measurement.choice.share >= limits_->least_share;
  frames_unseen_ = tells ? 0 : frames_unseen_ + 1;
  if (!tells) in_a_row_.clear();
  if (!tells) return;
  if (miss_lengths) {
    misses_.add(*miss_lengths);
    is_predictable_ =
        misses_.values.size() > 1 && median(misses_.values, QuantileMethod::kLower) < limits_->video_lengths;
  }
  if (const std::optional<Pose> predicted = predict(frame);
      predicted && measurement.rescued && seen_.size() > 1 &&
      skeleton_->lengths_between(piece_, *predicted, *measurement.pose) > limits_->video_lengths)
    seen_.clear();
  if (miss_lengths.value_or(0) > limits_->leap_lengths) seen_.clear();
  if (const std::optional<Pose> led_to = extrapolate(frame))
    extrapolation_misses_.add(
        pose_distance(*led_to, *measurement.pose, skeleton_->centre(piece_), skeleton_->shape(piece_)));
  if (seen_.empty()) in_a_row_.clear();
  in_a_row_.emplace_back(frame, *measurement.pose);
  if (in_a_row_.size() > kPosesOfAParabola) in_a_row_.pop_front();
  seen_.emplace_back(frame, *measurement.pose);
  if (seen_.size() > 2) seen_.pop_front();
  margin_ = measurement.margin;
  last_share_ = measurement.choice.share;
  clarities_.add(measurement.choice.clarity());
  if (measurement.standing != Standing::kGood) return;
  last_good_frame_ = frame;
  if (margin_ >= limits_->clear_margin) frames_in_doubt_ = searches_ = 0;
}

std::optional<Pose> History::predict(int frame) const {
  if (seen_.size() < 2) return last_pose();
  const auto& [earlier_frame, earlier] = seen_.front();
  const auto& [later_frame, later] = seen_.back();
  const double ahead = std::min(std::abs(frame - later_frame), kLongestCoast);
  return blend(earlier, later, skeleton_->centre(piece_), 1 + ahead / std::abs(later_frame - earlier_frame));
}

std::optional<Pose> History::extrapolate(int frame) const {
  if (in_a_row_.size() < 3) return std::nullopt;
  const auto& [last_frame, last] = in_a_row_.back();
  const auto powers = [from = last_frame](int of) {
    return Vec3{1, 1.0 * (of - from), 1.0 * (of - from) * (of - from)};
  };
  Mat3 normal = diagonal({});
  for (const auto& [other, pose] : in_a_row_) {
    for (int row = 0; row < 3; ++row) normal[row] += powers(other)[row] * powers(other);
  }
  const Vec3 weights = inverse(normal) * powers(frame);
  Motion sum;
  for (const auto& [other, pose] : in_a_row_) {
    const Motion motion = motion_between(last, pose, skeleton_->centre(piece_));
    sum.translation_mm += dot(weights, powers(other)) * motion.translation_mm;
    sum.rotation_radians += dot(weights, powers(other)) * motion.rotation_radians;
  }
  return moved(last, skeleton_->centre(piece_), sum);
}

bool History::is_steady() const {
  const double most_mm = limits_->steady_pixels * skeleton_->pixel_mm();
  return in_a_row_.size() > 3 && last_good_frame_ == in_a_row_.back().first && is_predictable() &&
         extrapolation_misses_.usual < most_mm;
}

std::optional<Pose> History::last_pose() const {
  return seen_.empty() ? std::nullopt : std::optional(seen_.back().second);
}

bool History::is_long_gone() const {
  return seen_.empty() || frames_unseen_ >= kLongestCoast;
}

double History::margin_to_inherit() const {
  const bool has_left_field = is_long_gone() && last_share_ < limits_->leaving_share;
  return has_left_field && skeleton_->kind(piece_) == PieceKind::kListed ? 0 : margin_;
}

double History::spread_lengths() const {
  const double spread = std::max(1.5 * misses_.usual, limits_->least_spread_lengths);
  return seen_.size() < 2 ? std::max(spread, limits_->first_spread_lengths) : spread;
}

bool History::keeps_side(double margin) {
  const double lead = limits_->reflection_memory * side_lead_ + std::min(margin, limits_->mirror_margin);
  // In a video, changing over is a leap.
  const bool keeps = lead >= (is_predictable() ? -limits_->mirror_margin : 0);
  side_lead_ = std::min(keeps ? lead : -lead, limits_->close_margin);
  return keeps;
}

Standing History::judge(const Match& match, double cost) const {
  const double share_of_usual = clarities_.values.empty() ? 1 : match.clarity() / clarities_.usual;
  const double least_share =
      is_predictable() && !is_long_gone() ? limits_->least_share_if_followed : limits_->least_share;
  if (match.share < least_share || match.correlation < limits_->least_correlation ||
      image_score(share_of_usual, *limits_) - cost < image_score(limits_->lost_of_usual, *limits_))
    return Standing::kLost;
  return share_of_usual >= limits_->good_of_usual && match.correlation >= limits_->fair_correlation
             ? Standing::kGood
             : Standing::kWeak;
}

bool History::is_search_due(Standing standing, bool in_video) {
  const bool is_lost = standing == Standing::kLost;
  const int first_wait = is_lost ? kLongestCoast : kFirstWaitIfSeen;
  // A pose that no search has borne out is most likely a look-alike's, and a half-hidden bone stands out in
  // few frames. A whole skeleton takes longer to search for.
  const bool is_unrooted = in_video && !is_lost && margin_ < limits_->close_margin;
  const int tries = skeleton_->joints(piece_).empty() ? kTriesIfAlone : kTriesIfJointed;
  int wait = (in_video && !seen_.empty() ? first_wait : 1)
             << std::min(is_unrooted ? searches_ / tries : searches_, kMostDoublings);
  if (!in_video) wait = std::max(wait / 4, 1);
  if (is_lost) wait = std::min(wait, kLongestWaitIfLost);
  if (++frames_in_doubt_ < wait) return false;
  frames_in_doubt_ = 0;
  ++searches_;
  return true;
}

}  // namespace bonetrack
