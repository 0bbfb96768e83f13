#pragma once

// The voxels that follow the header of a NRRD, NIfTI or MetaImage file. The libraries for these formats take
// all the memory that a header asks for, and some accept data of another length; this does neither.

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "libtracker/io/volumes/module/byte_source.h"
#include "libtracker/io/volumes/voxel_values.h"

namespace bonetrack {

struct SampleType {
  enum class Kind : std::uint8_t { kUnsigned, kSigned, kFloat };
  Kind kind = Kind::kUnsigned;
  int bytes = 1;
  bool swapped = false;  ///< Stored in the byte order that is not this machine's.
  double slope = 1;      ///< The value is slope x sample + intercept.
  double intercept = 0;
};

/// The numbers in `bytes`, before the slope and the intercept.
std::vector<double> unpack_samples(std::span<const std::uint8_t> bytes, const SampleType& type);

/// Fills the values of a scan from samples as they arrive.
class VoxelSink {
 public:
  /// Checks the size against the limits, and sets it in `scan`.
  VoxelSink(std::filesystem::path file, Scan& scan, const std::array<std::int64_t, 3>& size,
            std::int64_t layers, const SampleType& type, double value_offset, const Job& job);

  [[nodiscard]] std::uint64_t expected_bytes() const { return count_ * type_.bytes; }
  /// All the samples, from memory.
  void take(const void* samples);
  /// All the samples, which must fill the rest of `stream` after `skip` bytes of data.
  void read(std::FILE* stream, Packing packing, std::uint64_t skip = 0);

 private:
  void append(std::span<const std::uint8_t> bytes);
  [[noreturn]] void fail_length(bool longer) const;

  std::filesystem::path file_;
  Scan* scan_;
  SampleType type_;
  const Job* job_;
  std::uint64_t count_;
  VoxelValues values_;
};

}  // namespace bonetrack
