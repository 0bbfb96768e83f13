#include "libtracker/registration/binning.h"

#include <algorithm>
#include <span>
#include <utility>

namespace bonetrack {
namespace {

template <class Sample>
void add_row(const std::uint8_t* row, std::span<std::uint16_t> columns) {
  for (std::size_t x = 0; x < columns.size(); ++x) {
    Sample sample = 0;
    std::memcpy(&sample, row + x * sizeof sample, sizeof sample);
    columns[x] = static_cast<std::uint16_t>(columns[x] + sample);
  }
}

inline void add_across(std::span<const std::uint16_t> columns, std::size_t binning,
                       std::span<std::uint16_t> sums) {
  for (std::size_t x = 0; x < sums.size(); ++x) {
    int sum = 0;
    for (std::size_t k = 0; k < binning; ++k) sum += columns[x * binning + k];
    sums[x] = static_cast<std::uint16_t>(sum);
  }
}

}  // namespace

bool can_be_summed(const Frame& frame, int binning) {
  return binning > 1 && frame.white * binning * binning <= 65535;
}

Frame summed(const Frame& frame, int binning) {
  Frame out{.width = frame.width / binning,
            .height = frame.height / binning,
            .bytes_per_sample = 2,
            .white = frame.white * binning * binning};
  std::vector<std::uint16_t> columns(frame.width);
  std::vector<std::uint16_t> sums(out.width);
  out.bytes.reserve(2 * sums.size() * out.height);
  for (int y = 0; y < out.height; ++y) {
    std::ranges::fill(columns, 0);
    for (std::size_t row = 0; std::cmp_less(row, binning); ++row) {
      const std::uint8_t* first =
          &frame.bytes[(std::size_t{1} * y * binning + row) * frame.width * frame.bytes_per_sample];
      (frame.bytes_per_sample == 1 ? add_row<std::uint8_t> : add_row<std::uint16_t>)(first, columns);
    }
    // The usual binning is a constant, so that its loop vectorises.
    if (binning == 2) {
      add_across(columns, 2, sums);
    } else {
      add_across(columns, binning, sums);
    }
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(sums.data());
    out.bytes.insert(out.bytes.end(), bytes, bytes + 2 * sums.size());
  }
  return out;
}

}  // namespace bonetrack
