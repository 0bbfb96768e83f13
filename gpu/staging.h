#pragma once

#include <cstddef>
#include <functional>

namespace bonetrack::gpu {

/// One queue's share of the host's memory that the card reaches by itself. From other memory a driver copies
/// one transfer at a time, whatever the queue, or waits for the queue first.
class Staging {
 public:
  static constexpr std::size_t kBytes = 4 << 20;

  /// `memory` has kBytes. `finish` waits for the queue.
  Staging(void* memory, std::function<void()> finish)
      : memory_(static_cast<char*>(memory)), finish_(std::move(finish)) {}

  /// Calls `send` with a copy of each part of the source, which stays until the queue has finished.
  void write(const void* source, std::size_t bytes,
             const std::function<void(const void* copy, std::size_t offset, std::size_t bytes)>& send);
  /// `fetch` fills the place with one part, and waits for the queue.
  void read(void* destination, std::size_t bytes,
            const std::function<void(void* place, std::size_t offset, std::size_t bytes)>& fetch);
  /// To be called when the queue has finished.
  void release() { used_ = 0; }

 private:
  char* memory_;
  std::function<void()> finish_;
  std::size_t used_ = 0;
};

}  // namespace bonetrack::gpu
