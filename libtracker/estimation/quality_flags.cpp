#include "libtracker/estimation/quality_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/history.h"

namespace bonetrack {
namespace {

// docs/tracking.md explains each limit, and measures how well they tell wrong poses from good ones.
constexpr double kShareInView = 0.3;
constexpr double kLeastCorrelation = 0.3;
constexpr double kLeastOfUsual = 0.72;
constexpr double kLeastOfOtherCameras = 0.42;
constexpr PoseError kMostUncertainty{0.35, 1.25};
constexpr PoseError kMostFromFit{0.8, 1.6};

constexpr double kMostStrain = 0.045;
constexpr int kDisagreementReach = 6;
constexpr double kCloseRivalry = 0.88;
constexpr double kExcellentCorrelation = 0.78;
constexpr double kCloseRivalryOfExcellent = 0.96;
constexpr double kMostOverlap = 0.4;
constexpr std::size_t kOverlapProbes = 48;
constexpr int kLongestReprieve = 2;

constexpr const char* kLookAlike = "it may be a look-alike: another place fits almost as well";
constexpr const char* kChangedPlaces = "it may have changed places with ";

/// What the rest of its track says of each pose of one bone.
struct Context {
  double usual_correlation = 0;
  std::vector<bool> disagreeing{};  ///< The cameras disagree in most of the frames around.
  std::vector<bool> rooted{};  ///< It is tied, without a leap, to a pose that was told or had no close rival.
  std::vector<bool> told{};    ///< The same, to a pose that was told.
  Shape probes{};
};

bool is_lopsided(const Evidence& evidence) {
  return evidence.weakest_camera < kLeastOfOtherCameras * evidence.match.correlation;
}

bool views_disagree(std::span<const Measurement> measurements, int frame) {
  std::vector<double> gaps;
  std::vector<double> strains;
  std::vector<double> twists;
  for (int near = std::max(frame - kDisagreementReach, 0);
       near <= frame + kDisagreementReach && near < std::ssize(measurements); ++near) {
    if (const std::optional<ViewDisagreement>& disagreement = measurements[near].disagreement) {
      gaps.push_back(disagreement->gap_mm);
      strains.push_back(disagreement->strain);
      twists.push_back(disagreement->twist_degrees);
    }
  }
  constexpr QuantileMethod kLower = QuantileMethod::kLower;
  return ViewDisagreement{median(gaps, kLower), median(strains, kLower), median(twists, kLower)}.is_large();
}

bool is_root(const Measurement& one) {
  const Match& match = one.evidence.match;
  return one.anchored || one.rivalry.value_or(1) < (match.correlation * match.share > kExcellentCorrelation
                                                        ? kCloseRivalryOfExcellent
                                                        : kCloseRivalry);
}

/// The frames that are tied, without a leap, to one that `is_source`.
std::vector<bool> tied_frames(std::span<const Measurement> measurements, const Vec3& centre,
                              const Shape& shape, bool (*is_source)(const Measurement&)) {
  std::vector<bool> rooted;
  for (const Measurement& one : measurements) rooted.push_back(is_seen(one) && is_source(one));
  const auto hand_on = [&](std::size_t from, std::size_t to) {
    if (rooted[from] && is_seen(measurements[to]) &&
        pose_distance(measurements[from].pose, measurements[to].pose, centre, shape) <
            kLeapLengths * shape.length_mm)
      rooted[to] = true;
  };
  for (std::size_t frame = 1; frame < rooted.size(); ++frame) hand_on(frame - 1, frame);
  for (std::size_t frame = rooted.size(); frame-- > 1;) hand_on(frame, frame - 1);
  return rooted;
}

bool are_twins(const Shape& a, const Shape& b) {
  const auto alike = [](double x, double y) { return std::abs(x - y) < 0.12 * std::max(x, y); };
  return alike(a.length_mm, b.length_mm) && alike(a.width_mm, b.width_mm);
}

Context context_of(std::span<const Measurement> measurements, const Vec3& centre, const Shape& shape) {
  Context context{
      .rooted = tied_frames(measurements, centre, shape, is_root),
      .told = tied_frames(measurements, centre, shape, [](const Measurement& one) { return one.told; })};
  std::vector<double> correlations;
  for (int frame = 0; frame < std::ssize(measurements); ++frame) {
    context.disagreeing.push_back(is_seen(measurements[frame]) && views_disagree(measurements, frame));
    if (is_seen(measurements[frame])) correlations.push_back(measurements[frame].evidence.match.correlation);
  }
  context.usual_correlation = quantile(correlations, 2.0 / 3, QuantileMethod::kLower);
  for (std::size_t i = 0; i < shape.points.size(); i += 1 + shape.points.size() / kOverlapProbes)
    context.probes.points.push_back(shape.points[i]);
  return context;
}

class Judge {
 public:
  Judge(const Trial& trial, const Models& models, const Survey& survey, const Tracks& tracks)
      : trial_(&trial), models_(&models), survey_(&survey), tracks_(&tracks) {
    for (const auto& [bone, measurements] : survey.measurements)
      contexts_[bone] = context_of(measurements, trial.bones[bone].centre, models.shape(bone));
    int reached = 0;
    int disagreeing = 0;
    for (int frame = 0; frame < trial.frame_count(); ++frame) {
      reached += survey.measurements.begin()->second[frame].standing != Standing::kPending ? 1 : 0;
      disagreeing += most_disagree(frame) ? 1 : 0;
    }
    often_disagree_ = disagreeing > 1 && 4 * disagreeing > reached;
  }

  /// The first reason that holds; empty if none does.
  [[nodiscard]] std::string flag(int bone, int frame) const {
    const Measurement& measurement = survey_->measurements.at(bone)[frame];
    if (measurement.standing == Standing::kPending) return "the run was stopped before this pose was checked";
    const FrameFault fault = survey_->faults.at(frame);
    if (fault == FrameFault::kUnreadable) return "a camera's frame could not be read";
    if (fault == FrameFault::kBlank) return "a camera's frame is blank";
    if (fault == FrameFault::kRepeated)
      return "one camera repeats a frame, and is out of step with the others";
    if (!is_seen(measurement)) {
      return measurement.has_pose && measurement.evidence.match.share < kShareInView
                 ? "the bone is out of view"
                 : "the bone was not found";
    }
    if (!(*tracks_)[bone][frame]) return "the method gave no pose";
    for (const auto check : {&Judge::of_view, &Judge::of_fit, &Judge::of_cameras, &Judge::of_place}) {
      if (std::string reason = (this->*check)(bone, frame, measurement); !reason.empty()) return reason;
    }
    return {};
  }

  /// Whether the flag on a pose that was seen may come of a wrong volume or calibration, and not of a poor
  /// view.
  [[nodiscard]] bool is_misfit(int bone, int frame) const {
    const Measurement& measurement = survey_->measurements.at(bone)[frame];
    return !of_cameras(bone, frame, measurement).empty() || !contexts_.at(bone).rooted[frame];
  }

 private:
  [[nodiscard]] std::string of_view(int /*bone*/, int /*frame*/, const Measurement& measurement) const {
    if (!measurement.disagreement && trial_->views.size() > 1) return "only one camera sees the bone";
    const PoseError uncertainty = uncertainty_of(measurement.evidence);
    if (uncertainty.within(kMostUncertainty.mm, kMostUncertainty.degrees)) return {};
    return fmt::format("the images leave the pose uncertain by {:.1f} mm and {:.1f} degrees", uncertainty.mm,
                       uncertainty.degrees);
  }

  [[nodiscard]] std::string of_fit(int bone, int frame, const Measurement& measurement) const {
    const double correlation = measurement.evidence.match.correlation;
    if (correlation < kLeastCorrelation) return "the bone fits the images poorly";
    if (correlation < kLeastOfUsual * contexts_.at(bone).usual_correlation)
      return "the bone fits much worse than in other frames";
    const PoseError apart =
        pose_error(*(*tracks_)[bone][frame], measurement.pose, trial_->bones[bone].centre);
    if (apart.within(kMostFromFit.mm, kMostFromFit.degrees)) return {};
    return fmt::format("this frame's images fit best {:.1f} mm and {:.1f} degrees away", apart.mm,
                       apart.degrees);
  }

  [[nodiscard]] bool most_disagree(int frame) const {
    // Bones that may be look-alikes say nothing of the calibration.
    int witnesses = 0;
    int disagreeing = 0;
    for (const auto& [other, context] : contexts_) {
      witnesses += context.rooted[frame] ? 1 : 0;
      disagreeing +=
          context.rooted[frame] && survey_->faults.at(frame) == FrameFault::kNone &&
                  (context.disagreeing[frame] || is_lopsided(survey_->measurements.at(other)[frame].evidence))
              ? 1
              : 0;
    }
    return disagreeing > 1 && 2 * disagreeing > witnesses;
  }

  [[nodiscard]] std::string of_cameras(int bone, int frame, const Measurement& measurement) const {
    if (most_disagree(frame))
      return "the cameras disagree on most bones; check the calibration and the synchronisation";
    if (contexts_.at(bone).disagreeing[frame] ||
        (measurement.disagreement && measurement.disagreement->strain > kMostStrain))
      return "the cameras disagree on where the bone is";
    if (is_lopsided(measurement.evidence)) return "one camera does not bear the pose out";
    // A translation within the plane of the two cameras cannot be seen, so a fault that shows often is there
    // throughout.
    if (often_disagree_)
      return "the cameras disagree in many other frames; check the calibration and the synchronisation";
    return {};
  }

  [[nodiscard]] std::string of_place(int bone, int frame, const Measurement& measurement) const {
    if (!contexts_.at(bone).rooted[frame]) return kLookAlike;
    for (const auto& [other, measurements] : survey_->measurements) {
      const bool is_nested = other == bone || survey_->nested_volumes.contains({bone, other}) ||
                             survey_->nested_volumes.contains({other, bone});
      // An implant lies within its bone.
      if (is_nested || trial_->bones[bone].kind != trial_->bones[other].kind || !is_seen(measurements[frame]))
        continue;
      // A twin that has taken this bone's place leaves it only the twin's own, which then seems to have no
      // rival.
      if (!contexts_.at(bone).told[frame] && !contexts_.at(other).rooted[frame] &&
          are_twins(models_->shape(bone), models_->shape(other)))
        return kChangedPlaces + trial_->bones[other].name;
      const auto inside = [&](int own, const Pose& pose, int host, const Pose& host_pose) {
        return share_inside(contexts_.at(own).probes, pose, trial_->bones[host], host_pose) > kMostOverlap;
      };
      if (inside(bone, measurement.pose, other, measurements[frame].pose) ||
          inside(other, measurements[frame].pose, bone, measurement.pose))
        return "it is in the same place as " + trial_->bones[other].name;
    }
    return {};
  }

  const Trial* trial_;
  const Models* models_;
  const Survey* survey_;
  const Tracks* tracks_;
  std::map<int, Context> contexts_;
  bool often_disagree_ = false;
};

/// A frame or two that pass in the midst of a flagged stretch have most likely passed by chance.
void flag_short_gaps(std::vector<PoseReport>& reports) {
  std::map<int, std::vector<PoseReport*>> since_flag;
  for (PoseReport& report : reports) {
    if (report.suspect()) {
      std::vector<PoseReport*>& between = since_flag[report.bone];
      for (std::size_t i = 0; between.size() <= kLongestReprieve && i < between.size(); ++i)
        between[i]->quality.flag = "it lies between doubtful frames";
      between.clear();
    } else if (since_flag.contains(report.bone)) {
      since_flag[report.bone].push_back(&report);
    }
  }
}

/// The same for a whole bone, over the poses that were measured.
void flag_minorities(std::vector<PoseReport>& reports, const Judge& judge) {
  std::map<int, int> balance;
  for (const PoseReport& report : reports) {
    if (report.quality.cost) balance[report.bone] += judge.is_misfit(report.bone, report.frame) ? 1 : -1;
  }
  for (PoseReport& report : reports) {
    if (!report.suspect() && balance[report.bone] > 0)
      report.quality.flag = "the bone does not fit in most frames; check its volume and the calibration";
  }
}

}  // namespace

std::vector<PoseReport> judge_poses(const Trial& trial, const Models& models, const Survey& survey,
                                    const Tracks& tracks) {
  const Judge judge(trial, models, survey, tracks);
  std::vector<PoseReport> reports;
  for (int frame = 0; frame < trial.frame_count(); ++frame) {
    for (const auto& [bone, measurements] : survey.measurements) {
      const Measurement& measurement = measurements[frame];
      if (measurement.standing == Standing::kPending && !tracks[bone][frame]) continue;
      PoseReport& report = reports.emplace_back(
          PoseReport{frame, bone, {.flag = judge.flag(bone, frame)}, measurement.evidence.match.share});
      if (!is_seen(measurement)) continue;
      report.quality.cost = measurement.cost;
      report.quality.uncertainty = uncertainty_of(measurement.evidence);
    }
  }
  flag_short_gaps(reports);
  flag_minorities(reports, judge);
  return reports;
}

bool comes_of_a_search(const std::string& flag) {
  return flag == kLookAlike || flag.starts_with(kChangedPlaces);
}

}  // namespace bonetrack
