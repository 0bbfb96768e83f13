#include "ui/model/correction.h"

#include <algorithm>
#include <climits>

#include "libtracker/base/error.h"
#include "ui/model/key_edits.h"

namespace bonetrack::ui {
namespace {

/// A companion is mended this far beyond the selected bones' frames, or as far again as those reach. One that
/// is suspect throughout must not make a correction track the whole trial.
constexpr int kLeastCompanionReach = 10;
/// A pose that is further than this from where the frames beside it lead may be a flip or a slip.
constexpr PoseError kJump{3, 6};
/// A fit from the neighbouring frames must cost less than this share of the one from where the user left it.
constexpr double kClearlyBetter = 0.97;

std::vector<int> bones_in(const Stretches& stretches) {
  std::vector<int> bones;
  for (const auto& [bone, range] : stretches) bones.push_back(bone);
  return bones;
}

FrameRange range_over(const Stretches& stretches) {
  FrameRange all{INT_MAX, 0};
  for (const auto& [bone, range] : stretches)
    all = {std::min(all.first, range.first), std::max(all.last, range.last)};
  return all;
}

/// A frame in which the bone was not seen costs as much as no correlation.
double cost_over(const BoneTrack& track, const FrameRange& range) {
  double sum = 0;
  for (int frame = range.first; frame <= range.last; ++frame) sum += track.at(frame).quality.cost.value_or(1);
  return sum;
}

class Mender {
 public:
  Mender(const Correction& correction, TrackOptions options, Runner& runner)
      : correction_(&correction),
        options_(std::move(options)),
        runner_(&runner),
        trusted_(trusted_keys(runner.stored(), {})) {
    options_.keep_keys = false;
  }

  void mend(const Stretches& stretches, const std::map<int, Pose>& starts) {
    if (stretches.empty()) return;
    const int frame = correction_->frame;
    const auto [first, last] = range_over(stretches);
    NamedTrack start = start_around(stretches);
    for (const auto& [bone, pose] : starts) start.edit(bone).put(frame, pose);
    if (first < frame && !is_stopped())
      runner_->track(start, options_for(stretches, frame, first), place(), stretches);
    if ((last > frame || first == frame) && !is_stopped())
      runner_->track(start, options_for(stretches, frame, last), place(), stretches);
    for (const int step : {1, -1}) follow_in(stretches, step);
  }

  /// Where the corrected bone carries each companion, as the two lay in the nearest frame that is sound in
  /// both.
  [[nodiscard]] std::map<int, Pose> carried_companions() const {
    std::map<int, Pose> starts;
    const int frame = correction_->frame;
    const BoneTrack& leader = trusted_.bone(correction_->bone);
    const std::optional<Pose> corrected = known().bone(correction_->bone).at(frame).pose;
    for (const int bone : bones_in(correction_->companions)) {
      const BoneTrack& own = trusted_.bone(bone);
      for (int distance = 1; corrected && distance < own.end_frame() && !starts.contains(bone); ++distance) {
        for (const int other : {frame - distance, frame + distance}) {
          if (leader.has_key(other) && own.has_key(other))
            starts[bone] = *corrected * inverse(*leader.poses()[other]) * *own.poses()[other];
        }
      }
    }
    return starts;
  }

  [[nodiscard]] const std::set<int>& followed_in() const { return followed_in_; }

 private:
  [[nodiscard]] bool is_stopped() const { return runner_->tools().job.stopped(); }
  [[nodiscard]] RunPlace place() const { return {.held = correction_->rig, .tells_of_rig = false}; }

  [[nodiscard]] TrackOptions options_for(const Stretches& stretches, int from, int to) const {
    TrackOptions options = options_;
    select({bones_in(stretches), FrameRange{from, to}}, options);
    return options;
  }

  /// The sound keys, and what has been mended.
  [[nodiscard]] NamedTrack known() const {
    NamedTrack all = trusted_;
    merge(all, {runner_->results()});
    return all;
  }

  /// The other bones stay in their places. These keep their locked keys, and their sound ones in the frames
  /// that are tracked only for another's sake.
  [[nodiscard]] NamedTrack start_around(const Stretches& stretches) const {
    const FrameRange all = range_over(stretches);
    NamedTrack start = known();
    for (const auto& [bone, range] : stretches) {
      BoneTrack own;
      for (int frame = all.first; frame <= all.last; ++frame) {
        if (!range.contains(frame) || trusted_.bone(bone).is_locked(frame))
          own.set(frame, trusted_.bone(bone).at(frame));
      }
      start.edit(bone) = std::move(own);
    }
    return start;
  }

  /// Whether the result in `frame` is not where the sound keys before it, in the direction `step`, lead.
  [[nodiscard]] bool jumps(int bone, int frame, int step) const {
    const BoneTrack& sound = trusted_.bone(bone);
    if (!sound.has_key(frame - step)) return false;
    const Vec3& centre = runner_->loaded().trial.bones[bone].centre;
    const Pose& beside = *sound.poses()[frame - step];
    const Pose expected =
        sound.has_key(frame - 2 * step) ? blend(*sound.poses()[frame - 2 * step], beside, centre, 2) : beside;
    const std::optional<Pose> found = runner_->results().bone(bone).at(frame).pose;
    return !found || !pose_error(expected, *found, centre).within(kJump.mm, kJump.degrees);
  }

  /// Tracks in the direction `step`, from the sound side on, the bones that jump there; the better fit stays.
  void follow_in(Stretches stretches, int step) {
    const auto entry = [step](const FrameRange& range) { return step > 0 ? range.first : range.last; };
    std::erase_if(stretches, [&](const auto& one) { return !jumps(one.first, entry(one.second), step); });
    if (stretches.empty() || is_stopped()) return;
    NamedTrack start = start_around(stretches);
    for (const auto& [bone, range] : stretches)
      start.edit(bone).put(entry(range), trusted_.bone(bone).poses()[entry(range) - step]);
    const FrameRange all = range_over(stretches);
    const NamedTrack rival =
        runner_->attempt(start, options_for(stretches, entry(all), step > 0 ? all.last : all.first), place())
            .update.results;
    std::erase_if(stretches, [&](const auto& one) {
      const auto& [bone, range] = one;
      return cost_over(rival.bone(bone), range) >=
             kClearlyBetter * cost_over(runner_->results().bone(bone), range);
    });
    if (stretches.empty() || is_stopped()) return;
    runner_->keep(rival, stretches);
    for (const int bone : bones_in(stretches)) followed_in_.insert(bone);
  }

  const Correction* correction_;
  TrackOptions options_;
  Runner* runner_;
  NamedTrack trusted_;
  std::set<int> followed_in_;
};

}  // namespace

std::vector<int> Correction::bones() const {
  std::vector<int> all = bones_in(selected);
  std::ranges::copy(bones_in(companions), std::back_inserter(all));
  return all;
}

bool Correction::is_one_frame() const {
  const FrameRange all = range_over(selected);
  return companions.empty() && all.first == all.last;
}

Correction plan_correction(const Document& document) {
  const int current = document.bone();
  const int frame = document.frame();
  if (const std::string obstacle = document.obstacle(current); !obstacle.empty()) throw InputError(obstacle);
  Correction correction{frame, current, document.rig(current, frame)};
  for (const int bone : document.selected_bones()) {
    const auto [first, last] = suspect_stretch(document.track(bone), frame, document.frame_count());
    if (!document.obstacle(bone).empty() || (first == last && document.track(bone).is_locked(frame)))
      continue;
    correction.selected[bone] = {first, last};
    if (document.is_placed(bone)) correction.starts[bone] = document.pose(bone, frame);
  }
  if (correction.selected.empty()) throw InputError("This key is locked; unlock it with L.");

  const FrameRange own = range_over(correction.selected);
  const int reach = std::max(own.last - own.first + 1, kLeastCompanionReach);
  const std::string& group = document.source(current).group;
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    const BoneSource& source = document.source(bone);
    const BoneTrack& track = document.track(bone);
    const bool is_related =
        (!group.empty() && source.group == group) || document.arrangement().share_body(bone, current);
    if (!is_related || document.is_selected(bone) || !source.tracked || !document.obstacle(bone).empty() ||
        !track.is_suspect(frame) || track.is_locked(frame))
      continue;
    const auto [first, last] = suspect_stretch(track, frame, document.frame_count());
    correction.companions[bone] = {std::max(first, own.first - reach), std::min(last, own.last + reach)};
  }
  return correction;
}

void carry_out(const Correction& correction, const TrackOptions& options, Runner& runner) {
  Mender mender(correction, options, runner);
  mender.mend(correction.selected, correction.starts);
  mender.mend(correction.companions, mender.carried_companions());
  const std::set<int>& followed = mender.followed_in();
  if (!followed.empty())
    runner.remark("The neighbouring frames gave a better fit of " +
                  names_of_bones(runner.loaded().project, {followed.begin(), followed.end()}) + ".");
}

}  // namespace bonetrack::ui
