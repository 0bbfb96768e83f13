#include "libtracker/autoscoper/operations.h"

#include <algorithm>
#include <numeric>

#include "libtracker/base/error.h"
#include "libtracker/registration/convert.h"

namespace bonetrack {
namespace {

using gpu::Kernel;

void require_same_size(const DeviceImage& a, const DeviceImage& b) {
  if (a.size.width != b.size.width || a.size.height != b.size.height)
    throw InputError("the images differ in size");
}

DeviceImage combine(int operation, const DeviceImage& a, const DeviceImage& b) {
  require_same_size(a, b);
  DeviceImage out(*a.device, a.size);
  a.device->launch(Kernel::combine_images, a.tile_count(), a.size, operation, a.values, b.values, 0,
                   out.values);
  return out;
}

int append_pass(FilterChain& chain, int kind, double first, double second) {
  chain.passes.push_back({kind, 1, 1, 0, static_cast<float>(first), static_cast<float>(second)});
  return 1;
}

int append_blur(FilterChain& chain, double radius, int last_kind, double strength) {
  const int reach = static_cast<int>(std::clamp(3 * radius, 0.0, 4096.0));
  std::vector<double> weights;
  for (int d = -reach; d <= reach; ++d) weights.push_back(d == 0 ? 1 : std::exp(-d * d / (2 * radius)));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const int first = static_cast<int>(chain.weights.size());
  for (const double weight : weights) chain.weights.push_back(static_cast<float>(weight / total));
  chain.passes.push_back({kernels::kPassBlurAcross, reach, 0, first, 0, 0});
  chain.passes.push_back({last_kind, 0, reach, first, static_cast<float>(strength), 0});
  return reach;
}

int append_filter(FilterChain& chain, const SobelFilter& filter) {
  return append_pass(chain, kernels::kPassSobel, std::min(2 * (1 - filter.blend), 1.0) * filter.scale,
                     std::min(2 * filter.blend, 1.0));
}
int append_filter(FilterChain& chain, const ContrastFilter& filter) {
  return append_pass(chain, kernels::kPassContrast, filter.alpha - filter.beta, filter.beta);
}
int append_filter(FilterChain& chain, const GaussianFilter& filter) {
  return append_blur(chain, filter.radius, kernels::kPassBlurDown, 0);
}
int append_filter(FilterChain& chain, const SharpenFilter& filter) {
  return append_blur(chain, filter.radius, kernels::kPassSharpenDown, std::max(filter.contrast, 1.0));
}

}  // namespace

DeviceImage::DeviceImage(gpu::Device& owner, kernels::Size image_size)
    : device(&owner), size(image_size), values(owner, pixel_count()) {}

DeviceImage::DeviceImage(gpu::Device& owner, const Image& image)
    : device(&owner), size{image.width, image.height}, values(owner, image.values) {}

int DeviceImage::tile_count() const {
  return tiles_over(size.width, size.height, kernels::kTile);
}

Image DeviceImage::download() const {
  return {size.width, size.height, 1, values.read(pixel_count())};
}

int FilterChain::append(std::span<const Filter> filters) {
  int reach = 0;
  for (const Filter& filter : filters)
    reach += std::visit([&](const auto& kind) { return append_filter(*this, kind); }, filter);
  return reach;
}

DeviceImage render_radiograph(gpu::Device& device, const Frame& frame, kernels::Size size) {
  const gpu::Array<std::uint8_t> bytes(device, frame.bytes);
  DeviceImage out(device, size);
  device.launch(Kernel::render_radiograph, out.tile_count(), format_of(frame), bytes, size, out.values);
  return out;
}

DeviceImage render_background(gpu::Device& device, const Video& video, std::optional<double> threshold,
                              kernels::Size size, const Job& job) {
  Image start = Image::zeros(size.width, size.height);
  if (!threshold) std::ranges::fill(start.values, 1);
  DeviceImage out(device, start);
  gpu::Array<std::uint8_t> bytes(device);
  for (int index = 0; threshold && index < video.frame_count() && !job.stopped(); ++index) {
    try {
      const std::shared_ptr<const Frame> frame = video.read(index);
      bytes.write(frame->bytes);
      device.launch(Kernel::render_background, out.tile_count(), format_of(*frame), bytes, size,
                    static_cast<float>(*threshold), out.values);
    } catch (const InputError& error) {
      job.warn(error.what());
    }
  }
  return out;
}

DeviceImage apply_filters(DeviceImage image, std::span<const Filter> filters) {
  FilterChain chain;
  chain.append(filters);
  if (chain.passes.empty()) return image;
  const gpu::Array<float> weights(*image.device, chain.weights);
  DeviceImage spare(*image.device, image.size);
  for (const kernels::FilterPass& pass : chain.passes) {
    image.device->launch(Kernel::filter_image, image.tile_count(), image.size, pass, weights, image.values,
                         spare.values);
    if (pass.kind == kernels::kPassSobel || pass.kind == kernels::kPassContrast) std::swap(image, spare);
  }
  return image;
}

DeviceImage drr_mask(const DeviceImage& filtered_drr) {
  DeviceImage out(*filtered_drr.device, filtered_drr.size);
  out.device->launch(Kernel::mask_drr, out.tile_count(), out.size, filtered_drr.values, out.values);
  return out;
}

DeviceImage merge(const DeviceImage& a, const DeviceImage& b) {
  return combine(kernels::kCombineMerge, a, b);
}

DeviceImage multiply(const DeviceImage& a, const DeviceImage& b) {
  return combine(kernels::kCombineMultiply, a, b);
}

Image composite(const DeviceImage& drr, const DeviceImage& radiograph, const DeviceImage& background) {
  require_same_size(drr, radiograph);
  require_same_size(drr, background);
  const gpu::Array<float> colours(*drr.device, 3 * drr.pixel_count());
  drr.device->launch(Kernel::composite_images, drr.tile_count(), drr.size, drr.values, radiograph.values,
                     background.values, colours);
  return {drr.size.width, drr.size.height, 3, colours.read(3 * drr.pixel_count())};
}

}  // namespace bonetrack
