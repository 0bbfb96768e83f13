#include "ui/model/setup_check.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/workflows/check.h"
#include "libtracker/workflows/create.h"
#include "libtracker/workflows/remedy.h"
#include "libtracker/workflows/track.h"

namespace bonetrack::ui {
namespace {

/// `checked` is the project that the finding is of.
void apply_remedy(Session& session, const Finding& finding, const Project& checked) {
  const Project project = session.document.project();
  if (project.cameras != checked.cameras ||
      !std::ranges::equal(project.bones, checked.bones, {}, &BoneSource::file, &BoneSource::file))
    throw InputError("The trial has changed since; check its set-up again.");
  const auto loaded = std::make_shared<Loaded>();
  Task task{.title = "Mending"};
  task.work = [loaded, project, finding](const Tools& tools) {
    loaded->project = with_remedy(project, finding, tools.job);
    loaded->trial = load_changed(loaded->project, tools.job);
  };
  task.done = [&session, loaded, revision = session.document.revision()](const Outcome& outcome) {
    if (!outcome.succeeded()) return;
    if (session.document.revision() != revision) {
      session.hint("The trial was edited meanwhile, so the remedy is not applied.");
      return;
    }
    session.document.change_trial("Apply Remedy", *loaded);
    session.hint("The trial is mended; track it again.");
  };
  session.start(std::move(task));
}

}  // namespace

void check_setup(Session& session) {
  const Document& document = session.document;
  const auto findings = std::make_shared<std::vector<Finding>>();
  const TrackOptions options{.start =
                                 trusted_keys(document.content().track(), {}).poses(document.frame_count())};
  Task task{.title = "Checking the set-up"};
  task.work = [findings, options, loaded = Loaded{document.project(), document.trial()}](const Tools& tools) {
    *findings = bonetrack::check_setup(tools.device(), loaded, options, tools.job);
  };
  task.done = [&session, findings](const Outcome& outcome) {
    if (outcome.succeeded() && findings->empty())
      session.say({Notice::Level::kAdvice, "No mistake was found in the set-up."});
    tell_of_findings(session, *findings);
  };
  session.start(std::move(task));
}

void tell_of_findings(Session& session, const std::vector<Finding>& findings) {
  if (findings.empty()) return;
  Notice notice{Notice::Level::kWarning};
  for (const Finding& finding : findings) {
    notice.text += (notice.text.empty() ? "" : "\n") +
                   as_sentence(finding.change.empty() ? finding.text() : finding.seen) + ".";
    if (finding.change.empty()) continue;
    notice.offer = "Apply Remedy";
    notice.accept = [&session, finding, checked = session.document.project()] {
      session.attempt([&] { apply_remedy(session, finding, checked); });
    };
  }
  session.say(notice);
}

}  // namespace bonetrack::ui
