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

}  // namespace

void VoxelValues::append(std::span<const double> values) {
  const std::size_t start = values_.size();
  if (start + values.size() > values_.capacity())
    values_.reserve(std::min<std::uint64_t>(count_, 2 * (start + values.size())));
  values_.resize(start + values.size());
  bool whole_numbers = fractions_.empty();
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double value = density(values[index]);
    values_[start + index] = rounded(value);
    greatest_ = std::max(greatest_, value);
    whole_numbers = whole_numbers && values_[start + index] == value;
  }
  if (whole_numbers || greatest_ >= kTooFewLevels) {
    fractions_ = std::vector<float>();
    return;
  }
  if (fractions_.empty()) fractions_.assign(values_.begin(), values_.end() - std::ssize(values));
  for (const double value : values) fractions_.push_back(static_cast<float>(density(value)));
}

void VoxelValues::move_into(Scan& scan, const std::filesystem::path& file, const Job& job) {
  if (!fractions_.empty()) {
    std::ranges::transform(fractions_, values_.begin(),
                           [&](float value) { return rounded(value / greatest_ * kDenseBone); });
    scan.exact_values = false;
    scan.full_scale = static_cast<int>(kGreatestValue);
    scan.reading.values = fmt::format("fractions up to {:.3g}, stretched to reach {}", greatest_, kDenseBone);
  } else if (greatest_ > kGreatestValue) {
    scan.reading.values = fmt::format("cut off at {}", kGreatestValue);
    job.warn(fmt::format("{}: its values reach {:.6g}, and are cut off at {}; rescale the volume",
                         file.string(), greatest_, kGreatestValue));
  }
  scan.values = std::move(values_);
}

}  // namespace bonetrack
