#include "libtracker/registration/pyramid.h"

#include <algorithm>

#include "libtracker/registration/convert.h"

namespace bonetrack {
namespace {

constexpr double kMostBytes = 256 << 20;
/// Three taps that blur by 0.65 pixels.
constexpr float kNeighbourWeight = 0.21F;

int tiles_of(const Camera& camera) {
  return tiles_over(camera.width, camera.height, kernels::kTile - 2);
}

}  // namespace

Pyramid::Pyramid(gpu::Device& device, const std::vector<Camera>& cameras, std::vector<int> binnings,
                 int level_count, int wanted_slots)
    : device_(&device), binnings_(std::move(binnings)), frame_(device) {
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
      slot_count_ = std::clamp(static_cast<int>(kMostBytes / (4.0 / 3 * sizeof(float) * pixels)), 1,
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
  const int count = static_cast<int>(frames.size());
  if (count > slot_count_) throw std::logic_error("more frames than the pyramid has slots");
  const Level& finest = levels_.front();
  for (std::size_t camera = 0; camera < binnings_.size(); ++camera) {
    kernels::LevelBuild build{};
    build.camera = finest.layout[camera];
    build.blur = kNeighbourWeight;
    for (; build.first_slot < count; ++build.first_slot) {
      if (const Frame* frame = frames[build.first_slot][camera].get()) {
        frame_.write(frame->bytes);
        build.format = format_of(*frame);
        build.binning = frame->width == finest.cameras[camera].width ? 1 : binnings_[camera];
      } else {
        // A saturated frame has no trusted pixel.
        const Camera& small = finest.cameras[camera];
        frame_.write(std::vector<std::uint8_t>(static_cast<std::size_t>(small.width) * small.height, 255));
        build.format = {small.width, small.height, 1, 255};
        build.binning = 1;
      }
      device_->launch(gpu::Kernel::build_level, tiles_of(finest.cameras[camera]), build, frame_,
                      finest.pixels, finest.spans, finest.pixels);
    }
    build.binning = 0;
    build.first_slot = 0;

    for (std::size_t index = 1; index < levels_.size(); ++index) {
      const Level& level = levels_[index];
      build.finer = build.camera;
      build.camera = level.layout[camera];
      device_->launch(gpu::Kernel::build_level, count * tiles_of(level.cameras[camera]), build, frame_,
                      levels_[index - 1].pixels, level.spans, level.pixels);
    }
  }
}

Image Pyramid::download(int level, int slot, int camera) const {
  const kernels::LevelCamera& layout = levels_.at(level).layout.at(camera);
  Image image = Image::zeros(layout.projector.width, layout.projector.height, 2);
  const std::vector<float> planes = levels_[level].pixels.read(
      image.values.size(), static_cast<std::size_t>(slot) * layout.slot_pixels + layout.first_pixel);
  for (std::size_t i = 0; i < planes.size(); ++i) image.values[i] = planes[i / 2 + i % 2 * planes.size() / 2];
  return image;
}

}  // namespace bonetrack
