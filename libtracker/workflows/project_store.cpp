#include "libtracker/workflows/project_store.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/input_stamps.h"

namespace bonetrack {
namespace fs = std::filesystem;
namespace {

/// For messages: a/../b becomes b, unless a is a link and so leads elsewhere.
void shorten_paths(Project& project) {
  const auto shorten = [](fs::path& path) {
    const fs::path plain = normal_path(path);
    if (std::ranges::count(path, fs::path("..")) > 0 && is_same_file(plain, path)) path = plain;
  };
  for (CameraSource& camera : project.cameras) {
    for (fs::path* path : {&camera.calibration, &camera.video, &camera.lookup_table}) shorten(*path);
  }
  for (BoneSource& bone : project.bones) {
    for (fs::path* path : {&bone.file, &bone.surface}) shorten(*path);
    if (bone.label) shorten(bone.label->file);
  }
}

}  // namespace

bool ProjectSnapshot::is_of(const fs::path& file) const {
  return is_same_file(file, project.file);
}

Project read_project(const std::filesystem::path& file, const Job& job) {
  if (is_subject_name(file))
    throw InputError(file,
                     "this is a subject; name the project of one of its trials, or use `bonetrack subject`");
  return is_project_name(file) ? parse_project(read_text(file, kMaxTableBytes), job)
                               : parse_cfg(read_text(file), job);
}

Snapshot read_snapshot(const fs::path& file, const Job& job) {
  // Asked first, so that a change during the read makes the snapshot seem old and never new.
  const std::optional<FileVersion> version = version_of(file);
  Project project = read_project(file, job);
  if (is_project_name(file)) shorten_paths(project);
  follow_inputs(project, job);
  return std::make_shared<const ProjectSnapshot>(ProjectSnapshot{std::move(project), version});
}

Snapshot update_project(const fs::path& file, const Snapshot& known,
                        const std::function<std::optional<Project>(const Snapshot& stored)>& change,
                        const Job& job) {
  check_writable(file);
  const UpdateLock lock(file);
  Snapshot stored;
  if (known && known->is_of(file) && known->version && known->is_current()) {
    stored = known;
  } else if (has_content(file)) {
    stored = read_snapshot(file, known && known->is_of(file) ? job : Job{});
  }
  std::optional<Project> project = change(stored);
  if (!project) return nullptr;
  project->file = file;
  write_file(file, format_project(*project, file));
  return std::make_shared<const ProjectSnapshot>(ProjectSnapshot{std::move(*project), version_of(file)});
}

void keep_copy(const Project& project, const std::vector<std::string>& lost_bones, const Job& job) {
  fs::path copy = fs::path(project.file).replace_extension(".old.bonetrack");
  for (int number = 2; is_present(copy); ++number)
    copy = fs::path(project.file).replace_extension(fmt::format(".old{}.bonetrack", number));
  save_project(copy, project, nullptr, {}, job);
  job.warn(fmt::format("{}: it no longer has {}, whose poses are kept in {}", project.file.string(),
                       fmt::join(lost_bones, ", "), copy.filename().string()));
}

SavedProject save_project(const fs::path& file, const Project& project, const Snapshot& base,
                          std::optional<Side> preferred, const Job& job) {
  SavedProject saved;
  const auto change = [&](const Snapshot& stored) -> std::optional<Project> {
    saved.merged = stored && base && base->is_of(file) && stored != base;
    if (!saved.merged) return project;
    MergedProject merged =
        merge_projects(base->project, project, stored->project, preferred.value_or(Side::kOurs));
    saved.conflicts = std::move(merged.conflicts);
    if (!saved.conflicts.empty() && !preferred) return std::nullopt;
    return std::move(merged.project);
  };
  saved.snapshot = update_project(file, base, change, job);
  return saved;
}

}  // namespace bonetrack
