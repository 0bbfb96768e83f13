// The window's commands that turn poses into results.

#include <QMenuBar>

#include "ui/widgets/dialogs.h"
#include "ui/widgets/main_window.h"
#include "ui/widgets/subject_menu.h"

namespace bonetrack::ui {

void MainWindow::add_results_menu() {
  const auto ready = [this] {
    return document_->has_shapes() && document_->bone() >= 0 && !session_->is_busy();
  };
  const auto dialog = [this](void (*open)(QWidget*, Session&)) {
    return [this, open] { open(this, *session_); };
  };
  QMenu* menu = menuBar()->addMenu("&Analyse");
  commands_.add(
      menu, {{"smooth", "&Smooth…", "Ctrl+M", "smooth", "Filter the track without lag, keeping the raw one",
              dialog(show_smooth_dialog), ready},
             {"compare", "&Compare Tracks…", "Ctrl+K", "switch",
              "Bias, precision and agreement of two tracks", dialog(show_compare_dialog), ready},
             {},
             {"axes", "Anatomical &Axes…", "Ctrl+Shift+A", "landmarks",
              "See a bone's coordinate system, and make one from landmarks",
              [this] { show_axes_dialog(this, *session_, document_->bone()); }, ready},
             {"joints", "&Joint Motion…", "Ctrl+J", "plot", "Plot one bone's motion relative to another",
              dialog(show_joint_dialog), ready},
             {"contact", "Co&ntact…", "Ctrl+Shift+C", "", "Map the distance between a joint's surfaces",
              dialog(show_contact_dialog), ready},
             {"ligaments", "&Ligaments…", "Ctrl+L", "", "Lengths and strains between points on the bones",
              dialog(show_ligament_dialog), ready},
             {},
             {"motion_capture", "&Motion Capture (C3D)…", "Ctrl+Shift+M", "",
              "Bring markers, force plates and events into the trial",
              [this] { show_capture_dialog(this, *session_); }, ready},
             {"events", "&Events…", "Ctrl+Shift+E", "",
              "Set events by hand, or where a signal crosses a threshold", dialog(show_events_dialog), ready},
             {"ensemble", "Ensem&ble…", "Ctrl+B", "curves", "Means over cycles, trials, subjects and groups",
              [this] { show_ensemble_dialog(this, *session_, subjects_->subject().subject().file); },
              [this] { return !session_->is_busy(); }}});
  menu->addSeparator();
  menu->addAction(commands_["export_report"]);
}

void MainWindow::add_marks_menu(QMenu* parent) {
  const auto shown = [this](const char* name, const char* text, const char* keys, const char* tip,
                            bool ViewState::* field) {
    return Command{
        name,
        text,
        keys,
        "",
        tip,
        [this, field] { document_->change_view([&](ViewState& view) { view.*field = !(view.*field); }); },
        [this] { return document_->has_shapes(); },
        [this, field] { return document_->view().*field; }};
  };
  const auto has_map = [this] { return document_->view().contact.has_value(); };
  const auto toggle_map = [this, has_map] {
    has_map() ? document_->change_view([](ViewState& view) { view.contact.reset(); })
              : show_contact_dialog(this, *session_);
  };
  commands_.add(parent->addMenu("In the &3D View"),
                {shown("show_axes", "Anatomical &Axes", "5", "Show or hide the bones' stored axes",
                       &ViewState::shows_axes),
                 shown("show_ligaments", "&Ligaments", "6", "Show or hide the stored ligaments",
                       &ViewState::shows_ligaments),
                 shown("show_markers", "&Markers and Forces", "7", "Show or hide what the C3D holds",
                       &ViewState::shows_markers),
                 {"show_contact", "&Contact Map", "8", "", "Show a joint's contact map, or hide it",
                  toggle_map, [this] { return document_->has_shapes(); }, has_map}});
}

}  // namespace bonetrack::ui
