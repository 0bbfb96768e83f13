// Tracks in and out.

#include <QFontDatabase>
#include <QPlainTextEdit>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "ui/model/exchange.h"
#include "ui/model/key_edits.h"
#include "ui/model/lookup.h"
#include "ui/model/results.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/option_fields.h"
#include "ui/widgets/trial_files.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

constexpr int kPreviewLines = 8;
constexpr const char* kTrackFilter = "Tracks (*.tra *.csv *.jts *.jtak);;All files (*)";
constexpr const char* kImportFilter =
    "Tracks and projects (*.tra *.csv *.jts *.jtak *.c3d *.bonetrack);;All files (*)";

/// For the choices of every option of a track's format.
Wording format_wording(const QString& label) {
  return {label,
          {{"auto", "Detect"},
           {"rows", "Matrices by rows"},
           {"columns", "Matrices by columns"},
           {"six", "x, y, z, yaw, pitch, roll"},
           {"blender", "Table of the current bone, for Blender"},
           {"keep", "Keep them"},
           {"missing", "Read them as missing"},
           {"mm", "Millimetres"},
           {"cm", "Centimetres"},
           {"degrees", "Degrees"},
           {"radians", "Radians"},
           {"comma", "Commas"},
           {"space", "Spaces"}}};
}

/// Rows for the way between cropped volumes and their CT.
void add_ct_rows(FormDialog& dialog, OptionFields& fields) {
  const QString filter = "Trials and transforms (*.cfg *.bonetrack *.tfm);;All files (*)";
  fields.add_row(dialog, "--to-ct", {.label = "To the CT, from the crops of", .filter = filter});
  fields.add_row(dialog, "--from-ct", {.label = "From the CT, to the crops of", .filter = filter});
}

QPlainTextEdit* preview_box() {
  auto* box = new QPlainTextEdit;
  box->setObjectName("preview");
  box->setReadOnly(true);
  box->setLineWrapMode(QPlainTextEdit::NoWrap);
  box->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  box->setMinimumWidth(600);
  return box;
}

QString summary_of(const Document& document, const PoseFile& poses, const Tracks& tracks) {
  const TrackLayout& layout = poses.layout;
  QString text = layout.matrix ? QString("Read as matrices by %1.\n").arg(layout.by_rows ? "rows" : "columns")
                               : "Read as x, y, z, yaw, pitch, roll.\n";
  if (poses.origin == TrackOrigin::kJointTrack)
    text = "Read as JointTrack's x, y, z and angles about z, x and y.\n";
  if (is_project_name(poses.file))
    text = "Read the track " + qt(poses.track.name) + ", with its flags and locks.\n";
  for (int bone = 0; bone < std::ssize(tracks); ++bone) {
    const Track& track = tracks[bone];
    const auto is_key = [](const std::optional<Pose>& pose) { return pose.has_value(); };
    const auto first = std::ranges::find_if(track, is_key);
    if (first == track.end()) continue;
    const double distance = norm(**first * document.trial().bones[bone].centre - document.focus());
    text += "\n" + qt(document.source(bone).name) +
            QString(": a pose in %1 of the frames, from frame %2")
                .arg(std::ranges::count_if(track, is_key))
                .arg(first - track.begin());
    if (document.has_media())
      text += QString(", at first %1 mm from where the cameras look").arg(distance, 0, 'f', 0);
  }
  return text;
}

class ImportDialog final : public FormDialog {
 public:
  ImportDialog(QWidget* parent, Session& session, const fs::path& file)
      : FormDialog(parent, "import_dialog", "Import Track", "Import"), session_(&session), lookup_(session) {
    file_->set_path(file);
    add_row("File", file_, "A file of one bone goes to the current bone");
    track_ = fields_.add_row(*this, "--track", {"Track", {{"", "The project's current one"}}});
    format_rows_ = {fields_.add_row(*this, "--track-layout", format_wording("Layout")),
                    row({fields_.make("--track-unit", format_wording("Unit")),
                         fields_.make("--track-angles", format_wording("Angles"))})};
    add_row("Units", format_rows_[1]);
    format_rows_.push_back(fields_.add_row(*this, "--repeated-poses", format_wording("Repeated poses")));
    add_ct_rows(*this, ct_fields_);
    add_row("Put it", target_);
    add_row({}, preview_);
    preview_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    preview_->setFont(font());
    watch([this] { read(); });
  }

 private:
  void read() {
    const fs::path file = file_->path();
    form()->setRowVisible(track_, is_project_name(file));
    for (QWidget* field : format_rows_) form()->setRowVisible(field, !is_project_name(file));
    poses_.reset();
    preview_->clear();
    lookup_.cancel();
    if (file.empty()) return;
    lookup_.start([this, file, settings = fields_.read<PoseFileSettings>(),
                   coordinates = ct_fields_.read<CtPoseSettings>()](const Job&) {
      PoseFile poses;
      Warnings warnings;
      const std::string failure =
          failure_of([&] { poses = read_import(file, settings, coordinates, warnings.job()); });
      return [this, poses, warnings, failure] {
        show_problem(qt(failure));
        if (failure.empty()) attempt([&] { show_read(poses, warnings); });
      };
    });
  }

  void show_read(const PoseFile& poses, Warnings warnings) {
    poses_ = poses;
    read_warnings_ = warnings;
    const TrackUpdate update = imported(session_->document, poses, warnings.job());
    preview_->setPlainText(summary_of(session_->document, poses, update.results.poses()));
    show_problem(qt(warnings.text()));
  }

  void carry_out() override {
    Document& document = session_->document;
    const fs::path file = file_->path();
    if (file.empty()) throw InputError("Choose a file.");
    Warnings warnings = poses_ ? read_warnings_ : Warnings{};
    const PoseFile poses = poses_ ? *poses_
                                  : read_import(file, fields_.read<PoseFileSettings>(),
                                                ct_fields_.read<CtPoseSettings>(), warnings.job());
    const bool beside = target_->currentIndex() == 0;
    import_tracks(document, imported(document, poses, warnings.job()),
                  beside ? utf8_from_path(file.stem()) : "", warnings.job());
    session_->warn(warnings);
    if (beside || document.has_media())
      session_->hint(beside ? "X switches between the two tracks, and Shift+X plots their difference."
                            : "Shift+F5 checks the poses against the images.");
    if (const std::string mismatch = beside ? mismatch_of(document) : ""; !mismatch.empty())
      session_->say({Notice::Level::kWarning, mismatch});
  }

  Session* session_;
  PathField* file_ = new PathField("file", kImportFilter);
  OptionFields fields_{PoseFileSettings{}};
  OptionFields ct_fields_{CtPoseSettings{}};
  QWidget* track_ = nullptr;
  Widgets format_rows_;
  QComboBox* target_ = choice_box(
      "target", {"Beside the current track", "Into the current track"},
      session_->document.bone() >= 0 && session_->document.track(session_->document.bone()).has_keys() ? 0
                                                                                                       : 1);
  QPlainTextEdit* preview_ = preview_box();
  std::optional<PoseFile> poses_;
  Warnings read_warnings_;
  Lookup lookup_;
};

class ExportDialog final : public FormDialog {
 public:
  ExportDialog(QWidget* parent, Session& session)
      : FormDialog(parent, "export_dialog", "Export Track", "Export…"), session_(&session), lookup_(session) {
    add_row("Format", format_);
    layout_ = fields_.add_row(*this, "--layout", format_wording("Layout"));
    add_row("Bones", bones_);
    angles_ = fields_.make("--angles", format_wording("Angles"));
    add_row("Units", row({fields_.make("--unit", format_wording("Unit")), angles_}));
    separator_ = fields_.add_row(*this, "--separator", format_wording("Separator"));
    add_ct_rows(*this, ct_fields_);
    add_row({}, interpolate_, "Otherwise a frame without a key holds NaN");
    add_row({}, preview_);
    if (const int suspects = suspect_count(session.document); suspects > 0)
      add_row({}, label(QString("Still suspect: %1. The file will not say which.").arg(suspects), "problem"));
    watch([this] {
      for (QWidget* field : {layout_, separator_})
        field->setEnabled(choice().target == TrackExport::Target::kTra);
      bones_->setEnabled(!choice().holds_one_bone());
      angles_->setEnabled(!choice().format.tra_layout().matrix);
      make_preview();
    });
  }

 private:
  /// Off the window's thread, since a trial of crops takes time to load.
  void make_preview() {
    const Document& document = session_->document;
    lookup_.start([this, make = export_preview(document, choice(),
                                               std::min(kPreviewLines, document.frame_count()))](const Job&) {
      std::string text;
      const std::string failure = failure_of([&] { text = make(); });
      return [this, text, failure] {
        preview_->setPlainText(qt(text));
        show_problem(qt(failure));
      };
    });
  }

  [[nodiscard]] TrackExport choice() const {
    return {fields_.read<TrackFormat>(), static_cast<TrackExport::Target>(format_->currentIndex()),
            interpolate_->isChecked(), bones_->currentIndex() == 1, ct_fields_.read<CtPoseSettings>()};
  }

  void carry_out() override {
    const Document& document = session_->document;
    const TrackExport chosen = choice();
    const std::string bone = chosen.current_bone_only || chosen.holds_one_bone()
                                 ? "_" + document.source(document.bone()).name
                                 : "";
    ask_path(parentWidget(),
             {PathQuestion::Kind::kSave, "Export Track", kTrackFilter,
              beside_trial(document, bone + chosen.extension())},
             [session = session_, chosen](const fs::path& file) {
               session->attempt([&] { export_tracks(*session, file, chosen); }, Notice::Level::kError);
             });
  }

  Session* session_;
  OptionFields fields_{TrackFormat{}};
  OptionFields ct_fields_{CtPoseSettings{}};
  QComboBox* format_ = choice_box("format", {"Track in the layout below", "XMALab table, for Maya",
                                             "JointTrack poses of the current bone"});
  QWidget* layout_ = nullptr;
  QWidget* angles_ = nullptr;
  QWidget* separator_ = nullptr;
  QComboBox* bones_ = choice_box(
      "which", {"All, side by side", qt(session_->document.source(session_->document.bone()).name)});
  QCheckBox* interpolate_ = check_box("interpolate", "Fill the frames between keys");
  QPlainTextEdit* preview_ = preview_box();
  Lookup lookup_;
};

}  // namespace

void show_import_dialog(QWidget* parent, Session& session, const fs::path& file) {
  if (!file.empty()) {
    (new ImportDialog(parent, session, file))->open();
    return;
  }
  ask_path(parent, {PathQuestion::Kind::kOpen, "Import Track", kImportFilter, session.document.file()},
           [parent, &session](const fs::path& chosen) { show_import_dialog(parent, session, chosen); });
}

void show_export_dialog(QWidget* parent, Session& session) {
  require_poses(session.document);
  (new ExportDialog(parent, session))->open();
}

}  // namespace bonetrack::ui
