#include "libtracker/io/volumes/voxel_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace bonetrack {
namespace {

constexpr double kGreatestValue = 65535;
constexpr double kTooFewLevels = 16;
/// In Hounsfield units, for which the classic ray caster's defaults are made.
constexpr double kDenseBone = 2000;

std::uint16_t rounded(double value) {
  return static_cast<std::uint16_t>((static_cast<int>(2 * std::min(value, kGreatestValue)) + 1) / 2);
}

/// NaN, with which some programs mask a volume, counts as 0.
double density(double value) {
  return value > 0 ? value : 0;
}

/// How many of `count` values may be outliers: a thousandth, and up to a hundredth in a small volume.
std::uint64_t most_outliers(std::uint64_t count) {
  return std::max(count / 1000, std::min<std::uint64_t>(count / 100, 10));
}

/// The greatest value but for outliers. Zeros, which may be most of a masked volume, do not count.
double high_percentile(std::vector<float> values) {
  std::erase(values, 0.0F);
  if (values.empty()) return 0;
  const auto place = values.end() - 1 - static_cast<std::ptrdiff_t>(most_outliers(values.size()));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace

void VoxelValues::append(std::span<const double> values) {
  const std::size_t start = values_.size();
  if (start + values.size() > values_.capacity())
    values_.reserve(std::min<std::uint64_t>(count_, 2 * (start + values.size())));
  values_.resize(start + values.size());
  bool whole_numbers = fractions_.empty();
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double value = density(values[index]);
    values_[start + index] = rounded(density(values[index] + offset_));
    greatest_ = std::max(greatest_, value);
    large_count_ += value >= kTooFewLevels ? 1 : 0;
    whole_numbers = whole_numbers && (rounded(value) == value || value > kGreatestValue);
  }
  if (whole_numbers || large_count_ > most_outliers(count_)) {
    fractions_ = std::vector<float>();
    return;
  }
  for (std::size_t index = fractions_.size(); index < start; ++index)
    fractions_.push_back(static_cast<float>(density(values_[index] - offset_)));
  for (const double value : values) fractions_.push_back(static_cast<float>(density(value)));
}

// nibabel spreads even a mask over its type's whole range, so a label comes back within half a step of its
// value.
bool VoxelValues::are_scaled_labels() const {
  const double tolerance = std::min(step_ / 2, 0.1) + 1e-4;
  return greatest_ > 0.5 && std::ranges::all_of(fractions_, [&](float value) {
           return std::abs(value - std::round(value)) <= tolerance;
         });
}

void VoxelValues::move_into(Scan& scan, const std::filesystem::path& file, const Job& job) {
  constexpr double kFarAbove = 4;
  const double high = are_scaled_labels() ? 0 : high_percentile(fractions_);
  if (high > 0 && high < kTooFewLevels) {
    const double top = greatest_ > kFarAbove * high ? high : greatest_;
    std::ranges::transform(fractions_, values_.begin(),
                           [&](float value) { return rounded(value / top * kDenseBone + offset_); });
    scan.exact_values = false;
    scan.full_scale = static_cast<int>(kGreatestValue);
    scan.reading.values = fmt::format("fractions up to {:.3g}, stretched to reach {}", top, kDenseBone);
    if (top < greatest_) {
      job.warn(fmt::format("{}: its values are {}, but a few reach {:.3g}; check what those voxels are",
                           file.string(), scan.reading.values, greatest_));
    }
  } else if (greatest_ > kGreatestValue) {
    scan.reading.values = fmt::format("cut off at {}", kGreatestValue);
    job.warn(fmt::format("{}: its values reach {:.6g}, and are cut off at {}; rescale the volume",
                         file.string(), greatest_, kGreatestValue));
  }
  scan.values = std::move(values_);
}

}  // namespace bonetrack
