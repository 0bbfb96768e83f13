#include "ui/model/results.h"

#include <fmt/core.h>

#include "libtracker/analysis/anatomy.h"
#include "libtracker/analysis/distance.h"
#include "libtracker/base/error.h"
#include "libtracker/io/export/gltf.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/coordinate_system_file.h"
#include "libtracker/workflows/pictures.h"
#include "libtracker/workflows/report.h"
#include "ui/model/exchange.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

double required_rate(const Document& document) {
  if (const std::optional<double> rate = document.frame_rate()) return *rate;
  throw InputError("The images do not say how many frames a second were recorded; type the frame rate.");
}

Pose frame_of(const Bone& bone, const Anatomy& anatomy) {
  if (anatomy.source == Anatomy::Source::kFile) {
    if (anatomy.file.empty()) throw InputError("Choose the file with the axes of " + bone.name + ".");
    return read_coordinate_system(anatomy.file, "zy", &bone);
  }
  if (anatomy.source == Anatomy::Source::kInertia) return inertia_coordinate_system(bone);
  return bone.pivot.value_or(Pose{.translation = bone.centre});
}

}  // namespace

void set_frame_rate(Document& document, double frame_rate) {
  if (document.frame_rate() == frame_rate) return;
  document.edit("Set Frame Rate", kSetup, [&](Content& content) { content.setup.frame_rate = frame_rate; });
}

void add_smoothed_track(Document& document, const SmoothOptions& options) {
  if (document.is_tracking()) throw InputError("Tracking is under way; wait for it, or cancel it with Esc.");
  Tracks tracks = tracks_to_export(document);
  for (int bone = 0; bone < document.bone_count(); ++bone)
    tracks[bone] = smoothed(tracks[bone], document.trial().bones[bone].centre, options);
  const SharedSettings origin = shared_settings(
      {{"cutoff", fmt::format("{:g}", options.cutoff_hz)}, {"order", std::to_string(options.order)}});
  document.edit("Smooth Track", kPoses | kSetup, [&](Content& content) {
    content.setup.frame_rate = options.frame_rate;
    content.add_set(fmt::format("{} {:g} Hz", content.sets[content.current].name, options.cutoff_hz),
                    NamedTrack::of_poses("", tracks, origin));
    for (int bone = 0; bone < document.bone_count(); ++bone) {
      BoneTrack& track = content.own_track(bone);
      for (int frame = 0; frame < document.frame_count(); ++frame)
        track.set_quality(frame, document.track(bone).at(frame).quality);
    }
  });
}

const Track* compared_track(const Document& document, int bone) {
  const Content& content = document.content();
  if (content.compared < 0 || bone < 0) return nullptr;
  return &content.sets[content.compared].bone(bone).poses();
}

std::string mismatch_of(const Document& document) {
  std::string text;
  for (int bone = 0; compared_track(document, 0) != nullptr && bone < document.bone_count(); ++bone) {
    const std::string mismatch = compare_tracks(*compared_track(document, bone), document.track(bone).poses(),
                                                document.trial().bones[bone].centre)
                                     .mismatch;
    if (!mismatch.empty()) text += (text.empty() ? "" : "\n") + document.source(bone).name + ": " + mismatch;
  }
  return text;
}

Curves curves_of_joint(const Trial& trial, const Tracks& tracks, const JointRequest& request,
                       const Job& job) {
  const auto [first, second] = request.bones;
  if (first == second) throw InputError("Choose two different bones.");
  if (!pose_at(relative_track(tracks[first], tracks[second]), 0, {}))
    throw InputError("No frame has a pose of both bones; track them first.");
  if (request.quantity == JointRequest::Quantity::kDistance) {
    return {distance_curve(*surface_of(trial.bones[first]), tracks[first], *surface_of(trial.bones[second]),
                           tracks[second], job)};
  }
  JointOptions options = request.options;
  options.proximal_from_anatomy = frame_of(trial.bones[first], request.anatomy[0]);
  options.distal_from_anatomy = frame_of(trial.bones[second], request.anatomy[1]);
  if (request.neutral_frame)
    options.neutral = neutral_pose(tracks[first], tracks[second], *request.neutral_frame);
  return (request.quantity == JointRequest::Quantity::kAngles ? joint_curves : helical_curves)(
      tracks[first], tracks[second], options);
}

void export_scene(Session& session, const fs::path& file) {
  const Document& document = session.document;
  start_export(session, file,
               [file, trial = document.trial(), tracks = tracks_to_export(document),
                rate = required_rate(document)](const TaskTools&) {
                 write_file(file, format_gltf(trial.bones, tracks, rate, extension_of(file) != ".gltf"));
               });
}

void export_motion(Session& session, const fs::path& file) {
  const Document& document = session.document;
  start_export(session, file,
               [file, trial = document.trial(), tracks = tracks_to_export(document),
                rate = required_rate(document)](const TaskTools&) {
                 Curves all;
                 for (std::size_t bone = 0; bone < tracks.size(); ++bone) {
                   if (!pose_at(tracks[bone], 0, {})) continue;
                   append_curves(all, trial.bones[bone].name, world_curves(tracks[bone], {}));
                 }
                 write_file(file, format_mot(all, rate));
               });
}

void export_video(Session& session, const fs::path& file) {
  start_export(session, file,
               [file, trial = session.document.trial(),
                tracks = tracks_to_export(session.document)](const TaskTools& tools) {
                 write_overlay_video(file, tools.device(), trial, tracks, {}, tools.job);
               });
}

void export_report(Session& session, const fs::path& file) {
  const Document& document = session.document;
  tracks_to_export(document);
  start_export(session, file,
               [file, loaded = Loaded{document.project(), document.trial()}](const TaskTools& tools) {
                 RunFiles files;
                 files.add_inputs(loaded.project);
                 write_report(file, loaded, find_track(loaded.project, ""), {}, {}, files, tools);
               });
}

}  // namespace bonetrack::ui
