#pragma once

#include "libtracker/estimation/frame_fit.h"

namespace bonetrack {

/// For each rival pose of a piece among the others in `posture`: by how many pixels the cameras pull its
/// outline apart, beyond what noise explains. At the right place they hardly do, while a look-alike is a
/// compromise between them.
std::vector<double> disagreements_of(const FitContext& context, const Posture& posture, int piece,
                                     std::span<const Candidate> rivals);

}  // namespace bonetrack
