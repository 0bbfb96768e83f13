#include "ui/widgets/camera_view.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/model/bone_groups.h"
#include "ui/model/camera_titles.h"
#include "ui/model/key_edits.h"
#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {
namespace {

constexpr double kHandleRadius = 72;
constexpr double kGripTolerance = 7;
constexpr double kClickTolerance = 3;
/// Each move copies the tracks of all selected bones. At a mouse's full rate that would leave no time to draw
/// them.
constexpr int kPauseMsPerBone = 2;
constexpr int kLongestPauseMs = 40;
constexpr QRgb kMarkColour = 0xffe14d;

void paint_tip(QPainter& painter, const QLineF& shaft, Tool tool) {
  painter.save();
  painter.translate(shaft.p2());
  painter.rotate(-shaft.angle());
  painter.setBrush(painter.pen().color());
  painter.setPen(Qt::NoPen);
  if (tool == Tool::kPivot) {
    painter.drawRect(QRectF(-4, -4, 8, 8));
  } else {
    painter.drawPolygon(QPolygonF{{5, 0}, {-8, 5}, {-8, -5}});
  }
  painter.restore();
}

}  // namespace

void paint_caption(QPainter& painter, const QRect& area, int alignment, const QString& text,
                   const QColor& colour) {
  const int flags = alignment | Qt::TextWordWrap;
  const QRect inside = area.adjusted(14, 10, -14, -10);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(16, 18, 22, 200));
  painter.drawRoundedRect(painter.fontMetrics().boundingRect(inside, flags, text).adjusted(-7, -3, 7, 3), 5,
                          5);
  painter.setPen(colour);
  painter.drawText(inside, flags, text);
}

CameraView::CameraView(Session& session, Placement& placement, int camera)
    : session_(&session), document_(&session.document), placement_(&placement), camera_(camera) {
  setObjectName(QString("camera%1").arg(camera));
  setAccessibleName(qt(camera_titles(document_->content().project.cameras).at(camera)));
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(120, 100);
  pause_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, &CameraView::drag_handle);
}

Viewport CameraView::viewport(double density) const {
  return viewport_of(camera(), document_->view().cameras[camera_], qRound(density * width()),
                     qRound(density * height()));
}

std::optional<Gizmo> CameraView::gizmo() const {
  const int bone = document_->bone();
  if (placement_->is_active() || !document_->obstacle(bone).empty() || !document_->is_shown(bone))
    return std::nullopt;
  return Gizmo{camera(), document_->pose(bone, document_->frame()) * document_->pivot(bone),
               document_->view().tool, kHandleRadius / viewport().scale};
}

void CameraView::show_picture(QImage image, const Viewport& drawn_for, const QString& problem) {
  image_ = std::move(image);
  drawn_for_ = drawn_for;
  problem_ = problem;
  is_picture_new_ = true;
  update();
}

void CameraView::abandon_drag() {
  if (drag_) document_->abandon(std::exchange(drag_, {})->gesture);
}

void CameraView::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  const Viewport now = viewport(devicePixelRatio());
  if (image_.isNull() || now != drawn_for_) painter.fillRect(rect(), QColor(10, 10, 10));
  // Until the next picture comes, the last one is moved to where it now belongs.
  const double scale = now.scale / devicePixelRatio();
  painter.drawImage(QRectF(QPointF(drawn_for_.left - now.left, drawn_for_.top - now.top) * scale,
                           QSizeF(image_.size()) * (scale / drawn_for_.scale)),
                    image_);
  if (std::exchange(is_picture_new_, false)) ++pictures_shown_;
  painter.setRenderHint(QPainter::Antialiasing);
  if (!image_.isNull()) paint_handles(painter);
  paint_marks(painter);
  paint_captions(painter);
}

void CameraView::paint_handles(QPainter& painter) const {
  const std::optional<Gizmo> shown = gizmo();
  if (!shown) return;
  const Viewport view = viewport();
  const std::optional<Grip> active = drag_ ? drag_->grip : hovered_;
  painter.setBrush(Qt::NoBrush);
  for (const Handle& handle : shown->handles()) {
    QPolygonF line;
    for (const Vec2& pixel : handle.line) line << qt(view.to_screen(pixel));
    const bool is_axis = handle.grip <= Grip::kZ;
    const QColor colour = is_axis ? axis_colour(static_cast<int>(handle.grip)) : QColor(240, 240, 240);
    painter.setPen(QPen(QColor(0, 0, 0, 110), 3.5));
    painter.drawPolyline(line);
    painter.setPen(handle.grip == active ? QPen(QColor(kMarkColour), 2.5) : QPen(colour, is_axis ? 2 : 1.5));
    painter.drawPolyline(line);
    if (line.size() == 2) paint_tip(painter, {line[0], line[1]}, shown->tool);
  }
}

void CameraView::paint_marks(QPainter& painter) const {
  if (!placement_->is_active()) return;
  const Viewport view = viewport();
  const std::vector<Landmark>& marks = placement_->marks();
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(QColor(kMarkColour), 1.5));
  for (std::size_t index = 0; index < marks.size(); ++index) {
    const std::optional<Vec2>& pixel = marks[index].pixels[camera_];
    if (!pixel) continue;
    const QPointF place = qt(view.to_screen(*pixel));
    painter.drawEllipse(place, 5, 5);
    if (placement_->uses_landmarks()) painter.drawText(place + QPointF(8, -6), QString::number(index + 1));
  }
  painter.setPen(QPen(QColor(kMarkColour), 1, Qt::DashLine));
  const Sighting& pixels = marks.back().pixels;
  for (int other = 0; other < std::ssize(pixels); ++other) {
    if (other == camera_ || !pixels[other]) continue;
    const std::vector<Vec2> line =
        epipolar_line(camera(), ray_through(document_->camera(other), *pixels[other]));
    if (!line.empty()) painter.drawLine(qt(view.to_screen(line[0])), qt(view.to_screen(line[1])));
  }
}

void CameraView::paint_captions(QPainter& painter) const {
  QString title = accessibleName();
  if (const int image = document_->image_shown(camera_); image != document_->frame())
    title += QString(", image %1").arg(image);
  paint_caption(painter, rect(), Qt::AlignLeft | Qt::AlignTop, title);
  if (!problem_.isEmpty()) paint_caption(painter, rect(), Qt::AlignCenter, problem_);
  const int bone = document_->bone();
  const int foot = Qt::AlignHCenter | Qt::AlignBottom;
  if (placement_->is_active())
    paint_caption(painter, rect(), foot, qt(placement_->instruction()) + " Esc cancels.", kMarkColour);
  if (bone < 0 || placement_->is_active() || document_->is_tracking()) return;
  const PoseQuality quality = document_->track(bone).at(document_->frame()).quality;
  const QString name = qt(document_->source(bone).name);
  // It goes under the title where the two would meet.
  const auto paint_label = [&](const QString& text, const QColor& colour) {
    const bool fits = painter.fontMetrics().horizontalAdvance(title + text) + 50 < width();
    paint_caption(painter, rect().adjusted(0, fits ? 0 : 26, 0, 0), Qt::AlignRight | Qt::AlignTop, text,
                  colour);
  };
  if (document_->selected_bones().size() > 1 || document_->shows_some_alone()) {
    paint_caption(painter, rect(), Qt::AlignLeft | Qt::AlignBottom,
                  qt(selection_name(*document_)) + " selected" +
                      (document_->shows_some_alone() ? "; I shows all bones again" : ""));
  } else if (camera_ == 0 && !session_->is_busy() && !document_->is_placed(bone) && !quality.suspect()) {
    paint_caption(painter, rect(), foot, name + " has no pose yet. Track All finds every bone.");
  }
  if (quality.suspect()) {
    paint_label("Suspect: " + name, QRgb{0xff8a80});
  } else if (quality.accepted) {
    paint_label("Accepted: " + name, QRgb{0xcbb2ff});
  } else if (document_->bone_count() > kFewBones) {
    paint_label(name, Qt::white);
  }
}

void CameraView::resizeEvent(QResizeEvent*) {
  if (on_resize) on_resize();
}

std::optional<Grip> CameraView::grip_at(const QPointF& place) const {
  const std::optional<Gizmo> shown = gizmo();
  return shown ? shown->grip_at(viewport().to_image(vec2(place)), kGripTolerance / viewport().scale)
               : std::nullopt;
}

void CameraView::change_look(const std::function<void(CameraLook&)>& change) {
  document_->change_view([&](ViewState& view) { change(view.cameras[camera_]); });
}

void CameraView::mousePressEvent(QMouseEvent* event) {
  if (drag_) return;
  drag_ = {.button = event->button(), .start = event->position(), .look = document_->view().cameras[camera_]};
  if (event->button() == Qt::LeftButton) drag_->grip = grip_at(event->position());
  if (!drag_->grip) return;
  drag_->gizmo = *gizmo();
  drag_->pose = document_->pose(document_->bone(), document_->frame());
  drag_->pivot = document_->pivot(document_->bone());
  drag_->bone_and_frame = {document_->bone(), document_->frame()};
  drag_->gesture = document_->new_gesture();
  drag_->places_first = !document_->is_placed(document_->bone());
}

void CameraView::drag_handle() {
  if (!drag_ || !drag_->waiting_place) return;
  const QPointF end = *std::exchange(drag_->waiting_place, {});
  const Drag drag = *drag_;
  const Viewport view = viewport();
  if (const int others = static_cast<int>(document_->selected_bones().size()) - 1; others > 0)
    pause_.start(std::min(kPauseMsPerBone * others, kLongestPauseMs));
  const Motion motion =
      drag.gizmo.dragged(*drag.grip, view.to_image(vec2(drag.start)), view.to_image(vec2(end)));
  // Playback or a script may have gone on to another frame, whose key this drag must not touch.
  if (drag.bone_and_frame != std::array{document_->bone(), document_->frame()} ||
      !session_->attempt([&] { apply_tool(*document_, drag.pose, drag.pivot, motion, drag.gesture); }))
    drag_.reset();
}

void CameraView::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) {
    const std::optional<Grip> grip = grip_at(event->position());
    setCursor(placement_->is_active() ? Qt::CrossCursor : (grip ? Qt::SizeAllCursor : Qt::ArrowCursor));
    if (std::exchange(hovered_, grip) != grip) update();
    return;
  }
  const QPointF offset = event->position() - drag_->start;
  drag_->has_moved = drag_->has_moved || offset.manhattanLength() > kClickTolerance;
  if (!drag_->has_moved) return;
  if (drag_->grip) {
    drag_->waiting_place = drag_->start + (event->modifiers().testFlag(Qt::ShiftModifier) ? 0.2 : 1) * offset;
    if (!pause_.isActive()) drag_handle();
    return;
  }
  const CameraLook start = drag_->look;
  change_look([&](CameraLook& look) {
    if (drag_->button == Qt::RightButton) {
      look.window = std::clamp(start.window * std::exp(-offset.x() / 200), 0.01, 4.0);
      look.level = std::clamp(start.level + start.window * offset.y() / 400, -0.5, 1.5);
    } else {
      const Viewport view = viewport_of(camera(), start, width(), height());
      centre_on(look, camera(), view.to_image(vec2(QRectF(rect()).center() - offset)));
    }
  });
}

void CameraView::click(const QPointF& place, bool toggles) {
  const Vec2 pixel = viewport().to_image(vec2(place));
  if (placement_->is_active()) {
    placement_->click_view(camera_, pixel);
  } else if (const std::optional<int> bone = bone_along(*document_, ray_through(camera(), pixel))) {
    toggles ? toggle_selected(*document_, {*bone}) : document_->set_bone(*bone);
  }
}

void CameraView::mouseReleaseEvent(QMouseEvent* event) {
  drag_handle();
  if (!drag_ || event->button() != drag_->button) return;
  const Drag drag = *std::exchange(drag_, {});
  if (!drag.has_moved && drag.button == Qt::LeftButton)
    click(event->position(), event->modifiers().testFlag(Qt::ControlModifier));
  if (!drag.has_moved || !drag.grip || drag.gizmo.tool == Tool::kPivot) return;
  if (drag.places_first) {
    session_->hint("Line it up in each view. Track All then starts from here, and C fits this frame alone.");
    return;
  }
  const auto [first, last] =
      suspect_stretch(document_->track(document_->bone()), document_->frame(), document_->frame_count());
  session_->hint(first == last
                     ? "C fits the bone to the images from here."
                     : "C fits the bone here, and tracks the suspect frames around this one again.");
}

void CameraView::wheelEvent(QWheelEvent* event) {
  if (drag_) return;
  const Vec2 pixel = viewport().to_image(vec2(event->position()));
  change_look([&](CameraLook& look) {
    look.zoom =
        std::clamp(look.zoom * std::pow(1.2, event->angleDelta().y() / 120.0), kLeastZoom, kGreatestZoom);
    if (document_->view().follow) return;
    const QPointF offset = (QRectF(rect()).center() - event->position()) / viewport().scale;
    centre_on(look, camera(), vec2(qt(pixel) + offset));
  });
}

void CameraView::keyPressEvent(QKeyEvent* event) {
  const int right = (event->key() == Qt::Key_Right ? 1 : 0) - (event->key() == Qt::Key_Left ? 1 : 0);
  const int down = (event->key() == Qt::Key_Down ? 1 : 0) - (event->key() == Qt::Key_Up ? 1 : 0);
  if ((right == 0 && down == 0) || drag_) {
    QWidget::keyPressEvent(event);
    return;
  }
  const int bone = document_->bone();
  const std::optional<Gizmo> shown = gizmo();
  if (!shown) {
    session_->hint(document_->obstacle(bone));
    return;
  }
  if (!event->isAutoRepeat()) nudge_gesture_ = document_->new_gesture();
  const Motion motion = shown->nudged(right, down, event->modifiers().testFlag(Qt::ShiftModifier) ? 2 : 0.2);
  session_->attempt([&] {
    apply_tool(*document_, document_->pose(bone, document_->frame()), document_->pivot(bone), motion,
               nudge_gesture_);
  });
}

}  // namespace bonetrack::ui
