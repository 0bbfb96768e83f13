#include "libtracker/registration/hausdorff.h"

#include <algorithm>

#include "libtracker/registration/convert.h"

namespace bonetrack {
namespace {

std::vector<Vec2> points_on(const gpu::Array<kernels::SubPixel>& grid, int first, const kernels::Rect& rect) {
  const int width = rect.right - rect.left;
  const std::vector<kernels::SubPixel> pixels =
      grid.read(static_cast<std::size_t>(width) * (rect.bottom - rect.top), first);
  std::vector<Vec2> points;
  for (int i = 0; i < std::ssize(pixels); ++i) {
    const std::div_t place = std::div(i, width);
    if (pixels[i].x < kernels::kNoPoint)
      points.push_back(
          {1.0 * rect.left + place.rem + pixels[i].x, 1.0 * rect.top + place.quot + pixels[i].y});
  }
  return points;
}

}  // namespace

// The finest level has too much noise for crests of the gradient, and they are placed within a pixel anyway.
Hausdorff::Hausdorff(Matcher& matcher)
    : matcher_(&matcher),
      level_(std::min(1, matcher.models().level_count() - 1)),
      edges_(matcher.device()),
      outlines_(matcher.device()),
      distances_(matcher.device()) {}

void Hausdorff::set_frame(int slot) {
  settings_.slot = slot;
  const Pyramid::Level& images = matcher_->pyramid().level(level_);
  edges_.reserve(images.layout.front().slot_pixels / 2);
  for (const kernels::LevelCamera& camera : images.layout) {
    matcher_->device().launch(gpu::Kernel::find_edges,
                              tiles_over(camera.projector.width, camera.projector.height, kernels::kTile),
                              settings_, camera, images.pixels, edges_);
  }
}

std::vector<std::optional<double>> Hausdorff::distances(std::span<const Hypothesis> hypotheses) {
  if (hypotheses.empty()) return {};
  const Pyramid::Level& images = matcher_->pyramid().level(level_);
  const Matcher::Drawn& drawn = matcher_->draw(hypotheses, level_);
  drawn_ = &drawn;
  outlines_.reserve(drawn.pixel_count / 2);
  distances_.reserve(drawn.patch_count);
  gpu::Device& device = matcher_->device();
  device.launch(gpu::Kernel::trace_outlines, drawn.patch_count, drawn.batch, drawn.fits, drawn.others,
                images.device_layout, images.pixels, drawn.rooms, drawn.patches, drawn.drrs, outlines_);
  device.launch(gpu::Kernel::measure_hausdorff, drawn.patch_count, drawn.batch, settings_,
                images.device_layout, edges_, drawn.rooms, drawn.patches, outlines_, distances_);
  std::vector<std::optional<double>> result;
  for (const float distance : distances_.read(drawn.patch_count))
    result.push_back(distance < 0 ? std::nullopt : std::optional<double>(distance));
  return result;
}

std::vector<Vec2> Hausdorff::edge_points(int camera) const {
  const kernels::LevelCamera& layout = matcher_->pyramid().level(level_).layout.at(camera);
  return points_on(edges_, layout.first_pixel / 2, {0, 0, layout.projector.width, layout.projector.height});
}

std::vector<Vec2> Hausdorff::outline_points(int hypothesis, int camera) const {
  if (drawn_ == nullptr) return {};
  const int patch = hypothesis * drawn_->batch.camera_count + camera;
  return points_on(outlines_, drawn_->rooms.read(1, patch).front().first_pixel / 2,
                   drawn_->patches.read(1, patch).front().rect);
}

}  // namespace bonetrack
