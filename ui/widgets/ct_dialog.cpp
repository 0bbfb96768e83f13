#include "libtracker/base/error.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/io/volumes/scan_file.h"
#include "ui/widgets/segment_dialog.h"
#include "ui/widgets/source_cards.h"

namespace bonetrack::ui {
namespace {

class CtDialog final : public FormDialog {
 public:
  CtDialog(QWidget* parent, Session& session, const SegmentSettings& settings, std::filesystem::path folder,
           TakeBones then)
      : FormDialog(parent, "ct_dialog", "Segment a CT", "Segment"),
        session_(&session),
        settings_(settings),
        folder_(std::move(folder)),
        then_(std::move(then)),
        options_(settings),
        lookup_(session) {
    ct_->set_path(settings.ct.file);
    add_row("CT", ct_, "A volume, or a folder of DICOM files or of slices");
    add_row("Series", series_);
    voxel_size_ = options_.add_row(*this, "--voxel-size", {"Voxel size (mm)"});
    options_.add_row(*this, "--labels", {.label = "Label map", .filter = kScanFilter, .or_folder = true});
    add_row({},
            paragraph("Leave the label map empty to have the bones found. Give one to correct it.", "faint"));
    show_choices({}, false);
    watch_fields(ct_, [this] { look_at_ct(); });
    look_at_ct();
    setMinimumWidth(560);
  }

  /// It waits for the choices, so that a folder of several series is not taken unseen.
  void accept() override {
    is_accepted_ = is_looking_;
    if (!is_looking_) FormDialog::accept();
  }

 private:
  void look_at_ct() {
    is_looking_ = true;
    lookup_.start([this, file = ct_->path()](const Job&) {
      std::vector<DicomSeries> series;
      bool is_stack = false;
      // What is wrong with the file is said when it is read.
      failure_of([&] {
        is_stack = is_image_stack(file);
        series = list_series(file);
      });
      return [this, series, is_stack] {
        show_choices(series, is_stack);
        is_looking_ = false;
        if (std::exchange(is_accepted_, false) && series.size() < 2) accept();
      };
    });
  }

  void show_choices(const std::vector<DicomSeries>& series, bool is_stack) {
    series_->clear();
    for (const auto& [name, summary] : series) series_->addItem(qt(name + ": " + summary), qt(name));
    series_->setCurrentIndex(series_->findData(qt(settings_.ct.series)));
    form()->setRowVisible(series_, series.size() > 1);
    form()->setRowVisible(voxel_size_, is_stack);
    voxel_size_->setEnabled(is_stack);
  }

  void carry_out() override {
    // An empty field changes no setting.
    settings_.labels.clear();
    settings_.ct.voxel_size.reset();
    SegmentSettings settings = options_.read(settings_);
    if (ct_->path().empty()) throw InputError("Choose the CT.");
    if (!is_present(ct_->path())) throw InputError(ct_->path(), "there is no such file or folder");
    if (series_->count() > 1 && series_->currentIndex() < 0) throw InputError("Choose the series.");
    if (voxel_size_->isEnabled() && !settings.ct.voxel_size)
      throw InputError("Give the voxel size along the columns, rows and slices, as in 0.4,0.4,0.625.");
    settings.ct.file = ct_->path().has_filename() ? ct_->path() : ct_->path().parent_path();
    settings.ct.series = series_->currentData().toString().toStdString();
    if (!voxel_size_->isEnabled()) settings.ct.voxel_size.reset();
    hide();
    (new SegmentDialog(parentWidget(), *session_, settings, folder_, then_))->open();
  }

  Session* session_;
  SegmentSettings settings_;
  std::filesystem::path folder_;
  TakeBones then_;
  OptionFields options_;
  PathField* ct_ = new PathField("ct", kScanFilter, true);
  QComboBox* series_ = choice_box("series", {});
  QWidget* voxel_size_ = nullptr;
  bool is_looking_ = false;
  bool is_accepted_ = false;
  Lookup lookup_;
};

}  // namespace

void show_segment_dialog(QWidget* parent, Session& session, const SegmentSettings& settings,
                         const std::filesystem::path& folder, const TakeBones& then) {
  (new CtDialog(parent, session, settings, folder, then))->open();
}

}  // namespace bonetrack::ui
