#include "ui/model/files.h"

#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/trial_writer.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/input_stamps.h"
#include "libtracker/workflows/open.h"
#include "ui/model/exchange.h"

namespace bonetrack::ui {

void open_document(Session& session, const OpenRequest& request) {
  const auto loaded = std::make_shared<Loaded>();
  const int revision = session.document.revision();
  session.start({"Loading",
                 [loaded, read = request.read](const Tools& tools) {
                   *loaded = read(tools.job);
                   if (!tools.job.stopped())
                     loaded->trial = load_trial(loaded->project, tools.job, Need::kWhatIsThere);
                 },
                 [&session, loaded, request, revision](const Outcome& outcome) {
                   if (!outcome.succeeded()) return;
                   // The user agreed to leave the old trial as it was then, not with later edits.
                   if (session.document.revision() != revision && session.on_displaced)
                     session.on_displaced();
                   session.document.open(std::move(*loaded), request.saved);
                   if (request.then) request.then();
                 }});
}

Loaded read_trial_file(const std::filesystem::path& file, const Job& job) {
  RunFiles files;
  return open_trial(absolute_path(file), {.need = Need::kProject, .slicer_files = true}, files, job);
}

Loaded read_demo(const std::filesystem::path& folder, const Job& job) {
  const std::filesystem::path cfg = folder / "demo.cfg";
  if (!is_present(cfg)) {
    const SyntheticTrial made = synthesize(procedural_model(), {.motion = {.frames = 30}}, job);
    make_folder(folder);
    write_tracks(folder / "truth.tra", made.truth);
    write_cfg_trial(cfg, made.trial, job);
  }
  if (job.stopped()) return {};
  Loaded loaded = read_trial_file(cfg, job);
  loaded.project.frame_rate = 100;
  store_track(loaded.project, "Truth", {NamedTrack::of_poses("", read_tracks(folder / "truth.tra"))});
  store_track(loaded.project, "Main", {});
  return loaded;
}

Loaded read_recovered(const std::filesystem::path& copy, const std::filesystem::path& original,
                      bool is_unchanged, const Job& job) {
  Loaded loaded{read_project(copy, job)};
  loaded.project.file = original;
  follow_inputs(loaded.project, job);
  // An original that cannot be read must not keep the work from being recovered.
  if (is_unchanged && is_project_name(original))
    failure_of([&] { loaded.snapshot = read_snapshot(original, {}); });
  return loaded;
}

void show_poses(Session& session, const std::filesystem::path& file) {
  const auto poses = std::make_shared<PoseFile>();
  session.start({"Loading",
                 [poses, file](const Tools& tools) { *poses = read_import(file, {}, {}, tools.job); },
                 [&session, &document = session.document, poses, file](const Outcome& outcome) {
                   if (!outcome.succeeded()) return;
                   const bool was_saved = !document.is_modified();
                   Warnings warnings;
                   import_tracks(document, imported(document, *poses, warnings.job()),
                                 has_poses(document) ? utf8_from_path(file.stem()) : "", warnings.job());
                   session.warn(warnings);
                   // Both are on disk, so there is nothing to lose yet.
                   if (was_saved) document.mark_unmodified();
                 }});
}

void relink_trial(Session& session, const std::filesystem::path& folder) {
  const auto loaded = std::make_shared<Loaded>(session.document.loaded());
  session.start({"Loading",
                 [loaded, folder](const Tools& tools) {
                   RunFiles files;
                   apply(TrialSettings{.relink = folder}, loaded->project, files, tools.job);
                   loaded->trial = load_trial(loaded->project, tools.job, Need::kWhatIsThere);
                 },
                 [&session, loaded, folder, revision = session.document.revision()](const Outcome& outcome) {
                   if (!outcome.succeeded()) return;
                   if (session.document.revision() == revision) {
                     session.document.change_trial("Locate Files", std::move(*loaded));
                   } else {
                     relink_trial(session, folder);  // The result lacks the edits that were made meanwhile.
                   }
                 }});
}

}  // namespace bonetrack::ui
