// A subject lives in its file, so each call reads that and gives what it holds afterwards, as JSON.
#include "libtracker/workflows/subject.h"

#include "python/bindings/request.h"

namespace bonetrack::python {
namespace {

std::string run_change(Run& run) {
  const ChangedSubject changed =
      change_subject(run.path("--input"), run.settings<SubjectSettings>(), run.job);
  return describe(changed, trial_statuses(changed.subject)).as_json();
}

std::string run_trials(Run& run) {
  const Subject subject = read_subject(run.path("--input"), run.job);
  std::map<std::string, std::string> failures;
  track_trials(subject, run.has("--only") ? run.values.at("--only") : std::vector<std::string>(), run.tools,
               [&](const SubjectTrial& trial, const std::optional<TrackRecord>&, const std::string& failure) {
                 if (failure.empty()) return;
                 failures.emplace(trial.name, failure);
                 run.job.warn(trial.name + " has failed: " + failure);
               });
  return describe({subject}, trial_statuses(subject, failures)).as_json();
}

std::filesystem::path run_project(Run& run) {
  const Subject subject = read_subject(run.path("--input"), run.job);
  return trial_snapshot(subject, find_trial(subject, run.text("--trial")), run.job)->project.file;
}

template <auto Work>
auto on_subject(Request& request, Mailbox& mailbox) {
  return run_unlocked({}, request, mailbox, Work);
}

}  // namespace

void bind_subject(nb::module_& core) {
  core.def("change_subject", &on_subject<run_change>);
  core.def("track_trials", &on_subject<run_trials>);
  core.def("trial_project", &on_subject<run_project>);
}

}  // namespace bonetrack::python
