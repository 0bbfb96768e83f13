#include "ui/model/previews.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "libtracker/base/error.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/view_loader.h"
#include "ui/model/bone_layers.h"
#include "ui/model/frame_layers.h"
#include "ui/model/session.h"

namespace bonetrack::ui {
namespace {

Vec3 extent_of(const Volume& volume) {
  const Vec3 voxel = voxel_size(volume);
  return {voxel.x * volume.size[0], voxel.y * volume.size[1], voxel.z * volume.size[2]};
}

/// The sums along each axis, side by side and to one scale.
Image projections_of(const Volume& volume) {
  constexpr int kSide = 128;
  const Vec3 extent = extent_of(volume);
  const Vec3 voxel = voxel_size(volume);
  const double cell_mm = std::max({extent.x, extent.y, extent.z}) / (kSide - 8);
  const auto index = [&](int axis, int cell) {
    return volume.size[axis] / 2.0 + (cell - kSide / 2.0) * cell_mm / voxel[axis];
  };
  Image image = Image::zeros(3 * kSide, kSide);
  for (int z = 0; z < kSide; ++z) {
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        const auto density = static_cast<float>(sample(volume, {index(0, x), index(1, y), index(2, z)}));
        image.at(x, z) += density;
        image.at(kSide + y, z) += density;
        image.at(2 * kSide + x, y) += density;
      }
    }
  }
  std::array peaks{1.0F, 1.0F, 1.0F};
  const auto peak_at = [&](std::size_t pixel) -> float& { return peaks[pixel / kSide % 3]; };
  for (std::size_t i = 0; i < image.values.size(); ++i) peak_at(i) = std::max(peak_at(i), image.values[i]);
  for (std::size_t i = 0; i < image.values.size(); ++i) image.values[i] /= peak_at(i);
  return image;
}

std::string lines_of(const Reading& reading) {
  std::string lines;
  for (const auto& [key, words] : reading.entries()) {
    std::string name = key;
    std::ranges::replace(name, '_', ' ');
    if (!words.empty()) lines += fmt::format("\n{}: {}", as_sentence(name), words);
  }
  return lines;
}

std::string lines_of(const VideoDecisions& decisions) {
  std::string lines;
  for (const auto& [title, text] : {std::pair("Order", &decisions.order),
                                    {"Frame rate from", &decisions.frame_rate_source},
                                    {"Undistortion", &decisions.undistortion},
                                    {"Polarity", &decisions.polarity}}) {
    if (!text->empty()) lines += fmt::format("\n{}: {}", title, *text);
  }
  return lines;
}

Job noting(Preview& preview) {
  return {
      .on_warning = [&preview](const std::string& warning) { preview.facts += "\n" + as_sentence(warning); }};
}

}  // namespace

Preview preview_of(const CameraSource& source) {
  Preview preview;
  preview.problem = failure_of([&] {
    if (source.calibration.empty()) throw InputError("Choose the camera's calibration.");
    if (source.video.empty()) throw InputError("Choose the camera's video, or its folder of images.");
    const View view = load_view(source, std::nullopt, noting(preview));
    FrameLayers frames(view.video);
    frames.go_to(std::max(-whole_frames(source.frame_offset), 0));
    preview.image = frames.thumbnail();
    const std::optional<double> rate = view.video->frame_rate();
    preview.facts.insert(0, lines_of(view.video->decisions()));
    warn_of_playback_rate({&view, 1}, noting(preview));
    preview.facts.insert(
        0, fmt::format("{} frames of {} × {} pixels{}", view.video->frame_count(), view.camera.width,
                       view.camera.height, rate ? fmt::format(" at {:g} Hz", *rate) : ""));
  });
  return preview;
}

std::string pairing_of(std::span<const CameraSource> sources, Pairing pairing) {
  std::string facts;
  const std::string problem = failure_of([&] {
    const Trial trial{.views = load_views(sources, pairing, std::nullopt, {})};
    facts = fmt::format("{} frames", trial.frame_count());
    for (int camera = 0; const View& view : trial.views) {
      const VideoDecisions decisions = view.video->decisions();
      facts += fmt::format("; camera {} {}", camera++, decisions.pairing);
      if (decisions.first_number) facts += fmt::format(", from image {}", *decisions.first_number);
    }
  });
  return problem.empty() ? facts : problem;
}

Preview preview_of(const BoneSource& source) {
  Preview preview;
  preview.problem = failure_of([&] {
    if (source.file.empty()) throw InputError("Choose the bone's volume or mesh.");
    if (is_image_stack(source.file) && !source.voxel_size)
      throw InputError("A stack of images holds no voxel size; type it.");
    preview.series = list_series(source.file);
    if (preview.series.size() > 1 && source.series.empty())
      throw InputError("The folder holds several series; choose one.");
    const Bone bone = load_bones({&source, 1}, noting(preview)).front();
    const Vec3 extent = extent_of(*bone.volume);
    preview.image = std::make_shared<const Image>(projections_of(*bone.volume));
    preview.facts.insert(
        0, fmt::format("{}, {:.0f} × {:.0f} × {:.0f} mm{}",
                       bone.kind == BoneKind::kOpaque ? "A mesh, matched by its outline" : "A CT volume",
                       extent.x, extent.y, extent.z, lines_of(bone.reading)));
  });
  return preview;
}

double drrs_per_second(gpu::Device& device) {
  using Clock = std::chrono::steady_clock;
  const SynthModel model = procedural_model(1, 1);
  BoneLayers layers(device, model.trial.bones.front());
  Pose pose = model.poses.front();
  const auto draw = [&] {
    pose.translation.x += 1e-3;
    layers.filtered(0, model.trial.views.front(), {512, 512}, pose);
  };
  draw();
  const Clock::time_point start = Clock::now();
  int count = 0;
  for (; Clock::now() - start < std::chrono::milliseconds(500); ++count) draw();
  return count / std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace bonetrack::ui
