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

int tiles_of(const Camera& camera, const gpu::Device& device) {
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
  for (std::size_t camera = 0; camera < binnings_.size(); ++camera)
    build(frames, camera, *device_, frame_, pixels);
}

std::optional<Pyramid::Spare> Pyramid::make_spare() const {
  Spare spare;
  while (spare.lanes.size() < binnings_.size()) {
    std::unique_ptr<gpu::Device> queue = device_->another_queue();
    if (!queue) return std::nullopt;
    gpu::Array<std::uint8_t> frame(*queue);
    spare.lanes.push_back({std::move(queue), std::move(frame)});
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
  const auto fill = [&](std::size_t camera) {
    auto& [queue, staged] = spare.lanes[camera];
    build(frames, camera, *queue, staged, pixels);
    queue->finish();
  };
  std::vector<std::future<void>> others;
  for (std::size_t camera = 1; camera < spare.lanes.size(); ++camera)
    others.push_back(std::async(std::launch::async, fill, camera));
  fill(0);
  for (std::future<void>& other : others) other.get();
}

void Pyramid::change_over(Spare& spare) {
  device_->finish();
  for (std::size_t index = 0; index < levels_.size(); ++index)
    std::swap(levels_[index].pixels, spare.pixels[index]);
}

void Pyramid::build(std::span<const FrameSet> frames, std::size_t camera, gpu::Device& queue,
                    gpu::Array<std::uint8_t>& staged,
                    std::span<const gpu::Array<float>* const> pixels) const {
  const int count = static_cast<int>(frames.size());
  if (count > slot_count_) throw std::logic_error("more frames than the pyramid has slots");
  const Level& finest = levels_.front();
  kernels::LevelBuild build{};
  build.camera = finest.layout[camera];
  build.blur = kNeighbourWeight;
  for (; build.first_slot < count; ++build.first_slot) {
    if (const Frame* frame = frames[build.first_slot][camera].get()) {
      staged.write(frame->bytes);
      build.format = format_of(*frame);
      build.binning = frame->width == finest.cameras[camera].width ? 1 : binnings_[camera];
    } else {
      // A saturated frame has no trusted pixel.
      const Camera& small = finest.cameras[camera];
      staged.write(std::vector<std::uint8_t>(static_cast<std::size_t>(small.width) * small.height, 255));
      build.format = {small.width, small.height, 1, 255};
      build.binning = 1;
    }
    queue.launch(gpu::Kernel::build_level, tiles_of(finest.cameras[camera], queue), build, staged,
                 *pixels.front(), finest.spans, *pixels.front());
  }
  build.binning = 0;
  build.first_slot = 0;

  for (std::size_t index = 1; index < levels_.size(); ++index) {
    const Level& level = levels_[index];
    build.finer = build.camera;
    build.camera = level.layout[camera];
    queue.launch(gpu::Kernel::build_level, count * tiles_of(level.cameras[camera], queue), build, staged,
                 *pixels[index - 1], level.spans, *pixels[index]);
  }
}

}  // namespace bonetrack
