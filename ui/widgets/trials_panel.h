#pragma once

#include <QWidget>

#include "ui/model/open_subject.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QTreeWidget;

namespace bonetrack::ui {

class Commands;

/// A subject's trials with their states, and the queue's progress.
class TrialsPanel : public QWidget {
 public:
  TrialsPanel(Session& session, const OpenSubject& subject, const Commands& commands);

  /// Called for a click on a trial.
  std::function<void(const std::string& trial)> on_chosen;

  /// Empty if none is.
  [[nodiscard]] std::string selected_trial() const;
  void select(const std::string& trial);
  void refresh();

 private:
  void show_progress();
  void show_details();

  Session* session_;
  const OpenSubject* subject_;
  QTreeWidget* list_;
  QLabel* details_;
  QWidget* start_;
  QLabel* activity_;
  QProgressBar* progress_;
  QWidget* running_;
  QTimer* ticker_;
};

}  // namespace bonetrack::ui
