#include "libtracker/registration/pyramid.h"

#include <algorithm>
#include <future>

#include "libtracker/registration/convert.h"

namespace bonetrack {
namespace {

constexpr std::size_t kMostBytes = 256 << 20;
constexpr std::size_t kPartOfMemory = 8;
/// Three taps that blur by 0.65 pixels.
constexpr float kNeighbourWeight = 0.21F;

/// The share of a device's memory that one camera's frames may take on their way to the spare slots.
constexpr std::size_t kPartForUploads = 64;

int tiles_of(const kernels::Projector& camera, const gpu::Device& device) {
  const int width = device.info().group_size == 1 ? kernels::kWideTile : kernels::kTile;
  return tiles_over(camera.width, 1, width - 2) * tiles_over(1, camera.height, kernels::kTile - 2);
}

}  // namespace

Pyramid::Pyramid(gpu::Device& device, const std::vector<Camera>& cameras, std::vector<int> binnings,
                 int level_count, int wanted_slots)
    : device_(&device), binnings_(std::move(binnings)), frame_(device) {
  const auto most_bytes =
      static_cast<double>(std::min(kMostBytes, device.info().memory_bytes / kPartOfMemory));
  for (int index = 0; index < level_count; ++index) {
    Level level{{},
                {},
                gpu::Array<kernels::LevelCamera>(device),
                gpu::Array<kernels::Span>(device),
                gpu::Array<float>(device)};
    int pixels = 0;
    int rows = 0;
    for (std::size_t camera = 0; camera < cameras.size(); ++camera) {
      const Camera& small = level.cameras.emplace_back(binned(cameras[camera], binnings_[camera] << index));
      level.layout.push_back({to_kernel(small), pixels, 0, rows});
      pixels += 2 * small.width * small.height;
      rows += small.height;
    }
    for (kernels::LevelCamera& camera : level.layout) camera.slot_pixels = pixels;
    if (index == 0)
      slot_count_ = std::clamp(static_cast<int>(most_bytes / (4.0 / 3 * sizeof(float) * pixels)), 1,
                               std::max(wanted_slots, 1));
    level.device_layout.write(level.layout);
    level.pixels.reserve(static_cast<std::size_t>(pixels) * slot_count_);
    levels_.push_back(std::move(level));
  }
  set_fields(std::vector<Field>(cameras.size()));
}

void Pyramid::set_fields(std::span<const Field> fields) {
  for (std::size_t index = 0; index < levels_.size(); ++index) {
    std::vector<kernels::Span> spans;
    for (std::size_t camera = 0; camera < fields.size(); ++camera) {
      const Camera& small = levels_[index].cameras[camera];
      std::ranges::copy(field_spans(fields[camera], binnings_[camera] << index, small.width, small.height),
                        std::back_inserter(spans));
    }
    levels_[index].spans.write(spans);
  }
}

void Pyramid::load(std::span<const FrameSet> frames) {
  std::vector<const gpu::Array<float>*> pixels;
  for (const Level& level : levels_) pixels.push_back(&level.pixels);
  check_room(frames);
  const int count = static_cast<int>(frames.size());
  for (std::size_t camera = 0; camera < binnings_.size(); ++camera) {
    for (int slot = 0; slot < count; ++slot)
      build_finest(*device_, upload(frames, slot, camera, frame_), frame_, pixels);
    build_coarser(*device_, count, camera, pixels);
  }
}

std::optional<Pyramid::Spare> Pyramid::make_spare() const {
  Spare spare;
  while (spare.lanes.size() < binnings_.size()) {
    std::unique_ptr<gpu::Device> queue = device_->another_queue();
    if (!queue) return std::nullopt;
    spare.lanes.push_back({std::move(queue)});
  }
  for (const Level& level : levels_)
    spare.pixels.emplace_back(*device_,
                              static_cast<std::size_t>(level.layout.front().slot_pixels) * slot_count_);
  device_->finish();
  return spare;
}

void Pyramid::load(std::span<const FrameSet> frames, Spare& spare) const {
  std::vector<const gpu::Array<float>*> pixels;
  for (const gpu::Array<float>& level : spare.pixels) pixels.push_back(&level);
  check_room(frames);
  const int count = static_cast<int>(frames.size());
  std::size_t frame_bytes = 1;
  for (const FrameSet& set : frames) {
    for (const auto& frame : set) frame_bytes = std::max(frame_bytes, frame ? frame->bytes.size() : 0);
  }
  const int at_once = static_cast<int>(
      std::clamp<std::size_t>(device_->info().memory_bytes / kPartForUploads / frame_bytes, 1, slot_count_));
  // OpenCL lets only one queue at a time write to a buffer, so one builds for all.
  gpu::Device& builder = *spare.lanes.front().queue;
  for (int first = 0; first < count; first += at_once) {
    const auto upload_some = [&](std::size_t camera) {
      auto& [queue, staged] = spare.lanes[camera];
      std::vector<kernels::LevelBuild> builds;
      for (int i = 0; i < std::min(at_once, count - first); ++i) {
        if (i == std::ssize(staged)) staged.emplace_back(*queue);
        builds.push_back(upload(frames, first + i, camera, staged[i]));
      }
      queue->finish();
      return builds;
    };
    std::vector<std::future<std::vector<kernels::LevelBuild>>> uploads;
    for (std::size_t camera = 0; camera < spare.lanes.size(); ++camera)
      uploads.push_back(
          std::async(camera == 0 ? std::launch::deferred : std::launch::async, upload_some, camera));
    for (std::size_t camera = 0; camera < uploads.size(); ++camera) {
      const std::vector<kernels::LevelBuild> builds = uploads[camera].get();
      for (std::size_t i = 0; i < builds.size(); ++i)
        build_finest(builder, builds[i], spare.lanes[camera].frames[i], pixels);
      if (first + at_once >= count) build_coarser(builder, count, camera, pixels);
    }
    builder.finish();
  }
}

void Pyramid::change_over(Spare& spare) {
  device_->finish();
  for (std::size_t index = 0; index < levels_.size(); ++index)
    std::swap(levels_[index].pixels, spare.pixels[index]);
}

void Pyramid::check_room(std::span<const FrameSet> frames) const {
  if (std::ssize(frames) > slot_count_) throw std::logic_error("more frames than the pyramid has slots");
}

kernels::LevelBuild Pyramid::upload(std::span<const FrameSet> frames, int slot, std::size_t camera,
                                    gpu::Array<std::uint8_t>& staged) const {
  const Camera& small = levels_.front().cameras[camera];
  kernels::LevelBuild build{};
  build.camera = levels_.front().layout[camera];
  build.first_slot = slot;
  build.blur = kNeighbourWeight;
  if (const Frame* frame = frames[slot][camera].get()) {
    staged.write(frame->bytes);
    build.format = format_of(*frame);
    build.binning = frame->width == small.width ? 1 : binnings_[camera];
  } else {
    // A saturated frame has no trusted pixel.
    staged.write(std::vector<std::uint8_t>(static_cast<std::size_t>(small.width) * small.height, 255));
    build.format = {small.width, small.height, 1, 255};
    build.binning = 1;
  }
  return build;
}

void Pyramid::build_finest(gpu::Device& queue, const kernels::LevelBuild& build,
                           const gpu::Array<std::uint8_t>& staged, Pixels pixels) const {
  queue.launch(gpu::Kernel::build_level, tiles_of(build.camera.projector, queue), build, staged,
               *pixels.front(), levels_.front().spans, *pixels.front());
}

void Pyramid::build_coarser(gpu::Device& queue, int slots, std::size_t camera, Pixels pixels) const {
  kernels::LevelBuild build{};
  build.blur = kNeighbourWeight;
  for (std::size_t index = 1; index < levels_.size(); ++index) {
    build.finer = levels_[index - 1].layout[camera];
    build.camera = levels_[index].layout[camera];
    // No frame is read, so the finer level stands in for one.
    queue.launch(gpu::Kernel::build_level, slots * tiles_of(build.camera.projector, queue), build,
                 *pixels[index - 1], *pixels[index - 1], levels_[index].spans, *pixels[index]);
  }
}

}  // namespace bonetrack
