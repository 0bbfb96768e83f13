#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "libtracker/io/images/samples.h"

struct tiff;

namespace bonetrack {

/// An open TIFF file with its own error handlers, for one thread at a time.
class TiffHandle {
 public:
  /// `mode` is libtiff's.
  TiffHandle(std::filesystem::path file, const char* mode);
  TiffHandle(const TiffHandle&) = delete;
  TiffHandle& operator=(const TiffHandle&) = delete;
  ~TiffHandle();

  [[nodiscard]] tiff* get() const { return handle_; }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] bool has_error() const { return !error_.empty(); }
  void clear_error() { error_.clear(); }
  /// Throws InputError, adding what libtiff reported.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::filesystem::path file_;
  std::string error_;
  tiff* handle_ = nullptr;
};

/// Reads the pages of a TIFF file. Grey samples are used as stored, whatever the orientation and min-is-white
/// tags say. Of a colour image, the green is taken.
class TiffReader {
 public:
  explicit TiffReader(const std::filesystem::path& file);

  /// Where each page starts, leaving out thumbnails. Call it first, or not at all.
  std::vector<std::uint64_t> list_pages();
  /// Moves on to the first page that is no thumbnail.
  void skip_thumbnails();
  void go_to(std::uint64_t page);
  /// The current page as an X-ray image. Throws InputError for samples that 16 bits cannot hold.
  Frame read_radiograph(Pixels pixels);
  /// The current page. Signed and floating-point samples are rounded into 0..65535.
  Frame read(Pixels pixels = Pixels::kDecode);
  /// The current page by rows, unrounded and with a palette's indices as the values, as a volume needs it.
  std::vector<double> read_stored_samples();
  [[nodiscard]] std::string description() const;
  /// Pixels in a unit of length, across and down; 0 where the page does not say.
  [[nodiscard]] std::array<double, 2> resolution() const;
  [[nodiscard]] bool holds_whole_numbers() const;

 private:
  std::uintmax_t file_size_;
  TiffHandle handle_;
};

/// The samples of one page, by rows, with the channels of a pixel side by side.
struct TiffPage {
  int width = 0;
  int height = 0;
  int channels = 1;
  int bytes_per_sample = 1;
  std::span<const std::uint8_t> bytes{};
};

enum class TiffCompression : std::uint8_t { kLzw, kNone };

/// Writes the pages straight into `file`.
void write_tiff(const std::filesystem::path& file, std::span<const TiffPage> pages,
                TiffCompression compression = TiffCompression::kLzw);

}  // namespace bonetrack
