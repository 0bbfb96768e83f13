#pragma once

// Helpers for the code that fills frames.

#include <cstring>

#include "libtracker/scene/image.h"

namespace bonetrack {

/// The shape of a frame, with no pixels yet. Its samples are as wide as `white` needs.
inline Frame frame_shape(int width, int height, int white) {
  return {.width = width, .height = height, .bytes_per_sample = white > 255 ? 2 : 1, .white = white};
}

inline Frame blank_frame(int width, int height, int white) {
  Frame frame = frame_shape(width, height, white);
  frame.bytes.resize(static_cast<std::size_t>(width) * height * frame.bytes_per_sample);
  return frame;
}

inline void set_sample(Frame& frame, std::size_t index, int value) {
  if (frame.bytes_per_sample == 1) {
    frame.bytes[index] = static_cast<std::uint8_t>(value);
    return;
  }
  const auto sample = static_cast<std::uint16_t>(value);
  std::memcpy(&frame.bytes[2 * index], &sample, sizeof sample);
}

/// Whether a reader decodes a frame, or gives only its shape.
enum class Pixels : std::uint8_t { kSkip, kDecode };

}  // namespace bonetrack
