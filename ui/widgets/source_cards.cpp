#include "ui/widgets/source_cards.h"

#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/source_options.h"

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

}  // namespace

SourceCard::SourceCard(Session& session) : lookup_(session) {
  picture_->setAlignment(Qt::AlignCenter);
  picture_->setFixedHeight(kPictureHeight);
  status_->setObjectName("source_status");
  lay_out(this, QBoxLayout::TopToBottom, {picture_, status_, nullptr})->insertLayout(0, fields);
  pause_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, &SourceCard::check);
}

QWidget* SourceCard::add_row(const Widgets& parts) {
  QWidget* field = parts.size() == 1 ? parts.front() : row(parts);
  const bool labels_itself = qobject_cast<QCheckBox*>(parts.front()) != nullptr;
  fields->addRow(labels_itself ? QString() : parts.front()->accessibleName(), field);
  return field;
}

void SourceCard::start_checking(bool waits) {
  watch_fields(this, [this] {
    is_checked_ = false;
    pause_.start(kPauseMs);
  });
  is_waiting_ = waits;
  if (!waits) check();
}

void SourceCard::showEvent(QShowEvent*) {
  if (std::exchange(is_waiting_, false)) check();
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
    : SourceCard(session), kept_(source), options_(source) {
  add_row({options_.make("--calibration", {.filter = "Calibrations (*.txt *.csv *.json);;All files (*)"}),
           options_.make("--calibration-unit", {.choices = {{"mm", "In mm"}, {"cm", "In cm"}}})});
  add_row({options_.make(
      "--video", {.filter = "Videos (*.avi *.mp4 *.mov *.mkv *.cine *.dcm *.tif *.tiff);;All files (*)",
                  .or_folder = true})});
  add_row({options_.make(
      "--name-dash",
      {"Dash in names", {{"auto", "Detect"}, {"minus", "A minus sign"}, {"separator", "A separator"}}})});
  add_row({options_.make("--lookup-table", {.filter = "Lookup tables (*.csv);;All files (*)"})});
  add_row({options_.make_number("--frame-offset"), options_.make("--mirror"),
           options_.make("--flip-vertical", {"Upside down"}), nullptr});
  add_row({options_.make(
      "--polarity", {"Bone is", {{"auto", "As the images show"}, {"dark", "Dark"}, {"bright", "Bright"}}})});
  add_row({options_.make("--undistorted", {"Undistorted already"}),
           options_.make("--distorted", {"Distorted, even if named _UND"}), nullptr});
  start_checking();
}

CameraSource CameraCard::source() const {
  CameraSource source = options_.read(CameraSource{.filters = kept_.filters});
  if (source.calibration == kept_.calibration) source.move = kept_.move;
  return source;
}

std::function<Preview()> CameraCard::previewer() {
  return [chosen = source()] { return preview_of(chosen); };
}

BoneCard::BoneCard(Session& session, const BoneSource& source)
    : SourceCard(session), source_(source), options_(source), listed_file_(source.file) {
  file_ = static_cast<PathField*>(add_row({options_.make(
      "--bone", {.label = "File",
                 .filter = "Volumes and meshes (*.tif *.tiff *.nrrd *.nhdr *.nii *.nii.gz *.mha *.mhd *.dcm "
                           "*.stl *.obj *.ply *.iv *.wrl);;All files (*)",
                 .or_folder = true})}));
  if (source.label)
    fields->addRow(
        "Label", paragraph(QString::number(source.label->value) + " in " + qt(source.label->file.filename()),
                           "faint"));
  series_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  series_->addItem(qt(source.series), qt(source.series));
  fields->setRowVisible(add_row({options_.adopt("--series", series_)}), false);
  add_row({options_.make("--name", {.choices = {{"", "That of the file"}}})});
  for (int axis = 0; axis < 3; ++axis) {
    // 0 stands for no size.
    sizes_[axis] = number_box(QString("voxel%1").arg(axis), {0, options_.option("--voxel-size").greatest, 6},
                              source.voxel_size.value_or(Vec3{})[axis]);
    flips_[axis] = check_box(QString("flip%1").arg(axis), std::array{"Columns", "Rows", "Pages"}[axis],
                             source.flip[axis]);
  }
  tiff_rows_ = {
      add_row({options_.adopt("--voxel-size", row({sizes_[0], sizes_[1], sizes_[2], label("mm")}))}),
      add_row({options_.adopt("--flip", row({flips_[0], flips_[1], flips_[2], nullptr}))})};
  add_row({options_.make("--surface", {.filter = "Meshes (*.stl *.obj *.ply *.iv *.wrl);;All files (*)"})});
  mesh_unit_ = add_row({options_.make("--mesh-unit")});
  add_row({options_.make(
      "--material",
      {"If a mesh or a mask",
       {{"", "As stored"}, {"auto", "As the images show"}, {"bone", "Natural bone"}, {"metal", "Metal"}}})});
  background_ = add_row({options_.make_number("--background")});
  legacy_ = static_cast<QCheckBox*>(
      add_row({options_.make("--legacy-placement", {"Place and read as version 0.1 did"})}));
  // Each preview reads the whole CT, and thirty of them would hold up the trial's loading.
  start_checking(source.label.has_value());
}

BoneSource BoneCard::source() const {
  BoneSource source = source_;
  // An empty field leaves what is there.
  source.name.clear();
  source.file.clear();
  source.surface.clear();
  source = options_.read(source);
  source.series = series_->currentData().toString().toStdString();
  source.legacy_placement = source.legacy_placement && placement_may_differ(source);
  if (source.name.empty()) source.name = default_bone_name(source.file);
  const bool is_tiff = is_image_stack(source.file);
  Vec3 size = source_.voxel_size.value_or(Vec3{});
  for (int axis = 0; axis < 3; ++axis) {
    // The field rounds, and a size that was not touched keeps all its digits.
    if (std::abs(sizes_[axis]->value() - size[axis]) > 6e-7) size[axis] = sizes_[axis]->value();
    source.flip[axis] = is_tiff && flips_[axis]->isChecked();
  }
  source.voxel_size = is_tiff && std::min({size.x, size.y, size.z}) >= options_.option("--voxel-size").least
                          ? std::optional(size)
                          : std::nullopt;
  return source;
}

std::function<Preview()> BoneCard::previewer() {
  const std::filesystem::path file = file_->path();
  if (std::exchange(listed_file_, file) != file) {
    const QSignalBlocker quiet(series_);
    const QSignalBlocker also_quiet(legacy_);
    series_->clear();
    // The file that takes the place of a missing one is that one, found again.
    legacy_->setChecked(source_.legacy_placement && (file == source_.file || !is_present(source_.file)));
  }
  const BoneSource chosen = source();
  for (QWidget* tiff_row : tiff_rows_) fields->setRowVisible(tiff_row, is_image_stack(file));
  fields->setRowVisible(mesh_unit_, is_mesh_file(file) || !chosen.surface.empty());
  fields->setRowVisible(background_, !is_mesh_file(file));
  fields->setRowVisible(legacy_, is_present(file) && placement_may_differ(chosen));
  return [chosen] { return preview_of(chosen); };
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
