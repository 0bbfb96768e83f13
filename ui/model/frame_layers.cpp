#include "ui/model/frame_layers.h"

#include <algorithm>
#include <chrono>

#include "libtracker/autoscoper/operations.h"
#include "libtracker/base/error.h"
#include "libtracker/base/statistics.h"

namespace bonetrack::ui {
namespace {

constexpr int kThumbnailSide = 256;

/// Without the few darkest and brightest pixels.
std::array<int, 2> range_of(const Frame& frame) {
  const int stride = 1 + std::max(frame.width, frame.height) / 128;
  std::vector<int> samples;
  for (int y = 0; y < frame.height; y += stride) {
    for (int x = 0; x < frame.width; x += stride) samples.push_back(frame.at(x, y));
  }
  const int black = quantile(samples, 0.002, QuantileMethod::kLower);
  return {black, std::max(quantile(samples, 0.998, QuantileMethod::kLower), black + 1)};
}

template <class Sample>
void add_row(const Frame& frame, int left, int y, std::vector<int>& sums) {
  const std::uint8_t* row = &frame.bytes[sizeof(Sample) * (static_cast<std::size_t>(y) * frame.width + left)];
  for (std::size_t x = 0; x < sums.size(); ++x) {
    Sample sample = 0;
    std::memcpy(&sample, row + sizeof sample * x, sizeof sample);
    sums[x] += sample;
  }
}

}  // namespace

void FrameLayers::go_to(int frame) {
  if (frame == index_) return;
  frame_ = video_->read(frame);
  index_ = frame;
  const auto [black, white] = range_of(*frame_);
  black_ = black;
  white_ = white;
  plain_ = thumbnail_ = filtered_ = {};
}

Layer FrameLayers::averaged(const Patch& patch) const {
  if (patch.is_empty()) return {};
  const int bin = static_cast<int>(patch.cell_width);
  const auto range = static_cast<float>(white_ - black_);
  const float scale = 1 / (range * static_cast<float>(bin * bin));
  const float offset = static_cast<float>(black_) / range;
  Image image = Image::zeros(patch.columns, patch.rows);
  std::vector<int> sums(static_cast<std::size_t>(patch.columns) * bin);
  for (int row = 0; row < patch.rows; ++row) {
    std::ranges::fill(sums, 0);
    for (int line = 0; line < bin; ++line) {
      (frame_->bytes_per_sample == 1 ? add_row<std::uint8_t>
                                     : add_row<std::uint16_t>)(*frame_, static_cast<int>(patch.left),
                                                               static_cast<int>(patch.top) + row * bin + line,
                                                               sums);
    }
    for (int column = 0; column < patch.columns; ++column) {
      std::int64_t sum = 0;
      for (int x = column * bin; x < (column + 1) * bin; ++x) sum += sums[x];
      image.at(column, row) = scale * static_cast<float>(sum) - offset;
    }
  }
  return {patch, std::make_shared<const Image>(std::move(image))};
}

Layer FrameLayers::plain(const Viewport& viewport) {
  const int bin =
      std::clamp(static_cast<int>(1 / viewport.scale + 0.25), 1, std::min(frame_->width, frame_->height));
  const auto cells = [&](double start, int screen_pixels, int image_pixels) {
    const int count = image_pixels / bin;
    return std::array{
        std::clamp(static_cast<int>(start / bin) - 1, 0, count),
        std::clamp(static_cast<int>((start + screen_pixels / viewport.scale) / bin) + 2, 0, count)};
  };
  const auto [left, right] = cells(viewport.left, viewport.width, frame_->width);
  const auto [top, bottom] = cells(viewport.top, viewport.height, frame_->height);
  const Patch patch{1.0 * left * bin, 1.0 * top * bin, 1.0 * bin, 1.0 * bin, right - left, bottom - top};
  if (!plain_.image || plain_.patch != patch) plain_ = averaged(patch);
  return plain_;
}

std::shared_ptr<const Image> FrameLayers::thumbnail() {
  const int bin = 1 + (std::max(frame_->width, frame_->height) - 1) / kThumbnailSide;
  if (!thumbnail_.image)
    thumbnail_ = averaged({0, 0, 1.0 * bin, 1.0 * bin, frame_->width / bin, frame_->height / bin});
  return thumbnail_.image;
}

Patch FrameLayers::whole(const std::array<int, 2>& size) const {
  return {0, 0, 1.0 * frame_->width / size[0], 1.0 * frame_->height / size[1], size[0], size[1]};
}

Layer FrameLayers::filtered(gpu::Device& device, const std::vector<Filter>& filters,
                            const std::array<int, 2>& size) {
  if (!filtered_.image || filtered_.patch != whole(size) || filters_ != filters) {
    filtered_ = {
        whole(size),
        std::make_shared<const Image>(
            apply_filters(render_radiograph(device, *frame_, {size[0], size[1]}), filters).download())};
    filters_ = filters;
  }
  return filtered_;
}

Layer FrameLayers::background(gpu::Device& device, double threshold, const std::array<int, 2>& size) {
  if (std::array{brightest_.width, brightest_.height} != size) {
    brightest_ = Image::zeros(size[0], size[1]);
    scanned_frames_ = 0;
  }
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(30);
  while (!is_background_complete() && std::chrono::steady_clock::now() < deadline) {
    std::shared_ptr<const Frame> frame;
    try {
      frame = video_->read(scanned_frames_++);
    } catch (const InputError&) {
      continue;  // The view says so when that frame is shown.
    }
    const Image inverted = render_radiograph(device, *frame, {size[0], size[1]}).download();
    for (std::size_t i = 0; i < inverted.values.size(); ++i)
      brightest_.values[i] = std::max(brightest_.values[i], 1 - inverted.values[i]);
  }
  Image mask = brightest_;
  for (float& value : mask.values) value = value >= threshold ? 1 : 0;
  return {whole(size), std::make_shared<const Image>(std::move(mask))};
}

}  // namespace bonetrack::ui
