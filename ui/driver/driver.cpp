#include "ui/driver/driver.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QMimeData>
#include <QPainter>
#include <QSettings>
#include <QTest>

#include "ui/widgets/camera_grid.h"
#include "ui/widgets/camera_view.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {
namespace {

/// The time that a task takes is not counted.
constexpr int kPatienceMs = 120'000;

void send_mouse(QTest::MouseAction action, QWidget& widget, const QPointF& place, Qt::MouseButton button,
                Qt::KeyboardModifiers keys = {}) {
  // Through the window, so that an event goes to whatever really lies under the pointer.
  QTest::mouseEvent(action, widget.window()->windowHandle(), button, keys,
                    widget.mapTo(widget.window(), place).toPoint());
}

}  // namespace

void use_private_home(const std::filesystem::path& folder) {
  QApplication::setOrganizationName("bonetrack");
  QApplication::setApplicationName("bonetrack");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  QSettings::setDefaultFormat(QSettings::IniFormat);
  QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, qt(folder));
  qputenv("XDG_DATA_HOME", qt(folder).toUtf8());
#ifdef _WIN32
  // No variable moves Windows' folder of application data, but the name within it can differ.
  QApplication::setApplicationName(qt(folder.filename()));
#endif
}

Driver::Driver(QSize size, Serve serve, OpenDevice open_device)
    : desktop(std::move(serve), std::move(open_device)) {
  window.setGeometry({QPoint(), size});
  window.show();
  if (!QTest::qWaitForWindowExposed(&window, kPatienceMs)) throw std::runtime_error("no window appeared");
}

void Driver::wait_until(const std::string& what, const std::function<bool()>& condition) const {
  QElapsedTimer clock;
  clock.start();
  do {
    QTest::qWait(2);
    if (desktop.session.is_busy()) clock.restart();
    if (clock.elapsed() > kPatienceMs)
      throw std::runtime_error("waited in vain for " + what + "; the window says: " + notices());
  } while (!condition());
}

void Driver::settle() const {
  int calm_looks = 0;
  wait_until("the window to settle",
             [&] { return (calm_looks = window.is_settled() ? calm_looks + 1 : 0) > 2; });
}

void Driver::open(const std::filesystem::path& trial, const std::filesystem::path& poses) const {
  window.files().open(trial, poses);
  settle();
}

QWidget* Driver::look_for(const QString& name) const {
  QWidget* modal = QApplication::activeModalWidget();
  QWidget* front = modal != nullptr ? modal : &window;
  if (front->objectName() == name) return front;
  for (QWidget* widget : front->findChildren<QWidget*>(name)) {
    if (widget->isVisible()) return widget;
  }
  return nullptr;
}

QWidget* Driver::find(const QString& name) const {
  wait_until(name.toStdString(), [&] { return look_for(name) != nullptr; });
  return look_for(name);
}

QString Driver::text_of(const QString& name) const {
  const QWidget* widget = find(name);
  return widget->property("text").toString() + widget->property("plainText").toString();
}

CameraView& Driver::view(int camera) const {
  return *window.cameras().views().at(camera);
}

std::string Driver::notices() const {
  const QWidget* problem = look_for("problem");
  return (window.notices().texts().join('\n') +
          (problem == nullptr ? "" : problem->property("text").toString()))
      .toStdString();
}

QWidget* Driver::focused_window() const {
  QWidget* front = nullptr;
  // Xvfb has no window manager to hand the focus on.
  wait_until("the focus", [&] {
    front = QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : &window;
    if (QApplication::activeWindow() != front) front->activateWindow();
    return QApplication::activeWindow() == front;
  });
  return front;
}

void Driver::press(const QString& keys) const {
  QTest::keySequence(focused_window()->windowHandle(), QKeySequence(keys));
}

void Driver::click(const QString& name) const {
  QWidget* widget = find(name);
  click_at(*widget,
           widget->inherits("QCheckBox") ? QPoint(7, widget->height() / 2) : widget->rect().center());
}

void Driver::type(const QString& name, const QString& text) const {
  QWidget* field = find(name);
  static_cast<void>(focused_window());
  field->setFocus();
  QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
  if (text.isEmpty()) QTest::keyClick(field, Qt::Key_Delete);
  QTest::keyClicks(field, text);
  // In a dialog, Enter would press the main button.
  QTest::keyClick(field, field->window() == &window ? Qt::Key_Return : Qt::Key_Tab);
}

void Driver::choose(const QString& name, const QString& text, int column, Qt::KeyboardModifiers keys) const {
  QWidget* widget = find(name);
  auto* box = qobject_cast<QComboBox*>(widget);
  auto* list = box != nullptr ? box->view() : qobject_cast<QAbstractItemView*>(widget);
  QModelIndex entry;
  wait_until("the entry " + text.toStdString(), [&] {
    entry = list->model()
                ->match(list->model()->index(0, 0), Qt::DisplayRole, text, 1,
                        Qt::MatchStartsWith | Qt::MatchRecursive)
                .value(0);
    return entry.isValid();
  });
  if (box != nullptr) {
    box->setCurrentIndex(entry.row());
    Q_EMIT box->activated(entry.row());
    return;
  }
  list->scrollTo(entry);
  const QRect cell = list->visualRect(entry.siblingAtColumn(column));
  click_at(*list->viewport(), column == 0 ? cell.center() : QPoint(cell.left() + 12, cell.center().y()),
           keys);
}

void Driver::give_path(const std::filesystem::path& path) const {
  auto* dialog = static_cast<QDialog*>(find("path_dialog"));
  find("fileNameEdit")->setProperty("text", qt(path));
  dialog->accept();
}

void Driver::drop(const std::filesystem::path& file) const {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(qt(file))});
  const QPoint middle = window.rect().center();
  QDragEnterEvent entering(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.windowHandle(), &entering);
  QDropEvent dropping(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.windowHandle(), &dropping);
}

void Driver::hold(QWidget& widget, const QPointF& place, Qt::MouseButton button) {
  send_mouse(QTest::MousePress, widget, place, button);
}

void Driver::move(QWidget& widget, const QPointF& place) {
  send_mouse(QTest::MouseMove, widget, place, Qt::NoButton);
}

void Driver::release(QWidget& widget, const QPointF& place, Qt::MouseButton button) {
  send_mouse(QTest::MouseRelease, widget, place, button);
}

void Driver::click_at(QWidget& widget, const QPointF& place, Qt::KeyboardModifiers keys) {
  for (const QTest::MouseAction action : {QTest::MousePress, QTest::MouseRelease})
    send_mouse(action, widget, place, Qt::LeftButton, keys);
}

void Driver::drag(QWidget& widget, const QPointF& from, const QPointF& to, Qt::MouseButton button) {
  constexpr int kSteps = 5;
  hold(widget, from, button);
  for (int step = 1; step <= kSteps; ++step) move(widget, from + (to - from) * step / kSteps);
  release(widget, to, button);
}

void Driver::turn_wheel(QWidget& widget, const QPointF& place, int notches) {
  QWheelEvent event(place, widget.mapToGlobal(place), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase,
                    false);
  QApplication::sendEvent(&widget, &event);
}

QPointF Driver::place_of(int camera, const Vec3& point) const {
  return qt(view(camera).viewport().to_screen(project(document.camera(camera), point)));
}

Vec3 Driver::pivot() const {
  return document.pose(document.bone(), document.frame()) * document.pivot(document.bone()).translation;
}

void Driver::drag_pivot_to(const Vec3& point) const {
  for (int camera = 0; camera < std::ssize(document.trial().views); ++camera) {
    const QPointF from = place_of(camera, pivot());
    const QPointF to = place_of(camera, point);
    // A shorter drag would be a click.
    if ((to - from).manhattanLength() > 5) drag(view(camera), from, to);
  }
}

QImage Driver::screenshot() const {
  QImage picture = window.grab().toImage();
  QPainter painter(&picture);
  painter.setPen(theme().faint);
  for (QDialog* dialog : window.findChildren<QDialog*>()) {
    if (!dialog->isVisible()) continue;
    QRect place = dialog->rect();
    place.moveCenter(window.rect().center());
    painter.drawPixmap(place, dialog->grab());
    painter.drawRect(place);
  }
  painter.end();
  return picture;
}

}  // namespace bonetrack::ui
