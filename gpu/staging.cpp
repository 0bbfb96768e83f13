#include "gpu/staging.h"

#include <algorithm>
#include <cstring>

namespace bonetrack::gpu {

void Staging::write(
    const void* source, std::size_t bytes,
    const std::function<void(const void* copy, std::size_t offset, std::size_t bytes)>& send) {
  // The card takes one part while the next is copied.
  constexpr std::size_t kPart = kBytes / 4;
  constexpr std::size_t kAlignment = 256;
  for (std::size_t offset = 0; offset < bytes; offset += kPart) {
    const std::size_t part = std::min(kPart, bytes - offset);
    if (used_ + part > kBytes) {
      finish_();
      release();
    }
    send(std::memcpy(memory_ + used_, static_cast<const char*>(source) + offset, part), offset, part);
    used_ += (part + kAlignment - 1) / kAlignment * kAlignment;
  }
}

void Staging::read(void* destination, std::size_t bytes,
                   const std::function<void(void* place, std::size_t offset, std::size_t bytes)>& fetch) {
  // The queue keeps its order, so what it was to take from here has gone when this arrives.
  for (std::size_t offset = 0; offset < bytes; offset += kBytes) {
    const std::size_t part = std::min(kBytes, bytes - offset);
    fetch(memory_, offset, part);
    std::memcpy(static_cast<char*>(destination) + offset, memory_, part);
    release();
  }
}

}  // namespace bonetrack::gpu
