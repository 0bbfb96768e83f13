#pragma once

// What the header of an X-ray DICOM file says. The medical module parses it, and the frames are then read one
// at a time, which that module's library cannot do.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bonetrack {

inline constexpr const char* kDeflatedSyntax = "1.2.840.10008.1.2.1.99";

struct DicomPixels {
  std::string transfer_syntax{};
  std::string photometric{};
  int width = 0;
  int height = 0;
  int frames = 1;
  int samples = 1;  ///< Of a pixel.
  bool planar = false;
  int bits_allocated = 0;
  int bits_stored = 0;
  int high_bit = 0;
  bool is_signed = false;
  std::uint64_t offset = 0;  ///< Of the pixel data in the file.
  std::uint32_t length = 0;  ///< All ones for compressed frames.
  /// Of a deflated file, a temporary copy that is not, to which `offset` refers. It goes with its last user.
  std::shared_ptr<const std::filesystem::path> inflated{};
};

struct DicomHeader {
  std::filesystem::path file{};
  bool has_pixels = false;
  bool is_slice = false;  ///< Of a CT or another volume, and no radiograph.
  std::string modality{};
  std::string series{};  ///< The same for the files of one camera's run.
  std::optional<int> instance{};
  DicomPixels pixels{};
  /// +1 if values rise with the X-ray intensity, -1 if they fall, and 0 if the file does not say.
  int intensity_sign = 0;
  bool shown_inverted = false;    ///< A viewer shows the least value as white.
  std::vector<double> seconds{};  ///< Of each frame, from any start; or none.
  std::optional<double> frame_rate{};
  bool playback_rate = false;  ///< The rate is only one that is recommended for display.
};

}  // namespace bonetrack

// What the module exports. It is built with the program, so C++ types and exceptions may cross.
extern "C" {
void bonetrack_read_dicom_header(const std::filesystem::path& file, bonetrack::DicomHeader& header);
/// Sets `pixels.inflated`.
void bonetrack_inflate_dicom(const std::filesystem::path& file, bonetrack::DicomPixels& pixels);
}
