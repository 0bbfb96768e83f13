#include "bench/bench_data.h"

#include <random>

#include "libtracker/base/parallel.h"
#include "libtracker/base/random.h"
#include "libtracker/io/images/tiff_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/project/trial_writer.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/io/volumes/tiff_axes.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/synthetic/limb_files.h"
#include "libtracker/synthetic/procedural_ct.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/project_store.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kImageSize = 1760;
constexpr int kVideoFrames = 300;
constexpr int kSkeletonImageSize = 1024;
constexpr int kSkeletonFrames = 200;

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

/// `data` itself if it has that file of the sample.
fs::path sample_folder(const fs::path& data, const char* sample, const char* file) {
  const fs::path beside = data / ".." / sample;
  return !is_present(data / file) && is_present(beside / file) ? beside : data;
}

LimbTrial foot_trial(const fs::path& folder, LimbOptions options, const Job& job) {
  const LabelledCt foot = read_labelled_ct({folder / "ct.nrrd", folder / "bones.seg.nrrd"}, job);
  std::vector<Bone> named;
  for (const std::string& name : foot.names) named.push_back({.name = name});
  for (int bone = 0; bone < std::ssize(named); ++bone) {
    if (named[bone].name != "toes") options.bones.push_back(bone);
  }
  options.joint = {parse_bone("--data", "tibia", named), parse_bone("--data", "talus", named)};
  return synthesize_limb(foot, options);
}

void store_uncompressed(const fs::path& trial) {
  for (const CameraSource& camera : read_project(trial, {}).cameras) {
    const std::vector<fs::path> files = visible_files(camera.video);
    parallel_for(static_cast<int>(files.size()), [&](int index) {
      const Frame frame = TiffReader(files[index]).read(Pixels::kDecode);
      const TiffPage page{frame.width, frame.height, 1, frame.bytes_per_sample, frame.bytes};
      write_tiff(files[index], {&page, 1}, TiffCompression::kNone);
    });
  }
}

}  // namespace

BenchData::~BenchData() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

const Posed& BenchData::stills() {
  if (stills_) return *stills_;
  if (settings_.data.empty()) return stills_.emplace(procedural_stills(job_));
  return stills_.emplace(wrist_stills(sample_folder(settings_.data, "wrist", "wrist.cfg"), job_));
}

Posed BenchData::made_video() {
  const Posed& posed = stills();
  SynthOptions options{.size = kImageSize,
                       .motion = {.frames = settings_.frames.value_or(kVideoFrames)},
                       .bones = posed.bones};
  SynthModel model = model_from_trial(posed.trial, posed.truth, options.bones);
  for (const int bone : options.bones) move_to_tiff_axes(model.trial.bones[bone], model.poses[bone]);
  const SyntheticTrial made = synthesize(model, options, job_);
  return {made.trial, made.truth, made.start()};
}

const Posed& BenchData::video() {
  if (video_) return *video_;
  Posed made = made_video();
  made.trial = decoded(made.trial);
  return video_.emplace(std::move(made));
}

fs::path BenchData::folder_for(const char* name) {
  while (folder_.empty()) {
    const fs::path folder =
        fs::temp_directory_path() / ("bonetrack-bench-" + std::to_string(std::random_device{}()));
    if (fs::create_directory(folder)) folder_ = folder;
  }
  make_folder(folder_ / name);
  return folder_ / name;
}

const TrialFiles& BenchData::video_files() {
  if (video_files_) return *video_files_;
  const Posed posed = video_ ? *video_ : made_video();
  const fs::path folder = folder_for("trial");
  const TrialFiles files{folder / "trial.cfg", folder / "start.tra", posed.trial, posed.truth};
  write_cfg_trial(files.trial, posed.trial, job_);
  write_tracks(files.start, posed.start);
  if (settings_.uncompressed) store_uncompressed(files.trial);
  return video_files_.emplace(files);
}

const TrialFiles& BenchData::skeleton_files() {
  if (skeleton_files_) return *skeleton_files_;
  const LimbOptions options{.frames = settings_.frames.value_or(kSkeletonFrames), .size = kSkeletonImageSize};
  const LimbTrial limb = settings_.data.empty()
                             ? synthesize_limb(procedural_ct(), options)
                             : foot_trial(sample_folder(settings_.data, "foot", "ct.nrrd"), options, job_);
  const fs::path folder = folder_for("skeleton");
  write_limb_trial(folder, limb, false, job_);
  const TrialFiles files{folder / "trial.bonetrack", {}, limb.made.trial, limb.made.truth};
  if (settings_.uncompressed) store_uncompressed(files.trial);
  return skeleton_files_.emplace(files);
}

}  // namespace bonetrack::bench
