#include "libtracker/workflows/open.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/format_1_frames.h"
#include "libtracker/workflows/input_stamps.h"
#include "libtracker/workflows/project_edits.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

void warn_of_mismatched_videos(const Project& project, const Trial& trial, const Job& job) {
  std::vector<int> lengths;
  for (std::size_t index = 0; index < trial.views.size(); ++index) {
    const Video& video = *trial.views[index].video;
    lengths.push_back(video.frame_count());
    for (std::size_t other = 0; other < index; ++other) {
      if (is_same_file(project.cameras[index].video, project.cameras[other].video)) {
        job.warn(fmt::format("cameras {} and {} have the same video, {}", other, index,
                             project.cameras[index].video.string()));
      }
    }
    const std::optional<double> first_rate = trial.views.front().video->frame_rate();
    const std::optional<double> rate = video.frame_rate();
    if (rate && first_rate && std::abs(*rate / *first_rate - 1) > 1e-3) {
      job.warn(fmt::format(
          "camera 0 has {:g} frames a second and camera {} has {:g}; frames are paired one to one",
          *first_rate, index, *rate));
    }
  }
  if (std::ranges::count(lengths, trial.frame_count()) != std::ssize(lengths)) {
    job.warn(fmt::format("the videos differ in length ({} frames); the first {} of each are paired in order",
                         fmt::join(lengths, ", "), trial.frame_count()));
  }
}

void check_files_are_there(const Project& project) {
  if (const std::vector<std::filesystem::path> missing = missing_files(project); !missing.empty()) {
    std::string names;
    for (const auto& path : missing) names += fmt::format("{}{}", names.empty() ? "" : ", ", path.string());
    throw InputError(project.file,
                     fmt::format("no such file or folder: {}; correct the path, or say where the "
                                 "files went with --relink FOLDER",
                                 names));
  }
}

}  // namespace

void declare(OptionTable& table, TrialSettings& settings) {
  table.add(settings.calibration_unit,
            {.name = "--calibration-unit",
             .help = "The unit of the calibrations (default mm, or what the project says)",
             .choices = {"mm", "cm"}});
  table.add(settings.frame_rate,
            {.name = "--frame-rate",
             .help = "The frame rate in Hz, in place of what the videos or the project say",
             .least = 1e-3,
             .greatest = 1e7});
  table.add(
      settings.relink,
      {.name = "--relink", .help = "Look for the trial's missing files in this folder", .value_name = "DIR"});
  table.add(settings.pairing,
            {.name = "--pairing",
             .help = "How the cameras' images make frames (default: what the project says, or "
                     "auto, which keeps gaps and heeds a trigger)",
             .choices = {kPairingNames.begin(), kPairingNames.end()}});
  declare(table, settings.bone_files);
}

void declare(OptionTable& table, FilterFiles& settings) {
  table.add(settings.filters,
            {.name = "--filters",
             .help = "Filters for the classic costs: once for all cameras, or once for each",
             .value_name = "F.vie"});
  table.add(settings.background_threshold,
            {.name = "--background-threshold",
             .help = "The classic costs leave out pixels that never get this bright",
             .least = 0,
             .greatest = 1});
}

void apply(const TrialSettings& settings, Project& project, RunFiles& files, const Job& job) {
  if (settings.frame_rate) project.frame_rate = settings.frame_rate;
  if (!settings.calibration_unit && settings.relink.empty() && !settings.pairing &&
      settings.bone_files == BoneFileSettings{})
    return;
  if (settings.pairing) project.pairing = pairing_named(settings.pairing);
  for (CameraSource& camera : project.cameras) {
    if (settings.calibration_unit) camera.calibration_unit = length_unit(settings.calibration_unit);
  }
  if (!settings.relink.empty()) relink(project, settings.relink, job);
  for (BoneSource& bone : project.bones) apply(settings.bone_files, bone);
  files.add_inputs(project);
  follow_inputs(project, job);
}

void apply(const FilterFiles& settings, Project& project, RunFiles& files) {
  const std::vector<std::filesystem::path>& given = settings.filters;
  if (given.size() > 1 && given.size() != project.cameras.size()) {
    throw InputError(fmt::format("--filters is given {} times for {} cameras; give it once, or once for each",
                                 given.size(), project.cameras.size()));
  }
  for (std::size_t index = 0; !given.empty() && index < project.cameras.size(); ++index) {
    FilterSettings& filters = project.cameras[index].filters;
    filters = read_filters(given[index % given.size()], filters);
    files.add_input(given[index % given.size()], "a file of --filters");
  }
  if (settings.background_threshold) project.background_threshold = settings.background_threshold;
}

int Loaded::frame_count(const NamedTrack& track) const {
  return has_videos() ? trial.frame_count() : std::max(track.frame_count(), 1);
}

int Loaded::frame_count() const {
  int count = frame_count({});
  // A project's file does not keep the empty frames after the last pose.
  for (const NamedTrack& track : project.tracks) {
    if (!has_videos() && track.has_keys()) count = std::max(count, posed_range(track.poses()).second + 1);
  }
  return count;
}

std::optional<double> Loaded::frame_rate() const {
  return project.frame_rate ? project.frame_rate : frame_rate_of(trial);
}

double Loaded::required_frame_rate() const {
  if (const std::optional<double> rate = frame_rate()) return *rate;
  throw InputError("nothing states the frame rate of the recording; give it with --frame-rate");
}

void Loaded::require_shapes(const std::string& purpose) const {
  if (!has_shapes())
    throw InputError(purpose + " needs the bones; name the trial, and give the poses with --poses");
}

void Loaded::require_videos(const std::string& purpose) const {
  require_shapes(purpose);
  if (has_videos()) return;
  check_files_are_there(project);
  throw InputError(project.file,
                   purpose + (project.cameras.empty() ? " needs videos, and the project has no cameras"
                                                      : " needs the videos"));
}

void Loaded::warn_of_playback_rate(const Job& job) const {
  if (!project.frame_rate) bonetrack::warn_of_playback_rate(trial.views, job);
}

void Loaded::warn_of_unknown_centres(const Job& job) const {
  if (!has_shapes())
    job.warn("without the trial the bones' centres are unknown, so each bone's own origin stands in");
}

Loaded open_trial(const std::filesystem::path& file, const Opening& opening, RunFiles& files,
                  const Job& job) {
  const auto state = [&](Project& project) { project.pairing = pairing_named(opening.trial.pairing); };
  Loaded loaded{.snapshot = opening.trial.pairing ? snapshot_as_stated(file, state, files, job)
                                                  : files.project(file, job)};
  loaded.project = loaded.snapshot->project;
  apply(opening.trial, loaded.project, files, job);
  if (opening.slicer_files && !is_project_name(file)) load_slicer_files(loaded.project, job);
  apply(opening.filters, loaded.project, files);
  if (opening.need == Need::kEverything && loaded.project.cameras.empty())
    throw InputError(file, "this needs videos, and the project has no cameras");
  if (!job.stopped()) loaded.trial = load_trial(loaded.project, job, opening.need);
  return loaded;
}

void save_in_place(const Loaded& loaded, const Job& job) {
  const std::filesystem::path& file = loaded.project.file;
  if (!is_project_name(file))
    throw InputError(
        file, "only a project can hold this; make one with `bonetrack new --from TRIAL -o TRIAL.bonetrack`");
  if (const SavedProject saved = save_project(file, loaded.project, loaded.snapshot, {}, job);
      !saved.snapshot)
    throw InputError(file, "another program has just changed " + saved.conflicts.front() +
                               "; nothing is written, so run this again");
}

Loaded loaded_from(Trial trial) {
  Loaded loaded{.trial = std::move(trial)};
  for (const Bone& bone : loaded.trial.bones) loaded.project.bones.push_back({.name = bone.name});
  return loaded;
}

Pairing pairing_named(const std::optional<std::string>& name) {
  if (name == "position") return Pairing::kPosition;
  return name == "number" ? Pairing::kNumber : Pairing::kAuto;
}

LengthUnit length_unit(const std::optional<std::string>& name) {
  return name == "cm" ? LengthUnit::kCentimetre : LengthUnit::kMillimetre;
}

Trial load_trial(const Project& project, const Job& job, Need need) {
  if (need == Need::kProject || (need == Need::kWhatIsThere && !missing_files(project).empty())) {
    Trial names;
    for (const BoneSource& bone : project.bones) names.bones.push_back({.name = bone.name});
    return names;
  }
  if (need == Need::kBones && !std::ranges::all_of(project.cameras, is_present, &CameraSource::video))
    return {.bones = load_bones(project.bones, job)};
  check_files_are_there(project);
  if (project.cameras.empty()) return {.bones = load_bones(project.bones, job)};
  Trial trial{.render_size = project.render_size,
              .simplex_offsets = project.simplex_offsets,
              .background_threshold = project.background_threshold};
  trial.views = load_views(project.cameras, project.pairing, project.frame_rate, job);
  if (trial.first_frame() >= trial.frame_count()) {
    throw InputError(project.file, fmt::format("the frame offset {} starts a video after another has ended",
                                               -trial.first_frame()));
  }
  warn_of_mismatched_videos(project, trial, job);
  warn_of_unlikely_distance(project.cameras, trial.cameras(), job);
  trial.bones = load_bones(project.bones, job);
  return trial;
}

Trial load_trial(const std::filesystem::path& file, const Job& job) {
  return load_trial(read_project(file, job), job);
}

std::optional<double> frame_rate_of(const Trial& trial) {
  for (const View& view : trial.views) {
    if (const std::optional<double> rate = view.video->frame_rate()) return rate;
  }
  return std::nullopt;
}

}  // namespace bonetrack
