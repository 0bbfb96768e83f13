#pragma once

#include "ui/widgets/main_window.h"

namespace bonetrack::ui {

class CameraView;

/// Gives this process its own settings and recovery folder, so that the user's are neither read nor changed.
void use_private_home(const std::filesystem::path& folder);

/// Works a real window with the mouse and the keys of Qt Test, for the tests, the benchmark and the guide's
/// pictures. Widgets go by their object names. Whatever cannot be done throws std::runtime_error.
class Driver {
 public:
  explicit Driver(QSize size = {1366, 768}, Serve serve = {}, OpenDevice open_device = {});

  Desktop desktop;
  MainWindow& window = desktop.window;
  Document& document = desktop.session.document;

  void wait_until(const std::string& what, const std::function<bool()>& condition) const;
  /// Waits until no task runs and the views are up to date.
  void settle() const;
  void open(const std::filesystem::path& trial, const std::filesystem::path& poses = {}) const;

  /// A visible widget of the dialog in front, or else of the window; null if there is none.
  [[nodiscard]] QWidget* look_for(const QString& name) const;
  /// Waits for it.
  [[nodiscard]] QWidget* find(const QString& name) const;
  [[nodiscard]] QString text_of(const QString& name) const;
  [[nodiscard]] CameraView& view(int camera) const;
  /// The text of all notices.
  [[nodiscard]] std::string notices() const;

  /// Such as "Ctrl+Z".
  void press(const QString& keys) const;
  void click(const QString& name) const;
  void type(const QString& name, const QString& text) const;
  /// The first entry of a list or a combo box that starts with `text`; in a table, its cell in `column`.
  void choose(const QString& name, const QString& text, int column = 0,
              Qt::KeyboardModifiers keys = {}) const;
  /// Answers the file dialog.
  void give_path(const std::filesystem::path& path) const;
  void drop(const std::filesystem::path& file) const;

  static void hold(QWidget& widget, const QPointF& place, Qt::MouseButton button = Qt::LeftButton);
  static void move(QWidget& widget, const QPointF& place);
  static void release(QWidget& widget, const QPointF& place, Qt::MouseButton button = Qt::LeftButton);
  static void click_at(QWidget& widget, const QPointF& place, Qt::KeyboardModifiers keys = {});
  static void drag(QWidget& widget, const QPointF& from, const QPointF& to,
                   Qt::MouseButton button = Qt::LeftButton);
  static void turn_wheel(QWidget& widget, const QPointF& place, int notches);

  /// Where a camera's view shows a point of the world.
  [[nodiscard]] QPointF place_of(int camera, const Vec3& point) const;
  /// The current bone's pivot in the world.
  [[nodiscard]] Vec3 pivot() const;
  /// Drags the middle handle in each view to where that view shows `point`.
  void drag_pivot_to(const Vec3& point) const;

  /// The window with its dialogs over it.
  [[nodiscard]] QImage screenshot() const;

 private:
  /// The dialog in front, or the window, with the keyboard's focus.
  [[nodiscard]] QWidget* focused_window() const;
};

}  // namespace bonetrack::ui
