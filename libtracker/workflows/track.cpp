#include "libtracker/workflows/track.h"

#include <algorithm>
#include <chrono>

#include "libtracker/autoscoper/classic_pass.h"
#include "libtracker/base/error.h"
#include "libtracker/base/version.h"
#include "libtracker/estimation/estimate.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/workflows/read_watch.h"
#include "libtracker/workflows/rig_findings.h"
#include "libtracker/workflows/run_findings.h"

#include <fmt/format.h>

namespace bonetrack {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool has_pose(const Track& track) {
  return std::ranges::any_of(track, [](const auto& pose) { return pose.has_value(); });
}

/// The classic methods need a start and cannot judge themselves, so the automatic one does both for them.
TrackResult track_classically(gpu::Device& device, const Trial& trial, Plan plan, const TrackOptions& options,
                              const Job& job) {
  TrackOptions helping{.fixed_cameras = true,
                       .tolerance = options.tolerance,
                       .finds_appearance = false,
                       .seed = options.seed,
                       .threads = options.threads,
                       .on_search = options.on_search};
  Plan automatic = plan;
  automatic.cost = Cost::kAuto;
  TrackResult found;
  if (!std::ranges::all_of(plan.bones, [&](int bone) { return has_pose(plan.starts[bone]); })) {
    found = estimate(device, trial, automatic, helping, {.on_progress = job.on_progress, .stop = job.stop});
    for (const int bone : plan.bones) {
      if (!has_pose(plan.starts[bone])) plan.starts[bone] = found.tracks[bone];
    }
  }
  ClassicPass pass = run_classic(device, trial, plan, options, job);
  for (const int bone : plan.bones) {
    for (const int frame : plan.frames) {
      if (options.keep_keys && plan.keys[bone][frame]) pass.tracks[bone][frame] = plan.keys[bone][frame];
    }
    automatic.starts[bone] = automatic.keys[bone] = pass.tracks[bone];
  }
  automatic.clicks.clear();
  helping.keep_keys = true;
  TrackResult result =
      estimate(device, trial, automatic, helping, {.on_warning = job.on_warning, .stop = job.stop});
  result.tracks = std::move(pass.tracks);
  for (PoseReport& report : result.poses) {
    const auto cost = pass.costs.find({report.bone, report.frame});
    report.quality.cost = cost == pass.costs.end() ? std::nullopt : std::optional(cost->second);
    if (!report.suspect() && !result.tracks[report.bone][report.frame])
      report.quality.flag = "the method gave no pose";
  }
  // Judging takes the poses' places for granted, but the search that gave the starts may have had its doubts.
  for (const PoseReport& start : found.poses) {
    const auto own =
        std::ranges::lower_bound(result.poses, std::pair(start.frame, start.bone), {},
                                 [](const PoseReport& one) { return std::pair(one.frame, one.bone); });
    if (own != result.poses.end() && own->frame == start.frame && own->bone == start.bone &&
        !own->suspect() && comes_of_a_search(start.quality.flag))
      own->quality.flag = start.quality.flag;
  }
  return result;
}

Option count_option(const char* name, const char* help, int greatest) {
  return {.name = name, .help = help, .value_name = "N", .least = 1, .greatest = 1.0 * greatest};
}

/// What the classic costs saw, which the project may say otherwise later.
PoseSettings filters_of(const Trial& trial) {
  PoseSettings settings;
  if (trial.background_threshold)
    settings["background-threshold"] = fmt::to_string(*trial.background_threshold);
  for (std::size_t camera = 0; camera < trial.views.size(); ++camera) {
    if (trial.views[camera].filters == FilterSettings{}) continue;
    std::string text = format_filters(trial.views[camera].filters);
    std::ranges::replace(text, '\n', ' ');
    settings[fmt::format("filters-{}", camera)] = trimmed(text);
  }
  return settings;
}

TrackRecord record_of(const Trial& trial, const TrackResult& result, const gpu::Device& device) {
  return {.version = version(),
          .backend = std::string(gpu::name_of(device.info().backend)),
          .device = device.info().name,
          .total_seconds = result.setup_seconds + result.tracking_seconds,
          .setup_seconds = result.setup_seconds,
          .tracking_seconds = result.tracking_seconds,
          .stopped = result.stopped,
          .bones = bone_names(trial),
          .poses = result.poses};
}

void tell_of_materials(const Trial& trial, const Appearance& appearance, const Job& job) {
  for (const auto& [kind, word] : {std::pair(BoneKind::kDensity, "bone"), {BoneKind::kOpaque, "metal"}}) {
    std::vector<std::string> names;
    for (const auto& [bone, found] : appearance.materials) {
      if (found == kind) names.push_back(trial.bones[bone].name);
    }
    if (!names.empty())
      job.warn(fmt::format("by the images, {} {} drawn as {}; to state that, give --material {}",
                           fmt::join(names, ", "), names.size() == 1 ? "is" : "are", word, word));
  }
}

void tell_of_rig(const Tracked& tracked, const SharedRig& held, const Job& job) {
  if (is_sound(held)) {
    for (const Finding& finding : tracked.record.findings) job.warn(finding.text());
  } else if (!is_same_rig(held, tracked.rig)) {
    job.warn(
        fmt::format("the classic methods take the cameras as given, and the track's other poses belong to "
                    "corrected ones ({}); "
                    "use the automatic method, or another track",
                    correction_text(*held)));
  }
}

}  // namespace

std::vector<std::string> method_names() {
  return {"auto", "pso", "simplex"};
}

std::vector<std::string> cost_names() {
  return {"auto", "gradient", "zncc", "ncc", "sad", "hdist"};
}

std::vector<std::string> guess_names() {
  return {"current", "previous", "extrapolate", "spline"};
}

Option seed_option() {
  return {.name = "--seed",
          .kind = Kind::kInteger,
          .help = "The same seed, options, input and device give the same bytes",
          .value_name = "N",
          .fallback = std::to_string(TrackOptions{}.seed),
          .least = 0};
}

Option tolerance_option() {
  return {.name = "--tolerance",
          .help = "A pose that is likely to be further off than this is flagged",
          .value_name = "MM,DEGREES",
          .fallback = tolerance_text(TrackOptions{}.tolerance)};
}

PoseError parse_tolerance(const std::string& text) {
  const std::vector<std::string> words = split_list(text);
  const auto limit = [&](int index) {
    const double value = words.size() == 2 ? parse_number(trimmed(words[index])).value_or(0) : 0;
    if (value > 0 && value <= 1e6) return value;
    throw InputError(
        fmt::format("--tolerance takes two positive numbers, mm and degrees, as in 0.5,1, not '{}'", text));
  };
  return {limit(0), limit(1)};
}

std::string tolerance_text(const PoseError& tolerance) {
  return fmt::format("{},{}", tolerance.mm, tolerance.degrees);
}

void declare(OptionTable& table, TrackOptions& options) {
  using Values = OptionTable::Values;
  table.add(options.keep_keys,
            {.name = "--keep-keys", .help = "The starting poses stay exactly as they are"});
  table.add(options.method,
            {.name = "--method", .help = "pso and simplex are the classic ones", .choices = method_names()});
  table.add(options.cost,
            {.name = "--cost",
             .help = "auto is zncc for a CT bone, gradient for a mesh, and ncc under pso and simplex",
             .choices = cost_names()});
  table.add(options.fixed_cameras,
            {.name = "--fixed-cameras", .help = "Take the calibrations and the timing as given"});
  table.add(
      tolerance_option(), [&options] { return Values{tolerance_text(options.tolerance)}; },
      [&options](const Values& values) { options.tolerance = parse_tolerance(values.back()); });
  table.add(options.contact,
            {.name = "--contact", .help = "Softly penalise bones that pass through each other"});
  table.add(
      {.name = "--no-steady", .kind = Kind::kFlag, .help = "Leave out the temporal smoothing"},
      [&options] { return Values{fmt::to_string(!options.temporal_smoothing)}; },
      [&options](const Values& values) { options.temporal_smoothing = values.back() != "true"; });
  table.add(
      seed_option(), [&options] { return Values{std::to_string(options.seed)}; },
      [&options](const Values& values) { options.seed = std::stoull(values.back()); });
  table.add(options.guess,
            {.name = "--guess", .help = "Classic: where each frame starts", .choices = guess_names()});
  table.add(options.repeats, count_option("--repeats", "Classic: searches in each frame", 1000));
  SwarmSettings& swarm = options.swarm;
  table.add(swarm.particles, count_option("--particles", "pso: the size of the swarm", 10000));
  table.add(swarm.max_epochs, count_option("--max-epochs", "pso: the most epochs", 1000000));
  table.add(swarm.max_stalls,
            count_option("--max-stalls", "pso: the epochs without gain that end it", 1000000));
  table.add(
      {.name = "--range",
       .kind = Kind::kNumber,
       .help = "pso: particles start within this many mm and degrees",
       .fallback = fmt::to_string(swarm.high),
       .least = 0,
       .greatest = 1000},
      [&swarm] { return Values{fmt::to_string(swarm.high)}; },
      [&swarm](const Values& values) {
        swarm.high = parse_number(values.back()).value();
        swarm.low = -swarm.high;
      });
}

bool is_classic(Cost cost) {
  return cost == Cost::kNcc || cost == Cost::kSad;
}

TrackOptions resolved(TrackOptions options) {
  if (options.method == Method::kAuto && is_classic(options.cost)) options.method = Method::kSwarm;
  if (options.method != Method::kAuto && options.cost == Cost::kAuto) options.cost = Cost::kNcc;
  return options;
}

TrackResult track(gpu::Device& device, const Trial& trial, const TrackOptions& options, const Job& job) {
  if (options.keep_keys && options.start.empty())
    throw InputError("--keep-keys needs poses to keep; give them with --start");
  const auto start = std::chrono::steady_clock::now();
  const Plan plan = make_plan(trial, options, job);
  const ReadWatch watch(trial);
  TrackResult result = is_classic(plan.cost) ? track_classically(device, watch.trial(), plan, options, job)
                                             : estimate(device, watch.trial(), plan, options, job);
  result.stopped = job.stopped();
  tell_of_materials(trial, result.appearance, job);
  if (!result.stopped) watch.warn_if_incomplete(plan.frames, job);
  result.tracking_seconds = seconds_since(start) - result.setup_seconds;
  return result;
}

void select(const Selection& selection, TrackOptions& options) {
  options.bones = selection.bones;
  options.first_frame = selection.frames ? std::optional(selection.frames->first) : std::nullopt;
  options.last_frame = selection.frames ? std::optional(selection.frames->last) : std::nullopt;
}

NamedTrack trusted_keys(NamedTrack track, const TrackOptions& options) {
  for (int bone = 0; !options.keep_keys && bone < track.bone_count(); ++bone) {
    BoneTrack& records = track.edit(bone);
    for (int frame = 0; frame < records.end_frame(); ++frame) {
      if (records.is_suspect(frame)) records.put(frame, std::nullopt);
    }
  }
  return track;
}

SharedSettings settings_of(const TrackOptions& options, const gpu::Device& device) {
  TrackOptions ran = resolved(options);
  std::vector<std::string> keys{"--method", "--cost", "--seed", "--keep-keys"};
  if (ran.method == Method::kAuto) keys.insert(keys.end(), {"--contact", "--no-steady", "--fixed-cameras"});
  if (ran.tolerance != TrackOptions{}.tolerance) keys.emplace_back("--tolerance");
  if (ran.method != Method::kAuto) keys.insert(keys.end(), {"--guess", "--repeats"});
  if (ran.method == Method::kSwarm)
    keys.insert(keys.end(), {"--particles", "--max-epochs", "--max-stalls", "--range"});
  PoseSettings settings = table_of(ran).record(keys);
  settings["backend"] = gpu::name_of(device.info().backend);
  settings["device"] = device.info().name;
  return shared_settings(std::move(settings));
}

Tracked track_from(gpu::Device& device, const Trial& trial, const std::optional<NamedTrack>& start,
                   TrackOptions options, const Job& job, const RunPlace& place) {
  PoseSettings ran = *settings_of(options, device);
  options.start = start ? start->poses(trial.frame_count()) : Tracks{};
  keep_to_common_frames(options, trial);
  const SharedRig chosen = choose_rig(options, trial, start ? rig_of(*start) : nullptr, place.held);
  Tracked tracked{.result = track(device, trial, options, job)};
  tracked.rig = rig_found(tracked.result, options, chosen);
  std::vector<Finding> findings = findings_of(device, trial, tracked, options, place, job);
  if (resolved(options).method != Method::kAuto) ran.merge(filters_of(trial));
  const SharedSettings settings = shared_settings(std::move(ran));
  std::vector<BoneTrack> bones(trial.bones.size(), BoneTrack(Track(trial.frame_count())));
  for (PoseReport& report : tracked.result.poses) {
    const PoseRecord key = options.keep_keys ? start->bone(report.bone).at(report.frame) : PoseRecord{};
    // Keeping a key does not try again what a search or a check has said of it.
    if (!report.suspect() && (comes_of_a_search(key.quality.flag) || comes_of_a_check(key.quality.flag)))
      report.quality.flag = key.quality.flag;
    report.quality.tolerance = options.tolerance;
    bones[report.bone].set(report.frame, {.pose = tracked.result.tracks[report.bone][report.frame],
                                          .quality = report.quality,
                                          .settings = key.settings ? key.settings : settings,
                                          .rig = key.pose ? key.rig : tracked.rig});
  }
  tracked.update.results = {"", std::move(bones)};
  if (options.keep_keys) tracked.update.background = without_locks(*start);
  tracked.record = record_of(trial, tracked.result, device);
  tracked.record.settings = *settings;
  tracked.record.cameras = tracked.result.cameras;
  tracked.record.findings = std::move(findings);
  if (place.tells_of_rig) tell_of_rig(tracked, place.held.value_or(nullptr), job);
  return tracked;
}

}  // namespace bonetrack
