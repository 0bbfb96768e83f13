// The trials of an ensemble: whose they are, and their signals and events.
#pragma once

#include "libtracker/scene/signal.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

struct EnsembleTrial {
  std::filesystem::path file{};  ///< A project, or a table with a column "frame".
  std::string subject{};
  std::string group{};
  std::filesystem::path events{};  ///< A table of them, which go before the project's own; or empty.
  std::string name{};
  /// For a front end that has the project open, in place of its file.
  std::shared_ptr<const Loaded> held{};
};

/// Each input is a project, a table, a subject, or a list of such with the columns trial, subject, group and
/// events. Those that come with no subject's name are all one subject's.
std::vector<EnsembleTrial> trials_in(const std::vector<std::filesystem::path>& inputs, RunFiles& files,
                                     const Job& job);

/// Names those that have no name. Throws InputError for one that is there twice.
void name_trials(std::vector<EnsembleTrial>& trials);

struct TrialCurves {
  std::vector<Signal> signals{};       ///< Those that it has of the ones asked for.
  std::vector<std::string> offered{};  ///< All their names, if it lacks one.
  Events events{};
  std::vector<Stamps> bones{};                                     ///< Of a project.
  std::map<std::string, std::string> angles{};                     ///< Of each of a project's joints.
  std::vector<std::pair<std::optional<Pose>, Anatomy>> anatomy{};  ///< With its axes, for each bone.
  std::optional<double> frame_rate{};
};

/// With no `names`, the usual ones of a project, and all of a table. An empty `track` is the current one.
TrialCurves read_trial_curves(const EnsembleTrial& trial, const std::vector<std::string>& names,
                              const std::string& track, double contact_threshold_mm, const Job& job);

}  // namespace bonetrack
