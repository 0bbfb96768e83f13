// Tracks in and out.

#include <QFontDatabase>
#include <QPlainTextEdit>

#include "libtracker/base/error.h"
#include "ui/model/exchange.h"
#include "ui/model/key_edits.h"
#include "ui/model/lookup.h"
#include "ui/model/results.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/trial_files.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

constexpr int kPreviewLines = 8;
constexpr const char* kTrackFilter = "Tracks (*.tra *.csv *.jts *.jtak);;All files (*)";

QPlainTextEdit* preview_box() {
  auto* box = new QPlainTextEdit;
  box->setObjectName("preview");
  box->setReadOnly(true);
  box->setLineWrapMode(QPlainTextEdit::NoWrap);
  box->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  box->setMinimumWidth(600);
  return box;
}

QString summary_of(const Document& document, const TrackFile& content, const Tracks& tracks) {
  const TrackLayout& layout = content.layout;
  QString text = layout.matrix ? QString("Read as matrices by %1.\n").arg(layout.by_rows ? "rows" : "columns")
                               : "Read as x, y, z, yaw, pitch, roll.\n";
  if (content.origin == TrackOrigin::kJointTrack)
    text = "Read as JointTrack's x, y, z and angles about z, x and y.\n";
  for (int bone = 0; bone < std::ssize(tracks); ++bone) {
    const Track& track = tracks[bone];
    const auto is_key = [](const std::optional<Pose>& pose) { return pose.has_value(); };
    const auto first = std::ranges::find_if(track, is_key);
    if (first == track.end()) continue;
    const double distance = norm(**first * document.trial().bones[bone].centre - document.focus());
    text += "\n" + qt(document.source(bone).name) +
            QString(": a pose in %1 of the frames, from frame %2, at first %3 mm from where the cameras look")
                .arg(std::ranges::count_if(track, is_key))
                .arg(first - track.begin())
                .arg(distance, 0, 'f', 0);
  }
  return text;
}

class ImportDialog final : public FormDialog {
 public:
  ImportDialog(QWidget* parent, Session& session, const fs::path& file)
      : FormDialog(parent, "import_dialog", "Import Track", "Import"), session_(&session), lookup_(session) {
    file_->set_path(file);
    add_row("File", file_, "A file of one bone goes to the current bone");
    add_row("Layout", layout_);
    add_row("Units", row({unit_, angles_}), "The file does not state these");
    add_row({}, repeats_, "Some programs fill the frames that were not tracked with a copy of a pose");
    add_row("Put it", target_);
    add_row({}, preview_);
    preview_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    preview_->setFont(font());
    watch([this] { read(); });
  }

 private:
  [[nodiscard]] TrackHints hints() const {
    const int layout = layout_->currentIndex();
    TrackHints hints{static_cast<LengthUnit>(unit_->currentIndex()), angles_->currentIndex() == 1};
    if (layout > 0) hints.matrix = layout < 3;
    if (layout == 1 || layout == 2) hints.by_rows = layout == 1;
    if (repeats_->isChecked()) hints.repeats_are_missing = true;
    return hints;
  }

  void read() {
    tracks_.clear();
    preview_->clear();
    lookup_.start([this, file = file_->path(), hints = hints()](const Job&) {
      TrackFile content;
      const std::string failure =
          file.empty() ? "" : failure_of([&] { content = read_track_file(file, hints); });
      return [this, file, content, failure] {
        show_problem(qt(failure));
        if (content.tracks.empty()) return;
        attempt([&] {
          std::string warnings;
          const auto note = [&](const std::string& text) { warnings += "\n\n" + as_sentence(text); };
          tracks_ = fitted_tracks(session_->document, file, content, {.on_warning = note});
          preview_->setPlainText(summary_of(session_->document, content, tracks_) + qt(warnings));
        });
      };
    });
  }

  void carry_out() override {
    Document& document = session_->document;
    const fs::path file = file_->path();
    if (file.empty()) throw InputError("Choose a file.");
    const auto say = [&](const std::string& text) {
      session_->say({Notice::Level::kWarning, as_sentence(text)});
    };
    if (tracks_.empty())
      tracks_ = fitted_tracks(document, file, read_track_file(file, hints()), {.on_warning = say});
    const bool beside = target_->currentIndex() == 0;
    import_tracks(document, tracks_, beside ? utf8_from_path(file.stem()) : "");
    session_->hint(beside ? "X switches between the two tracks, and Shift+X plots their difference."
                          : "Shift+F5 checks the poses against the images.");
    if (const std::string mismatch = beside ? mismatch_of(document) : ""; !mismatch.empty())
      session_->say({Notice::Level::kWarning, mismatch});
  }

  Session* session_;
  PathField* file_ = new PathField("file", kTrackFilter);
  QComboBox* layout_ = choice_box(
      "layout", {"Detect", "Matrices by rows", "Matrices by columns", "x, y, z, yaw, pitch, roll"});
  QComboBox* unit_ = choice_box("unit", {"Millimetres", "Centimetres"});
  QComboBox* angles_ = choice_box("angles", {"Degrees", "Radians"});
  QCheckBox* repeats_ = check_box("repeats", "Read repeated poses as missing");
  QComboBox* target_ =
      choice_box("target", {"Beside the current track", "In place of the current track's keys"},
                 has_poses(session_->document) ? 0 : 1);
  QPlainTextEdit* preview_ = preview_box();
  Tracks tracks_;
  Lookup lookup_;
};

class ExportDialog final : public FormDialog {
 public:
  ExportDialog(QWidget* parent, Session& session)
      : FormDialog(parent, "export_dialog", "Export Track", "Export…"), session_(&session) {
    add_row("Layout", layout_);
    add_row("Bones", bones_);
    add_row("Units", row({unit_, angles_}));
    add_row("Separator", separator_);
    add_row({}, interpolate_, "Otherwise a frame without a key holds NaN");
    add_row({}, preview_);
    if (const int suspects = suspect_count(session.document); suspects > 0)
      add_row({}, label(QString("Still suspect: %1. The file will not say which.").arg(suspects), "problem"));
    watch([this] {
      angles_->setEnabled(layout_->currentIndex() == 2);
      separator_->setEnabled(choice().format == Format::kTra);
      bones_->setEnabled(choice().format < Format::kBlender);
      const Document& document = session_->document;
      preview_->setPlainText(
          qt(exported_tracks(document, choice(), std::min(kPreviewLines, document.frame_count()))));
    });
  }

 private:
  using Format = TrackExport::Format;

  [[nodiscard]] TrackExport choice() const {
    const int layout = layout_->currentIndex();
    const auto format = static_cast<Format>(std::max(0, layout - 2));
    return {{layout != 2, layout != 1, separator_->currentIndex() == 0,
             static_cast<LengthUnit>(unit_->currentIndex()), angles_->currentIndex() == 1},
            format,
            interpolate_->isChecked(),
            bones_->currentIndex() == 1 || format >= Format::kBlender};
  }

  void carry_out() override {
    const Document& document = session_->document;
    constexpr std::array kExtensions{".tra", ".csv", ".csv", ".jts"};
    const TrackExport chosen = choice();
    const std::string bone = chosen.current_bone_only ? "_" + document.source(document.bone()).name : "";
    ask_path(parentWidget(),
             {PathQuestion::Kind::kSave, "Export Track", kTrackFilter,
              beside_trial(document, bone + kExtensions.at(static_cast<std::size_t>(chosen.format)))},
             [session = session_, chosen](const fs::path& file) {
               session->attempt([&] { export_tracks(*session, file, chosen); }, Notice::Level::kError);
             });
  }

  Session* session_;
  QComboBox* layout_ =
      choice_box("layout", {"Matrices by rows", "Matrices by columns", "x, y, z, yaw, pitch, roll",
                            "XMALab table, for Maya", "XMALab table of the current bone, for Blender",
                            "JointTrack poses of the current bone"});
  QComboBox* bones_ = choice_box(
      "which", {"All, side by side", qt(session_->document.source(session_->document.bone()).name)});
  QComboBox* unit_ = choice_box("unit", {"Millimetres", "Centimetres"});
  QComboBox* angles_ = choice_box("angles", {"Degrees", "Radians"});
  QComboBox* separator_ = choice_box("separator", {"Commas", "Spaces"});
  QCheckBox* interpolate_ = check_box("interpolate", "Fill the frames between keys");
  QPlainTextEdit* preview_ = preview_box();
};

}  // namespace

void show_import_dialog(QWidget* parent, Session& session, const fs::path& file) {
  if (!file.empty()) {
    (new ImportDialog(parent, session, file))->open();
    return;
  }
  ask_path(parent, {PathQuestion::Kind::kOpen, "Import Track", kTrackFilter, session.document.file()},
           [parent, &session](const fs::path& chosen) { show_import_dialog(parent, session, chosen); });
}

void show_export_dialog(QWidget* parent, Session& session) {
  tracks_to_export(session.document);
  (new ExportDialog(parent, session))->open();
}

}  // namespace bonetrack::ui
