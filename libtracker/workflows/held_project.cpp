#include "libtracker/workflows/held_project.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/import.h"
#include "libtracker/workflows/project_edits.h"

namespace bonetrack {
namespace {

Trial load_what_is_there(const Project& project, const Job& job) {
  const std::vector<std::filesystem::path> missing = missing_files(project);
  if (missing.empty()) return load_trial(project, job);
  job.warn(
      fmt::format("{}: some of its files are missing, such as {}; say where they went with --relink FOLDER",
                  project.file.string(), missing.front().string()));
  if (missing_files({.bones = project.bones}).empty()) return {.bones = load_bones(project.bones, job)};
  return load_trial(project, job, Need::kProject);
}

void check_new_name(const Project& project, const std::string& name) {
  check_track_name(name);
  if (track_named(project, name) != nullptr)
    throw InputError(fmt::format("there is a track '{}' already; choose another name", name));
}

template <class Change>
void for_each_selected(NamedTrack& track, const Selection& selection, const Change& change) {
  for (const int bone : selection.bones_of(track.bone_count())) {
    BoneTrack& records = track.edit(bone);
    for (int frame = 0; frame < records.end_frame(); ++frame) {
      if (!selection.frames || selection.frames->contains(frame)) change(records, bone, frame);
    }
  }
}

}  // namespace

Loaded open_what_is_there(const std::filesystem::path& file, Opening opening, RunFiles& files,
                          const Job& job) {
  opening.need = Need::kProject;
  Loaded loaded = open_trial(file, opening, files, job);
  loaded.trial = load_what_is_there(loaded.project, job);
  return loaded;
}

void apply(const FilterFiles& settings, Loaded& loaded, RunFiles& files) {
  std::vector<View>& views = loaded.trial.views;
  Project stand_in;
  for (const View& view : views) stand_in.cameras.push_back({.filters = view.filters});
  Project& project = loaded.project.cameras.empty() ? stand_in : loaded.project;
  apply(settings, project, files);
  for (std::size_t index = 0; index < views.size(); ++index)
    views[index].filters = project.cameras[index].filters;
  if (settings.background_threshold) loaded.trial.background_threshold = settings.background_threshold;
}

std::vector<std::string> save_held(const std::filesystem::path& file, Loaded& loaded,
                                   std::optional<Side> preferred, bool force, const Job& job) {
  if (loaded.project.cameras.empty() &&
      std::ranges::count(loaded.project.bones, std::filesystem::path(), &BoneSource::file) > 0)
    throw InputError(
        "a project names the files of its cameras and bones, and this trial has none; write its tracks to "
        "files of their own");
  if (!is_project_name(file)) throw InputError(file, "a project's name ends in .bonetrack");
  if (has_content(file) && !force && !(loaded.snapshot && loaded.snapshot->is_of(file)))
    throw InputError(file, "it exists, and may hold tracks; replace it with --force, or name another");
  RunFiles files;
  files.add_inputs(loaded.project);
  files.claim_in_place(file, {"the trial"});

  const SavedProject saved = save_project(file, loaded.project, loaded.snapshot, preferred, job);
  if (!saved.snapshot) return saved.conflicts;
  const auto setup_of = [](Project project) {
    project.tracks.clear();
    project.current_track.clear();
    project.window.clear();
    return project;
  };
  const Project& now = saved.snapshot->project;
  if (saved.merged && setup_of(now) != setup_of(loaded.project)) loaded.trial = load_what_is_there(now, job);
  loaded.project = now;
  loaded.snapshot = saved.snapshot;
  return {};
}

void check_track_name(const std::string& name) {
  if (name.empty()) throw InputError("a track's name cannot be empty");
}

void add_track(Project& project, const std::string& name) {
  check_new_name(project, name);
  store_track(project, name, {});
}

NamedTrack& edit_track(Project& project, const std::string& name) {
  NamedTrack& track = project.tracks[&find_track(project, name) - project.tracks.data()];
  track.set_bone_count(static_cast<int>(project.bones.size()));
  return track;
}

void rename_track(Project& project, const std::string& name, const std::string& new_name) {
  NamedTrack& track = edit_track(project, name);
  if (new_name == track.name) return;
  check_new_name(project, new_name);
  if (project.current_track == track.name) project.current_track = new_name;
  track.name = new_name;
}

void remove_track(Project& project, const std::string& name) {
  project.tracks.erase(project.tracks.begin() + (&find_track(project, name) - project.tracks.data()));
  if (track_named(project, "") == nullptr)
    project.current_track = project.tracks.empty() ? "" : project.tracks.back().name;
}

void set_poses(Loaded& loaded, const std::string& name, const PoseFile& poses, const Selection& selection,
               const Job& job) {
  check_track_name(name);
  TrackUpdate update = import_poses(poses, loaded, job);
  // They are edits of the track's own poses, and so lie in its world.
  if (const NamedTrack* edited = track_named(loaded.project, name)) {
    const SharedRig usual = rig_of(*edited);
    for_each_selected(update.results, {}, [&](BoneTrack& records, int bone, int frame) {
      PoseRecord record = records.at(frame);
      const BoneTrack& old = edited->bone(bone);
      if (!record.rig) record.rig = old.has_key(frame) ? old.rig_at(frame) : usual;
      records.set(frame, std::move(record));
    });
  }
  store_result(loaded.project, name, update, job);
  for_each_selected(edit_track(loaded.project, name), selection,
                    [&](BoneTrack& records, int bone, int frame) {
                      if (records.has_key(frame) && !update.results.bone(bone).has_key(frame))
                        records.put(frame, std::nullopt);
                    });
}

void set_locks(NamedTrack& track, const Selection& selection, bool locked) {
  for_each_selected(track, selection, [&](BoneTrack& records, int /*bone*/, int frame) {
    if (records.has_key(frame)) records.set_locked(frame, locked);
  });
}

void accept_poses(NamedTrack& track, const Selection& selection) {
  for_each_selected(track, selection, [](BoneTrack& records, int /*bone*/, int frame) {
    PoseQuality quality = records.at(frame).quality;
    quality.accepted = quality.accepted || quality.suspect() || records.has_key(frame);
    quality.flag.clear();
    records.set_quality(frame, std::move(quality));
  });
}

}  // namespace bonetrack
