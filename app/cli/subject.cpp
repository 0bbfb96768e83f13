#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/rows.h"
#include "app/cli/inputs.h"
#include "libtracker/base/error.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/subject.h"

namespace bonetrack::cli {
namespace {

std::string pairing_text(const FolderPairing& pairing, bool is_added) {
  if (pairing.trials.empty()) return "No new trials\n";
  Rows rows{{"trial"}};
  for (std::size_t camera = 0; camera < pairing.trials.front().videos.size(); ++camera)
    rows.front().push_back(fmt::format("camera {}", camera));
  for (const auto& [name, videos] : pairing.trials) {
    rows.push_back({name});
    for (const std::filesystem::path& video : videos) rows.back().push_back(pairing.short_name(video));
  }
  if (pairing.reordered_trials > 0)
    return (is_added ? "Paired anew:\n" : "Would pair anew:\n") + aligned(rows);
  return (is_added ? "Added:\n" : "Would add:\n") + aligned(rows);
}

std::string remark(const TrialStatus& status) {
  std::string text = status.message;
  if (text.empty()) {
    text = status.poses == 0 ? fmt::format("{} frames", status.frames)
                             : fmt::format("{} of {} poses suspect", status.suspect_poses, status.poses);
  }
  const std::string remarks = remarks_on(status);
  return remarks.empty() ? text : text + "; " + remarks;
}

std::string subject_text(const Subject& subject, const std::vector<TrialStatus>& statuses) {
  Rows bones;
  for (const BoneSource& bone : subject.bones)
    bones.push_back({bone.name, bone.file.filename().string(), bone.arrangement ? "arranged" : "",
                     bone.coordinate_system ? "coordinate system" : ""});
  Rows rigs;
  for (const SubjectRig& rig : subject.rigs) {
    rigs.push_back({rig.name});
    for (const CameraSource& camera : rig.cameras) {
      rigs.back().push_back(
          camera.calibration.filename().string() + (camera.move == SixNumbers{} ? "" : ", corrected") +
          (camera.frame_offset == 0 ? "" : fmt::format(", frame offset {}", camera.frame_offset)));
    }
  }
  Rows trials;
  for (const SubjectTrial& trial : subject.trials) {
    const TrialStatus& status = statuses.at(trials.size());
    trials.push_back({trial.name, trial.rig, name_of(status.state), remark(status)});
  }
  return fmt::format("Bones:\n{}Rigs:\n{}Trials:\n{}", aligned(bones), aligned(rigs), aligned(trials));
}

void check_flags(const Arguments& arguments) {
  for (const char* flag : {"--only", "--report"}) {
    if (arguments.has(flag) && !arguments.has("--track-trials"))
      throw InputError(fmt::format("{} goes with --track-trials", flag));
  }
  if (arguments.has("--track-trials") && arguments.has("--dry-run"))
    throw InputError("give --dry-run or --track-trials, not both");
  if (arguments.has("--report") && arguments.texts("--only").size() != 1)
    throw InputError("--report is of one trial; name it with --only");
}

/// Returns why each trial failed that did.
std::map<std::string, std::string> track_all(const Arguments& arguments, const Subject& subject) {
  const std::filesystem::path report = given_path(arguments, "--report");
  if (!report.empty()) {
    RunFiles files;
    files.add_inputs(stated_project(subject, find_trial(subject, arguments.text("--only"))));
    files.claim_output(report);
  }
  std::map<std::string, std::string> failures;
  TerminalTools run(arguments, "Tracking");
  track_trials(
      subject, arguments.texts("--only"), run.tools,
      [&](const SubjectTrial& trial, const std::optional<TrackRecord>& record, const std::string& failure) {
        if (!failure.empty()) failures.emplace(trial.name, failure);
        if (record && !report.empty()) write_file(report, format_record(*record));
        if (record || !failure.empty())
          run.terminal.note(trial.name + (failure.empty() ? ": tracked" : ": failed: " + failure));
      });
  run.finish("the finished trials are kept; run it again for the others");
  return failures;
}

void run_subject(const Arguments& arguments) {
  check_flags(arguments);
  const auto settings = settings_of<SubjectSettings>(arguments);
  const ChangedSubject changed = change_subject(arguments.path("SUBJECT"), settings, warnings_job());
  const bool as_json = arguments.has("--json");
  if (changed.pairing && !as_json) fmt::print("{}", pairing_text(*changed.pairing, !settings.dry_run));
  if (settings.dry_run && !as_json) return;
  std::fflush(stdout);

  std::map<std::string, std::string> failures;
  if (arguments.has("--track-trials")) failures = track_all(arguments, changed.subject);
  // A task of a study has no need to open every other trial.
  Subject shown = changed.subject;
  std::erase_if(shown.trials, [only = arguments.texts("--only")](const SubjectTrial& trial) {
    return !only.empty() && std::ranges::count(only, trial.name) == 0;
  });
  const std::vector<TrialStatus> statuses = trial_statuses(shown, failures);
  fmt::print("{}", as_json ? describe({shown, changed.pairing}, statuses).as_json() + '\n'
                           : subject_text(shown, statuses));
  if (failures.empty()) return;
  throw InputError(shown.trials.size() == 1
                       ? failures.begin()->second
                       : fmt::format("{} of {} trials failed; run it again once the causes are mended",
                                     failures.size(), shown.trials.size()));
}

}  // namespace

Command subject_command() {
  return {
      .name = "subject",
      .summary = "Make or change a subject: its bones, its rigs and its trials",
      .details =
          "With no flag it shows each trial's state. Each trial has a project in NAME_trials, which follows\n"
          "every change that is made here. docs/subjects.md has the steps.",
      .options =
          with_device_options(joined({{{.name = "SUBJECT",
                                        .kind = Kind::kPath,
                                        .help = "A .subject file, which is made if need be",
                                        .required = true},
                                       {.name = "--track-trials",
                                        .kind = Kind::kFlag,
                                        .help = "Track each trial that is not finished, into its project"},
                                       only_option(),
                                       {.name = "--report",
                                        .kind = Kind::kPath,
                                        .help = "With one --only: the report of its run, if it needs one",
                                        .value_name = "F.json"},
                                       json_option()},
                                      options_of<SubjectSettings>()})),
      .run = run_subject};
}

}  // namespace bonetrack::cli
