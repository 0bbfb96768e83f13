#include "libtracker/workflows/subject.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/camera_order.h"
#include "libtracker/workflows/coordinate_system_file.h"
#include "libtracker/workflows/selection.h"
#include "libtracker/workflows/subject_roster.h"
#include "libtracker/workflows/subject_starts.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// The options of `new` that say what bones and cameras are.
void declare_sources(OptionTable& table, CreateSettings& settings) {
  const std::map<std::string, std::string> reworded{
      {"--from", "Take the bones and cameras of this .cfg or project, which also becomes a trial"},
      {"--calibration", "A camera's calibration; once for each camera of the rig"},
      {"--video", "With --trial: a camera's video; once for each"},
      {"--labels", "The CT's label map, or a folder of masks; alone, a corrected one for the subject's CT"}};
  PoseFileSettings reading;
  const OptionTable of_poses = table_of(reading);
  CaptureSettings capture;
  const OptionTable of_capture = table_of(capture);
  const auto inner = std::make_shared<OptionTable>(table_of(settings));
  for (Option option : inner->options()) {
    const std::string key = option.key();
    if (key == "--poses" || key == "--force" || key == "--filters" || of_poses.has(key) ||
        of_capture.has(key))
      continue;
    if (reworded.contains(key)) option.help = reworded.at(key);
    table.add(
        std::move(option), [inner, key] { return inner->values(key); },
        [inner, key](const OptionTable::Values& values) { inner->set(key, values); });
  }
}

bool changes_setup(SubjectSetup setup) {
  setup.sources.from.clear();
  setup.sources.videos.clear();
  CreateSettings nothing;
  const OptionTable given = table_of(setup.sources);
  const OptionTable usual = table_of(nothing);
  const auto is_given = [&](const Option& option) {
    return given.values(option.key()) != usual.values(option.key());
  };
  return !setup.dropped_bones.empty() || !setup.coordinate_systems.empty() ||
         std::ranges::any_of(given.options(), is_given);
}

void check_flags(const SubjectSettings& settings) {
  if (!settings.setup.sources.videos.empty() && !settings.trial)
    throw InputError("--video goes with --trial NAME; a folder of trials is given with --recordings");
  if (settings.recordings.empty() && (settings.camera_words || settings.dry_run))
    throw InputError(fmt::format("{} goes with --recordings", settings.dry_run ? "--dry-run" : "--cameras"));
  if (!settings.recordings.empty() && !is_folder(settings.recordings))
    throw InputError(settings.recordings, "no such folder; name the one that holds the recordings");
}

/// As it will be once the settings are carried out.
SubjectRig rig_of_recordings(const Subject& subject, const SubjectSettings& settings) {
  const CreateSettings& sources = settings.setup.sources;
  if (sources.calibrations.empty() && sources.from.empty()) return find_rig(subject, settings.setup.rig);
  SubjectRig rig{settings.setup.rig.empty() && subject.rigs.size() == 1 ? subject.rigs.front().name
                                                                        : settings.setup.rig};
  for (const fs::path& file : sources.calibrations) rig.cameras.push_back({.calibration = file});
  if (rig.cameras.empty()) rig.cameras = read_project(sources.from, {}).cameras;
  return rig;
}

/// Takes those of `dropped` that it leaves out off that list.
FolderPairing paired(const Subject& subject, const SubjectSettings& settings,
                     std::vector<std::string>& dropped, const Job& job) {
  const SubjectRig rig = rig_of_recordings(subject, settings);
  FolderPairing pairing = pair_folder(
      settings.recordings, subject, rig,
      settings.camera_words ? split_list(*settings.camera_words) : std::vector<std::string>(), job);
  std::erase_if(pairing.trials, [&](const PairedTrial& trial) {
    return std::ranges::count(subject.trials, trial.name, &SubjectTrial::name) == 0 &&
           std::erase(dropped, trial.name) > 0;
  });
  for (const std::string& note : pairing.notes) job.warn(note);
  // Adding them gives this warning.
  if (settings.dry_run && !pairing.trials.empty()) {
    if (const std::string crossed = crossed_names(rig, pairing.trials.front().videos); !crossed.empty())
      job.warn(crossed);
  }
  for (const std::string& name : dropped) find_trial(subject, name);
  for (const auto& [path, reason] : pairing.unpaired)
    job.warn(fmt::format("{}: {}, so it is in no trial", path.string(), reason));
  if (!pairing.likely_words.empty()) {
    job.warn(fmt::format("if {} name the cameras, say so in their order with --cameras {}",
                         fmt::join(pairing.likely_words, " and "), fmt::join(pairing.likely_words, ",")));
  }
  if (pairing.trials.empty() && pairing.unpaired.empty() && pairing.known_recordings == 0)
    job.warn(fmt::format("{}: it holds no recordings to add", settings.recordings.string()));
  return pairing;
}

bool adds_trials(const Subject& subject, const SubjectSettings& settings, const Job& job) {
  if (settings.trial && std::ranges::count(subject.trials, *settings.trial, &SubjectTrial::name) == 0)
    return true;
  if (settings.recordings.empty()) return false;
  std::vector<std::string> dropped = settings.dropped_trials;
  const FolderPairing pairing = paired(subject, settings, dropped, {.stop = job.stop});
  return std::ssize(pairing.trials) > pairing.reordered_trials;
}

Subject arranged(const Subject& subject, const std::string& text, const Job& job) {
  if (text == "none" && std::ranges::count(subject.trials, text, &SubjectTrial::name) == 0)
    return clear_arrangement(subject.file, job);
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) return save_arrangement(subject.file, text, {}, job);
  const double frame = parse_number(text.substr(colon + 1)).value_or(-1);
  if (!(frame >= 0 && frame < kMaxFrames) || frame != std::floor(frame))
    throw InputError(fmt::format("--arrangement-from {}: give a trial and a frame, as in stand:0", text));
  return save_arrangement(subject.file, text.substr(0, colon), static_cast<int>(frame), job);
}

std::vector<Facts> paths_as_facts(const std::vector<fs::path>& paths) {
  std::vector<Facts> facts;
  for (const fs::path& path : paths) facts.emplace_back().text("video", utf8_from_path(path));
  return facts;
}

Facts describe(const SubjectTrial& trial, const TrialStatus& status) {
  std::vector<Facts> own;
  for (const std::string& part : status.own_settings) own.emplace_back().text("of", part);
  return Facts()
      .text("name", trial.name)
      .text("rig", trial.rig)
      .text("project", utf8_from_path(trial.project))
      .list("cameras", paths_as_facts(trial.videos))
      .text("state", name_of(status.state))
      .text("message", status.message)
      .number("frames", status.frames)
      .number("poses", status.poses)
      .number("suspect_poses", status.suspect_poses)
      .list("own_settings", own);
}

}  // namespace

void declare(OptionTable& table, SubjectSettings& settings) {
  const auto add = [&](auto& member, const char* name, const char* value_name, const char* help) {
    table.add(member, {.name = name, .help = help, .value_name = value_name});
  };
  add(settings.recordings, "--recordings", "DIR", "Add the trials whose recordings are in this folder");
  add(settings.camera_words, "--cameras", "a,b",
      "The word for each camera in the recordings' names, in the order of the calibrations");
  add(settings.dry_run, "--dry-run", "", "Only show how the recordings would be paired");
  add(settings.trial, "--trial", "NAME", "Add this trial, or give it other videos or another rig");
  add(settings.dropped_trials, "--drop-trial", "NAME", "Leave this trial out; its project stays on the disk");
  add(settings.reset_trials, "--reset-trial", "NAME",
      "Give this trial the subject's settings in place of its own");
  add(settings.setup.rig, "--rig", "NAME",
      "The rig that is meant, if there are several; a new name makes one");
  add(settings.setup.dropped_bones, "--drop-bone", "BONE",
      "Take this bone out of the subject and its trials");
  add(settings.setup.coordinate_systems, "--coordinate-system", "BONE=AXES",
      "Store a bone's coordinate system: inertia, a file of a matrix or three landmarks, or bone for none");
  table.add(settings.setup.landmark_axes, landmark_axes_option());
  add(settings.arrangement_from, "--arrangement-from", "TRIAL[:FRAME]",
      "Start every trial with the bones arranged as in this one; none for as in the CT");
  add(settings.correction_from, "--correction-from", "TRIAL",
      "Start every trial of its rig with the cameras corrected as in this one");
  declare_sources(table, settings.setup.sources);
}

Option only_option() {
  return {.name = "--only",
          .help = "Track only this trial; once for each",
          .value_name = "NAME",
          .repeated = true};
}

ChangedSubject change_subject(const fs::path& file, const SubjectSettings& settings, const Job& job) {
  check_flags(settings);
  const SubjectSetup& setup = settings.setup;
  const bool is_made = !has_content(file) && (!setup.sources.from.empty() || changes_setup(setup));
  if (!is_made && !is_present(file))
    throw InputError(file,
                     "no such subject; check the path, or make it by giving its bones and calibrations");
  ChangedSubject changed{is_made ? Subject{.file = absolute_path(file)} : read_subject(file, job)};
  Subject& subject = changed.subject;
  std::vector<std::string> dropped = settings.dropped_trials;
  if (settings.dry_run) {
    changed.pairing = paired(subject, settings, dropped, job);
    return changed;
  }
  const bool had_trials = !subject.trials.empty();
  if (!setup.sources.from.empty()) {
    RunFiles files;
    const Loaded source = open_trial(absolute_path(setup.sources.from),
                                     {.need = Need::kBones, .slicer_files = true}, files, job);
    subject = take_setup(file, source.project, setup.rig, "", job);
  }
  if (changes_setup(setup)) {
    SubjectSetup whole = setup;
    whole.comes_with_trials = had_trials && setup.rig.empty() && adds_trials(subject, settings, job);
    subject = set_up_subject(file, whole, job);
  }
  if (settings.trial) subject = put_trials(file, {{*settings.trial, setup.sources.videos}}, setup.rig, job);
  if (!settings.recordings.empty()) {
    changed.pairing = paired(subject, settings, dropped, job);
    if (!changed.pairing->trials.empty()) subject = put_trials(file, changed.pairing->trials, setup.rig, job);
  }
  if (!dropped.empty()) subject = drop_trials(file, dropped, job);
  for (const std::string& name : settings.reset_trials) reset_trial(subject, name, job);
  if (settings.arrangement_from) subject = arranged(subject, *settings.arrangement_from, job);
  if (settings.correction_from) subject = save_correction(file, *settings.correction_from, job);
  return changed;
}

std::vector<TrialStatus> trial_statuses(const Subject& subject,
                                        const std::map<std::string, std::string>& failures) {
  std::vector<TrialStatus> statuses;
  for (const SubjectTrial& trial : subject.trials) {
    TrialStatus& status = statuses.emplace_back(trial_status(subject, trial));
    if (!failures.contains(trial.name)) continue;
    status.state = TrialState::kFailed;
    status.message = failures.at(trial.name);
  }
  return statuses;
}

Facts describe(const ChangedSubject& changed, const std::vector<TrialStatus>& statuses) {
  const Subject& subject = changed.subject;
  std::vector<Facts> bones;
  for (const BoneSource& bone : subject.bones) {
    bones.emplace_back()
        .text("name", bone.name)
        .text("file", utf8_from_path(bone.file))
        .flag("has_arrangement", bone.arrangement.has_value())
        .flag("has_coordinate_system", bone.coordinate_system.has_value());
  }
  std::vector<Facts> rigs;
  for (const SubjectRig& rig : subject.rigs) {
    std::vector<Facts> cameras;
    for (const CameraSource& camera : rig.cameras) {
      cameras.emplace_back()
          .text("calibration", utf8_from_path(camera.calibration))
          .number("frame_offset", camera.frame_offset)
          .numbers("move", {camera.move.begin(), camera.move.end()});
    }
    rigs.emplace_back().text("name", rig.name).list("cameras", cameras);
  }
  std::vector<Facts> trials;
  for (std::size_t index = 0; index < subject.trials.size(); ++index)
    trials.push_back(describe(subject.trials[index], statuses.at(index)));
  Facts facts =
      Facts().text("kind", "subject").list("bones", bones).list("rigs", rigs).list("trials", trials);
  if (!changed.pairing) return facts;
  std::vector<Facts> paired;
  for (const auto& [name, videos] : changed.pairing->trials)
    paired.emplace_back().text("name", name).list("cameras", paths_as_facts(videos));
  std::vector<Facts> unpaired;
  for (const auto& [path, reason] : changed.pairing->unpaired)
    unpaired.emplace_back().text("video", utf8_from_path(path)).text("reason", reason);
  return facts.list("paired", paired).list("unpaired", unpaired);
}

}  // namespace bonetrack
