#include "bench/bench_data.h"

#include <random>

#include "libtracker/base/parallel.h"
#include "libtracker/base/random.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/project/trial_writer.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/io/volumes/tiff_axes.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kImageSize = 1760;

Trial decoded(Trial trial) {
  for (View& view : trial.views) {
    std::vector<Frame> frames(view.video->frame_count());
    parallel_for(static_cast<int>(frames.size()),
                 [&](int index) { frames[index] = *view.video->read(index); });
    view.video = video_in_memory(std::move(frames));
  }
  return trial;
}

Posed wrist_stills(const fs::path& folder, const Job& job) {
  Posed stills{.trial = decoded(load_trial(folder / "wrist.cfg", job)), .bones = {0, 1, 3}};
  for (View& view : stills.trial.views) view.filters = read_filters(folder / "control_settings.vie");
  const auto poses = [&](const char* name) {
    return fit_to_trial(folder / name, read_track_file(folder / name), stills.trial);
  };
  stills.truth = poses("reference.tra");
  stills.start = poses("start.tra");
  return stills;
}

Posed procedural_stills(const Job& job) {
  const SyntheticTrial made =
      synthesize(procedural_model(), {.size = kImageSize, .motion = {.frames = 3}}, job);
  Posed stills{decoded(made.trial), made.truth, made.truth, {0, 1, 2}};
  for (View& view : stills.trial.views) {
    view.filters = {
        {SobelFilter{3, 0.4}, ContrastFilter{2.5, 1}}, {.intensity = 1.3}, {SobelFilter{1.7, 0.1}}};
  }
  Random random(1);
  const auto direction = [&] { return normalized({random.normal(), random.normal(), random.normal()}); };
  for (const int bone : stills.bones) {
    for (std::optional<Pose>& pose : stills.start[bone]) {
      if (pose)
        pose = moved(*pose, stills.trial.bones[bone].centre, {2 * direction(), radians(2) * direction()});
    }
  }
  return stills;
}

}  // namespace

BenchData::BenchData(const fs::path& wrist_folder, int frames, Job job)
    : stills_(wrist_folder.empty() ? procedural_stills(job) : wrist_stills(wrist_folder, job)),
      frames_(frames),
      job_(std::move(job)) {}

BenchData::~BenchData() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

const Posed& BenchData::video() {
  if (video_) return *video_;
  SynthOptions options{.size = kImageSize, .motion = {.frames = frames_}, .bones = stills_.bones};
  SynthModel model = model_from_trial(stills_.trial, stills_.truth, options.bones);
  for (const int bone : options.bones) move_to_tiff_axes(model.trial.bones[bone], model.poses[bone]);
  const SyntheticTrial made = synthesize(model, options, job_);
  return video_.emplace(Posed{decoded(made.trial), made.truth, made.start()});
}

const fs::path& BenchData::video_folder() {
  if (!folder_.empty()) return folder_;
  const Posed& posed = video();
  fs::path folder;
  while (folder.empty() || !fs::create_directory(folder))
    folder = fs::temp_directory_path() / ("bonetrack-bench-" + std::to_string(std::random_device{}()));
  folder_ = folder;
  write_cfg_trial(folder_ / "trial.cfg", posed.trial, job_);
  write_tracks(folder_ / "start.tra", posed.start);
  return folder_;
}

}  // namespace bonetrack::bench
