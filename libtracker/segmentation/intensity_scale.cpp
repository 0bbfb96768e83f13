#include "libtracker/segmentation/intensity_scale.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

namespace bonetrack {
namespace {

/// Where the densest tenth of a limb's bone begins, in Hounsfield units.
constexpr double kCortex = 1200;

/// The means of small blocks, which have less noise than voxels, in ascending order. With a value
/// for `dense`, only those that have such a voxel near by.
std::vector<double> sorted_samples(const Scan& ct, std::optional<double> dense = {}) {
  const int step = std::max(2, static_cast<int>(std::cbrt(static_cast<double>(ct.values.size()) / 3e5)));
  const auto is_near_dense = [&](const std::array<int, 3>& at) {
    const int away = std::max(3, std::ranges::max(ct.size) / 50);
    for (int side = 0; side < 6; ++side) {
      std::array<int, 3> next = at;
      next[side / 2] = std::clamp(at[side / 2] + (side % 2 == 0 ? away : -away), 0, ct.size[side / 2] - 1);
      if (ct.at(next[0], next[1], next[2]) >= dense) return true;
    }
    return false;
  };
  std::vector<double> samples;
  for (int page = 0; page + 1 < ct.size[2]; page += step) {
    for (int row = 0; row + 1 < ct.size[1]; row += step) {
      for (int column = 0; column + 1 < ct.size[0]; column += step) {
        if (dense && !is_near_dense({column, row, page})) continue;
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

/// The stored value of water in a CT that was saved without its intercept, so that air is near 0. Padding may
/// lie below that.
std::optional<double> water_of_unsigned(Samples samples) {
  constexpr double kWater = kAirOffset + 1024;
  const Samples matter = above(samples, kWater - 700);
  const Samples soft = between(matter, kWater - 200, kWater + 130);
  const Samples muscle = between(soft, kWater - 10, kWater + 110);
  const bool is_such = share_of(soft, matter) > 0.25 && share_of(muscle, soft) > 0.2 &&
                       4 * between(matter, 0, kWater - 200).size() < soft.size() &&
                       muscle.size() > 2 * between(matter, kWater + 130, kWater + 230).size() &&
                       share_of(between(samples, kAirOffset - 900, kAirOffset - 200), samples) < 0.03 &&
                       at_share(matter, 0.999) > kWater + 300;
  return is_such ? std::optional(kWater) : std::nullopt;
}

/// The lower values of that range are muscle, and the higher ones tendons, cartilage and contrast agent.
double muscle_above(Samples samples, double water) {
  const Samples muscle = between(samples, water + 10, water + 130);
  return muscle.empty() ? water + kSoftTissue : std::clamp(at_share(muscle, 0.35), water + 30, water + 100);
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

/// Or `air`, if the bones lie in that. It looks near the densest bone, whose value is `top`, and so past a
/// tube, a table and the fluid around a specimen.
double soft_tissue_of(const Scan& ct, double air, double top) {
  const std::vector<double> near = sorted_samples(ct, air + 0.7 * (top - air));
  if (near.empty()) return air;
  const auto own = [&](double peak) {
    return between(near, peak - 0.03 * (top - air), peak + 0.03 * (top - air));
  };
  std::vector<double> peaks = peaks_of(near);
  // Dense bone may make a peak too, but then hardly anything is much brighter.
  std::erase_if(peaks, [&](double peak) {
    return peak - air <= 0.02 * (top - air) ||
           share_of(above(near, peak + 0.5 * (peak - air)), own(peak)) <= 0.01;
  });
  std::size_t greatest = 0;
  for (const double peak : peaks) greatest = std::max(greatest, own(peak).size());
  double soft = air;
  // From fat to muscle is a smaller step than from there to spongy bone.
  for (const double peak : peaks) {
    if (5 * own(peak).size() >= greatest && (soft == air || peak - soft < 0.15 * (top - soft))) soft = peak;
  }
  return soft;
}

}  // namespace

IntensityScale intensity_scale_of(const Scan& ct) {
  const std::vector<double> samples = sorted_samples(ct);
  if (samples.empty()) return {};
  if (const std::optional<double> water = water_of_unsigned(samples))
    return {.soft = muscle_above(samples, *water)};
  const bool is_cut_off = is_cut_off_at_water(samples);
  if (is_cut_off || is_in_hounsfield_units(samples))
    return {.soft = muscle_above(samples, kAirOffset), .has_air = !is_cut_off};
  const std::vector<double> peaks = peaks_of(samples);
  const double air = peaks.empty() ? at_share(samples, 0.25) : peaks.front();
  IntensityScale scale{.soft = soft_tissue_of(ct, air, at_share(samples, 0.9995)), .is_hounsfield = false};
  // A CT in Hounsfield units, from which the flesh has been masked.
  if (air < 15 && std::abs(scale.soft - kAirOffset) < 300) return {.has_air = false};
  const double contrast = std::max(cortex_above(samples, scale.soft) - scale.soft, 1.0);
  scale.gain = (kCortex - kSoftTissue) / contrast;
  if (scale.soft > air) scale.gain = std::min(scale.gain, (kAirOffset + kSoftTissue) / (scale.soft - air));
  scale.has_air = scale(air) < -200;
  return scale;
}

}  // namespace bonetrack
