#include "libtracker/server/responder.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "libtracker/autoscoper/guess_numbers.h"
#include "libtracker/autoscoper/scorer.h"
#include "libtracker/base/error.h"
#include "libtracker/io/images/image_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/import.h"

namespace bonetrack {
namespace {

constexpr int kProtocolVersion = 2;
/// In place of an index: all of them, or the current one.
constexpr int kUnspecified = -1;

template <typename Bits>
std::string little_endian(Bits bits) {
  std::string bytes;
  for (std::size_t index = 0; index < sizeof bits; ++index)
    bytes += static_cast<char>(bits >> (8 * index) & 0xFFU);
  return bytes;
}

std::string integer_bytes(std::int64_t value) {
  return little_endian(static_cast<std::uint32_t>(value));
}

std::string number_bytes(double value) {
  return little_endian(std::bit_cast<std::uint64_t>(value));
}

std::string image_bytes(const Image& image) {
  std::string bytes;
  for (int y = image.height - 1; y >= 0; --y) {
    for (int x = 0; x < image.width; ++x)
      bytes += static_cast<char>(std::lround(255 * std::clamp(image.at(x, y), 0.0F, 1.0F)));
  }
  return bytes;
}

int in_range(int value, std::int64_t least, std::int64_t greatest, const char* what) {
  if (value >= least && value <= greatest) return value;
  throw InputError(fmt::format("{} is {}, and must be from {} to {}", what, value, least, greatest));
}

/// One index, or all below `count`.
std::vector<int> one_or_all(int index, std::size_t count, const char* what) {
  if (in_range(index, kUnspecified, static_cast<std::int64_t>(count) - 1, what) != kUnspecified)
    return {index};
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

Pose pose_in(const Request& request) {
  SixNumbers six{};
  std::ranges::copy(request.numbers, six.begin());
  return pose_from_six(six);
}

TrackLayout layout_in(const Request& request) {
  const auto set = [&](int index) { return request.integers[index] != 0; };
  return {set(1), set(2), set(3), set(4) ? LengthUnit::kCentimetre : LengthUnit::kMillimetre, set(5)};
}

std::filesystem::path path_in(const Request& request) {
  // MATLAB on Windows sends its own code page.
  return path_from_utf8(decode_text("the path of a request", request.path).content);
}

bool looks_the_same(const Trial& a, const Trial& b) {
  const auto same_view = [](const View& x, const View& y) {
    return x.video == y.video && x.filters == y.filters;
  };
  const auto same_bone = [](const Bone& x, const Bone& y) {
    return x.volume == y.volume && x.pivot == y.pivot;
  };
  return std::ranges::equal(a.views, b.views, same_view) && std::ranges::equal(a.bones, b.bones, same_bone) &&
         a.render_size == b.render_size && a.simplex_offsets == b.simplex_offsets &&
         a.background_threshold == b.background_threshold;
}

}  // namespace

Responder::Responder(Workspace& workspace, gpu::Device& device, ResponderSettings settings, Job job)
    : workspace_(&workspace), device_(&device), settings_(std::move(settings)), job_(std::move(job)) {}

Responder::~Responder() = default;

std::string Responder::answer(const Request& request) {
  const auto opcode = static_cast<int>(request.operation);
  try {
    if (request.fault.empty()) return static_cast<char>(opcode) + carry_out(request);
    job_.warn(request.fault);
  } catch (const std::exception& error) {
    job_.warn(fmt::format("request {} failed: {}", opcode, error.what()));
  }
  return {'\0'};
}

std::string Responder::carry_out(const Request& request) {
  using enum Operation;
  Workspace& work = *workspace_;
  const std::vector<int>& integers = request.integers;
  const bool needs_no_trial =
      request.operation <= kLoadTrial || (request.operation >= kClose && request.operation <= kVersion);
  if (!needs_no_trial && work.loaded.trial.views.empty())
    throw InputError("no trial is loaded; load one first");
  const auto bone = [&] { return bone_at(integers[0] == kUnspecified ? work.bone : integers[0]); };
  const auto frame = [&] { return frame_at(integers[1] == kUnspecified ? work.frame : integers[1]); };
  std::string reply;
  switch (request.operation) {
    case kPing:
    case kClose:
      break;
    case kLoadTrial:
      work = open_workspace(path_in(request), settings_.trial, job_);
      break;
    case kLoadTrack:
      load_track(request);
      break;
    case kSaveTrack:
      save_track(request);
      break;
    case kLoadFilters:
      load_filters(request);
      break;
    case kSetFrame:
      work.frame = frame_at(integers[0]);
      break;
    case kGetPose:
      for (const double value : six_from_pose(shown_pose(work, bone(), frame())))
        reply += number_bytes(value);
      break;
    case kSetPose:
      set_pose(bone(), frame(), pose_in(request));
      break;
    case kCost:
      return costs(request);
    case kSetBackground:
      work.loaded.trial.background_threshold =
          request.numbers[0] > 0 ? std::optional(request.numbers[0]) : std::nullopt;
      break;
    case kImages:
      return images(request);
    case kOptimise:
      optimise(request);
      break;
    case kSaveDrrs:
      save_drrs();
      break;
    case kCountBones:
      return integer_bytes(std::ssize(work.loaded.trial.bones));
    case kCountFrames:
      return integer_bytes(work.loaded.trial.frame_count());
    case kVersion:
      return integer_bytes(kProtocolVersion);
    case kSetVisibility:
      work.visible[bone_at(integers[0])] = integers[1] != 0;
      break;
  }
  return reply;
}

void Responder::set_pose(int bone, int frame, const Pose& pose) {
  if (workspace_->track.bone(bone).is_locked(frame))
    throw InputError(
        fmt::format("the key of {} in frame {} is locked", workspace_->loaded.trial.bones[bone].name, frame));
  workspace_->track.edit(bone).put(frame, pose, shared_settings({{"method", "script"}}));
}

void Responder::load_track(const Request& request) {
  const Loaded& loaded = workspace_->loaded;
  const std::vector<int> bones = one_or_all(request.integers[0], loaded.trial.bones.size(), "the volume");
  const TrackFormat format = format_of(layout_in(request));
  RunFiles files;
  const PoseFile poses =
      read_poses(path_in(request), {.unit = *format.unit, .angles = format.angles, .layout = *format.layout},
                 "the track", files, job_);
  const int frames = loaded.trial.frame_count();
  TrackUpdate update{selected(import_poses(poses, loaded, job_, bones).results, {bones}, frames)};
  // In this protocol a file takes the place of a bone's whole track.
  for (const int bone : bones) update.redone.push_back({bone, 0, frames - 1});
  if (const int kept = merge(workspace_->track, update); kept > 0)
    job_.warn(fmt::format("{} locked keys stay as they are", kept));
}

void Responder::save_track(const Request& request) const {
  const Loaded& loaded = workspace_->loaded;
  std::vector<BoneTrack> tracks;
  for (const int bone : one_or_all(request.integers[0], loaded.trial.bones.size(), "the volume")) {
    tracks.push_back(workspace_->track.bone(bone));
    if (request.integers[6] != 0)
      tracks.back().fill_with_curve(loaded.trial.bones[bone].centre, loaded.trial.frame_count());
  }
  const std::filesystem::path file = path_in(request);
  make_folder(file.parent_path());
  RunFiles files;
  files.add_inputs(loaded.project);
  files.claim_output(file);
  write_track(file, {"", std::move(tracks)}, loaded.trial.frame_count(), {}, format_of(layout_in(request)),
              job_);
}

void Responder::load_filters(const Request& request) {
  const std::vector<int> cameras =
      one_or_all(request.integers[0], workspace_->loaded.trial.views.size(), "the camera");
  const Text text = read_text(path_in(request));
  for (const int camera : cameras) {
    FilterSettings& filters = workspace_->loaded.trial.views[camera].filters;
    filters = parse_filters(text, filters);
  }
}

std::string Responder::costs(const Request& request) {
  const int bone = bone_at(request.integers[0]);
  const Pose pose = pose_in(request);
  std::string reply(1, static_cast<char>(scene_at(workspace_->frame).camera_count()));
  for (const std::optional<double>& cost : scorer_->costs(bone, {&pose, 1}, ClassicCost::kNcc)) {
    reply += number_bytes(cost.value_or(kOutOfViewCost));
  }
  return reply;
}

std::string Responder::images(const Request& request) {
  const int bone = bone_at(request.integers[0]);
  const int camera =
      in_range(request.integers[1], 0, std::ssize(workspace_->loaded.trial.views) - 1, "the camera");
  ClassicScene& scene = scene_at(workspace_->frame);
  const DeviceImage drr = scene.drr(bone, camera, pose_in(request));
  const DeviceImage mask = multiply(drr_mask(drr), scene.background(camera));
  std::string reply = integer_bytes(drr.size.width) + integer_bytes(drr.size.height) +
                      image_bytes(multiply(scene.radiograph(camera), mask).download()) +
                      image_bytes(multiply(drr, mask).download()) + image_bytes(mask.download());
  workspace_->bone = bone;
  return reply;
}

void Responder::optimise(const Request& request) {
  constexpr int kMostRepeats = 1000;
  constexpr int kMostEpochs = 1'000'000;
  const std::vector<int>& integers = request.integers;
  const int bone = bone_at(integers[0]);
  const int frame = frame_at(integers[1]);
  const ClassicOptions options{
      .cost = in_range(integers[7], 0, 1, "the cost") == 0 ? ClassicCost::kNcc : ClassicCost::kSad,
      .use_swarm = in_range(integers[6], 0, 1, "the method") == 0,
      .swarm = {.max_epochs = in_range(integers[3], 0, kMostEpochs, "the number of epochs"),
                .max_stalls = in_range(integers[4], 0, kMostEpochs, "the number of stalls"),
                .low = request.numbers[0],
                .high = request.numbers[1]},
      .repeats = in_range(integers[2], 0, kMostRepeats, "the number of repeats"),
      .seed = settings_.seed};
  if (options.swarm.low > options.swarm.high)
    throw InputError("the swarm's low limit is above its high limit");
  const int step = in_range(integers[5], -kMaxFrames, kMaxFrames, "the frame step");
  const Pose guess =
      autoscoper_guess(workspace_->track.bone(bone).poses(), frame, step,
                       in_range(integers[8], 0, 3, "the guess"), workspace_->loaded.trial.bones[bone].centre)
          .value_or(shown_pose(*workspace_, bone, frame));
  scene_at(frame);
  const ClassicResult result = scorer_->optimise(bone, guess, options, job_);
  if (!result.cost)
    throw InputError(fmt::format("no camera sees volume {} at its guess in frame {}", bone, frame));
  set_pose(bone, frame, result.pose);
  workspace_->frame = frame;
  workspace_->bone = bone;
}

void Responder::save_drrs() {
  const int bone = bone_at(workspace_->bone);
  const int frame = workspace_->frame;
  ClassicScene& scene = scene_at(frame);
  make_folder(settings_.drr_folder);
  for (int camera = 0; camera < scene.camera_count(); ++camera) {
    write_image(settings_.drr_folder / fmt::format("bone{}_camera{}_frame{:06}.tif", bone, camera, frame),
                scene.drr(bone, camera, shown_pose(*workspace_, bone, frame)).download());
  }
}

int Responder::bone_at(int index) const {
  return in_range(index, 0, std::ssize(workspace_->loaded.trial.bones) - 1, "the volume");
}

int Responder::frame_at(int index) const {
  return in_range(index, 0, workspace_->loaded.trial.frame_count() - 1, "the frame");
}

ClassicScene& Responder::scene_at(int frame) {
  if (!scene_ || !looks_the_same(scene_->trial(), workspace_->loaded.trial)) {
    scorer_.reset();
    scene_.reset();
    scene_frame_ = -1;
    scene_ = std::make_unique<ClassicScene>(*device_, workspace_->loaded.trial, job_);
  }
  if (!scorer_) scorer_ = std::make_unique<ClassicScorer>(*scene_);
  if (std::exchange(scene_frame_, -1) != frame) scene_->set_frame(frame);
  scene_frame_ = frame;
  return *scene_;
}

}  // namespace bonetrack
