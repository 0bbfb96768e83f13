// The window's commands, menu by menu.

#include <QGuiApplication>
#include <QMenuBar>

#include "libtracker/base/version.h"
#include "ui/model/bone_groups.h"
#include "ui/model/exchange.h"
#include "ui/model/setup_check.h"
#include "ui/model/tracking.h"
#include "ui/widgets/bone_list.h"
#include "ui/widgets/camera_grid.h"
#include "ui/widgets/curve_editor.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/main_window.h"
#include "ui/widgets/scene_view.h"
#include "ui/widgets/timeline.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

/// The conditions under which commands are enabled.
struct When {
  explicit When(const Session& session)
      : idle([&] { return !session.is_busy(); }),
        open([&] { return session.document.is_open(); }),
        open_and_idle([&] { return session.document.is_open() && !session.is_busy(); }),
        bone([&] { return session.document.bone() >= 0; }),
        bone_in_view([&] { return session.document.has_media() && session.document.bone() >= 0; }),
        ready([&] {
          return session.document.has_media() && session.document.bone() >= 0 && !session.is_busy();
        }),
        loaded([&] {
          return session.document.has_shapes() && session.document.bone() >= 0 && !session.is_busy();
        }),
        two_tracks(
            [&] { return session.document.content().compared >= 0 && !session.document.is_tracking(); }) {}

  std::function<bool()> idle, open, open_and_idle, bone, bone_in_view, ready, loaded, two_tracks;
};

/// A command that gives one field of the view one value.
template <class Value>
Command view_choice(Document& document, Command command, Value ViewState::* field, Value value) {
  command.run = [&document, field, value] {
    document.change_view([&](ViewState& view) { view.*field = value; });
  };
  command.is_enabled = [&document] { return document.has_media(); };
  command.is_checked = [&document, field, value] { return document.view().*field == value; };
  return command;
}

void go_to_suspect(Session& session, CameraGrid& cameras, int step, bool by_stretch = false) {
  Document& document = session.document;
  const std::optional<Place> place = next_suspect(document, step, by_stretch);
  const bool is_ahead =
      place && std::pair(place->frame, place->bone) > std::pair(document.frame(), document.bone());
  if (step > 0 && !is_ahead && session.on_no_suspect_ahead && session.on_no_suspect_ahead()) return;
  if (!place) {
    session.hint("No pose is marked as suspect.");
    return;
  }
  document.set_bone(place->bone);
  document.select_keys({});
  document.set_frame(place->frame);
  cameras.reveal_bone();
  const auto [first, last] =
      suspect_stretch(document.track(place->bone), place->frame, document.frame_count());
  session.hint(first == last ? "Drag the bone near its place and press C, or press A if it is right as it is."
                             : "Frames " + std::to_string(first) + " to " + std::to_string(last) +
                                   " are suspect. Drag the bone near its place and press C to mend them all; "
                                   "A accepts this one, and Shift+A all.");
}

void rename_track(QWidget* parent, Document& document) {
  ask_text(parent, "Rename Track", qt(document.content().track().name), [&document](const QString& name) {
    document.edit("Rename Track", kPoses,
                  [&](Content& content) { content.rename_track(name.toStdString()); });
  });
}

void copy_track(Document& document) {
  document.edit("Duplicate Track", kPoses, [](Content& content) {
    const NamedTrack original = content.track();
    content.add_track(original.name, original);
  });
}

void show_controls(QWidget* parent) {
  auto* dialog = new FormDialog(parent, "controls_dialog", "Mouse and Keys", {});
  for (const auto& [what, how] : std::initializer_list<std::pair<const char*, const char*>>{
           {"Track", "F5 finds and tracks everything, C fits this frame, T has the options"},
           {"Review", "N goes to the next suspect pose, A accepts it, Space plays"},
           {"Move a bone", "Drag a handle (W translates, E rotates, D moves the pivot); Shift is finer"},
           {"Nudge", "Arrows, by 0.2 mm or degrees; with Shift by 2"},
           {"Select a bone", "Click it; click again for the one behind"},
           {"Several bones",
            "Ctrl-click; G selects the group and Shift+G all. They move together, and I shows them alone"},
           {"Zoom and pan", "Wheel; drag beside the handles"},
           {"Window and level", "Drag with the right button"},
           {"3D view", "Drag to rotate, Shift-drag to pan, wheel to zoom"},
           {"Timeline", "Drag the ruler to scrub, a key to move it, or around keys to select them"},
           {"Cancel", "Esc ends a drag, a placement or a job"}})
    dialog->add_row(what, label(how, "faint"));
  dialog->add_row({}, label("The menus show the key of every other command."));
  dialog->open();
}

}  // namespace

void MainWindow::add_file_menu() {
  const When when(*session_);
  QMenu* menu = menuBar()->addMenu("&File");
  commands_.add(menu,
                {{"new", "&New Trial…", "Ctrl+N", "new", "Make a trial from calibrations, videos and bones",
                  [this] { files_.new_trial(); }, when.idle},
                 {"segment", "Se&gment a CT…", "Ctrl+Alt+E", "segment",
                  "Split a CT into its bones, or correct its label map", [this] { segment({}); }, when.idle},
                 {"open", "&Open…", "Ctrl+O", "open", "Open a project or an Autoscoper trial",
                  [this] { files_.choose_and_open(); }, when.idle}});
  recent_ = menu->addMenu("Open &Recent");
  commands_.add(
      menu, {{"demo", "Open the &Demo", "Ctrl+Shift+D", "play",
              "Open a synthetic wrist whose true poses are known", [this] { files_.open_demo(); }, when.idle},
             {},
             {"save", "&Save", "Ctrl+S", "save", "Save the project", [this] { files_.save(); }, when.open},
             {"save_as", "Save &As…", "Ctrl+Shift+S", "", "Save the project under another name",
              [this] { files_.save_as(); }, when.open},
             {"edit_trial", "Edit &Trial…", "Ctrl+Shift+N", "", "Change the cameras, videos and bones",
              [this] { files_.edit_trial(); }, when.open_and_idle},
             {"locate", "&Locate Missing Files…", "Ctrl+Shift+L", "", "Say where the trial's files went",
              [this] { files_.locate_files(); },
              [this] { return document_->is_open() && !document_->has_shapes() && !session_->is_busy(); }},
             {},
             {"import", "&Import Track…", "Ctrl+I", "import",
              "Read poses from a .tra, an XMALab table, a .jts or a project",
              [this] { show_import_dialog(this, *session_); }, when.loaded},
             {"export_tracks", "&Export Track…", "Ctrl+E", "export",
              "Write the poses as a .tra, an XMALab table or a .jts",
              [this] { show_export_dialog(this, *session_); }, when.bone}});
  add_export_menu(menu);
  commands_.add(menu, {{},
                       {"settings", "Settin&gs…", "Ctrl+,", "device",
                        "Choose the device, the theme, and whether scripts are served",
                        [this] { show_settings_dialog(this, *session_, [this] { apply_preferences(); }); }},
                       {},
                       {"close", "&Close Trial", "Ctrl+W", "", "Go back to the start page",
                        [this] { files_.close_trial(); }, when.open_and_idle},
                       {"quit", "&Quit", "Ctrl+Q", "", "End the program", [this] { close(); }}});
}

void MainWindow::add_export_menu(QMenu* parent) {
  const When when(*session_);
  // A filter and an ending for a file; neither for a folder.
  const auto to = [this](const char* filter, const char* ending,
                         const std::function<void(Session&, const fs::path&)>& write) {
    return std::function<void()>([this, filter, ending, write] {
      require_poses(*document_);
      const bool is_folder = *ending == '\0';
      ask_path(this,
               {is_folder ? PathQuestion::Kind::kFolder : PathQuestion::Kind::kSave, "Export", filter,
                beside_trial(*document_, ending)},
               [this, write](const fs::path& path) {
                 session_->attempt([&] { write(*session_, path); }, Notice::Level::kError);
               });
    });
  };
  const auto timed = [this](const std::function<void()>& run) {
    return [this, run] { with_frame_rate(this, *session_, run); };
  };
  const auto images = [&](const char* kind) {
    return to("", "", [kind](Session& session, const fs::path& folder) {
      export_images(session, folder, {.image = kind});
    });
  };
  commands_.add(
      parent->addMenu("E&xport"),
      {{"export_report", "&Report…", "Ctrl+R", "",
        "One HTML page with curves, quality flags and the worst frames",
        to("Web pages (*.html)", "_report.html", export_report), when.ready},
       {"export_scene", "&Animated Bones (glTF)…", "Ctrl+Alt+G", "",
        "The moving surfaces, for Blender and other 3D programs",
        timed(to("glTF (*.glb *.gltf)", ".glb", export_motion)), when.loaded},
       {"export_motion", "OpenSim &Motion…", "Ctrl+Alt+M", "",
        "Each bone's position and angles as a .mot file",
        timed(to("OpenSim motion (*.mot)", ".mot", export_motion)), when.loaded},
       {"export_c3d", "&Poses in a C3D…", "Ctrl+Alt+P", "",
        "The poses as a ROTATION group, in a copy of the trial's C3D if it has one",
        timed(to("Motion capture (*.c3d)", "_poses.c3d", export_motion)), when.loaded},
       {"export_video", "Overlay &Video…", "Ctrl+Alt+V", "",
        "The cameras side by side, with the bones outlined",
        to("MP4 video (*.mp4)", "_overlay.mp4", export_motion), when.ready},
       {},
       {"export_overlays", "&Overlay Images…", "Ctrl+Alt+O", "", "Each frame with the shown bones outlined",
        images("overlay"), when.ready},
       {"export_drrs", "&DRRs…", "Ctrl+Alt+R", "", "Each frame's filtered DRR of the shown bones",
        images("drr"), when.ready},
       {"export_costs", "&Costs per Frame…", "Ctrl+Alt+C", "",
        "A table of the cost that the Track dialog last used",
        to("Tables (*.csv)", "_costs.csv",
           [this](Session& session, const fs::path& file) {
             export_costs(session, file, track_options_.cost);
           }),
        when.ready},
       {"export_calibrations", "Corrected Ca&librations…", "Ctrl+Alt+K", "",
        "The cameras that this track's poses belong to, as MayaCam 2 files", to("", "", export_calibrations),
        when.ready},
       {"export_batch", "&Batch File…", "Ctrl+Alt+B", "",
        "A batch file that tracks from these poses, with the Track dialog's range",
        to("Batch files (*.xml)", "_batch.xml",
           [this](Session& session, const fs::path& file) { export_batch(session, file, track_options_); }),
        when.ready}});
}

void MainWindow::add_edit_menu() {
  const When when(*session_);
  Document& document = *document_;
  const auto cut = [this] {
    CopiedKeys keys = copy_keys(*document_);
    // Only this bone's keys are copied, so no other's may go.
    document_->set_bone(document_->bone());
    delete_keys(*document_);
    copied_keys_ = std::move(keys);
  };
  commands_.add(
      menuBar()->addMenu("&Edit"),
      {{"undo", "&Undo", "Ctrl+Z", "undo", "Undo", [&] { document.undo(); },
        [&] { return !document.undo_label().empty(); }},
       {"redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y", "redo", "Redo", [&] { document.redo(); },
        [&] { return !document.redo_label().empty(); }},
       {},
       {"cut", "Cu&t Keys", "Ctrl+X", "", "Cut the selected keys", cut, when.bone},
       {"copy", "&Copy Keys", "Ctrl+C", "", "Copy the selected keys",
        [this] { copied_keys_ = copy_keys(*document_); }, when.bone},
       {"paste", "&Paste Keys", "Ctrl+V", "", "Paste keys from this frame on",
        [this] { paste_keys(*document_, copied_keys_); }, when.bone},
       {"delete_keys", "&Delete Keys", "Del; Backspace", "delete", "Delete the selected keys",
        [&] { delete_keys(document); }, when.bone},
       {"select_all", "Select &All Keys", "Ctrl+A", "", "Select all keys of this bone",
        [&] { select_all_keys(document); }, when.bone},
       {},
       {"insert_key", "&Insert Key", "S", "key", "Make this pose a key", [&] { insert_key(document); },
        when.bone},
       {"lock_keys", "&Lock or Unlock Keys", "L", "lock",
        "Keep the selected keys from being edited or tracked", [&] { toggle_key_locks(document); },
        when.bone},
       {"smooth_keys", "&Smooth Keys", "M", "smooth", "Draw the selected keys towards their neighbours",
        [&] { smooth_keys(document); }, when.bone}});
}

void MainWindow::add_view_menu() {
  using enum ViewMode;
  const When when(*session_);
  Document& document = *document_;
  const auto zoom = [&document](double factor) {
    return [&document, factor] {
      document.change_view([&](ViewState& view) {
        for (CameraLook& look : view.cameras)
          look.zoom = std::clamp(factor * look.zoom, kLeastZoom, kGreatestZoom);
      });
    };
  };
  const auto follow = [&document] {
    document.change_view([](ViewState& view) { view.follow = !view.follow; });
    document.announce(kFrame);
  };
  const auto reset = [&document] {
    document.change_view([](ViewState& view) {
      std::ranges::fill(view.cameras, CameraLook{});
      view.orbit = {};
      view.follow = false;
    });
  };
  const auto frame_bone = [this] {
    cameras_->frame_bone();
    scene_->frame_bone();
  };
  const auto panel = [&](const char* name, const char* text, const char* keys, Panel index) {
    return Command{name,
                   text,
                   keys,
                   "",
                   "Show or hide this panel",
                   [this, index] { toggle_panel(index); },
                   when.open,
                   [this, index] { return is_panel_in_sight(index); }};
  };
  QMenu* menu = menuBar()->addMenu("&View");
  commands_.add(
      menu,
      {view_choice(document,
                   {"outlines", "&Outlines", "1", "outlines", "Outlines of the bones on the radiograph"},
                   &ViewState::mode, kOutlines),
       view_choice(document,
                   {"composite", "Colour &Composite", "2", "composite",
                    "The filtered DRR in orange on the filtered radiograph in blue"},
                   &ViewState::mode, kComposite),
       view_choice(document,
                   {"difference", "&Difference", "3", "difference",
                    "The radiograph less the current bone, which vanishes where it fits"},
                   &ViewState::mode, kDifference),
       view_choice(document, {"flicker", "&Flicker", "4", "flicker", "The radiograph and the DRR in turn"},
                   &ViewState::mode, kFlicker),
       {},
       {"zoom_in", "Zoom &In", "Ctrl++; Ctrl+=", "", "Zoom all cameras in", zoom(1.4), when.open},
       {"zoom_out", "Zoom O&ut", "Ctrl+-", "", "Zoom all cameras out", zoom(1 / 1.4), when.open},
       {"frame_bone", "&Zoom to Bone", "Z", "", "Fill the views with the selected bones", frame_bone,
        [&] { return document.has_shapes() && document.bone() >= 0; }},
       {"follow", "Follow &Bone", "F", "follow", "Keep the current bone in the middle of the views", follow,
        when.bone_in_view, [&] { return document.view().follow; }},
       {"show_alone", "Show Selected Bones &Alone", "I", "alone",
        "Leave the other bones out of the views and the timeline",
        [&] { document.show_alone(!document.shows_some_alone()); }, when.bone,
        [&] { return document.shows_some_alone(); }},
       {"show_curves", "Show Cur&ves", "V", "curves",
        "Plot the current bone's curves, or give their room to the bones' strips",
        [this] { timeline_->editor().show_curves(!timeline_->editor().shows_curves()); }, when.open,
        [this] { return timeline_ != nullptr && timeline_->editor().shows_curves(); }},
       {"fit", "&Reset Views", "0", "fit", "Show the whole images at their usual brightness", reset,
        when.open},
       {},
       panel("bones_panel", "Bones", "Ctrl+1", kBones),
       panel("filters_panel", "Filters", "Ctrl+2", kFilters),
       panel("scene_panel", "3D View", "Ctrl+3", kScene),
       panel("timeline_panel", "Timeline", "Ctrl+4", kTimeline),
       {"reset_layout", "Reset &Layout", "Ctrl+0", "", "Put the panels back in their usual places",
        [this] { reset_layout(); }, when.open},
       {}});
  add_marks_menu(menu);
}

void MainWindow::add_bone_menu() {
  const When when(*session_);
  Document& document = *document_;
  const auto step = [&document](int by) {
    return [&document, by] {
      document.set_bone((document.bone() + by + document.bone_count()) % document.bone_count());
    };
  };
  const auto landmarks = [this] {
    placement_.begin_by_landmarks();
    if (!is_panel_in_sight(kScene)) toggle_panel(kScene);
    scene_->frame_bone();
  };
  const auto hide = [&document] {
    set_switch(document, document.selected_bones(), &BoneSource::shown,
               !document.source(document.bone()).shown, "Show or Hide Bone");
  };
  commands_.add(
      menuBar()->addMenu("&Bone"),
      {view_choice(document,
                   {"translate", "&Translate", "W", "translate", "Handles and arrows translate the bone"},
                   &ViewState::tool, Tool::kTranslate),
       view_choice(document, {"rotate", "&Rotate", "E", "rotate", "Handles and arrows rotate the bone"},
                   &ViewState::tool, Tool::kRotate),
       view_choice(document,
                   {"pivot", "Move &Pivot", "D", "pivot",
                    "Handles and arrows move the point that the bone rotates about"},
                   &ViewState::tool, Tool::kPivot),
       {"reset_pivot", "R&eset Pivot", "Shift+D", "", "Put the pivot back at the bone's centre",
        [&] { set_pivot(document, std::nullopt); }, when.bone_in_view},
       {},
       {"place", "Place by &Clicks", "P", "place", "Find the bone from a click on it in each view",
        [this] { placement_.begin_by_click(); }, when.ready},
       {"landmarks", "Place by &Landmarks", "Shift+P", "landmarks", "Place the bone by three points",
        landmarks, when.ready},
       {},
       {"next_bone", "&Next Bone", "B", "", "Select the next bone", step(1), when.bone},
       {"previous_bone", "Pre&vious Bone", "Shift+B", "", "Select the previous bone", step(-1), when.bone},
       {"select_group", "Select Its &Group", "G", "", "Select the bones of the current one's group",
        [&] { document.select_bones(group_of(document, document.bone())); }, when.bone},
       {"select_all_bones", "Select &All Bones", "Shift+G", "",
        "Select the whole skeleton, to move it with one drag", [&] { select_all_bones(document); },
        when.bone},
       {"group_bones", "Group &Selected…", "Ctrl+G", "", "Put the selected bones into a group",
        [this] { name_bone_group(this, *session_); }, when.bone},
       {"ungroup_bones", "&Ungroup", "Ctrl+Shift+G", "", "Take the selected bones out of their groups",
        [&] { group_selected(document, ""); }, when.bone},
       {},
       {"hide_bone", "Show or &Hide", "H", "", "Show or hide the selected bones", hide, when.bone},
       {"rename_bone", "Rena&me…", "F2", "", "Rename the current bone",
        [this] { rename_bone(this, *session_); }, when.bone},
       {"colour_bone", "Col&our…", "Shift+F2", "", "Choose the current bone's colour",
        [this] { choose_bone_colour(this, *session_); }, when.bone}});
}

void MainWindow::add_frame_menu() {
  const When when(*session_);
  Document& document = *document_;
  const auto step = [&document](int by) {
    return [&document, by] { document.set_frame(document.frame() + by); };
  };
  const auto key = [&document](int by) {
    return [&document, by] { document.set_frame(next_key(document, by).value_or(document.frame())); };
  };
  const auto may_go_on = [this] { return document_->bone() >= 0 || session_->on_no_suspect_ahead; };
  commands_.add(
      menuBar()->addMenu("F&rame"),
      {{"play", "&Play or Pause", "Space", "play", "Play or pause",
        [this] { timeline_->set_playing(!timeline_->is_playing()); }, when.open},
       {"next_frame", "&Next Frame", ".; +; =", "next", "Next frame", step(1), when.open},
       {"previous_frame", "Pre&vious Frame", ",; -", "previous", "Previous frame", step(-1), when.open},
       {"first_frame", "&First Frame", "Home", "first", "First frame", [&] { document.set_frame(0); },
        when.open},
       {"last_frame", "&Last Frame", "End", "last", "Last frame",
        [&] { document.set_frame(document.frame_count() - 1); }, when.open},
       {},
       {"next_key", "Next &Key", "K", "", "Go to this bone's next key", key(1), when.bone},
       {"previous_key", "Previous K&ey", "Shift+K", "", "Go to this bone's previous key", key(-1), when.bone},
       {"next_suspect", "Next &Suspect", "N", "suspect", "Go to the next pose that needs a look",
        [this] { go_to_suspect(*session_, *cameras_, 1); }, may_go_on},
       {"previous_suspect", "Previous S&uspect", "Shift+N", "", "Go to the previous pose that needs a look",
        [this] { go_to_suspect(*session_, *cameras_, -1); }, when.bone},
       {"next_stretch", "Next Suspect S&tretch", "J", "", "Go to where the next run of suspect frames begins",
        [this] { go_to_suspect(*session_, *cameras_, 1, true); }, may_go_on},
       {"previous_stretch", "Previous Suspect St&retch", "Shift+J", "",
        "Go to where the previous run of suspect frames begins",
        [this] { go_to_suspect(*session_, *cameras_, -1, true); }, when.bone}});
}

void MainWindow::add_track_menu() {
  const When when(*session_);
  Document& document = *document_;
  const auto add = [&document] {
    document.edit("New Track", kPoses, [](Content& content) { content.add_track("Track", {}); });
  };
  const auto remove = [&document] {
    document.edit("Delete Track", kPoses, [](Content& content) { content.remove_track(); });
  };
  const auto stop = [this] {
    const bool is_calm = !session_->is_busy() && !placement_.is_active() && !timeline_->is_playing() &&
                         QGuiApplication::mouseButtons() == Qt::NoButton;
    cancel();
    if (is_calm) document_->set_bone(document_->bone());
  };
  commands_.add(
      menuBar()->addMenu("&Track"),
      {{"track_all", "Track &All", "F5", "track_all", "Find every bone and track it through the whole trial",
        [this] { track_everything(*session_); }, when.ready},
       {"track_frame", "This &Frame", "C", "track_frame",
        "Fit the selected bones in this frame, and mend the suspect frames and bones around them",
        [this] { track_frame(*session_, track_options_); }, when.ready},
       {"track", "&Track…", "T", "sliders", "Choose the range, the bones and the method",
        [this] { show_track_dialog(this, *session_, track_options_); }, when.ready},
       {"cancel", "Cancel", "Esc", "close",
        "End the job, drag or placement that is under way, or else the selection", stop},
       {},
       {"accept", "Acce&pt Pose", "A", "accept",
        "This pose, or the selected keys, are right: mark them as accepted", [&] { accept_keys(document); },
        when.bone},
       {"accept_stretch", "Accept Stretc&h", "Shift+A", "",
        "The suspect frames around this one are all right: mark them as accepted",
        [&] { accept_stretch(document); }, when.bone},
       {"check", "&Check Poses", "Shift+F5", "", "Judge the poses as they are, without moving them",
        [this] { check_poses(*session_); }, when.ready},
       {"check_setup", "Check Set-&Up", "Ctrl+F5", "",
        "Look for mistakes in the cameras, videos and bones, and offer their remedy",
        [this] { check_setup(*session_); }, when.ready},
       {},
       {"switch_track", "&Switch Track", "X", "switch", "Switch to the track that this one is compared with",
        [&] { document.switch_track(document.content().compared); }, when.two_tracks},
       {"plot_difference", "Plot &Difference", "Shift+X", "plot",
        "Plot the difference between the two tracks",
        [this] { timeline_->editor().show_difference(!timeline_->editor().shows_difference()); },
        when.two_tracks, [this] { return timeline_ != nullptr && timeline_->editor().shows_difference(); }},
       {"new_track", "&New Track", "Ctrl+T", "add", "Add an empty track beside this one", add,
        when.open_and_idle},
       {"copy_track", "D&uplicate Track", "Ctrl+D", "", "Add a copy of this track",
        [&] { copy_track(document); }, when.open_and_idle},
       {"rename_track", "&Rename Track…", "Ctrl+F2", "", "Rename this track",
        [this] { rename_track(this, *document_); }, when.open_and_idle},
       {"delete_track", "De&lete Track", "Ctrl+Shift+Del", "", "Delete this track", remove,
        when.two_tracks}});
}

void MainWindow::add_help_menu() {
  const auto about = [this] {
    auto* dialog = new FormDialog(this, "about_dialog", "About Bonetrack", {});
    dialog->add_row({}, label(QString("Bonetrack ") + version(), "title"));
    dialog->add_row(
        {},
        paragraph(QString("Finds the 3D pose of bones in biplanar X-ray video.\nBuilt with Qt %1 and VTK.")
                      .arg(qVersion())));
    dialog->open();
  };
  commands_.add(menuBar()->addMenu("&Help"),
                {{"controls", "&Mouse and Keys", "F1", "", "What the mouse and the main keys do",
                  [this] { show_controls(this); }},
                 {"about", "&About Bonetrack", "Shift+F1", "", "The version", about}});
}

}  // namespace bonetrack::ui
