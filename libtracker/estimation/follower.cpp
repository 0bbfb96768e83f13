#include "libtracker/estimation/follower.h"

#include <algorithm>

namespace bonetrack {

Follower::Follower(Matcher& matcher, const Plan& plan, Measurements& measurements, const Job& job)
    : matcher_(&matcher),
      plan_(&plan),
      measurements_(&measurements),
      job_(&job),
      parts_(find_parts(matcher.trial(), matcher.models(), plan)),
      searches_(matcher, nested_volumes_of(parts_)),
      order_(plan.bones) {
  std::ranges::stable_sort(order_, std::greater{}, [&](int bone) {
    const Shape& shape = matcher.models().shape(bone);
    return shape.length_mm * shape.width_mm * shape.width_mm;
  });
}

void Follower::begin_pass() {
  histories_.clear();
  just_moved_.clear();
  for (const int bone : order_)
    histories_.try_emplace(bone, matcher_->trial().bones[bone].centre, matcher_->models().shape(bone),
                           plan_->frames.size());
}

HypothesisSet Follower::opening(int bone, int frame, int slot, bool use_start) const {
  HypothesisSet hypothesis_set{.bone = bone, .slot = slot};
  const History& history = histories_.at(bone);
  const std::optional<Pose> key = use_start ? plan_->starts[bone][frame] : std::nullopt;
  std::optional<Pose> guess = key ? key : history.predict(frame);
  // Keys just outside the frames to track are its neighbours too.
  const int before = frame - plan_->step();
  if (!guess && frame == plan_->frames.front() && before >= 0 && before < std::ssize(plan_->starts[bone]))
    guess = plan_->starts[bone][before];
  if (!guess) return hypothesis_set;
  hypothesis_set.candidates.push_back({*guess});
  // After an impact, the bone is nearer to where it was than to where it was heading.
  if (const std::optional<Pose> last = history.last_pose(); last && !key)
    hypothesis_set.candidates.push_back({*last});
  // Coarse levels can lead a good guess astray in its weak directions.
  hypothesis_set.candidates.push_back({.pose = *guess, .first_level = searches_.choice_level()});
  return hypothesis_set;
}

std::optional<Pose> Follower::carried_pose(const std::vector<HypothesisSet>& hypothesis_sets,
                                           int bone) const {
  const std::optional<int> then = histories_.at(bone).last_good_frame();
  if (!then) return std::nullopt;
  const std::vector<Bone>& bones = matcher_->trial().bones;
  const Pose& own = measurements_->at(bone)[*then].pose;
  std::optional<Pose> carried;
  double nearest = 1e9;
  for (const HypothesisSet& other : hypothesis_sets) {
    const Measurement& before = measurements_->at(other.bone)[*then];
    if (other.bone == bone || other.candidates.empty() || !is_seen(before)) continue;
    const Candidate& now = other.candidates.front();
    const bool fits =
        other.role == Role::kContext || histories_.at(other.bone).judge(now.match) == Standing::kGood;
    const double distance = norm(before.pose * bones[other.bone].centre - own * bones[bone].centre);
    if (!fits || distance >= nearest) continue;
    nearest = distance;
    carried = now.pose * inverse(before.pose) * own;
  }
  return carried;
}

Expectation Follower::expectation_of(const std::vector<HypothesisSet>& hypothesis_sets, int bone,
                                     int frame) const {
  Expectation expectation{
      .frame = frame, .told = plan_->starts[bone][frame], .carried = carried_pose(hypothesis_sets, bone)};
  if (const auto click = plan_->clicks.find({bone, frame}); click != plan_->clicks.end())
    expectation.click = click->second;
  if (const auto part = parts_.find(bone); part != parts_.end() && !expectation.told) {
    const auto whole = std::ranges::find(hypothesis_sets, part->second.whole, &HypothesisSet::bone);
    if (whole != hypothesis_sets.end() && !whole->candidates.empty())
      expectation.told = whole->candidates.front().pose * part->second.whole_from_part;
  }
  expectation.in_video =
      std::ranges::any_of(histories_, [](const auto& entry) { return entry.second.is_predictable(); });
  return expectation;
}

void Follower::note_finished(int bone, const Measurement& measurement) {
  History& history = histories_.at(bone);
  if (measurement.standing != Standing::kGood) return;
  history.add_similarity(similarity(measurement.evidence.match, measurement.choice));
  if (matcher_->trial().views.size() > 1) history.add_disagreement(measurement.disagreement);
}

void Follower::remember(int frame) {
  for (auto& [bone, history] : histories_) history.add(frame, measurements_->at(bone)[frame]);
}

void Follower::follow(int frame, int slot) {
  std::vector<HypothesisSet> hypothesis_sets;
  for (const int bone : order_) hypothesis_sets.push_back(opening(bone, frame, slot, true));
  searches_.descend(hypothesis_sets);
  for (std::size_t i = 0; i < hypothesis_sets.size(); ++i) {
    const int bone = hypothesis_sets[i].bone;
    // A bone whose first key or hint is still to come is left to the pass back from there.
    const auto is_told = [&](int other) {
      return plan_->starts[bone][other] || plan_->clicks.contains({bone, other});
    };
    Expectation expectation = expectation_of(hypothesis_sets, bone, frame);
    expectation.may_search_everywhere =
        histories_.at(bone).last_pose() || std::ranges::none_of(plan_->frames, is_told);
    measurements_->at(bone)[frame] =
        reacquire(searches_, hypothesis_sets, i, histories_.at(bone), expectation, *job_);
  }
  remember(frame);
}

bool Follower::is_suspect(int bone, int frame) const {
  const History& history = histories_.at(bone);
  const Measurement& measurement = measurements_->at(bone)[frame];
  return history.last_pose() && history.frames_unseen() < 3 && !plan_->starts[bone][frame] &&
         !plan_->clicks.contains({bone, frame}) &&
         (measurement.standing != Standing::kGood || just_moved_.contains(bone) ||
          history.judge(measurement.choice) != Standing::kGood);
}

bool Follower::wants_revisit(int frame) {
  if (std::ranges::any_of(order_, [&](int bone) { return is_suspect(bone, frame); })) return true;
  just_moved_.clear();
  for (const int bone : order_) {
    if (measurements_->at(bone)[frame].rescued || measurements_->at(bone)[frame].leapt)
      just_moved_.insert(bone);
  }
  remember(frame);
  return false;
}

bool Follower::revisit(int frame, int slot) {
  std::vector<HypothesisSet> hypothesis_sets;
  for (const int bone : order_) {
    const Measurement& old = measurements_->at(bone)[frame];
    if (is_suspect(bone, frame)) {
      hypothesis_sets.push_back(opening(bone, frame, slot, false));
      if (old.has_pose)
        hypothesis_sets.back().candidates.push_back(
            {.pose = old.pose, .first_level = searches_.choice_level()});
    } else if (is_seen(old)) {
      hypothesis_sets.push_back({bone, slot, {{old.pose}}, Role::kContext});
    }
  }
  searches_.descend(hypothesis_sets);
  std::set<int> moved;
  bool changed = false;
  for (std::size_t i = 0; i < hypothesis_sets.size(); ++i) {
    const int bone = hypothesis_sets[i].bone;
    Measurement& old = measurements_->at(bone)[frame];
    if (old.rescued || old.leapt) moved.insert(bone);
    if (hypothesis_sets[i].role == Role::kContext) continue;
    const Measurement fresh = reacquire(searches_, hypothesis_sets, i, histories_.at(bone),
                                        expectation_of(hypothesis_sets, bone, frame), *job_);
    const PoseError change = pose_error(old.pose, fresh.pose, matcher_->trial().bones[bone].centre);
    // A track that comes back from a look-alike must not overrun the one that lost the bone.
    const bool overruns = old.anchored && !fresh.anchored && !change.within(5, 15);
    if (!is_seen(fresh) || (is_seen(old) && (change.within() || overruns))) {
      hypothesis_sets[i].candidates.assign(is_seen(old) ? 1 : 0, {old.pose, old.choice});
      continue;
    }
    old = fresh;
    moved.insert(bone);
    changed = true;
  }
  just_moved_ = std::move(moved);
  remember(frame);
  return changed;
}

}  // namespace bonetrack
