#pragma once

// Smoothing and comparison, applied to the document. Faults are InputErrors.

#include "libtracker/workflows/compare.h"
#include "libtracker/workflows/smooth.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

/// An edit, unless the document has that rate already.
void set_frame_rate(Document& document, double frame_rate);

/// The current track smoothed, at `frame_rate` if that is given.
Smoothed smoothed_track(const Document& document, const Selection& selection, const SmoothSettings& settings,
                        std::optional<double> frame_rate, const Job& job);
/// Adds that for all bones beside the current track. The project keeps the rate.
void add_smoothed_track(Document& document, const SmoothSettings& settings, std::optional<double> frame_rate,
                        const Job& job);

/// A bone's poses in the track that the current one is compared with; null if there is none.
const Track* compared_track(const Document& document, int bone);
/// Says of each bone whose two tracks differ by something constant that they do; empty if none does.
std::string mismatch_of(const Document& document);

/// The translations and rotations among a workflow's differences of one bone, without the bone's name.
Curves six_differences(Curves differences, const std::string& bone_name);

}  // namespace bonetrack::ui
