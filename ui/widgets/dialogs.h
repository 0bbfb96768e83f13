#pragma once

// The application's dialogs. Each function shows one and returns.

#include <QWidget>

#include "ui/model/session.h"

namespace bonetrack {
struct TrackOptions;
}

namespace bonetrack::ui {

/// Changes the open trial's files.
void show_edit_trial_dialog(QWidget* parent, Session& session);
/// Makes a trial that is filled in from `project`, and opens it.
void show_trial_dialog(QWidget* parent, Session& session, const Project& project);
/// Makes a trial that is filled in from `start`, and hands it to `then` in place of opening it.
void show_trial_dialog(QWidget* parent, Session& session, const Project& start, const QString& title,
                       const std::function<void(const Loaded&)>& then);
/// `options` holds the last choices, and must outlive the dialog.
void show_track_dialog(QWidget* parent, Session& session, TrackOptions& options);
/// `on_saved` is called after the user's settings have changed.
void show_settings_dialog(QWidget* parent, Session& session, const std::function<void()>& on_saved);

void show_import_dialog(QWidget* parent, Session& session, const std::filesystem::path& file = {});
void show_export_dialog(QWidget* parent, Session& session);

void show_smooth_dialog(QWidget* parent, Session& session);
void show_joint_dialog(QWidget* parent, Session& session);
/// `then` is called once axes have been stored.
void show_axes_dialog(QWidget* parent, Session& session, int bone, const std::function<void()>& then = {});
void show_contact_dialog(QWidget* parent, Session& session);
void show_ligament_dialog(QWidget* parent, Session& session);
void show_capture_dialog(QWidget* parent, Session& session, const std::filesystem::path& file = {});
void show_events_dialog(QWidget* parent, Session& session);
/// It starts with the trials of `subject`, or if that is empty with the open one.
void show_ensemble_dialog(QWidget* parent, Session& session, const std::filesystem::path& subject);
void show_compare_dialog(QWidget* parent, Session& session);
/// Calls `then` at once if the trial has a frame rate, and else after asking for it.
void with_frame_rate(QWidget* parent, Session& session, const std::function<void()>& then);

}  // namespace bonetrack::ui
