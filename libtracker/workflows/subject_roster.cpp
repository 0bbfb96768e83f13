#include "libtracker/workflows/subject_roster.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/files.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/recording_folder.h"
#include "libtracker/workflows/subject_starts.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

void put_trial(Subject& subject, const PairedTrial& paired, const std::string& rig_name, const Job& job) {
  const auto& [name, videos] = paired;
  if (!is_trial_name(name) || !is_file_name(name))
    throw InputError(
        fmt::format("{} cannot name a trial's file; try {}", excerpt(name), free_trial_name(name, {})));
  const auto known = std::ranges::find(subject.trials, name, &SubjectTrial::name);
  const bool is_new = known == subject.trials.end();
  const auto namesake = std::ranges::find(subject.trials, folded_name(name),
                                          [](const SubjectTrial& other) { return folded_name(other.name); });
  if (is_new && namesake != subject.trials.end()) {
    throw InputError(
        subject.file,
        fmt::format("it has a trial {}, which some disks cannot tell from {}; choose another name",
                    namesake->name, name));
  }
  const SubjectRig& rig = find_rig(subject, rig_name.empty() && !is_new ? known->rig : rig_name);
  SubjectTrial trial{name, rig.name, videos.empty() && !is_new ? known->videos : videos};
  if (trial.videos.size() != rig.cameras.size() || (!is_new && known->videos.size() != rig.cameras.size())) {
    throw InputError(fmt::format("the rig {} has {} cameras, and the trial {} must have a video for each",
                                 rig.name, rig.cameras.size(), name));
  }
  for (const fs::path& video : videos) {
    if (!is_present(video)) throw InputError(video, "no such file or folder");
    const auto is_it = [&](const fs::path& other) { return is_same_file(other, video); };
    if (std::ranges::count_if(videos, is_it) > 1)
      throw InputError(video, "it is given for two cameras; give each camera its own video");
  }
  trial.project = is_new ? place_for_project(subject, trial) : known->project;
  if (is_new && has_content(trial.project)) {
    const std::vector<double> own = offsets_of(read_project(trial.project, {}).cameras);
    if (own != offsets_of(rig.cameras))
      job.warn(fmt::format("{}: it keeps its frame offsets of {}, and the rig has {}", trial.project.string(),
                           fmt::join(own, ", "), fmt::join(offsets_of(rig.cameras), ", ")));
  }
  (is_new ? subject.trials.emplace_back() : *known) = std::move(trial);
}

}  // namespace

Subject put_trials(const fs::path& file, const std::vector<PairedTrial>& trials, const std::string& rig_name,
                   const Job& job) {
  require_subject(file);
  const auto change = [&](SubjectEdit& edit) {
    for (const PairedTrial& trial : trials) put_trial(edit.subject, trial, rig_name, job);
  };
  return update_subject(file, change, job);
}

Subject drop_trials(const fs::path& file, const std::vector<std::string>& names, const Job& job) {
  require_subject(file);
  const auto change = [&](SubjectEdit& edit) {
    for (const std::string& name : names)
      std::erase(edit.subject.trials, SubjectTrial(find_trial(edit.subject, name)));
  };
  return update_subject(file, change, job);
}

}  // namespace bonetrack
