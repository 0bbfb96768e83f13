#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "libtracker/io/video/dicom_header.h"

namespace bonetrack {

/// The pixel data of one DICOM file, of which any frame can be read without the others.
class DicomFrames {
 public:
  /// Finds the frames. Throws InputError for a kind of pixel data that is not read, or too little of it.
  DicomFrames(std::filesystem::path file, DicomPixels pixels);

  [[nodiscard]] const DicomPixels& pixels() const { return pixels_; }
  /// The stored values by rows; of colours, the green or the luma. May be called from several threads.
  [[nodiscard]] std::vector<int> read(int frame) const;

 private:
  enum class Coding : std::uint8_t { kLittleEndian, kBigEndian, kRunLength, kJpeg, kJpeg2000 };
  struct Fragment {
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
  };

  [[nodiscard]] Coding coding() const;
  /// The file, or the inflated copy of it.
  [[nodiscard]] const std::filesystem::path& data() const {
    return pixels_.inflated ? *pixels_.inflated : file_;
  }
  void find_fragments();
  [[nodiscard]] std::size_t pixel_count() const;
  [[nodiscard]] std::uint64_t frame_bytes() const;
  [[nodiscard]] int wanted_sample() const;
  [[nodiscard]] std::string compressed(int frame) const;
  [[nodiscard]] std::vector<int> read_plain(int frame) const;
  [[nodiscard]] std::vector<int> read_run_lengths(int frame) const;
  [[nodiscard]] std::vector<int> read_jpeg(int frame) const;
  [[noreturn]] void fail_damaged(int frame) const;

  std::filesystem::path file_;
  DicomPixels pixels_;
  Coding coding_;
  std::vector<std::vector<Fragment>> fragments_;  ///< By frame.
};

}  // namespace bonetrack
