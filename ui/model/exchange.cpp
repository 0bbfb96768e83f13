#include "ui/model/exchange.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/batch.h"
#include "libtracker/workflows/costs.h"
#include "libtracker/workflows/export.h"
#include "libtracker/workflows/import.h"
#include "libtracker/workflows/report.h"
#include "libtracker/workflows/rig_findings.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

bool fits_a_cfg(const Project& project) {
  return !project.background_threshold && std::ranges::none_of(project.bones, [](const BoneSource& bone) {
    return bone.label.has_value();
  }) && std::ranges::all_of(project.cameras, [](const CameraSource& camera) {
    return camera ==
           CameraSource{.calibration = camera.calibration, .video = camera.video, .filters = camera.filters};
  });
}

PoseFile chosen_poses(const Document& document, const TrackExport& choice) {
  std::vector<BoneTrack> bones;
  std::vector<std::string> names;
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    if ((choice.current_bone_only || choice.holds_one_bone()) && bone != document.bone()) continue;
    bones.push_back(document.track(bone));
    if (choice.interpolate)
      bones.back().fill_with_curve(document.pivot(bone).translation, document.frame_count());
    names.push_back(document.source(bone).name);
  }
  if (bones.empty()) throw InputError("This trial has no bones.");
  return {.track = {"", std::move(bones)}, .names = std::move(names)};
}

/// The choice decides the format, whatever the file is called.
std::string formatted(const PoseFile& poses, const TrackExport& choice, int frame_count) {
  return format_track(
      "track" + choice.extension(), poses.track, frame_count, poses.names,
      choice.target == TrackExport::Target::kTra ? choice.format : TrackFormat{.unit = choice.format.unit});
}

}  // namespace

void start_export(Session& session, const fs::path& target, const Export& write) {
  const Document& document = session.document;
  require_poses(document);
  session.start({"Exporting",
                 [write, loaded = document.loaded(), inputs = files_of(document)](const Tools& tools) {
                   RunFiles files = inputs;
                   write(loaded, find_track(loaded.project, ""), files, tools);
                 },
                 [&session, target](const Outcome& outcome) {
                   if (outcome.succeeded()) session.hint("Wrote " + utf8_from_path(target.filename()));
                 }});
}

std::string TrackExport::extension() const {
  if (target == Target::kJointTrack) return ".jts";
  return target == Target::kXmalab || format.is_for_blender() ? ".csv" : ".tra";
}

bool has_poses(const Document& document) {
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    if (document.track(bone).has_keys()) return true;
  }
  return false;
}

void require_poses(const Document& document) {
  if (!has_poses(document)) throw InputError("There are no poses yet; track the trial first.");
}

RunFiles files_of(const Document& document) {
  RunFiles files;
  files.add_inputs(document.project());
  return files;
}

PoseFile read_import(const fs::path& file, const PoseFileSettings& settings,
                     const CtPoseSettings& coordinates, const Job& job) {
  RunFiles files;
  PoseFile poses = read_poses(file, settings, "the imported file", files, job);
  // As in `convert`, the file's name may tell its crop. It does not tell the bone of this trial.
  const std::vector<std::string> names = std::exchange(poses.names, join_poses({poses}, {}).names);
  poses = change_coordinates(std::move(poses), coordinates, files, job);
  poses.names = names;
  return poses;
}

TrackUpdate imported(const Document& document, const PoseFile& poses, const Job& job) {
  if (document.bone() < 0 || !document.has_shapes()) throw InputError(document.obstacle(document.bone()));
  return import_poses(poses, document.loaded(), job, {document.bone()});
}

void import_tracks(Document& document, TrackUpdate update, const std::string& name, const Job& job) {
  if (document.is_tracking()) throw InputError("Tracking is under way; wait for it, or cancel it with Esc.");
  const auto change = [&](Content& content) {
    if (!name.empty()) {
      content.add_track(name, merged_alone(update));
      return;
    }
    for (int bone = 0; bone < document.bone_count(); ++bone) {
      if (!document.source(bone).locked || !update.results.bone(bone).has_keys()) continue;
      update.results.edit(bone) = {};
      job.warn("the poses of " + document.source(bone).name + " stay, as that bone is locked");
    }
    store_result(content.project, std::string(content.project.current_track), update, job);
  };
  if (document.has_cameras()) return document.edit("Import Track", kPoses, change);
  // With no videos, the tracks give the trial its length.
  Content content = document.content();
  change(content);
  document.change_trial("Import Track", {content.project, document.trial()});
}

std::function<std::string()> export_preview(const Document& document, const TrackExport& choice,
                                            int frame_count) {
  return [poses = chosen_poses(document, choice), choice, frame_count] {
    RunFiles files;
    return formatted(change_coordinates(poses, choice.coordinates, files, {}), choice, frame_count);
  };
}

void export_tracks(Session& session, const fs::path& file, const TrackExport& choice) {
  const Document& document = session.document;
  session.disk().submit([&session, file, choice, poses = chosen_poses(document, choice),
                         frames = document.frame_count(), files = files_of(document)]() mutable {
    Warnings warnings;
    const std::string failure = failure_of([&] {
      poses = change_coordinates(std::move(poses), choice.coordinates, files, warnings.job());
      files.claim_output(file);
      write_file(file, formatted(poses, choice, frames));
      warn_of_lost_flags(file, selected(poses.track, {}, frames), warnings.job());
      warn_of_lost_rig(file.string(), rigs_of(poses.track), warnings.job());
    });
    session.post([&session, file, failure, warnings] {
      session.warn(warnings);
      failure.empty() ? session.hint("Wrote " + utf8_from_path(file.filename()))
                      : session.say({Notice::Level::kError, failure});
    });
  });
}

void export_costs(Session& session, const fs::path& file, Cost cost) {
  start_export(session, file,
               [=](const Loaded& loaded, const NamedTrack& track, RunFiles& files, const Tools& tools) {
                 files.claim_output(file);
                 const std::vector<PoseCost> costs =
                     costs_of(tools.device(), loaded.trial, track, {}, cost, tools.job);
                 if (!tools.job.stopped()) write_file(file, format_costs(costs, "NaN"));
               });
}

void export_images(Session& session, const fs::path& folder, const RenderSettings& settings) {
  Selection shown;
  for (int bone = 0; bone < session.document.bone_count(); ++bone) {
    if (session.document.is_shown(bone)) shown.bones.push_back(bone);
  }
  if (shown.bones.empty())
    throw InputError("Every bone is hidden; tick one under Show in the list of bones.");
  start_export(session, folder,
               [=](const Loaded& loaded, const NamedTrack& track, RunFiles& files, const Tools& tools) {
                 render_images(folder, loaded, track, shown, settings, files, tools);
               });
}

void export_motion(Session& session, const fs::path& file) {
  start_export(session, file,
               [=](const Loaded& loaded, const NamedTrack& track, RunFiles& files, const Tools& tools) {
                 export_track(file, loaded, track, {}, {}, files, tools);
               });
}

void export_calibrations(Session& session, const fs::path& folder) {
  start_export(session, folder,
               [=](const Loaded& loaded, const NamedTrack& track, RunFiles& files, const Tools& tools) {
                 export_track({}, loaded, track, {}, {.calibrations = folder}, files, tools);
               });
}

void export_report(Session& session, const fs::path& file) {
  start_export(session, file,
               [=](const Loaded& loaded, const NamedTrack& track, RunFiles& files, const Tools& tools) {
                 write_report(file, loaded, track, {}, {}, files, tools);
               });
}

void export_batch(Session& session, const fs::path& file, const TrackOptions& options) {
  const Document& document = session.document;
  require_poses(document);
  const Project project = document.project();
  const auto beside = [&](const char* ending) { return fs::path(file).replace_extension() += ending; };
  // A batch file numbers the guesses in the order of `Guess`.
  BatchTrial entry{
      .trial = beside(fits_a_cfg(project) ? "_trial.cfg" : "_trial.bonetrack"),
      .start = beside("_start.tra"),
      .passes = {{options.first_frame.value_or(0), options.last_frame.value_or(document.frame_count() - 1),
                  static_cast<int>(options.guess), options.repeats}}};
  for (int bone = 0; bone < document.bone_count(); ++bone) entry.pivots[bone] = document.pivot(bone);
  RunFiles files = files_of(document);
  files.claim_output(entry.trial, FileKind::kTrial);
  files.claim_output(entry.start);
  write_batch(file, entry, project, OtherFilters::kRefuse, files);
  Warnings warnings;
  write_track(entry.start, find_track(project, ""), document.frame_count(), {}, {}, warnings.job());
  if (is_project_name(entry.trial))
    save_project(entry.trial, project, nullptr, {}, warnings.job());
  else
    write_file(entry.trial, format_cfg(project, entry.trial));
  session.warn(warnings);
  session.hint("Wrote " + utf8_from_path(file.filename()) + ", with its trial, start and filters beside it.");
}

}  // namespace bonetrack::ui
