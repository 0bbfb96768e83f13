#pragma once

#include <filesystem>
#include <utility>

namespace bonetrack {

/// Owns a file or a socket; -1 is none.
class Descriptor {
 public:
  explicit Descriptor(int descriptor) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

/// Opens a file to read and write, and makes it if need be. Throws InputError.
Descriptor open_to_write(const std::filesystem::path& file, bool truncate = false);

}  // namespace bonetrack
