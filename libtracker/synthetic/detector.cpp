#include "libtracker/synthetic/detector.h"

#include <algorithm>

#include "libtracker/synthetic/field.h"
#include "libtracker/synthetic/raster.h"
#include "libtracker/synthetic/streams.h"

namespace bonetrack::synthetic {
namespace {

// Light is 1 where the video reaches white. The figures match a real wrist recording; see docs/methods.md.
constexpr double kAirLight = 1.4;
constexpr double kWristFleshAttenuation = 1.1;
constexpr double kGamma = 0.7;
constexpr double kBlurMm = 0.16;
constexpr float kScatterShare = 0.1F;
constexpr double kScatterSpread = 0.1;  // Of the image's width.
constexpr double kFlicker = 0.02;
constexpr double kPhotonNoiseMm = 0.006;  // The noise of a pixel times its size.
constexpr double kReadNoiseMm = 0.195;

constexpr float kMostLight = 2;
constexpr int kLightSteps = 16384;
constexpr int kNormals = 1 << 15;

Camera resolving_grid(const Camera& camera, double pixel_mm) {
  constexpr double kCoarsestMm = 0.42;
  constexpr double kMostPixels = 4096;
  const double wanted = pixel_mm > kCoarsestMm ? std::ceil(pixel_mm / kCoarsestMm)
                                               : 1 / std::min(2.0, std::floor(kCoarsestMm / pixel_mm));
  const double scale = std::min(wanted, kMostPixels / std::max(camera.width, camera.height));
  return resized(camera, static_cast<int>(std::ceil(camera.width * scale)),
                 static_cast<int>(std::ceil(camera.height * scale)));
}

/// Enlarging to twice the size blurs too, with a variance of 3/16 of a pixel squared.
double remaining_blur(double sigma_pixels, bool enlarged) {
  return std::sqrt(std::max(sigma_pixels * sigma_pixels - (enlarged ? 3.0 / 16 : 0), 0.01));
}

double smooth_step(double from, double to, double value) {
  const double share = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

/// Vignetting, the soft rim of the round field, and the shadow of a beam filter along one side.
Image intensifier_shading(const Camera& grid, int view) {
  Image shading = Image::zeros(grid.width, grid.height);
  const double per_pixel = 1 / field_radius(grid);
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      const double across = (x - (grid.width - 1) / 2.0) * per_pixel;
      const double down = (y - (grid.height - 1) / 2.0) * per_pixel;
      const double squared = across * across + down * down;
      const double radius = std::sqrt(squared);
      const double filter = smooth_step(0.72, 0.8, (view % 2 == 0 ? -across : across) - 0.1 * down);
      shading.at(x, y) = static_cast<float>((1 - 0.22 * squared) * (1 - 0.4 * filter) *
                                            (1 - 0.75 * smooth_step(0.91, 1.01, radius)) *
                                            smooth_step(1.005, 0.995, radius));
    }
  }
  return shading;
}

}  // namespace

Detector::Detector(const Camera& camera, int view, const Vec3& subject, double flesh_attenuation,
                   const SynthOptions& options)
    : camera_(camera),
      grid_(resolving_grid(camera, pixel_size_at(camera, subject))),
      view_(view),
      seed_(options.seed),
      disturbances_(options.disturbances),
      grid_mm_(pixel_size_at(grid_, subject)),
      // Air is burnt out to show what lies in the flesh; with no flesh that would burn out the bones' edges.
      exposure_(static_cast<float>(
          disturbances_.soft_tissue
              ? kAirLight * std::exp(0.4 * std::max(0.0, flesh_attenuation - kWristFleshAttenuation))
              : 0.95)),
      photon_noise_(static_cast<float>(kPhotonNoiseMm / grid_mm_ / std::sqrt(options.dose))),
      read_noise_(
          static_cast<float>(kReadNoiseMm / pixel_size_at(camera, subject) / std::sqrt(options.dose))),
      shading_(disturbances_.round_field ? intensifier_shading(grid_, view) : Image{}),
      grey_from_light_(kLightSteps + 1),
      normals_(kNormals + std::max(camera.width, grid_.width)) {
  for (int step = 0; step <= kLightSteps; ++step) {
    const double light = kMostLight * static_cast<double>(step) / kLightSteps;
    grey_from_light_[step] =
        static_cast<float>(255 * (disturbances_.gamma ? std::pow(light, kGamma) : light));
  }
  Random random = random_for(seed_, Stream::kNoiseTable, view);
  for (float& normal : normals_) normal = static_cast<float>(random.normal() / std::numbers::sqrt2);
}

void Detector::draw_noise(std::span<float> noise, Random& random) const {
  // Two stretches of one table, at random places, are as good as fresh numbers and many times faster.
  const std::uint64_t first = random.bits() % kNormals;
  const std::uint64_t second = (first + 1 + random.bits() % (kNormals - 1)) % kNormals;
  for (std::size_t x = 0; x < noise.size(); ++x) noise[x] = normals_[first + x] - normals_[second + x];
}

void Detector::add_scatter(Image& light) const {
  constexpr int kCoarseWidth = 40;
  Image haze = resampled(light, kCoarseWidth, std::max(1, kCoarseWidth * light.height / light.width));
  blur(haze, kScatterSpread * kCoarseWidth);
  // Air that is burnt out scatters no more than air that is just white.
  for (float& value : haze.values) value = std::min(value, static_cast<float>(kAirLight) / exposure_);
  resample(haze, light.width, light.height, [&](int y, std::span<float> row) {
    float* target = &light.at(0, y);
    for (std::size_t x = 0; x < row.size(); ++x) target[x] += kScatterShare * (row[x] - target[x]);
  });
}

Frame Detector::expose(Image attenuation, int frame) const {
  Image light = std::move(attenuation);
  for (float& value : light.values) value = value == 0 ? 1 : std::exp(-value);
  if (disturbances_.scatter) add_scatter(light);

  const std::uint64_t image_index =
      static_cast<std::uint64_t>(view_) << 32U | static_cast<std::uint32_t>(frame);
  const double flicker =
      disturbances_.flicker ? kFlicker * random_for(seed_, Stream::kFlicker, image_index).normal() : 0;
  const float gain = exposure_ * static_cast<float>(1 + flicker);
  for (float& value : light.values) value *= gain;
  for (std::size_t i = 0; i < shading_.values.size(); ++i) light.values[i] *= shading_.values[i];

  // Photons are counted before the intensifier blurs them, which is why real noise is not white.
  Random random = random_for(seed_, Stream::kNoise, image_index);
  std::vector<float> noise(light.width);
  for (int y = 0; disturbances_.photon_noise && y < light.height; ++y) {
    draw_noise(noise, random);
    float* row = &light.at(0, y);
    for (int x = 0; x < light.width; ++x) row[x] += photon_noise_ * std::sqrt(row[x]) * noise[x];
  }
  if (disturbances_.blur) blur(light, remaining_blur(kBlurMm / grid_mm_, camera_.width > grid_.width));
  for (float& value : light.values) {
    value =
        grey_from_light_[static_cast<int>(std::clamp(value, 0.0F, kMostLight) * (kLightSteps / kMostLight))];
  }

  Frame result{.width = camera_.width, .height = camera_.height};
  result.bytes.resize(static_cast<std::size_t>(result.width) * result.height);
  noise.assign(result.width, 0);
  resample(light, result.width, result.height, [&](int y, std::span<float> row) {
    if (disturbances_.photon_noise) draw_noise(noise, random);
    std::uint8_t* bytes = &result.bytes[y * row.size()];
    const float* normals = noise.data();
    const float spread = read_noise_;
    for (std::size_t x = 0; x < row.size(); ++x) {
      // The black beyond the field is free of noise, as it is in undistorted video.
      const float grey = row[x] + std::min(row[x], spread) * normals[x] + 0.5F;
      bytes[x] = static_cast<std::uint8_t>(static_cast<int>(std::min(std::max(grey, 0.0F), 255.0F)));
    }
  });
  return result;
}

}  // namespace bonetrack::synthetic
