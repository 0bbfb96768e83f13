#include "libtracker/segmentation/intensity_scale.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace bonetrack {
namespace {

/// Where the densest tenth of a limb's bone begins, in Hounsfield units.
constexpr double kCortex = 1200;

/// The means of small blocks, which have less noise than voxels, in ascending order.
std::vector<double> sorted_samples(const Scan& ct) {
  const int step = std::max(2, static_cast<int>(std::cbrt(static_cast<double>(ct.values.size()) / 3e5)));
  std::vector<double> samples;
  for (int page = 0; page + 1 < ct.size[2]; page += step) {
    for (int row = 0; row + 1 < ct.size[1]; row += step) {
      for (int column = 0; column + 1 < ct.size[0]; column += step) {
        double sum = 0;
        for (int corner = 0; corner < 8; ++corner)
          sum += ct.at(column + corner % 2, row + corner / 2 % 2, page + corner / 4);
        samples.push_back(sum / 8);
      }
    }
  }
  std::ranges::sort(samples);
  return samples;
}

using Samples = std::span<const double>;

Samples between(Samples samples, double least, double greatest) {
  return {std::ranges::lower_bound(samples, least), std::ranges::upper_bound(samples, greatest)};
}

Samples above(Samples samples, double value) {
  return {std::ranges::upper_bound(samples, value), samples.end()};
}

double at_share(Samples samples, double share) {
  return samples[static_cast<std::size_t>(share * static_cast<double>(samples.size() - 1))];
}

double share_of(Samples part, Samples whole) {
  return static_cast<double>(part.size()) / static_cast<double>(std::max<std::size_t>(whole.size(), 1));
}

/// The values that much of the scan has, ascending.
std::vector<double> peaks_of(Samples samples) {
  const double range = at_share(samples, 0.998) - samples.front();
  const double width = std::max(range / 100, 0.5);
  const auto share_near = [&](double value) {
    return share_of(between(samples, value - width, value + width), samples);
  };
  std::vector<double> peaks;
  for (int step = 0; step * width / 2 <= range + width; ++step) {
    const double value = samples.front() + step * width / 2;
    const double share = share_near(value);
    // A peak stands well above the histogram on both its sides, before that rises higher again.
    const auto falls = [&](int side) {
      for (int away = 1; away <= 16; ++away) {
        const double other = share_near(value + side * away * width / 2);
        if (other > share || (other == share && side < 0)) return false;
        if (other < share / 2) return true;
      }
      return false;
    };
    if (share > 0.005 && falls(-1) && falls(1))
      peaks.push_back(at_share(between(samples, value - width, value + width), 0.5));
  }
  return peaks;
}

/// Air lies near -1000 or is cropped away, and most of the rest is fat and muscle.
bool is_in_hounsfield_units(Samples samples) {
  const Samples matter = above(samples, kAirOffset - 700);
  const Samples soft = between(matter, kAirOffset - 200, kAirOffset + 130);
  const bool has_negatives = share_of(between(samples, 0, kAirOffset - 20), samples) > 0.01;
  const bool has_air = share_of(matter, samples) < 0.99;
  const bool has_fat_and_muscle = share_of(between(soft, 0, kAirOffset - 50), soft) > 0.02 &&
                                  share_of(above(soft, kAirOffset + 20), soft) > 0.1;
  return has_negatives && share_of(soft, matter) > 0.3 && (has_air || has_fat_and_muscle) &&
         at_share(matter, 0.9) < kAirOffset + 2500 &&
         share_of(between(matter, 0, kAirOffset - 300), matter) < 2 * share_of(soft, matter);
}

/// A CT that was saved without its negative values, so that air and fat are one.
bool is_cut_off_at_water(Samples samples) {
  const Samples rest = above(samples, kAirOffset);
  return samples.front() == kAirOffset && share_of(rest, samples) < 0.9 && !rest.empty() &&
         share_of(between(rest, kAirOffset + 20, kAirOffset + 100), rest) > 0.3 &&
         at_share(rest, 0.99) > kAirOffset + 300;
}

/// The value of dense bone, among values well above `soft`.
double cortex_above(Samples samples, double soft) {
  double cortex = at_share(samples, 0.999);
  for (int round = 0; round < 8; ++round) {
    const Samples bone = above(samples, soft + 0.15 * (cortex - soft));
    if (!bone.empty()) cortex = at_share(bone, 0.9);
  }
  return cortex;
}

}  // namespace

IntensityScale intensity_scale_of(const Scan& ct) {
  const std::vector<double> samples = sorted_samples(ct);
  if (samples.empty()) return {};
  const bool is_cut_off = is_cut_off_at_water(samples);
  if (is_cut_off || is_in_hounsfield_units(samples)) {
    const Samples muscle = between(samples, kAirOffset + 10, kAirOffset + 110);
    return {.soft = muscle.empty() ? kAirOffset + kSoftTissue
                                   : std::clamp(at_share(muscle, 0.35), kAirOffset + 30.0, kAirOffset + 70.0),
            .has_air = !is_cut_off};
  }
  const std::vector<double> peaks = peaks_of(samples);
  const double air = peaks.empty() ? at_share(samples, 0.25) : peaks.front();
  IntensityScale scale{.soft = air, .is_hounsfield = false};
  // Dense bone may make a peak too, but then hardly anything is much brighter. One of spongy bone is small.
  std::size_t greatest = 0;
  for (const double peak : peaks) {
    const double contrast = peak - air;
    const Samples own = between(samples, peak - 0.15 * contrast, peak + 0.15 * contrast);
    if (contrast == 0 || 5 * own.size() < greatest ||
        share_of(above(samples, peak + 0.5 * contrast), own) <= 0.01)
      continue;
    scale.soft = peak;
    greatest = std::max(greatest, own.size());
  }
  const double contrast = std::max(cortex_above(samples, scale.soft) - scale.soft, 1.0);
  scale.gain = (kCortex - kSoftTissue) / contrast;
  if (scale.soft > air) scale.gain = std::min(scale.gain, (kAirOffset + kSoftTissue) / (scale.soft - air));
  scale.has_air = scale(air) < -200;
  return scale;
}

}  // namespace bonetrack
