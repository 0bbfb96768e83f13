// Each workflow, from a request to values that Python can hold. "--input" and "--output" are a call's files.
#include <chrono>

#include "libtracker/estimation/accuracy.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/batch_request.h"
#include "libtracker/workflows/calibration_output.h"
#include "libtracker/workflows/check.h"
#include "libtracker/workflows/compare.h"
#include "libtracker/workflows/costs.h"
#include "libtracker/workflows/create.h"
#include "libtracker/workflows/ct_poses.h"
#include "libtracker/workflows/describe.h"
#include "libtracker/workflows/devices.h"
#include "libtracker/workflows/export.h"
#include "libtracker/workflows/held_project.h"
#include "libtracker/workflows/import.h"
#include "libtracker/workflows/judge.h"
#include "libtracker/workflows/render.h"
#include "libtracker/workflows/report.h"
#include "libtracker/workflows/second_track.h"
#include "libtracker/workflows/segment.h"
#include "libtracker/workflows/smooth.h"
#include "libtracker/workflows/track_request.h"
#include "python/bindings/request.h"

namespace bonetrack::python {
namespace {

namespace fs = std::filesystem;

/// The result of a workflow that only writes a file.
struct Done {};

struct Found {
  std::optional<Update> update{};  ///< Empty if the run was stopped before any frame was finished.
  TrackResult result{};
  std::optional<Accuracy> accuracy{};
  std::vector<v1::CameraFit> cameras{};
  std::vector<v1::Finding> findings{};
};

/// By the bone's index, with its own curves.
using Comparisons = std::map<int, std::pair<Comparison, Curves>>;

struct Costs {
  std::vector<double> values{};
  std::array<std::size_t, 3> shape{};
};

/// `curves` has as many for each bone, each named after it.
Comparisons by_bone(const std::vector<std::pair<int, Comparison>>& bones, const Curves& curves,
                    const Trial& trial) {
  Comparisons all;
  auto next = curves.begin();
  for (const auto& [bone, comparison] : bones) {
    Curves own(next, next + std::ssize(curves) / std::ssize(bones));
    next += std::ssize(own);
    for (Curve& curve : own) curve.name.erase(0, trial.bones[bone].name.size() + 1);
    all[bone] = {comparison, std::move(own)};
  }
  return all;
}

Loaded run_create(Run& run) {
  return create_project(run.path("--output"), run.settings<CreateSettings>(), run.files, run.job);
}

Loaded run_open(Run& run) {
  return open_what_is_there(run.path("--input"), {run.settings<TrialSettings>(), run.settings<FilterFiles>()},
                            run.files, run.job);
}

Loaded run_open_poses(Run& run) {
  const PoseFile poses = run.pose_file("--poses", run.settings<PoseFileSettings>());
  Loaded loaded = loaded_from(poses, {});
  const std::string name = poses.track.name.empty() ? utf8_from_path(poses.file.stem()) : poses.track.name;
  store_result(loaded.project, name, import_poses(poses, loaded, run.job), run.job);
  edit_track(loaded.project, name).edit(0).lengthen(poses.track.frame_count());
  return loaded;
}

Found run_track(Run& run) {
  const auto began = std::chrono::steady_clock::now();
  run.loaded.require_videos("tracking");
  const Trial& trial = run.loaded.trial;
  TrackOptions options = track_options_from(run.values, trial, run.job);
  select(run.selection(), options);
  std::optional<NamedTrack> start;
  if (run.has("--start")) {
    start = run.poses("--start");
  } else if (const std::optional<NamedTrack> own =
                 given_poses({}, "", run.settings<PoseFileSettings>(), run.loaded, {}, run.files, run.job)) {
    start = trusted_keys(*own, options);
  }
  std::optional<Tracks> truth;
  if (run.has("--truth")) truth = run.poses("--truth").poses(trial.frame_count());
  run.claim("--report");
  Found found{Update{
      .track_name = result_track_name(run.values, run.loaded.project, start, options.keep_keys, run.job),
      .inputs = run.loaded.project.inputs}};
  check_track_name(found.update->track_name);
  const CalibrationOutput calibrations(run.path("--write-calibrations"), run.loaded, run.files,
                                       options.fixed_cameras);
  const NamedTrack* target = track_named(run.loaded.project, found.update->track_name);

  Tracked tracked =
      track_from(run.tools.device(), trial, start, options, run.job,
                 {target != nullptr ? rig_to_hold(*target, options) : std::nullopt, true, &run.loaded});
  if (tracked.result.stopped && tracked.result.poses.empty()) return {.result = std::move(tracked.result)};
  // A file that cannot be written must not cost the poses.
  try {
    const std::chrono::duration<double> total = std::chrono::steady_clock::now() - began;
    calibrations.save(tracked.rig, tracked.result.stopped, run.job);
    if (run.has("--report")) write_record(run.path("--report"), tracked, truth, trial, total.count());
  } catch (const InputError& error) {
    run.job.warn(error.what());
  }
  found.cameras = to_public(tracked.rig, tracked.record.cameras, trial);
  found.findings = to_public(tracked.record.findings);
  if (truth) found.accuracy = accuracy_of(tracked.result, *truth, trial);
  found.update->content = std::move(tracked.update);
  found.result = std::move(tracked.result);
  return found;
}

Found run_judge(Run& run) {
  run.loaded.require_videos("judging");
  const Trial& trial = run.loaded.trial;
  const NamedTrack track = run.poses();
  Tracked judged =
      judge(run.tools.device(), trial, track, run.selection(), run.settings<JudgeSettings>(), run.job);
  return {Update{track.name, std::move(judged.update), run.loaded.project.inputs, false},
          {.tracks = selected(track, run.selection(), trial.frame_count()).poses(),
           .poses = std::move(judged.record.poses)},
          {},
          to_public(judged.rig, judged.record.cameras, trial),
          to_public(judged.record.findings)};
}

std::vector<v1::Finding> run_check(Run& run) {
  TrackOptions options{.bones = run.selection().bones};
  if (const std::optional<NamedTrack> start =
          run.has("--start")
              ? run.poses("--start")
              : given_poses({}, "", run.settings<PoseFileSettings>(), run.loaded, {}, run.files, run.job))
    options.start = trusted_keys(*start, options).poses(run.loaded.trial.frame_count());
  return to_public(check_setup(run.tools.device(), run.loaded, options, run.job));
}

Update run_import(Run& run) {
  const PoseFile poses = run.pose_file("--poses", run.settings<PoseFileSettings>());
  return run.update(import_poses(poses, run.loaded, run.job, run.bones()));
}

std::pair<Update, Comparisons> run_smooth(Run& run) {
  const NamedTrack raw = run.poses();
  run.claim("--residual");
  const Smoothed result =
      smooth(run.loaded, raw, run.selection(raw), run.settings<SmoothSettings>(), run.job);
  Update update = run.update(result.update);
  if (raw.name == update.track_name && track_named(run.loaded.project, raw.name) != nullptr)
    check_raw_poses_are_kept(run.loaded.project, raw.name, result.update);
  if (run.has("--residual"))
    write_file(run.path("--residual"), format_csv(result.residuals, run.loaded.frame_rate()));
  return {std::move(update), by_bone(result.changes, result.residuals, run.loaded.trial)};
}

Comparisons run_compare(Run& run) {
  const NamedTrack first = run.poses("--first");
  // It may be longer than the trial.
  const NamedTrack second = fit_poses(run.pose_file("--second", second_reading(run.values)),
                                      {run.loaded.project}, run.job, run.bones());
  run.claim("--output");
  const Compared compared =
      compare(run.loaded, first, second, run.selection(first), run.settings<CompareSettings>(), run.job);
  if (run.has("--output")) {
    run.loaded.warn_of_playback_rate(run.job);
    write_file(run.path("--output"), format_csv(compared.differences, run.loaded.frame_rate()));
  }
  return by_bone(compared.bones, compared.differences, run.loaded.trial);
}

Costs run_cost(Run& run) {
  run.loaded.require_videos("a cost");
  const Trial& trial = run.loaded.trial;
  const NamedTrack poses = run.poses();
  const Cost kind = cost_from(run.values, run.job);
  const std::array shape{trial.bones.size(), std::size_t(trial.frame_count()), trial.views.size()};
  std::vector<double> values(shape[0] * shape[1] * shape[2], kNoValue);
  for (const auto& [frame, bone, camera, cost] :
       costs_of(run.tools.device(), trial, poses, run.selection(), kind, run.job))
    values[(bone * shape[1] + frame) * shape[2] + camera] =
        cost.value_or(std::numeric_limits<double>::infinity());
  return {std::move(values), shape};
}

int run_render(Run& run) {
  const auto settings = run.settings<RenderSettings>();
  run.loaded.require_videos("drawing");
  const NamedTrack track = settings.needs_poses() ? run.poses() : NamedTrack{};
  return render_images(run.path("--output"), run.loaded, track, run.selection(), settings, run.files,
                       run.tools);
}

fs::path run_export(Run& run) {
  const NamedTrack track = run.poses();
  return export_track(run.path("--output"), run.loaded, track, run.selection(track),
                      run.settings<ExportSettings>(), run.files, run.tools);
}

Done run_report(Run& run) {
  const NamedTrack track = run.poses();
  write_report(run.path("--output"), run.loaded, track, run.selection(track), run.settings<ReportSettings>(),
               run.files, run.tools);
  return {};
}

Done write_joined(Run& run, const std::vector<PoseFile>& inputs) {
  check_track_name(run.text("--save-as"));
  convert_poses(change_coordinates(join_poses(inputs, run.settings<JoinSettings>()),
                                   run.settings<CtPoseSettings>(), run.files, run.job),
                run.path("--output"), run.settings<TrackFormat>(), run.text("--save-as"), run.files, run.job);
  return {};
}

Done run_write_track(Run& run) {
  PoseFile poses = run.pose_file("--poses", run.settings<PoseFileSettings>());
  poses.track.edit(0).lengthen(run.loaded.frame_count(poses.track));
  return write_joined(run, {poses});
}

Done run_convert(Run& run) {
  std::vector<PoseFile> inputs;
  for (const std::string& file : run.values.at("--input")) {
    inputs.push_back(
        read_poses(path_from_utf8(file), run.settings<PoseFileSettings>(), "an input", run.files, run.job));
  }
  return write_joined(run, inputs);
}

Done run_write_batch(Run& run) {
  create_batch(run.path("--output"), run.loaded, run.values, run.files, run.job);
  return {};
}

std::vector<fs::path> run_batch_file(Run& run) {
  const BatchFile batch = read_batch(run.path("--input"), run.job);
  const TrackOptions options = batch_method(run.values);
  std::vector<fs::path> written;
  for (const BatchTrial& entry : batch.trials) {
    if (run.job.stopped()) break;
    BatchWork work =
        prepare_batch(batch, entry, run.settings<TrialSettings>(), {.on_warning = run.job.on_warning});
    const std::vector<int> bones = batch_bones(run.values, work.trial, run.job.on_warning);
    const int found = run_batch(run.tools.device(), work, bones, options.method, options.seed, run.job);
    if (found > 0 || !run.job.stopped()) written.push_back(save_batch_result(work, run.job));
  }
  return written;
}

std::string run_segment(Run& run) {
  auto settings = run.settings<SegmentSettings>();
  settings.ct.file = run.path("--input");
  return describe(segment_ct(run.path("--output"), settings, run.files, run.job)).as_json();
}

std::string run_info(Run& run) {
  return describe_file(run.path("--input"), run.values, run.job).as_json();
}

template <class Value>
nb::object to_python(Value value) {
  return nb::cast(std::move(value));
}

nb::object to_python(Done /*done*/) {
  return nb::none();
}

nb::object to_python(Costs costs) {
  return nb::cast(to_array(std::move(costs.values), {costs.shape[0], costs.shape[1], costs.shape[2]}));
}

nb::object to_python(const Comparisons& comparisons) {
  nb::dict all;
  for (const auto& [bone, found] : comparisons) all[nb::int_(bone)] = fields_of(found.first, found.second);
  return all;
}

nb::object to_python(std::pair<Update, Comparisons> smoothed) {
  return nb::make_tuple(std::move(smoothed.first), to_python(smoothed.second));
}

nb::object to_python(const Accuracy& accuracy) {
  nb::dict fields;
  fields["poses"] = accuracy.poses;
  fields["found"] = accuracy.compared;
  fields["good"] = accuracy.good;
  fields["good_flagged"] = accuracy.good_flagged;
  fields["wrong_flagged"] = accuracy.wrong_flagged;
  const bool any = accuracy.compared > 0;
  fields["median_mm"] = any ? accuracy.median.mm : kNoValue;
  fields["median_degrees"] = any ? accuracy.median.degrees : kNoValue;
  fields["worst_mm"] = any ? accuracy.worst.mm : kNoValue;
  fields["worst_degrees"] = any ? accuracy.worst.degrees : kNoValue;
  return fields;
}

nb::object to_python(const std::vector<v1::Finding>& findings) {
  return nb::cast(rows_of(findings));
}

nb::object to_python(Found found) {
  return nb::make_tuple(std::move(found.update),
                        nb::make_tuple(arrays_of(found.result.tracks), rows_of(found.result.poses),
                                       found.accuracy ? to_python(*found.accuracy) : nb::none(),
                                       rows_of(found.cameras), rows_of(found.findings)));
}

template <auto Work>
nb::object on_project(const Loaded& project, Request& request, Mailbox& mailbox) {
  return to_python(run_unlocked(project, request, mailbox, Work));
}

template <auto Work>
nb::object on_files(Request& request, Mailbox& mailbox) {
  return on_project<Work>({}, request, mailbox);
}

}  // namespace

void bind_workflows(nb::module_& core) {
  core.def("create", &on_files<run_create>);
  core.def("open", &on_files<run_open>);
  core.def("open_poses", &on_files<run_open_poses>);
  core.def("run_batch", &on_files<run_batch_file>);
  core.def("convert", &on_files<run_convert>);
  core.def("segment", &on_files<run_segment>);
  core.def("info", &on_files<run_info>);
  core.def("track", &on_project<run_track>);
  core.def("check", &on_project<run_check>);
  core.def("judge", &on_project<run_judge>);
  core.def("import_poses", &on_project<run_import>);
  core.def("smooth_track", &on_project<run_smooth>);
  core.def("compare_tracks", &on_project<run_compare>);
  core.def("cost", &on_project<run_cost>);
  core.def("render", &on_project<run_render>);
  core.def("export", &on_project<run_export>);
  core.def("report", &on_project<run_report>);
  core.def("write_track", &on_project<run_write_track>);
  core.def("write_batch", &on_project<run_write_batch>);
  core.def("devices", [] { return unlocked([] { return list_devices().facts.as_json(); }); });
}

}  // namespace bonetrack::python
