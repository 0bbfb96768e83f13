#include "libtracker/estimation/quality_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/estimate.h"
#include "libtracker/estimation/reflection.h"

namespace bonetrack {
namespace {

constexpr int kLongestReprieve = 2;
constexpr double kNoiseDeviations = 2;
/// With less of a bone in its image, a camera is said not to see it.
constexpr double kGlimpseShare = 0.05;

// Stored flags are recognised by these beginnings.
constexpr const char* kLookAlike = "it may be a look-alike";
constexpr const char* kChangedPlaces = "it may have changed places with ";
constexpr const char* kUncertain = "the images leave the pose uncertain by ";
constexpr const char* kUncertainInOneView = "one view leaves the pose uncertain by ";
constexpr const char* kReflection = "its mirror-image pose, ";
constexpr const char* kMirrored =
    "the volume's mirror image fits the cameras better; check that it is of this side of the body, "
    "and its flip";
constexpr const char* kDisagree =
    "the cameras disagree on where the bone is; check that its outline fits in each, and that the volume is "
    "this bone's";
constexpr const char* kOutOfView = "the bone is out of view";
constexpr const char* kSeenOnce = "only one camera sees the bone";
constexpr const char* kFittedOnce = "only one camera's image of the bone can be fitted";
constexpr const char* kBetween = "it lies between doubtful frames; review it with them";
constexpr const char* kNearlyAll =
    "the bone is doubtful in nearly all other frames; review this one with them";

/// What the rest of its track says of the poses of one bone.
struct Context {
  double usual_correlation = 0;
  std::vector<double> margins{};         ///< By frame: the best in its run.
  std::vector<double> mirror_margins{};  ///< Likewise the median.
};

Context context_of(std::span<const Measurement> measurements, const Trajectory& trajectory) {
  Context context{.margins = std::vector<double>(measurements.size())};
  context.mirror_margins = context.margins;
  std::vector<double> in_all_runs;
  for (const Measurement& one : measurements) {
    if (one.mirror_margin) in_all_runs.push_back(*one.mirror_margin);
  }
  std::vector<double> correlations;
  for (const Run& run : trajectory.runs) {
    const std::span<const Measurement> own = measurements.subspan(run.first, run.count);
    std::fill_n(&context.margins[run.first], run.count, run.margin);
    std::vector<double> mirror_margins;
    for (const Measurement& one : own) {
      correlations.push_back(one.finest.correlation);
      if (one.mirror_margin) mirror_margins.push_back(*one.mirror_margin);
    }
    std::fill_n(&context.mirror_margins[run.first], run.count,
                median(mirror_margins.empty() ? in_all_runs : mirror_margins));
  }
  context.usual_correlation = quantile(correlations, 2.0 / 3, QuantileMethod::kLower);
  return context;
}

std::string of_images(FrameFault fault) {
  switch (fault) {
    case FrameFault::kUnreadable:
      return std::string(kOfFrame) + "could not be read; check its file";
    case FrameFault::kBlank:
      return std::string(kOfFrame) + "is blank, as when its X-rays were off; leave the frame out";
    case FrameFault::kRepeated:
      return "one camera repeats a frame, and is out of step with the others there; leave the frame out";
    case FrameFault::kUncovered:
      return kUncoveredFlag;
    case FrameFault::kNone:
      break;
  }
  return {};
}

/// Of the bone's volume, whatever the image holds there.
double share_in_image(const Camera& camera, const Shape& shape, const Pose& pose) {
  const auto count = std::ranges::count_if(shape.points, [&](const Vec3& point) {
    const Vec2 pixel = project(camera, pose * point);
    return depth_of(camera, pose * point) > 0 && pixel.x >= 0 && pixel.x < camera.width && pixel.y >= 0 &&
           pixel.y < camera.height;
  });
  return static_cast<double>(count) / static_cast<double>(shape.points.size());
}

/// Frames count from the survey's first.
class Judge {
 public:
  Judge(const Evidence& evidence, const Solution& solution, std::span<const Camera> cameras,
        PoseError tolerance)
      : skeleton_(evidence.skeleton),
        survey_(evidence.survey),
        limits_(evidence.limits),
        solution_(&solution),
        cameras_(cameras),
        tolerance_(tolerance),
        contexts_(skeleton_->count()) {
    for (const int piece : skeleton_->order())
      contexts_[piece] = context_of(survey_->measurements[piece], solution.unsmoothed[piece]);
  }

  /// The first reason that holds; empty if none does.
  [[nodiscard]] std::string flag(int bone, int frame) const {
    const Measurement& measurement = survey_->measurements[bone][frame];
    if (measurement.standing == Standing::kPending || solution_->rig_is_unchecked) return kStoppedFlag;
    if (std::string reason = of_images(survey_->faults.at(survey_->first_frame + frame)); !reason.empty())
      return reason;
    if (!measurement.is_seen()) {
      return measurement.pose && measurement.choice.share < 1.5 * limits_->least_share
                 ? kOutOfView
                 : "the bone was not found, and may be hidden; if you can see it, place it in this frame and "
                   "track again";
    }
    for (const auto check : {&Judge::of_cameras, &Judge::of_fit, &Judge::of_place, &Judge::of_uncertainty}) {
      if (std::string reason = (this->*check)(bone, frame); !reason.empty()) return reason;
    }
    return {};
  }

  /// Whether a pose that was seen speaks of a wrong volume or calibration, and not of a poor view.
  [[nodiscard]] bool is_misfit(int bone, int frame) const {
    return (solution_->doubts[bone][frame].cameras > 1 && !of_cameras(bone, frame).empty()) ||
           !is_rooted(bone, frame) || !of_fit(bone, frame).empty();
  }

 private:
  [[nodiscard]] bool is_rooted(int bone, int frame) const {
    return contexts_[bone].margins[frame] >= limits_->close_margin;
  }

  /// Whether most of the listed ones among these fit better as mirror images.
  [[nodiscard]] bool are_mirrored(const std::vector<int>& pieces, int frame, QuantileMethod method) const {
    std::vector<double> margins;
    for (const int piece : pieces) {
      if (skeleton_->kind(piece) == PieceKind::kListed)
        margins.push_back(contexts_[piece].mirror_margins[frame]);
    }
    return median(margins, method) > limits_->mirror_margin;
  }

  /// The bones of one CT are all of the same side, and so most likely are those of one trial.
  [[nodiscard]] std::string of_side(int bone, int frame) const {
    if (solution_->tracks.size() > 1 && are_mirrored(skeleton_->order(), frame, QuantileMethod::kLower))
      return kOtherSideFlag;
    std::vector<int> company{bone};
    for (const Body& body : skeleton_->bodies()) {
      if (std::ranges::find(body.pieces, bone) != body.pieces.end()) company = body.pieces;
    }
    if (!are_mirrored(company, frame, QuantileMethod::kLinear)) return {};
    return kMirrored;
  }

  /// A camera is left out where few of the bone's edges lie on pixels that can be trusted, which may be so
  /// with the bone in plain view. This tells of the one that has most of it in its image.
  [[nodiscard]] std::string of_lone_view(int bone, int frame) const {
    const std::vector<ViewEvidence>& used = survey_->measurements[bone][frame].views;
    int best = -1;
    double share = 0;
    for (int camera = 0; camera < std::ssize(cameras_); ++camera) {
      if (std::ranges::count(used, camera, &ViewEvidence::camera) > 0) continue;
      const double own =
          share_in_image(cameras_[camera], skeleton_->shape(bone), solution_->unsmoothed[bone].poses[frame]);
      if (best < 0 || own > share) std::tie(best, share) = std::pair(camera, own);
    }
    constexpr const char* kGuess = ", so its depth is a guess; check it in the 3D view";
    if (best < 0)
      return fmt::format("{}: a camera that is out of step has no fit of this moment{}", kFittedOnce, kGuess);
    if (share < kGlimpseShare) return std::string(kSeenOnce) + kGuess;
    if (share < limits_->half_seen_share)
      return fmt::format("{}: only {:.0f}% of it lies within camera {}'s{}", kFittedOnce, 100 * share, best,
                         kGuess);
    return fmt::format(
        "{}: in camera {}'s, its edges are overexposed, outside the beam, or behind metal or another bone's "
        "cut "
        "end{}",
        kFittedOnce, best, kGuess);
  }

  [[nodiscard]] std::string of_cameras(int bone, int frame) const {
    const PoseDoubt& doubt = solution_->doubts[bone][frame];
    if (doubt.cameras < 2 && cameras_.size() > 1) return of_lone_view(bone, frame);
    if (std::string reason = of_side(bone, frame); !reason.empty()) return reason;
    if (doubt.is_untimed)
      return "the cameras expose at different moments, and the bone's motion between them is not known; "
             "track it with its neighbouring frames";
    if (solution_->rig_is_faulty) return kFaultyRigFlag;
    // A bone that sits in its joints is the right one, however poorly one view shows its rotation.
    // Nor is a part fitted with the rest of its whole taken out, so the whole's twist is its own.
    const auto part = skeleton_->parts().find(bone);
    const bool is_in_whole =
        part != skeleton_->parts().end() && !solution_->doubts[part->second.whole].empty();
    const bool is_twisted = solution_->doubts[is_in_whole ? part->second.whole : bone][frame].twist_degrees >
                                limits_->twist_degrees &&
                            skeleton_->joints(bone).empty();
    if (doubt.disagreement_pixels > limits_->disagreement_pixels || is_twisted) return kDisagree;
    const double poor_share = skeleton_->joints(bone).empty() ? limits_->poor_of_other_cameras
                                                              : limits_->poor_of_other_cameras_if_jointed;
    if (doubt.weakest_correlation < poor_share * survey_->measurements[bone][frame].finest.correlation)
      return "one camera does not bear the pose out, as when something hides the bone there; check its "
             "outline in each";
    return {};
  }

  [[nodiscard]] std::string of_fit(int bone, int frame) const {
    const double correlation = survey_->measurements[bone][frame].finest.correlation;
    // The clutter in a raw crop matches other clutter that well.
    if (correlation <
        (skeleton_->shape(bone).is_raw_crop ? limits_->least_telling_merit : limits_->poor_correlation))
      return "the bone fits the images poorly; check the pose, and that the volume is this bone's and of "
             "this side";
    const double usual = contexts_[bone].usual_correlation;
    // The clutter before a faint bone alone changes its correlation by such a share.
    const double least_drop = skeleton_->joints(bone).empty() ? 0 : limits_->least_drop_if_jointed;
    if (correlation < std::min(limits_->poor_of_usual * usual, usual - least_drop))
      return "the bone fits much worse than in other frames, as when it has slipped or is hidden; place it "
             "here and track again";
    const PoseError apart = apparent_error(*solution_->tracks[bone][survey_->first_frame + frame],
                                           solution_->unsmoothed[bone].poses[frame], skeleton_->centre(bone),
                                           skeleton_->shape(bone));
    const PoseDoubt& doubt = solution_->doubts[bone][frame];
    const PoseError noise{doubt.by_ray ? doubt.by_ray->across_mm : doubt.unsmoothed.mm,
                          doubt.unsmoothed.degrees};
    if (apart.within(
            std::max(limits_->apart_of_tolerance * tolerance_.mm, kNoiseDeviations * noise.mm),
            std::max(limits_->apart_of_tolerance * tolerance_.degrees, kNoiseDeviations * noise.degrees)))
      return {};
    return fmt::format(
        "this frame's images fit best {:.1f} mm and {:.1f} degrees away; compare the outline with them",
        apart.mm, apart.degrees);
  }

  [[nodiscard]] std::string of_place(int bone, int frame) const {
    if (!is_rooted(bone, frame))
      return fmt::format(
          "{}: another place fits almost as well; confirm it with a key or a click in one frame", kLookAlike);
    if (solution_->doubts[bone][frame].has_slipped)
      return "it jumps out of its joint, as when it or its neighbour has slipped; place it here and track "
             "again";
    if (const std::optional<Reflection>& rival = survey_->measurements[bone][frame].reflection;
        rival && std::max(rival->degrees, rival->farthest_degrees) > tolerance_.degrees &&
        !beats_reflection(survey_->measurements[bone], frame, *limits_))
      return fmt::format(
          "{}{:.0f} degrees away, tilted the other way along the ray, fits almost as well; compare it with "
          "its neighbour in the 3D view",
          kReflection, rival->degrees > tolerance_.degrees ? rival->degrees : rival->farthest_degrees);
    const Pose& pose = solution_->unsmoothed[bone].poses[frame];
    for (const int other : skeleton_->order()) {
      if (skeleton_->kind(other) == PieceKind::kUnreported || skeleton_->are_nested(bone, other) ||
          !survey_->measurements[other][frame].is_seen())
        continue;
      // A twin that has taken this bone's place leaves it only the twin's own, which then seems to have no
      // rival.
      if (contexts_[bone].margins[frame] != kTold && !is_rooted(other, frame) &&
          skeleton_->joints(bone).empty() && skeleton_->are_twins(bone, other))
        return fmt::format("{}{}, which is of the same size; confirm it with a key or a click in one frame",
                           kChangedPlaces, skeleton_->bone(other).name);
      const Pose& other_pose = solution_->unsmoothed[other].poses[frame];
      const bool both_convince = std::min(survey_->measurements[bone][frame].finest.correlation,
                                          survey_->measurements[other][frame].finest.correlation) >=
                                 limits_->convincing_merit_in_a_tie;
      if (std::max(skeleton_->overlap(bone, pose, other, other_pose),
                   skeleton_->overlap(other, other_pose, bone, pose)) >
          (both_convince && !skeleton_->joints(bone).empty() ? limits_->same_place_share_if_convincing
                                                             : limits_->same_place_share))
        return fmt::format(
            "it is in the same place as {}, so one of them is wrong; place that one and track again",
            skeleton_->bone(other).name);
    }
    return {};
  }

  [[nodiscard]] std::string of_uncertainty(int bone, int frame) const {
    const PoseDoubt& doubt = solution_->doubts[bone][frame];
    const auto& [mm, angle] = doubt.uncertainty;
    const double weighed_mm =
        doubt.by_ray ? std::max(doubt.by_ray->across_mm, doubt.by_ray->along_mm / limits_->depth_tolerances)
                     : mm;
    if (PoseError{weighed_mm, angle}.within(limits_->suspect_of_tolerance * tolerance_.mm,
                                            limits_->suspect_of_tolerance * tolerance_.degrees))
      return {};
    const char* cause = "the bone is small, round or overlapped; check its outline";
    if (survey_->measurements[bone][frame].finest.share < limits_->half_seen_share)
      cause = "most of the bone is out of view; check its outline";
    if (doubt.from_timing.mm > mm / 2)
      cause = "the motion does not show whether the cameras are in step; if you know that they are, fix them";
    if (doubt.by_ray)
      return fmt::format("{}{:.1f} mm across the ray, {:.0f} mm along it and {:.1f} degrees, since {}",
                         kUncertainInOneView, doubt.by_ray->across_mm, doubt.by_ray->along_mm, angle, cause);
    return fmt::format("{}{:.{}f} mm and {:.1f} degrees, since {}", kUncertain, mm, mm < 0.5 ? 2 : 1, angle,
                       cause);
  }

  const Skeleton* skeleton_;
  const Survey* survey_;
  const FitLimits* limits_;
  const Solution* solution_;
  std::span<const Camera> cameras_;
  PoseError tolerance_;
  std::vector<Context> contexts_;
};

/// A frame or two that pass in the midst of a flagged stretch have most likely passed by chance.
void flag_short_gaps(std::vector<PoseReport>& reports) {
  std::map<int, std::vector<PoseReport*>> since_flag;
  for (PoseReport& report : reports) {
    if (report.suspect()) {
      std::vector<PoseReport*>& between = since_flag[report.bone];
      for (std::size_t i = 0; between.size() <= kLongestReprieve && i < between.size(); ++i)
        between[i]->quality.flag = kBetween;
      between.clear();
    } else if (since_flag.contains(report.bone)) {
      since_flag[report.bone].push_back(&report);
    }
  }
}

/// The same for a whole bone, over the poses that were measured, and for the whole trial.
void flag_minorities(std::vector<PoseReport>& reports, const Judge& judge, const Evidence& evidence) {
  struct Counts {
    int measured = 0;
    int misfits = 0;
    int flagged = 0;

    [[nodiscard]] bool is_misfit() const { return 2 * misfits > measured; }
  };
  std::map<int, Counts> counts;
  for (const PoseReport& report : reports) {
    if (!report.quality.cost || evidence.survey->faults.at(report.frame) != FrameFault::kNone) continue;
    Counts& own = counts[report.bone];
    ++own.measured;
    own.misfits += judge.is_misfit(report.bone, report.frame - evidence.survey->first_frame) ? 1 : 0;
    own.flagged += report.suspect() ? 1 : 0;
  }
  const bool most_misfit =
      2 * std::ranges::count_if(counts, [](const auto& bone) { return bone.second.is_misfit(); }) >
      std::ssize(counts);
  for (PoseReport& report : reports) {
    if (report.suspect()) continue;
    const Counts& own = counts[report.bone];
    if (own.is_misfit()) {
      report.quality.flag = "the bone does not fit in most frames; check its volume and the calibration";
    } else if (own.flagged > evidence.limits->nearly_all_flagged * own.measured) {
      report.quality.flag = kNearlyAll;
    } else if (most_misfit) {
      report.quality.flag = kMostMisfitFlag;
    }
  }
}

}  // namespace

std::vector<PoseReport> judge_poses(const Evidence& evidence, const Solution& solution,
                                    std::span<const Camera> cameras, PoseError tolerance) {
  const Survey& survey = *evidence.survey;
  const Judge judge(evidence, solution, cameras, tolerance);
  std::vector<PoseReport> reports;
  for (int index = 0; index < survey.frame_count; ++index) {
    const int frame = survey.first_frame + index;
    for (int bone = 0; bone < std::ssize(solution.tracks); ++bone) {
      if (evidence.skeleton->kind(bone) != PieceKind::kListed) continue;
      const Measurement& measurement = survey.measurements[bone][index];
      if (measurement.standing == Standing::kPending && !solution.tracks[bone][frame]) continue;
      PoseReport& report = reports.emplace_back(
          PoseReport{frame, bone, {.flag = judge.flag(bone, index)}, measurement.choice.share});
      if (!measurement.is_seen()) continue;
      const auto key = survey.key_costs.find({bone, frame});
      report.share_in_view = measurement.finest.share;
      report.quality.cost = key == survey.key_costs.end() ? measurement.finest.cost() : key->second;
      report.quality.uncertainty = solution.doubts[bone][index].uncertainty;
      report.ray_uncertainty = solution.doubts[bone][index].by_ray;
    }
  }
  flag_short_gaps(reports);
  flag_minorities(reports, judge, evidence);
  return reports;
}

bool may_come_of_setup(const PoseQuality& quality, const FitLimits& limits) {
  const std::string& flag = quality.flag;
  // A bone may have a close rival, or a weak roll, and fit well all the same.
  if (1 - quality.cost.value_or(1) > limits.convincing_merit_in_a_tie)
    return flag == kOtherSideFlag || flag == kMirrored || flag == kDisagree;
  const auto harmless = {kReflection, kUncertain, kUncertainInOneView, kOutOfView,   kSeenOnce,  kBetween,
                         kNearlyAll,  kOfFrame,   kUncoveredFlag,      kStoppedFlag, kFittedOnce};
  return !flag.empty() &&
         std::ranges::none_of(harmless, [&](const char* start) { return flag.starts_with(start); });
}

bool speaks_of_a_mirror(const std::string& flag) {
  return flag == kMirrored;
}

bool comes_of_a_search(const std::string& flag) {
  return flag.starts_with(kLookAlike) || flag.starts_with(kChangedPlaces);
}

}  // namespace bonetrack
