// Project files, which several runs and windows may have open at once.
#pragma once

#include <functional>
#include <memory>

#include "libtracker/base/job.h"
#include "libtracker/platform/shared_file.h"
#include "libtracker/scene/project_merge.h"

namespace bonetrack {

/// What a .cfg or a project file held at one time. Its tracks have followed their inputs.
struct ProjectSnapshot {
  Project project{};
  std::optional<FileVersion> version{};

  [[nodiscard]] bool is_of(const std::filesystem::path& file) const;
  /// False once the file has been written by anyone else, or has gone.
  [[nodiscard]] bool is_current() const { return version_of(project.file) == version; }
};
using Snapshot = std::shared_ptr<const ProjectSnapshot>;

/// Reads a .cfg or a .bonetrack file, and none of the files that it names.
Project read_project(const std::filesystem::path& file, const Job& job);
Snapshot read_snapshot(const std::filesystem::path& file, const Job& job);

/// The only way in which a project file changes. Under a lock, `change` gets what the file holds now, or null
/// if there is none, and gives what it is to hold, or nothing to leave it alone. The file is not read if
/// `known`, which may be null, is still current; and it is not replaced if this version cannot read it.
Snapshot update_project(const std::filesystem::path& file, const Snapshot& known,
                        const std::function<std::optional<Project>(const Snapshot& stored)>& change,
                        const Job& job);

/// Saves a project that is about to lose these bones beside its file, as NAME.old.bonetrack, and says so.
void keep_copy(const Project& project, const std::vector<std::string>& lost_bones, const Job& job);

struct SavedProject {
  /// Null if conflicts kept the project from being saved. It may hold more than was given, by other programs.
  Snapshot snapshot{};
  std::vector<std::string> conflicts{};
  bool merged = false;  ///< Another program had changed the file.
};

/// Saves a project that was opened as `base`. If that is the same file, what others have saved in it since is
/// kept; where both have changed the same thing `preferred` wins, and without it nothing is written. Any
/// other file is replaced.
SavedProject save_project(const std::filesystem::path& file, const Project& project, const Snapshot& base,
                          std::optional<Side> preferred, const Job& job);

}  // namespace bonetrack
