#pragma once

// Tracks, costs, images and batch files, in and out. Faults are InputErrors.

#include "libtracker/io/tracks/track_file.h"
#include "libtracker/workflows/track.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

struct TrackExport {
  /// All but a .tra take only the unit of the layout. The last two hold the current bone alone.
  enum class Format : std::uint8_t { kTra, kXmalab, kBlender, kJointTrack };

  TrackLayout layout{};
  Format format = Format::kTra;
  bool interpolate = false;
  bool current_bone_only = false;
};

/// The file's content for the first `frame_count` frames.
std::string exported_tracks(const Document& document, const TrackExport& choice, int frame_count);
/// Off the document's thread, and without waiting for a task.
void export_tracks(Session& session, const std::filesystem::path& file, const TrackExport& choice);

/// A track for each bone, empty for those that the file lacks. A file of one bone goes to the current one.
Tracks fitted_tracks(const Document& document, const std::filesystem::path& file, TrackFile content,
                     const Job& job);
/// Beside the others under `name`, or with an empty name in place of those bones' unlocked keys.
void import_tracks(Document& document, const Tracks& tracks, const std::string& name);

/// These two start a task, and cover the frames that have a key.
void export_costs(Session& session, const std::filesystem::path& file, Cost cost);
enum class ImageKind : std::uint8_t { kDrr, kOverlay };
void export_images(Session& session, const std::filesystem::path& folder, ImageKind kind);

/// Writes `file`, and beside it the trial, the starting track and each camera's filters.
void export_batch(const Document& document, const std::filesystem::path& file, const TrackOptions& options);

/// Starts a task that writes something and then says so.
void start_export(Session& session, const std::filesystem::path& target,
                  std::function<void(const TaskTools&)> work);
bool has_poses(const Document& document);
/// The current track, which must have a pose.
Tracks tracks_to_export(const Document& document);

}  // namespace bonetrack::ui
