#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/model/session.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace bonetrack::ui {

class Commands;
class CurveEditor;

/// The player, the choice of track, and the curve editor.
class Timeline : public QWidget {
 public:
  /// Playback waits while `is_view_behind`, so that no frame goes unseen.
  Timeline(Session& session, const Commands& commands, const std::function<bool()>& is_view_behind);

  [[nodiscard]] CurveEditor& editor() const { return *editor_; }
  [[nodiscard]] bool is_playing() const { return player_.isActive(); }
  void set_playing(bool on);

 private:
  void show_tracks();

  Document* document_;
  QAction* play_;
  CurveEditor* editor_;
  QDoubleSpinBox* frame_;
  QLabel* length_;
  QDoubleSpinBox* speed_;
  QComboBox* tracks_;
  QLabel* compared_;
  QTimer player_;
  std::vector<Subscription> subscriptions_;
};

}  // namespace bonetrack::ui
