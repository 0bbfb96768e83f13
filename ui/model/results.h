#pragma once

// The analyses and exports of libtracker, applied to the document. Faults are InputErrors.

#include "libtracker/analysis/compare.h"
#include "libtracker/analysis/joints.h"
#include "libtracker/analysis/smooth.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

/// An edit, unless the document has that rate already.
void set_frame_rate(Document& document, double frame_rate);

/// Adds the current track, smoothed, beside it. Doubts go with their frames.
void add_smoothed_track(Document& document, const SmoothOptions& options);

/// A bone's track in the set that the current one is compared with; null if there is none.
const Track* compared_track(const Document& document, int bone);
/// Says of each bone whose two tracks differ by something constant that they do; empty if none does.
std::string mismatch_of(const Document& document);

/// Where a bone's anatomical frame comes from.
struct Anatomy {
  enum class Source : std::uint8_t { kInertia, kPivot, kFile };

  Source source = Source::kInertia;
  std::filesystem::path file{};
};

struct JointRequest {
  enum class Quantity : std::uint8_t { kAngles, kHelicalAxis, kDistance };

  std::array<int, 2> bones{};  ///< Proximal, then distal.
  std::array<Anatomy, 2> anatomy{};
  Quantity quantity = Quantity::kAngles;
  JointOptions options{};  ///< Its frames and its neutral pose are filled in.
  std::optional<int> neutral_frame{};
};

/// It may take a second, and so takes copies in place of the document.
Curves curves_of_joint(const Trial& trial, const Tracks& tracks, const JointRequest& request, const Job& job);

/// These start a task. The first two need the frame rate.
void export_scene(Session& session, const std::filesystem::path& file);
void export_motion(Session& session, const std::filesystem::path& file);
void export_video(Session& session, const std::filesystem::path& file);
void export_report(Session& session, const std::filesystem::path& file);

}  // namespace bonetrack::ui
