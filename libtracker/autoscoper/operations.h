#pragma once

// The classic operations on whole images, on any device. docs/classic.md defines them.

#include <optional>
#include <span>

#include "gpu/array.h"
#include "kernels/classic_types.h"
#include "libtracker/base/job.h"
#include "libtracker/scene/filters.h"
#include "libtracker/scene/video.h"

namespace bonetrack {

/// A grey image that stays on its device.
struct DeviceImage {
  gpu::Device* device;
  kernels::Size size;
  gpu::Array<float> values;

  DeviceImage(gpu::Device& owner, kernels::Size image_size);
  DeviceImage(gpu::Device& owner, const Image& image);

  [[nodiscard]] std::size_t pixel_count() const { return static_cast<std::size_t>(size.width) * size.height; }
  [[nodiscard]] int tile_count() const;
  [[nodiscard]] Image download() const;
};

/// Filters as the passes that the kernels run.
struct FilterChain {
  std::vector<kernels::FilterPass> passes{};
  std::vector<float> weights{};

  /// Returns how far the added filters reach together, in pixels.
  int append(std::span<const Filter> filters);
};

DeviceImage render_radiograph(gpu::Device& device, const Frame& frame, kernels::Size size);
/// All 1 without a threshold. Frames that cannot be read are left out, with a warning.
DeviceImage render_background(gpu::Device& device, const Video& video, std::optional<double> threshold,
                              kernels::Size size, const Job& job = {});
DeviceImage apply_filters(DeviceImage image, std::span<const Filter> filters);
DeviceImage drr_mask(const DeviceImage& filtered_drr);
DeviceImage merge(const DeviceImage& a, const DeviceImage& b);
DeviceImage multiply(const DeviceImage& a, const DeviceImage& b);
/// Red, green and blue.
Image composite(const DeviceImage& drr, const DeviceImage& radiograph, const DeviceImage& background);

}  // namespace bonetrack
