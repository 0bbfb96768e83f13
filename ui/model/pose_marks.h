#pragma once

#include "libtracker/scene/track_store.h"

namespace bonetrack::ui {

/// What the timeline shows of a frame. Several bones together show the last of their marks in this order.
enum class PoseMark : std::uint8_t { kNone, kGood, kLocked, kAccepted, kImprecise, kUnjudged, kSuspect };

/// For each of the first `frame_count` frames.
std::vector<PoseMark> marks_of(const BoneTrack& track, int frame_count);

}  // namespace bonetrack::ui
