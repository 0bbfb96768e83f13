#include "libtracker/registration/binning.h"

#include <algorithm>

namespace bonetrack {

bool can_be_summed(const Frame& frame, int binning) {
  return binning > 1 && frame.white * binning * binning <= 65535;
}

Frame summed(const Frame& frame, int binning) {
  Frame out{.width = frame.width / binning,
            .height = frame.height / binning,
            .bytes_per_sample = 2,
            .white = frame.white * binning * binning};
  const std::size_t width = frame.width;
  std::vector<std::uint16_t> line(width);
  std::vector<std::uint16_t> columns(width);
  std::vector<std::uint16_t> sums(out.width);
  out.bytes.resize(2 * sums.size() * out.height);
  for (std::size_t y = 0; y < static_cast<std::size_t>(out.height); ++y) {
    std::ranges::fill(columns, 0);
    for (std::size_t row = y * binning; row < (y + 1) * binning; ++row) {
      if (frame.bytes_per_sample == 1) {
        std::copy_n(&frame.bytes[row * width], width, line.begin());
      } else {
        std::memcpy(line.data(), &frame.bytes[2 * row * width], 2 * width);
      }
      std::ranges::transform(columns, line, columns.begin(),
                             [](int a, int b) { return static_cast<std::uint16_t>(a + b); });
    }
    std::ranges::fill(sums, 0);
    for (int k = 0; k < binning; ++k) {
      for (std::size_t x = 0; x < sums.size(); ++x)
        sums[x] = static_cast<std::uint16_t>(sums[x] + columns[x * binning + k]);
    }
    std::memcpy(&out.bytes[2 * y * sums.size()], sums.data(), 2 * sums.size());
  }
  return out;
}

}  // namespace bonetrack
