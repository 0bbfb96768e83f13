#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/scene/scan.h"

namespace bonetrack {

/// Turns the values of any volume into those of a scan: whole numbers from 0 to 65535. Memory grows with the
/// values that arrive, so a false header takes none.
class VoxelValues {
 public:
  /// `count` is the number of values to come. `step` lies between two values that the file can store, if it
  /// scales whole numbers. `offset` is added to each value, after any stretching.
  explicit VoxelValues(std::uint64_t count, double step = 0, double offset = 0)
      : count_(count), step_(step), offset_(offset) {}

  /// For a reader that has seen the data to be there.
  void reserve_all() { values_.reserve(count_); }
  void append(std::span<const double> values);
  /// Fractions too small to round, such as 0 to 1, are stretched. `file` is for warnings.
  void move_into(Scan& scan, const std::filesystem::path& file, const Job& job);

 private:
  [[nodiscard]] bool are_scaled_labels() const;

  std::uint64_t count_;
  double step_;
  double offset_;
  std::uint64_t large_count_ = 0;  ///< Of the values that are large enough to round.
  std::vector<std::uint16_t> values_;
  std::vector<float> fractions_;  ///< All the values unrounded, while they may turn out to need stretching.
  double greatest_ = 0;
};

}  // namespace bonetrack
