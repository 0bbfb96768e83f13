// Finding one bone, of which no CT says how it lies among the others.
#pragma once

#include "libtracker/estimation/frame_fit.h"

namespace bonetrack {

/// Around a pose, by up to some twenty degrees. `is_start` says that a key or a hint gave it. Returns whether
/// the bone has moved.
bool search_nearby(FrameFit& fit, int piece, const Pose& around, bool is_start = false);

/// As far as its own length from a start, for a raw crop: in clutter, it fits fairly well in many places.
/// Returns by how much the winner beat its best rival.
double search_around_start(FrameFit& fit, int piece, const Pose& start);

/// The finalists of a search stay rivals in the next for the same bone.
struct Found {
  std::vector<Candidate> finalists{};
  double margin = 0;  ///< By how much the winner beat its best rival.
};

void search_at_click(FrameFit& fit, int piece, const Vec3& click);
Found search_everywhere(FrameFit& fit, int piece, bool in_video);
/// Also at the field's rim, and beside the other bones.
void search_thoroughly(FrameFit& fit, int piece, Found& found);

/// Takes these bones out and puts them back, the one that fits best first, so that none keeps a twin's place
/// merely for having been searched for earlier.
void reassign(FrameFit& fit, const std::vector<int>& pieces, std::map<int, Found>& found);

/// By how much the mirror image of the bone's volume scores better in the bone's place than the volume does.
double mirror_margin(const FrameFit& fit, int piece);

}  // namespace bonetrack
