#include "ui/widgets/source_cards.h"

#include "libtracker/io/input/limits.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/volumes/image_stack.h"

namespace bonetrack::ui {
namespace {

constexpr int kPictureHeight = 190;
/// Long enough for the next letter of a typed path.
constexpr int kPauseMs = 200;

QImage grey_picture(const Image& image) {
  QImage picture(image.width, image.height, QImage::Format_Grayscale8);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x)
      picture.scanLine(y)[x] =
          static_cast<uchar>(255 * std::pow(std::clamp(image.at(x, y), 0.0F, 1.0F), 0.75F));
  }
  return picture;
}

PathField* path_field(const char* name, const char* filter, const std::filesystem::path& path,
                      bool or_folder = false) {
  auto* field = new PathField(name, filter, or_folder);
  field->set_path(path);
  return field;
}

}  // namespace

SourceCard::SourceCard(Session& session) : lookup_(session) {
  picture_->setAlignment(Qt::AlignCenter);
  picture_->setFixedHeight(kPictureHeight);
  status_->setObjectName("source_status");
  lay_out(this, QBoxLayout::TopToBottom, {picture_, status_, nullptr})->insertLayout(0, fields);
  pause_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, &SourceCard::check);
}

void SourceCard::start_checking() {
  watch_fields(this, [this] {
    is_checked_ = false;
    pause_.start(kPauseMs);
  });
  check();
}

void SourceCard::check() {
  status_->setText("Reading…");
  set_role(status_, "faint");
  lookup_.start(
      [this, make = previewer()](const Job&) { return [this, preview = make()] { show_preview(preview); }; });
}

void SourceCard::show_preview(const Preview& preview) {
  is_checked_ = !pause_.isActive();
  offer(preview);
  problem_ = qt(preview.problem);
  status_->setText(problem_.isEmpty() ? qt(preview.facts) : problem_);
  set_role(status_, problem_.isEmpty() ? "faint" : "problem");
  picture_->clear();
  if (preview.image) {
    QPixmap picture = QPixmap::fromImage(grey_picture(*preview.image)
                                             .scaled(QSize(440, kPictureHeight) * devicePixelRatio(),
                                                     Qt::KeepAspectRatio, Qt::SmoothTransformation));
    picture.setDevicePixelRatio(devicePixelRatio());
    picture_->setPixmap(picture);
  }
  if (on_change) on_change();
}

CameraCard::CameraCard(Session& session, const CameraSource& source)
    : SourceCard(session),
      source_(source),
      calibration_(
          path_field("calibration", "Calibrations (*.txt *.csv *.json);;All files (*)", source.calibration)),
      video_(path_field("video", "Videos (*.avi *.mp4 *.mov *.mkv *.cine *.dcm *.tif *.tiff);;All files (*)",
                        source.video, true)),
      table_(path_field("lookup_table", "Lookup tables (*.csv);;All files (*)", source.lookup_table)),
      unit_(choice_box("unit", {"In mm", "In cm"}, static_cast<int>(source.calibration_unit))),
      offset_(number_box("offset", {0, kMaxFrames}, source.frame_offset)),
      mirror_(check_box("mirror", "Mirrored", source.mirror)),
      lens_(check_box("lens", "Correct the lens", source.apply_lens)),
      distorted_(check_box("distorted", "Even if named _UND", source.distorted)),
      dash_(choice_box("name_dash", {"Detect", "A minus sign", "A separator"},
                       static_cast<int>(source.name_dash))) {
  fields->addRow(
      "Calibration",
      row({with_tip(calibration_,
                    "MayaCam 1 or 2, VTKCam, JointTrack, or a source with four detector corners"),
           with_tip(unit_, "The file does not state its unit. XMALab projects are often in cm.")}));
  fields->addRow(
      "Video",
      with_tip(video_,
               "A video file, a TIFF stack, X-ray DICOM, or a folder of TIFF, PNG, JPEG or BMP images"));
  fields->addRow("Dash in names", with_tip(dash_, "What the dash is in a name such as Img-000003"));
  fields->addRow("Lookup table", with_tip(table_, "Optional: XMALab's table for undistortion"));
  fields->addRow("First frame", row({with_tip(offset_, "The video's frame that is the trial's frame 0"),
                                     with_tip(mirror_, "Exchange left and right"), nullptr}));
  fields->addRow(
      "Undistortion",
      row({with_tip(
               lens_,
               "Apply the calibration's lens coefficients; untick for images that are already undistorted"),
           with_tip(distorted_, "Images whose names say _UND are otherwise taken as undistorted"), nullptr}));
  start_checking();
}

CameraSource CameraCard::source() const {
  return {calibration_->path(),    static_cast<LengthUnit>(unit_->currentIndex()),
          video_->path(),          whole(offset_),
          mirror_->isChecked(),    table_->path(),
          lens_->isChecked(),      source_.filters,
          distorted_->isChecked(), static_cast<NameDash>(dash_->currentIndex())};
}

std::function<Preview()> CameraCard::previewer() {
  return [chosen = source()] { return preview_of(chosen); };
}

BoneCard::BoneCard(Session& session, const BoneSource& source)
    : SourceCard(session),
      source_(source),
      file_(path_field("bone_file",
                       "Volumes and meshes (*.tif *.tiff *.nrrd *.nhdr *.nii *.nii.gz *.mha *.mhd *.dcm "
                       "*.stl *.obj *.ply *.iv *.wrl);;All files (*)",
                       source.file, true)),
      surface_(path_field("surface", "Meshes (*.stl *.obj *.ply *.iv *.wrl);;All files (*)", source.surface)),
      series_(choice_box("series", {})),
      mesh_unit_(choice_box("mesh_unit", {"mm", "cm", "m"}, static_cast<int>(source.mesh_unit))),
      listed_file_(source.file) {
  series_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  series_->addItem(qt(source.series), qt(source.series));
  name_->setObjectName("bone_name");
  name_->setText(qt(source.name));
  name_->setPlaceholderText("That of the file");
  for (int axis = 0; axis < 3; ++axis) {
    sizes_[axis] = number_box(QString("voxel%1").arg(axis), {0, kMaxVoxelSize, 6},
                              source.voxel_size.value_or(Vec3{})[axis]);
    flips_[axis] = check_box(QString("flip%1").arg(axis), std::array{"Columns", "Rows", "Pages"}[axis],
                             source.flip[axis]);
  }
  tiff_rows_ = {row({sizes_[0], sizes_[1], sizes_[2], label("mm")}),
                row({flips_[0], flips_[1], flips_[2], nullptr})};
  fields->addRow("File", with_tip(file_,
                                  "One bone's volume (TIFF, NRRD, NIfTI, MetaImage, or a folder of DICOM or "
                                  "of slices), or an implant's mesh"));
  if (source.label)
    fields->addRow(
        "Label", paragraph(QString::number(source.label->value) + " in " + qt(source.label->file.filename()),
                           "faint"));
  fields->addRow("Series", series_);
  fields->setRowVisible(series_, false);
  fields->addRow("Name", name_);
  fields->addRow("Voxel size", with_tip(tiff_rows_[0], "Along the columns, rows and pages"));
  fields->addRow("Reverse", tiff_rows_[1]);
  fields->addRow("Surface", with_tip(surface_, "Optional: a mesh for distances and export"));
  fields->addRow("Mesh unit",
                 with_tip(mesh_unit_, "A mesh does not state its unit. Those from Maya are often in cm."));
  start_checking();
}

BoneSource BoneCard::source() const {
  BoneSource source = source_;
  source.file = file_->path();
  source.surface = surface_->path();
  source.series = series_->currentData().toString().toStdString();
  source.mesh_unit = static_cast<LengthUnit>(mesh_unit_->currentIndex());
  source.legacy_placement = source_.legacy_placement && source.file == source_.file;
  const QString name = name_->text().trimmed();
  source.name = name.isEmpty() ? default_bone_name(source.file) : name.toStdString();
  const bool is_tiff = is_image_stack(source.file);
  Vec3 size = source_.voxel_size.value_or(Vec3{});
  for (int axis = 0; axis < 3; ++axis) {
    // The field rounds, and a size that was not touched keeps all its digits.
    if (std::abs(sizes_[axis]->value() - size[axis]) > 6e-7) size[axis] = sizes_[axis]->value();
    source.flip[axis] = is_tiff && flips_[axis]->isChecked();
  }
  source.voxel_size =
      is_tiff && std::min({size.x, size.y, size.z}) >= kMinVoxelSize ? std::optional(size) : std::nullopt;
  return source;
}

std::function<Preview()> BoneCard::previewer() {
  for (QWidget* tiff_row : tiff_rows_) fields->setRowVisible(tiff_row, is_image_stack(file_->path()));
  fields->setRowVisible(mesh_unit_, is_mesh_file(file_->path()) || !surface_->path().empty());
  if (std::exchange(listed_file_, file_->path()) != file_->path()) {
    const QSignalBlocker quiet(series_);
    series_->clear();
  }
  return [chosen = source()] { return preview_of(chosen); };
}

void BoneCard::offer(const Preview& preview) {
  const QSignalBlocker quiet(series_);
  const QString chosen = series_->currentData().toString();
  series_->clear();
  // A series may have been chosen by its number, or not yet.
  if (std::ranges::count(preview.series, chosen.toStdString(), &DicomSeries::name) == 0)
    series_->addItem(chosen.isEmpty() ? "Choose…" : chosen, chosen);
  for (const DicomSeries& series : preview.series)
    series_->addItem(qt(series.name + ": " + series.summary), qt(series.name));
  series_->setCurrentIndex(series_->findData(chosen));
  fields->setRowVisible(series_, preview.series.size() > 1 || !chosen.isEmpty());
}

}  // namespace bonetrack::ui
