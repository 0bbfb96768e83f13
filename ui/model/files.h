#pragma once

// Opening trials, off the document's thread.

#include "ui/model/session.h"

namespace bonetrack::ui {

struct OpenRequest {
  /// Gives the project and its snapshot, on the job thread.
  std::function<Loaded(const Job&)> read{};
  bool saved = true;
  /// Called once the document holds it.
  std::function<void()> then{};
};

/// A project whose files are missing is opened without them, so that its tracks stay within reach.
void open_document(Session& session, const OpenRequest& request);
/// A project, or a .cfg with what SlicerAutoscoperM keeps beside it.
Loaded read_trial_file(const std::filesystem::path& file, const Job& job);
/// Makes a synthetic trial in `folder`, unless it is there, with the true poses as a second track.
Loaded read_demo(const std::filesystem::path& folder, const Job& job);
/// A copy of unsaved work on `original`, which is its base only if it `is_unchanged` since.
Loaded read_recovered(const std::filesystem::path& copy, const std::filesystem::path& original,
                      bool is_unchanged, const Job& job);
/// Starts a task that adds the poses of a file to the open trial, beside those that it has.
void show_poses(Session& session, const std::filesystem::path& file);
/// Starts a task that looks for the missing files under `folder`, and loads them.
void relink_trial(Session& session, const std::filesystem::path& folder);

}  // namespace bonetrack::ui
