#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace bonetrack {

/// Decodes the LZW of TIFF 6, several times as fast as libtiff: most of a trial's time would go in that.
class LzwDecoder {
 public:
  /// Where the next strip's `bytes` must be put.
  std::span<std::uint8_t> input(std::size_t bytes);
  /// Its first `bytes`, until the next call. Empty if it is damaged, too short or of the kind before TIFF 6.
  std::span<const std::uint8_t> decode(std::size_t bytes);

 private:
  std::size_t input_bytes_ = 0;
  std::vector<std::uint8_t> input_;
  std::vector<std::uint8_t> output_;  ///< After each single byte, so that every code is a piece of it.
};

}  // namespace bonetrack
