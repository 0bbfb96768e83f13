#pragma once

// The application's dialogs. Each function shows one and returns.

#include <QWidget>

#include "ui/model/session.h"

namespace bonetrack {
struct TrackOptions;
}

namespace bonetrack::ui {

/// Makes a trial, or with a `project` that has cameras changes its files.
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
void show_compare_dialog(QWidget* parent, Session& session);
/// Calls `then` at once if the trial has a frame rate, and else after asking for it.
void with_frame_rate(QWidget* parent, Session& session, const std::function<void()>& then);

}  // namespace bonetrack::ui
