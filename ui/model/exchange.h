#pragma once

// Tracks, costs, images and batch files, in and out. Faults are InputErrors.

#include "libtracker/workflows/ct_poses.h"
#include "libtracker/workflows/render.h"
#include "libtracker/workflows/track.h"
#include "libtracker/workflows/track_output.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

bool has_poses(const Document& document);
void require_poses(const Document& document);
/// It knows the open trial's inputs, which no output may replace.
RunFiles files_of(const Document& document);

/// Any thread may call it.
PoseFile read_import(const std::filesystem::path& file, const PoseFileSettings& settings,
                     const CtPoseSettings& coordinates, const Job& job);
/// The poses fitted to the trial. A file of one bone goes to the current one.
TrackUpdate imported(const Document& document, const PoseFile& poses, const Job& job);
/// Beside the others under `name`; or, with an empty name, merged into the current track's unlocked bones.
void import_tracks(Document& document, TrackUpdate update, const std::string& name, const Job& job);

struct TrackExport {
  enum class Target : std::uint8_t { kTra, kXmalab, kJointTrack };

  TrackFormat format{};
  Target target = Target::kTra;  ///< All but a .tra take only the unit of the format.
  bool interpolate = false;
  bool current_bone_only = false;
  CtPoseSettings coordinates{};

  /// Whether the file cannot hold more than the current bone.
  [[nodiscard]] bool holds_one_bone() const {
    return target == Target::kJointTrack || format.is_for_blender();
  }
  [[nodiscard]] std::string extension() const;
};

/// What makes the file's content for the first `frame_count` frames. Any thread may call that.
std::function<std::string()> export_preview(const Document& document, const TrackExport& choice,
                                            int frame_count);
/// Off the document's thread, and without waiting for a task.
void export_tracks(Session& session, const std::filesystem::path& file, const TrackExport& choice);

using Export = std::function<void(const Loaded&, const NamedTrack&, RunFiles&, const Tools&)>;
/// Starts a task that writes something of the current track, and then says so.
void start_export(Session& session, const std::filesystem::path& target, const Export& write);

/// These start a task, and cover the frames that have a key.
void export_costs(Session& session, const std::filesystem::path& file, Cost cost);
/// Of the bones that are shown.
void export_images(Session& session, const std::filesystem::path& folder, const RenderSettings& settings);
/// glTF, an OpenSim motion, a C3D or an overlay video, by the extension.
void export_motion(Session& session, const std::filesystem::path& file);
/// The cameras with the current track's correction.
void export_calibrations(Session& session, const std::filesystem::path& folder);
void export_report(Session& session, const std::filesystem::path& file);

/// Writes `file`, and beside it the trial, the starting track and each camera's filters.
void export_batch(Session& session, const std::filesystem::path& file, const TrackOptions& options);

}  // namespace bonetrack::ui
