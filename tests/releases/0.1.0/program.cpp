// Every name of bonetrack::v1. Structs are also filled by position, which pins the order of their members.

#include <bonetrack/base.h>
#include <bonetrack/tracker.h>
#include <bonetrack/tracks.h>
#include <bonetrack/trial.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace {

namespace v1 = bonetrack::v1;

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

template <typename Error, typename Call>
bool throws(const Call& call) {
  try {
    call();
  } catch (const Error&) {
    return true;
  }
  return false;
}

void use_files(const v1::Trial& trial, const v1::Tracks& truth) {
  require(!v1::version().empty(), "a version");
  require(trial.frame_count() == 4 && trial.camera_count() == 2 && !trial.frames_per_second(), "the trial");
  require(trial.bone_names() == std::vector<std::string>{"femur", "tibia"}, "the names");
  const std::array<double, 3> centre = trial.bone_centre(0);
  require(centre[0] > 0 && centre[1] > 0 && centre[2] < 0, "a centre within the stack");
  require(v1::Trial("knee.bonetrack").frames_per_second() == 250, "the project's frame rate");
  v1::write_tracks("numbers/bodies.csv", truth, trial.bone_names());
  v1::write_tracks("numbers/current.tra", v1::read_tracks("knee.bonetrack"));
  require(throws<v1::InputError>([] { const v1::Trial absent("absent.cfg"); }), "an InputError");
  require(throws<v1::DeviceError>([&] { const v1::Tracker absent(trial, {"cuda", 63}); }), "a DeviceError");
}

void track(v1::Tracker& tracker, const v1::Tracks& start, const v1::Tracks& truth) {
  int steps = 0;
  const v1::TrackResult result = tracker.track({.start = start}, {.on_progress = [&](int, int) { ++steps; }});
  require(steps > 0 && !result.stopped && result.reports.size() == 8, "a report for each pose");
  for (const v1::PoseReport& report : result.reports)
    require(report.cost && report.uncertainty_mm > 0 && report.uncertainty_degrees > 0, "a pose's figures");
  v1::write_tracks("poses/tracked.tra", result.tracks);

  const v1::TrackOptions options{truth, true, 2, 1, {1}, "auto", "zncc", 7};
  require(options.keep_keys && options.first_frame == 2 && options.last_frame == 1 &&
              options.bones.size() == 1 && options.method == "auto" && options.cost == "zncc" &&
              options.seed == 7,
          "the order of the options");
  v1::write_tracks("poses/kept.tra", tracker.track(options).tracks);

  std::stop_source stop;
  stop.request_stop();
  require(tracker.track({.start = start}, {.stop = stop.get_token()}).stopped, "a stop");
}

void flag_a_damaged_frame(const v1::Tracks& start) {
  int warnings = 0;
  const v1::Job job{.on_warning = [&](const std::string&) { ++warnings; }};
  v1::Tracker tracker(v1::Trial("study/damaged.bonetrack", job), {"cpu"}, job);
  const v1::TrackResult result = tracker.track({.start = start, .bones = {1}}, job);
  const auto report = std::ranges::find(result.reports, 2, &v1::PoseReport::frame);
  require(report != result.reports.end() && report->bone == 1 && report->suspect && !report->reason.empty(),
          "a flag");
  require(warnings > 0, "a warning");
}

void render_and_score(v1::Tracker& tracker, const v1::Pose& pose) {
  const v1::Image image = tracker.render(0, 1, pose);
  require(image.width == 192 && image.height == 192 && std::ssize(image.values) == 192L * 192,
          "a DRR's size");
  const float greatest = std::ranges::max(image.values);
  require(image.values.front() == 0 && greatest > 0 && greatest <= 1, "a DRR's values");

  std::vector<v1::Pose> poses(3, pose);
  poses[1][11] += 3;
  poses[2][11] += 5000;
  const std::vector<std::vector<std::optional<double>>> costs = tracker.score(0, 0, poses, "zncc", {});
  require(costs.size() == 3 && costs[0].size() == 2, "a cost for each pose and camera");
  require(costs[0][0] && costs[0][0] < costs[1][0] && !costs[2][0], "the least cost at the truth");
  require(tracker.score(0, 0, {pose}).size() == 1, "the default cost");
}

}  // namespace

int main() try {
  const v1::Trial trial("trial/trial.cfg");
  const v1::Tracks truth = v1::read_tracks("trial/truth.tra");
  const v1::Tracks start = v1::read_tracks("trial/start.tra", trial);
  use_files(trial, truth);

  v1::Tracker opened(trial, v1::DeviceChoice{.backend = "cpu", .index = 0, .threads = 2});
  v1::Tracker tracker = std::move(opened);
  require(!tracker.device().empty(), "the device's name");
  track(tracker, start, truth);
  flag_a_damaged_frame(start);
  const v1::Track& femur = truth.at(0);
  render_and_score(tracker, femur.at(0).value());
  return 0;
} catch (const std::exception& error) {
  std::cerr << "failed: " << error.what() << '\n';
  return 1;
}
