#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>

namespace bonetrack {

/// Owns a file, a socket or another object of the system; -1 is none.
class Descriptor {
 public:
#ifdef _WIN32
  using Native = std::intptr_t;
#else
  using Native = int;
#endif

  explicit Descriptor(Native descriptor, void (*close)(Native) = close_file)
      : descriptor_(descriptor), close_(close) {}
  Descriptor(Descriptor&& other) noexcept : Descriptor(std::exchange(other.descriptor_, -1), other.close_) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(close_, other.close_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) close_(descriptor_);
  }

  [[nodiscard]] Native descriptor() const { return descriptor_; }
  [[nodiscard]] bool is_open() const { return descriptor_ != -1; }

 private:
  static void close_file(Native descriptor);

  Native descriptor_;
  void (*close_)(Native);
};

/// Opens a file to read and write, and makes it if need be. Throws InputError.
Descriptor open_to_write(const std::filesystem::path& file, bool truncate = false);

}  // namespace bonetrack
