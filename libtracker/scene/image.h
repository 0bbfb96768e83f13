#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace bonetrack {

/// Floats by rows, top row first, with the channels of a pixel side by side.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 1;
  std::vector<float> values{};

  static Image zeros(int width, int height, int channels = 1) {
    return {width, height, channels, std::vector<float>(static_cast<std::size_t>(width) * height * channels)};
  }
  float& at(int x, int y, int channel = 0) { return values[index(x, y, channel)]; }
  [[nodiscard]] float at(int x, int y, int channel = 0) const { return values[index(x, y, channel)]; }

 private:
  [[nodiscard]] std::size_t index(int x, int y, int channel) const {
    return (static_cast<std::size_t>(y) * width + x) * channels + channel;
  }
};

/// One grey X-ray image at its recorded depth, by rows, top row first. Bone is dark.
struct Frame {
  int width = 0;
  int height = 0;
  int bytes_per_sample = 1;  ///< 1 or 2, in this machine's byte order.
  int white = 255;           ///< The greatest value that the recording can hold.
  std::vector<std::uint8_t> bytes{};

  [[nodiscard]] int at(int x, int y) const {
    const std::size_t index = static_cast<std::size_t>(y) * width + x;
    if (bytes_per_sample == 1) return bytes[index];
    std::uint16_t sample = 0;
    std::memcpy(&sample, &bytes[2 * index], sizeof sample);
    return sample;
  }
};

}  // namespace bonetrack
