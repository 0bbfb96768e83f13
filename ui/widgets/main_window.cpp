#include "ui/widgets/main_window.h"

#include <QApplication>
#include <QDialog>
#include <QDockWidget>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>

#include "libtracker/io/tracks/jointtrack.h"
#include "libtracker/io/video/dicom_video.h"
#include "libtracker/io/volumes/scan_file.h"
#include "ui/widgets/bones_panel.h"
#include "ui/widgets/camera_grid.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/curve_editor.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/filters_panel.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/preferences.h"
#include "ui/widgets/scene_view.h"
#include "ui/widgets/segment_dialog.h"
#include "ui/widgets/start_page.h"
#include "ui/widgets/subject_menu.h"
#include "ui/widgets/timeline.h"

namespace bonetrack::ui {
namespace {

std::filesystem::path dropped_file(const QDropEvent* event) {
  return path_of(event->mimeData()->urls().value(0).toLocalFile());
}

}  // namespace

QRect fitted_geometry(QRect wanted, const QRect& screen) {
  // A window does not learn the size of its frame until it is shown. These hold for the usual desktops.
  const QRect room = screen.marginsRemoved({8, 48, 8, 8});
  wanted.setSize(wanted.size().boundedTo(room.size()));
  wanted.moveTo(std::clamp(wanted.x(), room.x(), room.x() + room.width() - wanted.width()),
                std::clamp(wanted.y(), room.y(), room.y() + room.height() - wanted.height()));
  return wanted;
}

Desktop::Desktop(Serve serve, OpenDevice open_device)
    : session(poster_for(&mailbox), std::move(open_device)), window(session, std::move(serve)) {}

MainWindow::MainWindow(Session& session, Serve serve)
    : session_(&session),
      document_(&session.document),
      serve_(std::move(serve)),
      placement_(session),
      capture_(session),
      commands_(session, this),
      files_(session, this) {
  apply_theme(load_preferences().dark);
  setWindowIcon(QIcon(":/icons/bonetrack.svg"));
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  add_file_menu();
  add_edit_menu();
  add_view_menu();
  add_bone_menu();
  add_frame_menu();
  add_track_menu();
  add_results_menu();
  add_help_menu();
  subjects_ = std::make_unique<SubjectMenu>(*this, session, commands_, files_);
  add_tool_bar();
  add_panels();

  start_ = new StartPage(session, commands_, files_);
  pages_ = new QStackedWidget;
  pages_->addWidget(start_);
  pages_->addWidget(workspace_);
  notices_ = new NoticeArea;
  QBoxLayout* layout = lay_out(new QWidget, QBoxLayout::TopToBottom, {notices_, pages_});
  layout->setSpacing(0);
  layout->setStretch(1, 1);
  setCentralWidget(layout->parentWidget());
  status_ = new StatusLine(session, commands_);
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addPermanentWidget(status_, 1);

  session.on_notice = [this](const Notice& notice) {
    notice.level == Notice::Level::kHint ? status_->show_hint(qt(notice.text)) : notices_->add(notice);
  };
  cameras_->on_drawn = [this](const Thumbnails& thumbnails, const QString& device) {
    scene_->set_thumbnails(thumbnails);
    status_->show_device(device);
  };
  subjects_->on_suspect_shown = [this] { cameras_->reveal_bone(); };
  files_.on_saving = [this] { store_layout(); };
  files_.on_lists_changed = [this] { show_recent(); };
  subscriptions_ = {document_->observe(kLoaded, [this] { close_dialogs_and_notices(); }),
                    document_->observe(kOpened, [this] { show_trial(); }),
                    document_->observe(kLoaded, [this] { place_scene(); }),
                    document_->observe(kStatus, [this] { show_status(); })};
  if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
    QRect wanted(0, 0, 1600, 1000);
    wanted.moveCenter(screen()->availableGeometry().center());
    setGeometry(wanted);
  }
  // It may have been stored on a larger screen.
  if (!isMaximized() && !isFullScreen())
    setGeometry(fitted_geometry(geometry(), screen()->availableGeometry()));
  reset_layout();
  // Drawing the panels once loads their styles, icons and glyphs, which would else stall the first trial's
  // opening.
  static_cast<void>(workspace_->grab());
  show_recent();
  apply_preferences();
}

MainWindow::~MainWindow() {
  scripts_.reset();
  subscriptions_.clear();
  session_->on_notice = {};
  session_->on_displaced = {};
  // These use the members, which would go first.
  qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
  delete takeCentralWidget();
  subjects_.reset();
}

void MainWindow::add_tool_bar() {
  QToolBar* bar = workspace_->addToolBar("Tools");
  bar->setObjectName("tools");
  bar->setMovable(false);
  bar->setIconSize({20, 20});
  bar->toggleViewAction()->setVisible(false);
  for (const std::string name : {"open", "save", "", "undo", "redo", "", "translate", "rotate", "pivot", "",
                                 "outlines", "composite", "difference", "flicker", "", "follow", "fit", ""})
    name.empty() ? static_cast<void>(bar->addSeparator()) : bar->addAction(commands_[name]);
  QToolButton* main = action_button(commands_["track_all"], true);
  main->setProperty("role", "primary");
  commands_["track_all"]->setIcon(icon_named("track_all", Qt::white));
  commands_["track_all"]->setIconVisibleInMenu(false);
  bar->addWidget(main);
  for (const char* name : {"track_frame", "track", "next_suspect"})
    bar->addWidget(action_button(commands_[name], true));
  bar->addSeparator();
  bar->addWidget(action_button(commands_["export_tracks"], true));
}

void MainWindow::add_panels() {
  cameras_ = new CameraGrid(*session_, placement_);
  cameras_->setMinimumSize(260, 160);
  scene_ = new SceneView(*session_, placement_);
  timeline_ = new Timeline(*session_, commands_, [this] { return cameras_->is_drawing(); });
  workspace_->setWindowFlags(Qt::Widget);
  middle_ = new QStackedWidget;
  middle_->addWidget(cameras_);
  workspace_->setCentralWidget(middle_);
  workspace_->setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
  workspace_->setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  for (const auto& [title, content] : std::initializer_list<std::pair<const char*, QWidget*>>{
           {"Bones", make_bones_panel(*session_, commands_)},
           {"Filters", make_filters_panel(*session_)},
           {"3D View", scene_},
           {"Timeline", timeline_}}) {
    auto* panel = new QDockWidget(title, workspace_);
    panel->setObjectName(title);
    panel->setWidget(content);
    for (QAbstractButton* corner : panel->findChildren<QAbstractButton*>(Qt::FindDirectChildrenOnly)) {
      corner->setToolTip(corner->objectName().contains("close")
                             ? "Hide this panel; the View menu brings it back"
                             : "Float or dock this panel");
    }
    connect(
        panel, &QDockWidget::visibilityChanged, cameras_, [this] { commands_.refresh(); },
        Qt::QueuedConnection);
    panels_.push_back(panel);
  }
}

void MainWindow::reset_layout() {
  for (QDockWidget* panel : panels_) {
    workspace_->removeDockWidget(panel);
    panel->setFloating(false);
  }
  workspace_->addDockWidget(Qt::RightDockWidgetArea, panels_[kBones]);
  workspace_->splitDockWidget(panels_[kBones], panels_[kScene], Qt::Vertical);
  workspace_->tabifyDockWidget(panels_[kBones], panels_[kFilters]);
  workspace_->addDockWidget(Qt::BottomDockWidgetArea, panels_[kTimeline]);
  for (QDockWidget* panel : panels_) panel->show();
  panels_[kBones]->raise();
  workspace_->resizeDocks({panels_[kBones]}, {std::clamp(width() * 23 / 100, 290, 440)}, Qt::Horizontal);
  workspace_->resizeDocks({panels_[kBones], panels_[kScene], panels_[kTimeline]},
                          {height() * 52 / 100, height() * 36 / 100, height() * 29 / 100}, Qt::Vertical);
  place_scene();
}

void MainWindow::place_scene() {
  if (document_->is_open() && !document_->has_cameras()) {
    if (middle_->indexOf(scene_) < 0) middle_->addWidget(scene_);
    middle_->setCurrentWidget(scene_);
    for (const Panel panel : {kScene, kFilters}) panels_[panel]->hide();
  } else if (middle_->indexOf(scene_) >= 0) {
    middle_->removeWidget(scene_);
    panels_[kScene]->setWidget(scene_);
    for (QWidget* part : Widgets{scene_, panels_[kScene], panels_[kFilters]}) part->show();
    panels_[kBones]->raise();
  }
}

void MainWindow::store_layout() {
  if (!document_->is_open()) return;
  document_->change_view(
      [this](ViewState& view) { view.layout = workspace_->saveState().toBase64().toStdString(); });
}

bool MainWindow::is_panel_in_sight(Panel panel) const {
  return panel < panels_.size() && !panels_[panel]->visibleRegion().isEmpty();
}

void MainWindow::toggle_panel(Panel panel) {
  if (!document_->has_cameras() && (panel == kScene || panel == kFilters)) return;
  panels_[panel]->setVisible(!is_panel_in_sight(panel));
  panels_[panel]->raise();
}

void MainWindow::close_dialogs_and_notices() {
  // A dialog's fields are those of the trial that it was opened on.
  for (QDialog* dialog : findChildren<QDialog*>(Qt::FindDirectChildrenOnly)) {
    if (dialog->isVisible()) dialog->reject();
  }
  notices_->remove_all();
}

void MainWindow::show_trial() {
  const bool was_open = pages_->currentWidget() == workspace_;
  pages_->setCurrentIndex(document_->is_open() ? 1 : 0);
  if (!document_->is_open()) {
    for (QDockWidget* panel : panels_) panel->setFloating(false);
    return;
  }
  const QByteArray layout = QByteArray::fromBase64(QByteArray::fromStdString(document_->view().layout));
  const bool is_restored = workspace_->restoreState(
      layout.isEmpty() && !was_open ? QSettings().value("layout").toByteArray() : layout);
  if (!is_restored && !was_open) reset_layout();
  cameras_->setFocus();
}

void MainWindow::show_status() {
  setWindowTitle(document_->is_open()
                     ? trial_title(document_->file()).replace("[*]", "[*][*]") + "[*] – Bonetrack"
                     : "Bonetrack[*]");
  setWindowModified(document_->is_modified());
  commands_["undo"]->setText("&Undo " + qt(document_->undo_label()));
  commands_["redo"]->setText("&Redo " + qt(document_->redo_label()));
  status_->show_port(script_port());
}

void MainWindow::show_recent() {
  if (!document_->is_open()) start_->refresh();
  recent_->clear();
  for (const QString& file : TrialFiles::recent())
    recent_->addAction(QString(file).replace("&", "&&"), this,
                       [this, file] { session_->attempt([&] { files_.open(path_of(file)); }); });
  recent_->setEnabled(!recent_->isEmpty());
}

void MainWindow::apply_preferences() {
  const Preferences preferences = load_preferences();
  if (preferences.dark != is_theme_dark()) apply_theme(preferences.dark);
  const int port = preferences.serves_scripts && serve_ ? preferences.port : -1;
  if (std::exchange(wanted_port_, port) != port || !script_port()) {
    scripts_.reset();
    if (port >= 0) scripts_.emplace(*session_, serve_, port);
  }
  session_->choose_device(preferences.device);
}

void MainWindow::cancel() {
  cameras_->abandon_drag();
  timeline_->editor().abandon_drag();
  timeline_->set_playing(false);
  placement_.cancel();
  session_->cancel();
  document_->select_keys({});
}

bool MainWindow::is_settled() const {
  return !session_->is_busy() && subjects_->subject().is_settled() && cameras_->is_settled() &&
         scene_->is_settled() && capture_.is_settled() && timeline_->editor().is_settled();
}

void MainWindow::changeEvent(QEvent* event) {
  if (event->type() == QEvent::ActivationChange && isActiveWindow()) files_.look_at_file();
  QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (const OpenSubject& subject = subjects_->subject();
      subject.is_queue_running() && !subject.is_queue_stopping()) {
    event->ignore();
    subjects_->leave_queue([this] { close(); });
    return;
  }
  if (document_->is_modified() && !std::exchange(may_close_, false)) {
    event->ignore();
    files_.leave([this] {
      may_close_ = true;
      close();
    });
    return;
  }
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  if (document_->has_cameras()) settings.setValue("layout", workspace_->saveState());
  scripts_.reset();
  session_->cancel();
  document_->close();
  files_.forget();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(event).empty()) event->acceptProposedAction();
}

void MainWindow::segment(const std::filesystem::path& ct) {
  session_->require_idle();
  show_segment_dialog(
      this, *session_, {.ct = {.file = ct}}, {}, [this](const std::vector<BoneSource>& bones) {
        ask(this, {"The Bones Are Saved",
                   qt(bones.front().label->file.filename()) +
                       " holds them. Track them in a folder of trials, or in one?",
                   {{"New Subject…", [this, bones] { subjects_->choose_folder({.bones = bones}); }},
                    {"New Trial…", [this, bones] { files_.new_trial(bones); }}}});
      });
}

void MainWindow::dropEvent(QDropEvent* event) {
  const std::filesystem::path file = dropped_file(event);
  const bool is_track =
      extension_of(file) == ".tra" || extension_of(file) == ".csv" || is_jointtrack_name(file);
  session_->attempt(
      [&] {
        if (is_scan_name(file) || (holds_dicom(file) && !holds_xray_dicom(file))) return segment(file);
        if (is_folder(file)) return subjects_->add_recordings(file);
        if (extension_of(file) == ".c3d" && document_->has_shapes())
          return show_capture_dialog(this, *session_, file);
        is_track && document_->has_shapes() ? show_import_dialog(this, *session_, file) : files_.open(file);
      },
      Notice::Level::kError);
}

}  // namespace bonetrack::ui
