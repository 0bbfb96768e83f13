#include "libtracker/synthetic/radiograph.h"

#include <algorithm>

#include "libtracker/synthetic/raster.h"

namespace bonetrack::synthetic {
namespace {

/// Attenuation in 1/mm. That of bone is for each 1,000 Hounsfield units of a scan at about 70 keV.
struct Energy {
  float share;
  float water;
  float bone;
};
/// 40 and 60 keV, as from a tube at about 80 kV.
constexpr std::array<Energy, 2> kBeam{{{0.5F, 0.0268F, 0.065F}, {0.5F, 0.0206F, 0.026F}}};

// Scatter as a share of the direct beam: the detector's own glare, and what each mm of tissue adds.
constexpr float kGlare = 0.04F;
constexpr float kScatterPerMm = 0.004F;
constexpr double kScatterSpread = 0.1;  // Of the image's width.

constexpr double kBlurPixels = 0.6;
constexpr double kVignetting = 0.15;
constexpr double kFlicker = 0.01;
constexpr double kGamma = 0.7;
// Light is 1 where the video reaches white.
constexpr double kLeastAirLight = 0.95;
constexpr double kLeastSubjectLight = 0.2;
constexpr int kLightSteps = 16384;
constexpr int kNormals = 1 << 16;

}  // namespace

Image transmitted(const Image& water_mm, const Image& bone_mm) {
  constexpr int kCoarseSize = 40;
  Image direct = Image::zeros(water_mm.width, water_mm.height);
  Image scattered = direct;
  for (std::size_t pixel = 0; pixel < direct.values.size(); ++pixel) {
    const float water = water_mm.values[pixel];
    for (const Energy& energy : kBeam) {
      const float attenuation = energy.water * water + energy.bone * bone_mm.values[pixel];
      direct.values[pixel] += attenuation > 0 ? energy.share * std::exp(-attenuation) : energy.share;
    }
    scattered.values[pixel] = direct.values[pixel] * (kGlare + kScatterPerMm * water);
  }
  Image haze = resampled(scattered, kCoarseSize, kCoarseSize);
  blur(haze, kScatterSpread * kCoarseSize);
  resample(haze, direct.width, direct.height, [&](int y, std::span<float> row) {
    float* target = &direct.at(0, y);
    for (std::size_t x = 0; x < row.size(); ++x) target[x] = (1 - kGlare) * target[x] + row[x];
  });
  return direct;
}

PhotonCounter::PhotonCounter(int size, double photons, double subject, Random random)
    : photons_(static_cast<float>(photons)),
      gain_(static_cast<float>(std::max(kLeastAirLight, kLeastSubjectLight / subject))),
      shading_(Image::zeros(size, size)),
      normals_(kNormals) {
  constexpr double kRimPixels = 2;
  const double middle = (size - 1) / 2.0;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const double radius = std::hypot(x - middle, y - middle);
      shading_.at(x, y) = static_cast<float>((1 - kVignetting * std::pow(radius / middle, 2)) *
                                             std::clamp((middle - radius) / kRimPixels, 0.0, 1.0));
    }
  }
  for (float& normal : normals_) normal = static_cast<float>(random.normal());
  for (int step = 0; step <= kLightSteps; ++step) {
    grey_from_light_.push_back(
        static_cast<std::uint8_t>(std::lround(255 * std::pow(1.0 * step / kLightSteps, kGamma))));
  }
}

Frame PhotonCounter::record(Image transmission, Random random) const {
  blur(transmission, kBlurPixels);
  const float steps_per_photon =
      static_cast<float>(1 + kFlicker * random.normal()) * gain_ * kLightSteps / photons_;
  Frame frame{.width = transmission.width, .height = transmission.height};
  frame.bytes.resize(transmission.values.size());
  for (std::size_t pixel = 0; pixel < frame.bytes.size(); ++pixel) {
    const float expected = photons_ * shading_.values[pixel] * transmission.values[pixel];
    const float counted = expected + std::sqrt(expected) * normals_[random.bits() % kNormals];
    frame.bytes[pixel] =
        grey_from_light_[static_cast<int>(std::clamp(counted * steps_per_photon, 0.0F, 1.0F * kLightSteps))];
  }
  return frame;
}

}  // namespace bonetrack::synthetic
