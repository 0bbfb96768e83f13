// A project as a value that never changes: each edit gives a new one, which shares what is the same.
#include <algorithm>

#include "libtracker/workflows/describe.h"
#include "libtracker/workflows/held_project.h"
#include "libtracker/workflows/input_stamps.h"
#include "libtracker/workflows/track_output.h"
#include "python/bindings/request.h"

namespace bonetrack::python {
namespace {

nb::list texts_of(const std::vector<std::string>& names) {
  nb::list texts;
  for (const std::string& name : names) texts.append(text_of(name));
  return texts;
}

/// The poses, the rows of their quality, the locked keys, the settings, and each pose's index into those.
nb::tuple contents_of(const PoseFile& poses, int frames) {
  const NamedTrack& track = poses.track;
  std::vector<PoseReport> reports = track.reports();
  std::erase_if(reports, [&](const PoseReport& report) { return report.frame >= frames; });
  std::vector<std::pair<int, int>> locks;
  std::map<SharedSettings, int> places{{nullptr, -1}};
  std::vector<int> indices;
  nb::list settings;
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    for (int frame = 0; frame < frames; ++frame) {
      if (track.bone(bone).is_locked(frame)) locks.emplace_back(bone, frame);
      const SharedSettings own = track.bone(bone).at(frame).settings;
      const auto [place, is_new] = places.try_emplace(own, static_cast<int>(settings.size()));
      indices.push_back(place->second);
      if (!is_new) continue;
      nb::dict entries;
      for (const auto& [key, value] : *own) entries[text_of(key)] = text_of(value);
      settings.append(entries);
    }
  }
  return nb::make_tuple(arrays_of(track.poses(frames)), rows_of(reports), locks, settings,
                        to_array(std::move(indices), {std::size_t(track.bone_count()), std::size_t(frames)}));
}

/// The track and the part of it that `values` name.
std::pair<NamedTrack&, Selection> chosen_part(Loaded& loaded, const OptionValues& values) {
  return {edit_track(loaded.project, settings_from<PoseFileSettings>(values).track),
          selection_from(values, loaded.trial.bones, loaded.frame_count())};
}

Loaded with_update(Loaded loaded, Update update, Mailbox& mailbox) {
  const Job job = from_public(mailbox.job());
  const std::string current = loaded.project.current_track;
  const InputChange change = change_between(update.inputs, loaded.project.inputs);
  warn_of(change, loaded.project.file, bone_names(loaded.project), job);
  follow(change, update.content);
  store_result(loaded.project, update.track_name, update.content, job);
  if (!update.becomes_current && !current.empty()) loaded.project.current_track = current;
  return loaded;
}

Loaded with_poses(Loaded loaded, const PoseFile& poses, const OptionValues& values, Mailbox& mailbox) {
  const Selection selection = selection_from(values, loaded.trial.bones, loaded.frame_count(poses.track));
  set_poses(loaded, settings_from<PoseFileSettings>(values).track, poses, selection,
            from_public(mailbox.job()));
  return loaded;
}

nb::tuple saved(Loaded loaded, const std::filesystem::path& file, std::optional<bool> ours, bool force,
                Mailbox& mailbox) {
  std::optional<Side> preferred;
  if (ours) preferred = *ours ? Side::kOurs : Side::kTheirs;
  const std::vector<std::string> conflicts =
      unlocked([&] { return save_held(file, loaded, preferred, force, from_public(mailbox.job())); });
  return nb::make_tuple(std::move(loaded), texts_of(conflicts));
}

void bind_facts(nb::class_<Loaded>& type) {
  type.def("file",
           [](const Loaded& loaded) {
             return loaded.project.file.empty() ? std::nullopt : std::optional(loaded.project.file);
           })
      .def("trial",
           [](const Loaded& loaded) {
             return loaded.has_videos() ? std::optional(v1::TrialAccess::wrap(loaded.trial)) : std::nullopt;
           })
      .def("bone_names", [](const Loaded& loaded) { return texts_of(bone_names(loaded.project)); })
      .def("frame_count", [](const Loaded& loaded) { return loaded.frame_count(); })
      .def("frame_rate", &Loaded::frame_rate)
      .def("track_names",
           [](const Loaded& loaded) {
             nb::list names;
             for (const NamedTrack& track : loaded.project.tracks) names.append(text_of(track.name));
             return names;
           })
      .def("current_track", [](const Loaded& loaded) { return text_of(loaded.project.current_track); })
      .def("poses",
           [](const Loaded& loaded, const std::string& name) { return poses_of(loaded.project, name); })
      .def("info", [](const Loaded& loaded) {
        return describe(loaded.project,
                        loaded.has_videos() || (loaded.project.cameras.empty() && loaded.has_shapes())
                            ? &loaded.trial
                            : nullptr)
            .as_json();
      });
}

void bind_edits(nb::class_<Loaded>& type) {
  type.def("with_settings",
           [](Loaded loaded, const OptionValues& values) {
             RunFiles files;
             apply(settings_from<TrialSettings>(values), loaded.project, files, {});
             return loaded;
           })
      .def("with_current",
           [](Loaded loaded, const std::string& name) {
             loaded.project.current_track = find_track(loaded.project, name).name;
             return loaded;
           })
      .def("with_track",
           [](Loaded loaded, const std::string& name) {
             add_track(loaded.project, name);
             return loaded;
           })
      .def("with_name",
           [](Loaded loaded, const std::string& name, const std::string& new_name) {
             rename_track(loaded.project, name, new_name);
             return loaded;
           })
      .def("without_track",
           [](Loaded loaded, const std::string& name) {
             remove_track(loaded.project, name);
             return loaded;
           })
      .def("with_locks",
           [](Loaded loaded, const OptionValues& values, bool locked) {
             const auto [track, selection] = chosen_part(loaded, values);
             set_locks(track, selection, locked);
             return loaded;
           })
      .def("accepted",
           [](Loaded loaded, const OptionValues& values) {
             const auto [track, selection] = chosen_part(loaded, values);
             accept_poses(track, selection);
             return loaded;
           })
      .def("with_poses", &with_poses)
      .def("with_update", &with_update)
      .def("saved", &saved);
}

}  // namespace

void bind_project(nb::module_& core) {
  nb::class_<PoseFile>(core, "Poses")
      .def_static("of_arrays",
                  [](const std::vector<TrackInput>& arrays) {
                    return PoseFile{.file = "array", .track = NamedTrack::of_poses("", own_tracks(arrays))};
                  })
      .def("contents", &contents_of);
  const nb::class_<Update> update(core, "Update");
  nb::class_<Request>(core, "Request")
      .def(nb::init<OptionValues, std::map<std::string, PoseFile>, std::map<std::string, v1::Pose>>())
      .def("profile", [](const Request& request) { return request.profile; });
  nb::class_<Loaded> type(core, "Project");
  type.def_static("of_trial",
                  [](const v1::Trial& trial) { return loaded_from(v1::TrialAccess::unwrap(trial)); });
  bind_facts(type);
  bind_edits(type);
}

}  // namespace bonetrack::python
