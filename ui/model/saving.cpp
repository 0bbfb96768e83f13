#include "ui/model/saving.h"

#include <algorithm>
#include <tuple>

#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack::ui {
namespace {

/// For a document that does not know what it came from. The tracks of both sides are joined, and whatever
/// differs goes to `preferred`.
Snapshot assumed_base(const Project& ours, const Project& theirs, Side preferred) {
  Project base = preferred == Side::kOurs ? theirs : ours;
  base.tracks.clear();
  return past_snapshot(std::move(base), ours.file);
}

/// Whether one Trial serves both.
bool has_same_sources(const Project& a, const Project& b) {
  const auto of_camera = [](CameraSource camera) {
    camera.filters = {};
    return camera;
  };
  const auto of_bone = [](const BoneSource& bone) {
    return std::tie(bone.file, bone.voxel_size, bone.flip, bone.label, bone.surface, bone.mesh_unit,
                    bone.material, bone.arrangement);
  };
  return a.inputs == b.inputs && a.pairing == b.pairing &&
         std::ranges::equal(a.cameras, b.cameras, {}, of_camera, of_camera) &&
         std::ranges::equal(a.bones, b.bones, {}, of_bone, of_bone);
}

SavedProject write_document(const SaveRequest& request, const Project& project, Snapshot base,
                            const Job& job) {
  if (!base && is_same_file(request.file, project.file) && has_content(request.file)) {
    const Snapshot stored = read_snapshot(request.file, job);
    if (!request.preferred) return {};
    base = assumed_base(project, stored->project, *request.preferred);
  }
  return save_project(request.file, project, base, request.preferred, job);
}

void report_conflict(Session& session, const SaveRequest& request, const std::vector<std::string>& parts) {
  if (!request.on_conflict) {
    session.say({Notice::Level::kError, "Not saved, as another program has changed the same things."});
    return;
  }
  request.on_conflict({parts, [&session, request](Side side) {
                         save_document(session, {request.file, request.then, request.on_conflict, side});
                       }});
}

}  // namespace

void save_document(Session& session, const SaveRequest& request) {
  Document& document = session.document;
  if (document.is_saving()) {
    // With the present base it would take the save before it for another program's.
    session.disk().submit([&session, request, opening = document.opening()] {
      session.post([&session, request, opening] {
        if (session.document.opening() == opening) save_document(session, request);
      });
    });
    return;
  }
  document.begin_saving();
  session.disk().submit([&session, request, project = document.project(), base = document.base(),
                         revision = document.revision(), opening = document.opening()] {
    SavedProject saved;
    Warnings warnings;
    const std::string failure =
        failure_of([&] { saved = write_document(request, project, base, warnings.job()); });
    // After a merge the file holds more than the document, which therefore descends from what was handed in.
    const Snapshot new_base =
        saved.snapshot && saved.merged ? past_snapshot(project, request.file) : saved.snapshot;
    session.post([&session, request, revision, opening, failure, warnings, new_base,
                  conflicts = saved.conflicts] {
      const bool is_still_open = session.document.opening() == opening;
      if (is_still_open) session.document.end_saving(revision, new_base);
      session.warn(warnings);
      if (!failure.empty()) {
        session.say({Notice::Level::kError,
                     "Not saved. " + failure + "\nYour work is still here; Save As writes another file."});
      } else if (!new_base) {
        report_conflict(session, is_still_open ? request : SaveRequest{}, conflicts);
      } else {
        session.hint("Saved " + utf8_from_path(request.file.filename()));
        if (request.then && is_still_open) request.then();
      }
    });
  });
}

struct FileWatch::Finding {
  enum class State : std::uint8_t { kNothingNew, kCurrent, kGone, kUnreadable, kConflict, kMerged };

  /// The document at the time of the look. The project and the trial become the merged ones.
  Loaded loaded{};
  int revision = 0;
  bool has_edits = false;

  State state = State::kNothingNew;
  std::optional<FileVersion> version{};
  Snapshot theirs{};
  std::vector<std::string> conflicts{};
  bool keeps_ours = false;  ///< The document then holds what the file does not.
  bool is_reloaded = false;
  std::string failure{};
  Warnings warnings{};

  void merge(std::optional<Side> preferred) {
    Project ours = loaded.project;
    theirs = read_snapshot(ours.file, warnings.job());
    version = theirs->version;
    state = State::kConflict;
    if (!has_edits && !loaded.snapshot) preferred = Side::kTheirs;
    if (!loaded.snapshot && !preferred) return;
    const Snapshot base = loaded.snapshot ? loaded.snapshot : assumed_base(ours, theirs->project, *preferred);
    drop_unused_track(ours, base->project);
    MergedProject merged =
        merge_projects(base->project, std::move(ours), theirs->project, preferred.value_or(Side::kOurs));
    conflicts = std::move(merged.conflicts);
    if (!conflicts.empty() && !preferred) return;
    keeps_ours = !conflicts.empty() && preferred == Side::kOurs;
    // The user's next edit must go into the track that they are working on.
    const NamedTrack* shown = track_named(merged.project, loaded.project.current_track);
    if (shown != nullptr && shown->has_keys()) merged.project.current_track = shown->name;
    is_reloaded = !has_same_sources(merged.project, loaded.project);
    if (is_reloaded) loaded.trial = load_trial(merged.project, warnings.job(), Need::kWhatIsThere);
    loaded.project = std::move(merged.project);
    state = State::kMerged;
  }

  void look(const std::optional<std::optional<FileVersion>>& seen, std::optional<Side> preferred) {
    const Snapshot& base = loaded.snapshot;
    version = version_of(loaded.project.file);
    if (base && base->version && base->is_current()) {
      state = State::kCurrent;
    } else if (seen && *seen == version) {
      state = State::kNothingNew;
    } else if (!version) {
      state = State::kGone;
    } else {
      failure = failure_of([&] { merge(preferred); });
      if (!failure.empty()) state = State::kUnreadable;
    }
  }
};

FileWatch::FileWatch(Session& session)
    : session_(&session), lookup_(session), subscription_(session.document.observe(kOpened, [this] {
        seen_.reset();
        preferred_.reset();
        expected_.clear();
      })) {}

bool FileWatch::is_free() const {
  return !session_->is_busy() && !session_->document.is_saving() && !(must_wait && must_wait());
}

void FileWatch::look() {
  const Document& document = session_->document;
  if (is_looking_ || !is_project_name(document.file()) || !is_free()) return;
  is_looking_ = true;
  const auto finding =
      std::make_shared<Finding>(Finding{document.loaded(), document.revision(), document.has_edits()});
  lookup_.start([this, finding, seen = seen_, preferred = preferred_](const Job&) {
    finding->look(seen, preferred);
    return [this, finding] { take(std::move(*finding)); };
  });
}

void FileWatch::expect(std::string hint) {
  expected_ = std::move(hint);
  look();
}

void FileWatch::take(Finding finding) {
  using State = Finding::State;
  Document& document = session_->document;
  is_looking_ = false;
  if (finding.state == State::kNothingNew || !is_free() || document.revision() != finding.revision ||
      document.base() != finding.loaded.snapshot)
    return;
  seen_.emplace(finding.version);
  preferred_.reset();
  document.set_file_lost(finding.state == State::kGone || finding.state == State::kUnreadable);
  const std::string name = utf8_from_path(document.file().filename());
  if (finding.state == State::kGone) {
    session_->say({Notice::Level::kWarning,
                   name + " has been deleted or moved. Your work is still here, and Save writes it again."});
  } else if (finding.state == State::kUnreadable) {
    session_->say({Notice::Level::kWarning, name + " has changed on disk, and cannot be loaded. " +
                                                finding.failure +
                                                "\nYour work is still here; Save As writes another file."});
  } else if (finding.state == State::kConflict && on_conflict) {
    on_conflict({finding.conflicts, [this](Side side) {
                   preferred_ = side;
                   seen_.reset();
                   look();
                 }});
  } else if (finding.state == State::kMerged) {
    finding.loaded.snapshot = finding.theirs;
    std::string text = "What another program saved in " + name + " has been merged in.";
    for (const NamedTrack& track : finding.loaded.project.tracks) {
      if (track_named(document.content().project, track.name) == nullptr)
        text += " The track '" + track.name + "' is new.";
    }
    document.take_merged(std::move(finding.loaded), finding.is_reloaded, finding.keeps_ours);
    expected_.empty() ? session_->say({Notice::Level::kAdvice, text})
                      : session_->hint(std::exchange(expected_, {}));
    session_->warn(finding.warnings);
  }
}

}  // namespace bonetrack::ui
