#include "bench/window/many_bones.h"

#include "bench/window/measures.h"
#include "libtracker/workflows/subject_roster.h"
#include "libtracker/workflows/subject_setup.h"
#include "ui/driver/paw_trial.h"
#include "ui/widgets/camera_view.h"
#include "ui/widgets/curve_editor.h"
#include "ui/widgets/subject_menu.h"
#include "ui/widgets/timeline.h"

namespace bonetrack::ui {
namespace {

/// At the pace of a key that is held down.
void repeat_keys(const Driver& user, const QStringList& keys, int times) {
  for (int count = 0; count < times; ++count) {
    for (const QString& key : keys) {
      user.press(key);
      wait_for(0.03);
    }
  }
}

void scrub(const Driver& user) {
  CurveEditor& editor = user.window.timeline().editor();
  const double left = editor.strip_of(0, 0).center().x();
  const double width = editor.strip_of(0, user.document.frame_count() - 1).center().x() - left;
  drag_for(editor, {left + 1, 8}, 3, [&](double seconds) { return QPointF(width * seconds / 3.2, 0); });
  if (user.document.frame() < user.document.frame_count() / 2)
    throw std::runtime_error("nothing was scrubbed");
}

void select_in_every_way(const Driver& user) {
  repeat_keys(user, {"B"}, kPawBones);
  for (int bone = 0; bone < kPawBones; bone += 3) {
    const Vec3 centre =
        user.document.pose(bone, user.document.frame()) * user.document.trial().bones[bone].centre;
    Driver::click_at(user.view(0), user.place_of(0, centre));
    wait_for(0.03);
  }
  repeat_keys(user, {"G", "I", "I", "Shift+G", "V", "V", "B", "Ctrl+A", "B"}, 2);
}

void save(const Driver& user) {
  user.press("Ctrl+S");
  user.wait_until("the save", [&] { return !user.document.is_modified() || !user.notices().empty(); });
  if (user.document.is_modified()) throw std::runtime_error(user.notices());
  // The window looks at its file every second.
  wait_for(2);
}

void wait_for_autosave(Driver& user) {
  user.press("Right");
  wait_for(1.5);
  Session& session = user.desktop.session;
  const auto is_written = std::make_shared<std::atomic<bool>>(false);
  session.disk().submit([is_written] { *is_written = true; });
  user.wait_until("the autosave", [&] { return is_written->load(); });
}

void track_for_a_while(Driver& user) {
  user.press("F5");
  wait_for(20);
  user.press("Esc");
}

/// Of the trial, a copy of it, and a sibling that is not tracked.
std::filesystem::path write_subject(const std::filesystem::path& trial) {
  const std::filesystem::path file = trial.parent_path() / "paw.subject";
  const Project project = read_project(trial, {});
  take_setup(file, project, "", "first", {});
  const std::vector videos{project.cameras[0].video, project.cameras[1].video};
  const Subject subject = put_trials(file, {{"second", videos}, {"third", videos}}, "", {});
  std::filesystem::remove(subject.trials[1].project);
  save_project(subject.trials[1].project, project, nullptr, {}, {});
  return file;
}

void go_on_to_next_trial(const Driver& user) {
  const OpenSubject& subject = user.window.subjects().subject();
  // The first goes from the new track to that of the results.
  repeat_keys(user, {"End", "N"}, 2);
  user.wait_until("the next trial",
                  [&] { return subject.open_trial() != nullptr && subject.open_trial()->name == "second"; });
}

void review_during_queue(const Driver& user) {
  const OpenSubject& subject = user.window.subjects().subject();
  user.press("F6");
  user.wait_until("the queue", [&] { return subject.is_queue_running(); });
  wait_for(5);
  repeat_keys(user, {"N", "N", "A", "J", "Shift+A"}, 10);
  scrub(user);
  measure_drag(user, "beside the queue");
}

void cancel_queue(const Driver& user) {
  const OpenSubject& subject = user.window.subjects().subject();
  user.press("Shift+F6");
  user.wait_until("the queue's end", [&] { return !subject.is_queue_running(); });
}

}  // namespace

bool measure_many_bones(Driver& user, const std::filesystem::path& folder) {
  const std::filesystem::path trial = write_paw_trial(folder, {});
  const std::filesystem::path subject = write_subject(trial);
  bool is_met = measure_stall(user, "Opening", [&] { user.window.files().open(trial, {}); });
  if (user.document.bone_count() != kPawBones) throw std::runtime_error(user.notices());
  const auto play = [&] {
    user.press("Space");
    wait_for(4);
    user.press("Space");
  };
  for (const auto& [what, work] : std::initializer_list<std::pair<const char*, std::function<void()>>>{
           {"Scrubbing", [&] { scrub(user); }},
           {"Playing", play},
           {"Selecting", [&] { select_in_every_way(user); }},
           {"Dragging one bone", [&] { measure_drag(user, "one bone"); }},
           {"Dragging the skeleton",
            [&] {
              user.press("Shift+G");
              measure_drag(user, "the skeleton");
            }},
           {"Undo and redo", [&] { repeat_keys(user, {"Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+Y"}, 5); }},
           {"Next Suspect and accepting", [&] { repeat_keys(user, {"N", "N", "A", "J", "Shift+A"}, 10); }},
           {"Autosave", [&] { wait_for_autosave(user); }},
           {"Saving", [&] { save(user); }},
           {"Correcting a stretch", [&] { repeat_keys(user, {"Home", "J", "C"}, 1); }},
           {"Tracking", [&] { track_for_a_while(user); }},
           {"Placing the skeleton in a new track",
            [&] {
              user.press("Ctrl+T");
              measure_drag(user, "a skeleton with no keys");
            }},
           {"Opening a subject",
            [&] {
              user.drop(subject);
              wait_for(3);
            }},
           {"Next Suspect into the next trial", [&] { go_on_to_next_trial(user); }},
           {"Reviewing while the queue tracks", [&] { review_during_queue(user); }},
           {"Cancelling the queue", [&] { cancel_queue(user); }}})
    is_met &= measure_stall(user, what, work);
  return is_met;
}

}  // namespace bonetrack::ui
