#include "ui/model/pose_marks.h"

namespace bonetrack::ui {
namespace {

PoseMark mark_at(const BoneTrack& track, int frame) {
  if (track.is_suspect(frame)) return PoseMark::kSuspect;
  if (!track.has_key(frame)) return PoseMark::kNone;
  if (track.is_locked(frame)) return PoseMark::kLocked;
  const PoseQuality quality = track.at(frame).quality;
  if (quality.accepted) return PoseMark::kAccepted;
  if (!quality.uncertainty) return PoseMark::kUnjudged;
  const PoseError harmless = quality.harmless_error();
  return quality.uncertainty->within(harmless.mm, harmless.degrees) ? PoseMark::kGood : PoseMark::kImprecise;
}

}  // namespace

std::vector<PoseMark> marks_of(const BoneTrack& track, int frame_count) {
  std::vector<PoseMark> marks(frame_count);
  for (int frame = 0; frame < frame_count; ++frame) marks[frame] = mark_at(track, frame);
  return marks;
}

}  // namespace bonetrack::ui
