#include "libtracker/workflows/subject_store.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/bone_succession.h"
#include "libtracker/workflows/camera_order.h"
#include "libtracker/workflows/input_stamps.h"
#include "libtracker/workflows/restated_cameras.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

Project followed(const Project& project, const Project& before, const Project& after,
                 const BoneOrigins& origins, const Job& job) {
  FollowedProject result = follow_subject(project, before, after, origins,
                                          trace_bones(before.bones, project.bones, {.stop = job.stop}));
  if (!result.lost_bones.empty()) keep_copy(project, result.lost_bones, job);
  follow_inputs(result.project, job);
  return std::move(result.project);
}

void make_project(const Subject& subject, const SubjectTrial& trial, const Job& job) {
  make_folder(trial.project.parent_path());
  const auto make = [&](const Snapshot& stored) -> std::optional<Project> {
    if (stored) return std::nullopt;
    Project project = stated_project(subject, trial);
    follow_inputs(project, job);
    return project;
  };
  update_project(trial.project, nullptr, make, job);
}

/// Its frame offsets and its tracks stay.
Project as_stated(const Project& own, Project stated, const Job& job) {
  const Project before{
      .cameras = own.cameras, .bones = own.bones, .frame_rate = own.frame_rate, .pairing = own.pairing};
  for (std::size_t index = 0; index < std::min(own.cameras.size(), stated.cameras.size()); ++index)
    stated.cameras[index].frame_offset = own.cameras[index].frame_offset;
  return followed(own, before, stated, trace_bones(stated.bones, own.bones, job), job);
}

/// For a project that was no trial until now, and so has missed the subject's changes.
void take_up(const Project& stated, const Job& job) {
  const auto change = [&](const Snapshot& stored) -> std::optional<Project> {
    const auto parts = stored ? own_settings(stored->project, stated) : std::vector<std::string>();
    if (parts.empty()) return std::nullopt;
    job.warn(fmt::format("{}: it differed from the subject in {}, and now follows it", stated.file.string(),
                         fmt::join(parts, ", ")));
    return as_stated(stored->project, stated, job);
  };
  update_project(stated.file, nullptr, change, job);
}

/// Once for a change, if it gives a trial videos whose names contradict those of the calibrations.
void warn_of_crossed_names(const Subject& old, const Subject& subject, const Job& job) {
  for (const SubjectTrial& trial : subject.trials) {
    const std::string now = crossed_names(find_rig(subject, trial.rig), trial.videos);
    if (now.empty()) continue;
    const SubjectTrial* was = trial_of_project(old, trial.project);
    if (was == nullptr || crossed_names(find_rig(old, was->rig), was->videos).empty()) return job.warn(now);
  }
}

void carry_to_trial(const Subject& old, const SubjectEdit& edit, const SubjectTrial& trial, const Job& job) {
  if (!has_content(trial.project)) return make_project(edit.subject, trial, job);
  const SubjectTrial* was = trial_of_project(old, trial.project);
  if (was == nullptr) return take_up(stated_project(edit.subject, trial), job);
  const Project before = stated_project(old, *was);
  const Project after = stated_project(edit.subject, trial);
  if (before == after) return;
  const auto change = [&](const Snapshot& stored) -> std::optional<Project> {
    if (!stored) return std::nullopt;
    if (edit.states_correction) return with_restated_cameras(stored->project, before.cameras, after.cameras);
    return followed(stored->project, before, after,
                    edit.origins.value_or(origins_of(after.bones, before.bones)), job);
  };
  update_project(trial.project, nullptr, change, job);
}

void check_subject_name(const fs::path& file) {
  if (!is_subject_name(file))
    throw InputError(file, fmt::format("a subject's name ends in {}", kSubjectExtension));
}

}  // namespace

Subject read_subject(const fs::path& file, const Job& job) {
  check_subject_name(file);
  return parse_subject(read_text(absolute_path(file), kMaxTableBytes), job);
}

Subject update_subject(const fs::path& file, const std::function<void(SubjectEdit&)>& edit, const Job& job) {
  check_subject_name(file);
  check_writable(file);
  const UpdateLock lock(file);
  const Subject old = has_content(file) ? read_subject(file, job) : Subject{.file = absolute_path(file)};
  SubjectEdit changed{old};
  edit(changed);
  const std::string text = format_subject(changed.subject, old.file);
  warn_of_crossed_names(old, changed.subject, job);
  // The subject comes last, so that a change that is cut off can be made again.
  for (const SubjectTrial& trial : changed.subject.trials) {
    try {
      carry_to_trial(old, changed, trial, job);
    } catch (const InputError& error) {
      job.warn(fmt::format("the trial {} has not followed the subject: {}", trial.name, error.what()));
    }
  }
  write_file(file, text);
  return parse_subject({old.file, text}, {});
}

Snapshot trial_snapshot(const Subject& subject, const SubjectTrial& trial, const Job& job) {
  if (!has_content(trial.project)) make_project(subject, trial, job);
  return read_snapshot(trial.project, job);
}

fs::path place_for_project(const Subject& subject, const SubjectTrial& trial) {
  const fs::path folder = fs::path(subject.file).replace_extension() += "_trials";
  const auto is_its_own = [&](const fs::path& file) {
    try {
      return std::ranges::equal(read_project(file, {}).cameras, trial.videos, is_same_file,
                                &CameraSource::video);
    } catch (const InputError&) {
      return false;
    }
  };
  for (int number = 1;; ++number) {
    fs::path file = folder / path_from_utf8(fmt::format("{}{}.bonetrack", trial.name,
                                                        number == 1 ? "" : fmt::format("_{}", number)));
    if (trial_of_project(subject, file) == nullptr && (!is_present(file) || is_its_own(file))) return file;
  }
}

void reset_trial(const Subject& subject, const std::string& trial, const Job& job) {
  const Project stated = stated_project(subject, find_trial(subject, trial));
  const auto change = [&](const Snapshot& stored) -> std::optional<Project> {
    if (!stored) return std::nullopt;
    return as_stated(stored->project, stated, job);
  };
  if (has_content(stated.file)) update_project(stated.file, nullptr, change, job);
}

void require_subject(const fs::path& file) {
  if (!has_content(file))
    throw InputError(file, "no such subject; make it with its bones and calibrations first");
}

}  // namespace bonetrack
