#include "ui/widgets/label_views.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/graphics/scene_renderer.h"
#include "ui/widgets/camera_view.h"
#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {
namespace {

constexpr std::array kPlaneNames{"Axial", "Coronal", "Sagittal"};
constexpr double kSeedRadius = 4;
constexpr int kNotchAngle = 120;

bool is_click(const QPointF& pressed, const QMouseEvent& release) {
  return (release.position() - pressed).manhattanLength() <= 3;
}

/// The middle and the size of the part of the CT that holds bone, in voxel coordinates.
std::pair<Vec3, Vec3> bone_box(const Segmenter& segmenter) {
  const WorkingScan& scan = segmenter.scan();
  if (scan.values.count() == 0) return {0.5 * position(segmenter.ct().size), position(segmenter.ct().size)};
  return {scan.ct_from_voxel * (0.5 * position(scan.values.size)),
          scan.ct_from_voxel.linear * position(scan.values.size)};
}

QString cursor_text(const Scan& ct, const Vec3& point) {
  VoxelIndex at = nearest_voxel(inverse(ct.patient_from_voxel) * point);
  for (int axis = 0; axis < 3; ++axis) at[axis] = std::clamp(at[axis], 0, ct.size[axis] - 1);
  return QString("Value %1 at %2, %3, %4 mm")
      .arg(ct.at(at[0], at[1], at[2]) - kAirOffset)
      .arg(point.x, 0, 'f', 1)
      .arg(point.y, 0, 'f', 1)
      .arg(point.z, 0, 'f', 1);
}

/// One that drops a bone is a cross.
void paint_seed(QPainter& painter, const QPointF& place, const QColor& colour, bool drops = false) {
  painter.setPen(drops ? QPen(theme().bad, 2) : QPen(Qt::black, 1.5));
  painter.setBrush(colour);
  if (!drops) return painter.drawEllipse(place, kSeedRadius, kSeedRadius);
  for (const QPointF& arm : {QPointF(kSeedRadius, kSeedRadius), QPointF(kSeedRadius, -kSeedRadius)})
    painter.drawLine(place - arm, place + arm);
}

}  // namespace

SliceView::SliceView(const LabelScene& scene, SlicePlane plane) : scene_(&scene), plane_(plane) {
  setAccessibleName(kPlaneNames[static_cast<int>(plane)]);
  setObjectName(accessibleName().toLower());
  setMinimumSize(160, 120);
  setFocusPolicy(Qt::WheelFocus);
  setCursor(Qt::CrossCursor);
}

void SliceView::fit() {
  axes_.emplace(ct(), plane_);
  std::tie(middle_, extent_) = bone_box(*scene_->segmenting->segmenter());
  zoom_ = 1;
  update();
}

void SliceView::zoom_to_cursor() {
  if (!axes_) return;
  middle_ = inverse(ct().patient_from_voxel) * scene_->cursor;
  zoom_ = std::min(2 * zoom_, kGreatestZoom);
  update();
}

void SliceView::follow_cursor() {
  if (axes_ && !underMouse() && !QRectF(rect()).contains(place_of(scene_->cursor)))
    middle_ = inverse(ct().patient_from_voxel) * scene_->cursor;
  update();
}

SliceFrame SliceView::frame() const {
  SliceFrame frame{
      .axes = axes_.value_or(SliceAxes()), .middle = middle_, .width = width(), .height = height()};
  const auto [across, down, through] = frame.axes.of_ct;
  frame.pixel_mm = std::max(std::abs(extent_[across] * frame.axes.step_mm.x) / width(),
                            std::abs(extent_[down] * frame.axes.step_mm.y) / height()) /
                   zoom_;
  frame.middle[through] = nearest_voxel(inverse(ct().patient_from_voxel) * scene_->cursor)[through];
  return frame;
}

QPointF SliceView::place_of(const Vec3& point) const {
  return qt(frame().to_screen(inverse(ct().patient_from_voxel) * point));
}

Vec3 SliceView::point_at(const QPointF& place) const {
  Vec3 voxel = frame().to_voxel(vec2(place));
  for (int axis = 0; axis < 3; ++axis) voxel[axis] = std::clamp(voxel[axis], 0.0, ct().size[axis] - 1.0);
  return ct().patient_from_voxel * voxel;
}

std::vector<Seed> SliceView::shown_seeds() const {
  const SliceFrame shown = frame();
  std::vector<Seed> seeds = scene_->segmenting->seeds();
  std::erase_if(seeds, [&](const Seed& seed) {
    const double slices =
        std::abs((inverse(ct().patient_from_voxel) * seed.point - shown.middle)[shown.axes.of_ct[2]]);
    return slices > 0.5 &&
           slices * std::abs(shown.axes.step_mm.z) > 3 * scene_->segmenting->segmenter()->scan().voxel_mm;
  });
  return seeds;
}

void SliceView::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  if (!axes_) return painter.fillRect(rect(), Qt::black);
  const SliceFrame shown = frame();
  painter.drawImage(0, 0,
                    qt(slice_picture(*scene_->segmenting, shown, scene_->selected, scene_->shows_labels)));
  const QPointF cursor = place_of(scene_->cursor);
  painter.setPen(QPen(QColor(255, 255, 255, 90), 1));
  for (const QPointF& way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
    painter.drawLine(cursor + 8 * way, cursor + (width() + height()) * way);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Seed& seed : shown_seeds())
    paint_seed(painter, place_of(seed.point), Qt::white, seed.name.empty());
  if (scene_->first_click) paint_seed(painter, place_of(*scene_->first_click), Qt::yellow);
  if (plane_ == SlicePlane::kAxial)
    paint_caption(painter, rect(), Qt::AlignLeft | Qt::AlignBottom, cursor_text(ct(), scene_->cursor));
  const int through = shown.axes.of_ct[2];
  paint_caption(
      painter, rect(), Qt::AlignLeft | Qt::AlignTop,
      QString("%1  %2 of %3").arg(accessibleName()).arg(shown.middle[through] + 1).arg(ct().size[through]));
}

void SliceView::mousePressEvent(QMouseEvent* event) {
  pressed_ = last_ = event->position();
}

void SliceView::mouseMoveEvent(QMouseEvent* event) {
  if (!axes_ || is_click(pressed_, *event)) return;
  if (event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier))
    return scene_->on_cursor(point_at(event->position()));
  middle_ += frame().to_voxel(vec2(std::exchange(last_, event->position()))) -
             frame().to_voxel(vec2(event->position()));
  update();
}

void SliceView::mouseReleaseEvent(QMouseEvent* event) {
  if (!axes_ || !is_click(pressed_, *event)) return;
  if (event->button() == Qt::LeftButton) scene_->on_click(point_at(event->position()));
  if (event->button() != Qt::RightButton) return;
  const std::vector<Seed> seeds = shown_seeds();
  const auto distance = [&](const Seed& seed) {
    return QLineF(place_of(seed.point), event->position()).length();
  };
  const auto nearest = std::ranges::min_element(seeds, {}, distance);
  if (nearest != seeds.end() && distance(*nearest) <= 3 * kSeedRadius) scene_->on_seed_removed(*nearest);
}

void SliceView::step(int slices) {
  const int through = frame().axes.of_ct[2];
  Vec3 voxel = inverse(ct().patient_from_voxel) * scene_->cursor;
  voxel[through] = std::clamp(std::round(voxel[through]) + slices, 0.0, ct().size[through] - 1.0);
  scene_->on_cursor(ct().patient_from_voxel * voxel);
}

void SliceView::wheelEvent(QWheelEvent* event) {
  if (!axes_) return;
  if (!event->modifiers().testFlag(Qt::ControlModifier)) {
    // A touchpad sends parts of a notch.
    wheel_angle_ += event->angleDelta().y();
    return step(std::exchange(wheel_angle_, wheel_angle_ % kNotchAngle) / kNotchAngle);
  }
  const Vec3 held = frame().to_voxel(vec2(event->position()));
  zoom_ = std::clamp(zoom_ * std::pow(1.2, 1.0 * event->angleDelta().y() / kNotchAngle), 0.5, kGreatestZoom);
  middle_ += held - frame().to_voxel(vec2(event->position()));
  update();
}

void SliceView::keyPressEvent(QKeyEvent* event) {
  const std::map<int, int> slices{
      {Qt::Key_Up, 1}, {Qt::Key_Down, -1}, {Qt::Key_PageUp, 10}, {Qt::Key_PageDown, -10}};
  axes_&& slices.contains(event->key()) ? step(slices.at(event->key())) : QWidget::keyPressEvent(event);
}

SolidsView::SolidsView(const LabelScene& scene) : scene_(&scene) {
  setObjectName("solids");
  setAccessibleName("3D view");
  setMinimumSize(160, 120);
}

SolidsView::~SolidsView() {
  thread_.submit([this] { renderer_.reset(); });
}

void SolidsView::fit() {
  const Affine& patient_from_voxel = scene_->segmenting->segmenter()->ct().patient_from_voxel;
  const auto [middle, extent] = bone_box(*scene_->segmenting->segmenter());
  // From the front and the left, with the head up.
  const Vec3 ahead = normalized(Vec3{-0.7, 1, -0.3});
  const Vec3 right = normalized(cross(Vec3{0, 0, -1}, ahead));
  orbit_ = {patient_from_voxel * middle, rotation_vector(from_columns(right, cross(ahead, right), ahead)),
            1.9 * norm(patient_from_voxel.linear * extent)};
  redraw();
}

QPointF SolidsView::place_of(const Vec3& point) const {
  return qt(project(eye_of(orbit_, width(), height()), point));
}

void SolidsView::redraw() {
  is_stale_ = true;
  if (orbit_.distance_mm == 0 || std::exchange(is_drawing_, true)) return;
  is_stale_ = false;
  const QColor backdrop = theme().base;
  SceneRequest request{.orbit = orbit_,
                       .width = qRound(devicePixelRatio() * width()),
                       .height = qRound(devicePixelRatio() * height()),
                       .backdrop = {backdrop.redF(), backdrop.greenF(), backdrop.blueF()}};
  for (int bone = 0; const LabelLook& look : scene_->segmenting->looks()) {
    const bool is_selected =
        std::ranges::count(scene_->selected, scene_->segmenting->labels()[bone].name) > 0;
    request.trial.bones.push_back({.volume = look.solid});
    request.bones.push_back({.bone = bone++, .colour = look.colour, .is_selected = is_selected});
    request.paths.emplace_back();
  }
  thread_.submit([this, request = std::move(request)] {
    QImage image;
    const std::string failure = failure_of([&] {
      thread_.make_current();
      if (!renderer_) renderer_ = std::make_unique<SceneRenderer>();
      image = qt(renderer_->draw(request));
    });
    poster_for(this)([this, image, failure] {
      image_ = image;
      has_failed_ = !failure.empty();
      is_drawing_ = false;
      if (is_stale_) redraw();
      update();
    });
  });
}

void SolidsView::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  image_.isNull() ? painter.fillRect(rect(), theme().base) : painter.drawImage(rect(), image_);
  painter.setRenderHint(QPainter::Antialiasing);
  if (has_failed_) paint_caption(painter, rect(), Qt::AlignCenter, "The 3D view needs OpenGL 3.2.");
  if (scene_->first_click) paint_seed(painter, place_of(*scene_->first_click), Qt::yellow);
}

void SolidsView::mousePressEvent(QMouseEvent* event) {
  pressed_ = last_ = event->position();
}

void SolidsView::mouseMoveEvent(QMouseEvent* event) {
  if (orbit_.distance_mm == 0) return;
  const bool rotates = event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier);
  const QPointF offset = event->position() - std::exchange(last_, event->position());
  orbit_ = dragged(orbit_, eye_of(orbit_, width(), height()), vec2(offset), rotates);
  redraw();
}

void SolidsView::mouseReleaseEvent(QMouseEvent* event) {
  if (orbit_.distance_mm == 0 || event->button() != Qt::LeftButton || !is_click(pressed_, *event)) return;
  const Ray ray = ray_through(eye_of(orbit_, width(), height()), vec2(event->position()));
  if (const std::optional<Vec3> point = label_along(*scene_->segmenting, ray)) scene_->on_click(*point);
}

void SolidsView::wheelEvent(QWheelEvent* event) {
  if (orbit_.distance_mm > 0) orbit_ = zoomed(orbit_, 1.0 * event->angleDelta().y() / kNotchAngle);
  redraw();
}

}  // namespace bonetrack::ui
