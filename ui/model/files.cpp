#include "ui/model/files.h"

#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/trial_writer.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/input_stamps.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/project_edits.h"
#include "ui/model/exchange.h"

namespace bonetrack::ui {

void open_trial(Session& session, const Opening& opening) {
  const auto loaded = std::make_shared<Loaded>();
  const int revision = session.document.revision();
  session.start({"Loading",
                 [loaded, read = opening.read](const TaskTools& tools) {
                   loaded->project = read(tools.job);
                   follow_inputs(loaded->project, tools.job);
                   if (!tools.job.stopped() && missing_files(loaded->project).empty())
                     loaded->trial = load_trial(loaded->project, tools.job);
                 },
                 [&session, loaded, opening, revision](const Outcome& outcome) {
                   if (!outcome.succeeded()) return;
                   // The user agreed to leave the old trial as it was then, not with later edits.
                   if (session.document.revision() != revision && session.on_displaced)
                     session.on_displaced();
                   session.document.open(std::move(*loaded), opening.saved);
                   if (opening.then) opening.then();
                 }});
}

Project read_trial_file(const std::filesystem::path& file, const Job& job) {
  RunFiles files;
  return open_trial(std::filesystem::absolute(file), {.need = Need::kProject, .slicer_files = true}, files,
                    job)
      .project;
}

Project read_demo(const std::filesystem::path& folder, const Job& job) {
  const std::filesystem::path cfg = folder / "demo.cfg";
  if (!is_present(cfg)) {
    const SyntheticTrial made = synthesize(procedural_model(), {.motion = {.frames = 30}}, job);
    make_folder(folder);
    write_tracks(folder / "truth.tra", made.truth);
    write_cfg_trial(cfg, made.trial, job);
  }
  if (job.stopped()) return {};
  Project project = read_project(cfg, job);
  project.frame_rate = 100;
  store_track(project, "Truth", {NamedTrack::of_poses("", read_tracks(folder / "truth.tra"))});
  store_track(project, "Main", {});
  return project;
}

void show_poses(Session& session, const std::filesystem::path& file) {
  const auto content = std::make_shared<TrackFile>();
  session.start({"Loading", [content, file](const TaskTools&) { *content = read_track_file(file); },
                 [&session, &document = session.document, content, file](const Outcome& outcome) {
                   if (!outcome.succeeded()) return;
                   const bool was_saved = !document.is_modified();
                   const Tracks tracks = fitted_tracks(
                       document, file, std::move(*content), {.on_warning = [&](const std::string& text) {
                         session.say({Notice::Level::kWarning, as_sentence(text)});
                       }});
                   import_tracks(document, tracks, has_poses(document) ? utf8_from_path(file.stem()) : "");
                   // Both are on disk, so there is nothing to lose yet.
                   if (was_saved) document.mark_saved(document.revision(), document.file());
                 }});
}

void relink_trial(Session& session, const std::filesystem::path& folder) {
  open_trial(session, {[folder, old = session.document.project()](const Job& job) {
                         Project project = old;
                         relink(project, folder, job);
                         return project;
                       },
                       false});
}

void save_project(Session& session, const std::filesystem::path& file, const std::function<void()>& then) {
  const Document& document = session.document;
  session.disk().submit([&session, file, then, project = document.project(), revision = document.revision()] {
    const std::string failure = failure_of([&] { bonetrack::save_project(file, project, nullptr, {}, {}); });
    session.post([&session, file, then, revision, failure] {
      if (!failure.empty()) {
        session.say({Notice::Level::kError, "Not saved. " + failure});
        return;
      }
      session.document.mark_saved(revision, file);
      session.hint("Saved " + utf8_from_path(file.filename()));
      if (then) then();
    });
  });
}

}  // namespace bonetrack::ui
