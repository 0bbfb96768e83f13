#include "ui/model/tracking.h"

#include "libtracker/base/error.h"
#include "libtracker/workflows/judge.h"
#include "libtracker/workflows/rig_findings.h"
#include "ui/model/correction.h"

namespace bonetrack::ui {

std::vector<int> bones_to_track(const Document& document) {
  std::vector<int> bones;
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    if (document.source(bone).tracked && !document.source(bone).locked) bones.push_back(bone);
  }
  return bones;
}

void track_range(Session& session, const TrackOptions& options) {
  const auto work = [options](Runner& runner) {
    const std::optional<SharedRig> held = rig_to_hold(runner.stored(), options);
    // The findings then come with a button, and not as warnings.
    const bool may_check = is_sound(held.value_or(nullptr));
    runner.track(trusted_keys(runner.stored(), options), options,
                 {held, !may_check, may_check ? &runner.loaded() : nullptr});
  };
  start_run(session, {"Track", "Tracking", options.bones, work, true, !options.first_frame});
}

void track_everything(Session& session) {
  track_range(session, {.bones = bones_to_track(session.document)});
}

void track_frame(Session& session, const TrackOptions& options) {
  const Correction correction = plan_correction(session.document);
  start_run(session, {correction.is_one_frame() ? "Track Frame" : "Track Suspect Frames", "Fitting",
                      correction.bones(),
                      [correction, options](Runner& runner) { carry_out(correction, options, runner); }});
}

void find_at(Session& session, const Sighting& pixels) {
  const Document& document = session.document;
  const int bone = document.bone();
  const int frame = document.frame();
  TrackOptions options{.first_frame = frame, .last_frame = frame, .bones = {bone}};
  options.hints.points.push_back({bone, frame, pixels});
  const auto work = [options, bone, rig = document.rig(bone, frame)](Runner& runner) {
    NamedTrack others = trusted_keys(runner.stored(), {});
    others.edit(bone) = {};
    runner.track(others, options, {.held = rig, .tells_of_rig = false});
  };
  start_run(session, {"Find Bone", "Searching for", {bone}, work});
}

void check_poses(Session& session) {
  const Document& document = session.document;
  std::vector<int> bones = Selection{}.bones_of(document.bone_count());
  std::erase_if(bones, [&](int bone) { return !document.is_placed(bone); });
  if (bones.empty()) throw InputError("There are no poses to check; track or import some first.");
  const auto work = [bones](Runner& runner) {
    const Trial& trial = runner.loaded().trial;
    const NamedTrack poses = selected(runner.stored(), {bones}, trial.frame_count());
    runner.keep(judge(runner.tools().device(), trial, poses, {}, {}, runner.tools().job).update.results);
  };
  start_run(session, {"Check Poses", "Checking", bones, work, false});
}

}  // namespace bonetrack::ui
