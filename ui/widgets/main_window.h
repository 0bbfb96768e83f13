#pragma once

#include <QMainWindow>

#include "libtracker/workflows/track.h"
#include "ui/model/capture_watch.h"
#include "ui/model/key_edits.h"
#include "ui/model/placement.h"
#include "ui/model/script_host.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/trial_files.h"

class QStackedWidget;

namespace bonetrack::ui {

class CameraGrid;
class NoticeArea;
class SceneView;
class StartPage;
class StatusLine;
class SubjectMenu;
class Timeline;

/// The frame around the start page and the panels. menus.cpp gives it its commands.
class MainWindow : public QMainWindow {
 public:
  MainWindow(Session& session, Serve serve);
  ~MainWindow() override;

  [[nodiscard]] TrialFiles& files() { return files_; }
  [[nodiscard]] SubjectMenu& subjects() const { return *subjects_; }
  [[nodiscard]] CameraGrid& cameras() const { return *cameras_; }
  [[nodiscard]] SceneView& scene() const { return *scene_; }
  [[nodiscard]] Timeline& timeline() const { return *timeline_; }
  [[nodiscard]] NoticeArea& notices() const { return *notices_; }
  [[nodiscard]] std::optional<int> script_port() const { return scripts_ ? scripts_->port() : std::nullopt; }
  /// No task runs, and every view shows the document as it is.
  [[nodiscard]] bool is_settled() const;

 protected:
  void changeEvent(QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  enum Panel : std::uint8_t { kBones, kFilters, kScene, kTimeline };

  void add_file_menu();
  void add_export_menu(QMenu* parent);
  void add_edit_menu();
  void add_view_menu();
  void add_bone_menu();
  void add_frame_menu();
  void add_track_menu();
  void add_results_menu();
  void add_marks_menu(QMenu* parent);
  void add_help_menu();
  void add_tool_bar();
  void add_panels();

  void apply_preferences();
  void close_dialogs_and_notices();
  void show_trial();
  /// With no cameras, the 3D view takes their place.
  void place_scene();
  void show_status();
  void show_recent();
  void reset_layout();
  void store_layout();
  [[nodiscard]] bool is_panel_in_sight(Panel panel) const;
  void toggle_panel(Panel panel);
  void cancel();
  /// And then offers to make a subject or a trial of its bones.
  void segment(const std::filesystem::path& ct);

  Session* session_;
  Document* document_;
  Serve serve_;
  Placement placement_;
  CaptureWatch capture_;
  Commands commands_;
  TrialFiles files_;
  std::unique_ptr<SubjectMenu> subjects_;
  TrackOptions track_options_;
  CopiedKeys copied_keys_;
  std::optional<ScriptHost> scripts_;
  int wanted_port_ = -1;
  bool may_close_ = false;

  QMainWindow* workspace_ = new QMainWindow;
  QStackedWidget* pages_ = nullptr;
  NoticeArea* notices_ = nullptr;
  QStackedWidget* middle_ = nullptr;
  StartPage* start_ = nullptr;
  CameraGrid* cameras_ = nullptr;
  SceneView* scene_ = nullptr;
  Timeline* timeline_ = nullptr;
  StatusLine* status_ = nullptr;
  QMenu* recent_ = nullptr;
  std::vector<QDockWidget*> panels_;
  std::vector<Subscription> subscriptions_;
};

/// The part of `wanted`, or the place near it, at which a window lies within `screen` with its frame.
QRect fitted_geometry(QRect wanted, const QRect& screen);

/// A window with its session. It needs a QApplication.
struct Desktop {
  explicit Desktop(Serve serve = {}, OpenDevice open_device = {});

  QObject mailbox;
  Session session;
  MainWindow window;
};

}  // namespace bonetrack::ui
