#include "libtracker/scene/subject.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

constexpr std::size_t kLongestName = 180;

template <class Item>
std::string names_of(const std::vector<Item>& items) {
  std::string names;
  for (const Item& item : items) names += (names.empty() ? "" : ", ") + item.name;
  return names.empty() ? "none" : names;
}

}  // namespace

const SubjectRig& find_rig(const Subject& subject, const std::string& name) {
  if (subject.rigs.empty())
    throw InputError(subject.file, "it has no cameras yet; give a --calibration for each");
  if (name.empty() && subject.rigs.size() == 1) return subject.rigs.front();
  const auto found = std::ranges::find(subject.rigs, name, &SubjectRig::name);
  if (found != subject.rigs.end()) return *found;
  throw InputError(
      subject.file,
      name.empty() ? fmt::format("it has the rigs {}; say which with --rig", names_of(subject.rigs))
                   : fmt::format("no rig is called {}; it has {}", excerpt(name), names_of(subject.rigs)));
}

SubjectRig& find_rig(Subject& subject, const std::string& name) {
  return subject.rigs.at(&find_rig(std::as_const(subject), name) - subject.rigs.data());
}

const SubjectTrial& find_trial(const Subject& subject, const std::string& name) {
  const auto found = std::ranges::find(subject.trials, name, &SubjectTrial::name);
  if (found != subject.trials.end()) return *found;
  throw InputError(subject.file,
                   fmt::format("no trial is called {}; it has {}", excerpt(name), names_of(subject.trials)));
}

const SubjectTrial* trial_of_project(const Subject& subject, const std::filesystem::path& project) {
  const auto found = std::ranges::find_if(
      subject.trials, [&](const SubjectTrial& trial) { return is_same_file(trial.project, project); });
  return found == subject.trials.end() ? nullptr : &*found;
}

Project stated_project(const Subject& subject, const SubjectTrial& trial) {
  const SubjectRig& rig = find_rig(subject, trial.rig);
  if (trial.videos.size() != rig.cameras.size()) {
    throw InputError(subject.file, fmt::format("the trial {} has {} videos, and its rig has {} cameras",
                                               excerpt(trial.name), trial.videos.size(), rig.cameras.size()));
  }
  Project project{.file = trial.project,
                  .cameras = rig.cameras,
                  .bones = subject.bones,
                  .frame_rate = rig.frame_rate,
                  .pairing = rig.pairing};
  for (std::size_t index = 0; index < trial.videos.size(); ++index)
    project.cameras[index].video = trial.videos[index];
  return project;
}

bool is_trial_name(const std::string& name) {
  return as_trial_name(name) == name;
}

std::string as_trial_name(std::string wanted) {
  const auto is_forbidden = [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' ||
           std::string_view(R"(/\:*?"<>|)").find(letter) != std::string_view::npos;
  };
  std::ranges::replace_if(wanted, is_forbidden, '_');
  std::size_t end = std::min(wanted.size(), kLongestName);
  // A letter of several bytes is not cut in two.
  while (end > 0 && end < wanted.size() && (static_cast<unsigned char>(wanted[end]) & 0xC0U) == 0x80U) --end;
  const std::string name(trimmed(std::string_view(wanted).substr(0, end), ". "));
  // A study has a use of its own for these.
  if (lower_case(name) == "slurm" || lower_case(name) == "summary.csv") return name + "_trial";
  return name.empty() ? "trial" : name;
}

}  // namespace bonetrack
