#include "libtracker/io/video/dicom_frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/images/coded_picture.h"
#include "libtracker/io/input/binary_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/platform/module.h"

namespace bonetrack {
namespace {

[[noreturn]] void fail_cut_short(const std::filesystem::path& file) {
  throw InputError(file,
                   "its pixel data does not match the frames and pixels of its header; export it again");
}

/// One segment of DICOM's run-length coding, which is PackBits. It stops after `count` bytes.
std::string expanded(std::string_view runs, std::size_t count) {
  std::string bytes;
  while (bytes.size() < count && runs.size() >= 2) {
    const int code = static_cast<std::int8_t>(runs[0]);
    runs.remove_prefix(1);
    if (code == -128) continue;
    const std::string_view values = runs.substr(0, code >= 0 ? code + 1 : 1);
    code >= 0 ? bytes.append(values) : bytes.append(1 - code, values[0]);
    runs.remove_prefix(values.size());
  }
  return bytes;
}

}  // namespace

DicomFrames::DicomFrames(std::filesystem::path file, DicomPixels pixels)
    : file_(std::move(file)), pixels_(std::move(pixels)), coding_(coding()) {
  const DicomPixels& own = pixels_;
  check_image_size(file_, own.width, own.height);
  if (own.frames < 1 || own.frames > kMaxFrames)
    throw InputError(file_, fmt::format("the limit is {} frames; split the video", kMaxFrames));
  const bool plain = coding_ == Coding::kLittleEndian || coding_ == Coding::kBigEndian;
  const bool known_colours = own.samples == 1
                                 ? own.photometric != "PALETTE COLOR"
                                 : own.samples == 3 && !(plain && own.photometric.ends_with("_422"));
  const bool known_bits = (own.bits_allocated == 8 || own.bits_allocated == 16) && own.bits_stored >= 2 &&
                          own.high_bit < own.bits_allocated && own.bits_stored <= own.high_bit + 1;
  if (!known_colours || !known_bits) {
    throw InputError(file_,
                     fmt::format("{} pixels of {} bits in {} are not read; export it as 8- or 16-bit grey",
                                 own.photometric, own.bits_stored, own.bits_allocated));
  }
  if (!plain) {
    find_fragments();
    return;
  }
  // Some systems fill the data up a little. More than that means a false size.
  constexpr std::uint64_t kMostPadding = 256;
  const std::uint64_t promised = frame_bytes() * own.frames;
  if (own.length < promised || own.length > promised + kMostPadding) fail_cut_short(file_);
  // A deflated stream can be read only from its start, and frames are wanted in any order.
  if (own.transfer_syntax == kDeflatedSyntax && !own.inflated) {
    reinterpret_cast<decltype(&bonetrack_inflate_dicom)>(module_function(
        "medical", "bonetrack_inflate_dicom", file_, "export it uncompressed"))(file_, pixels_);
  }
  if (own.offset + promised > input_size(data())) fail_cut_short(file_);
  const bool swaps_bytes = coding_ == Coding::kBigEndian && own.bits_allocated == 8;
  if (swaps_bytes && own.offset >= 8 && read_range(file_, own.offset - 8, 2) == "OW")
    throw InputError(file_, "8-bit pixels in big-endian words are not read; export it as little-endian");
}

DicomFrames::Coding DicomFrames::coding() const {
  constexpr std::string_view kRoot = "1.2.840.10008.1.2";
  constexpr auto kCodings =
      std::to_array<std::pair<std::string_view, Coding>>({{"", Coding::kLittleEndian},
                                                          {".1", Coding::kLittleEndian},
                                                          {".1.99", Coding::kLittleEndian},
                                                          {".2", Coding::kBigEndian},
                                                          {".5", Coding::kRunLength},
                                                          {".4.50", Coding::kJpeg},
                                                          {".4.51", Coding::kJpeg},
                                                          {".4.57", Coding::kJpeg},
                                                          {".4.70", Coding::kJpeg},
                                                          {".4.80", Coding::kJpeg},
                                                          {".4.81", Coding::kJpeg},
                                                          {".4.90", Coding::kJpeg2000},
                                                          {".4.91", Coding::kJpeg2000}});
  const std::string_view syntax = pixels_.transfer_syntax;
  if (syntax.empty()) return Coding::kLittleEndian;
  for (const auto& [end, known] : kCodings) {
    if (syntax.starts_with(kRoot) && syntax.substr(kRoot.size()) == end) return known;
  }
  throw InputError(file_,
                   fmt::format("an X-ray DICOM compressed as {} is not read; export it uncompressed, or "
                               "as JPEG, JPEG-LS, JPEG 2000 or RLE",
                               syntax));
}

void DicomFrames::find_fragments() {
  constexpr std::uint32_t kItem = 0xE000FFFE;
  constexpr std::size_t kMostFragments = 4 * std::size_t{kMaxFrames};
  const std::uintmax_t size = input_size(file_);
  std::vector<Fragment> all;
  std::vector<bool> starts_picture;
  // The first item is a table of offsets, which is often empty.
  for (std::uint64_t at = pixels_.offset, item = 0; at + 8 <= size && item < kMostFragments; ++item) {
    const std::string head = read_range(file_, at, std::min<std::uint64_t>(12, size - at));
    if (little_endian<std::uint32_t>(head, 0) != kItem) break;
    const Fragment fragment{at + 8, little_endian<std::uint32_t>(head, 4)};
    at = fragment.offset + fragment.length;
    if (at > size) fail_cut_short(file_);
    if (item == 0) continue;
    all.push_back(fragment);
    const std::string_view start = std::string_view(head).substr(8);
    starts_picture.push_back(start.starts_with("\xFF\xD8\xFF") || start == "\xFF\x4F\xFF\x51");
  }
  const bool one_each = std::ssize(all) == pixels_.frames;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index == 0 || one_each || (pixels_.frames > 1 && starts_picture[index])) fragments_.emplace_back();
    fragments_.back().push_back(all[index]);
  }
  if (std::ssize(fragments_) != pixels_.frames) fail_cut_short(file_);
}

std::size_t DicomFrames::pixel_count() const {
  return static_cast<std::size_t>(pixels_.width) * pixels_.height;
}

std::uint64_t DicomFrames::frame_bytes() const {
  return std::uint64_t{1} * pixel_count() * pixels_.samples * (pixels_.bits_allocated / 8);
}

int DicomFrames::wanted_sample() const {
  return pixels_.samples == 3 && pixels_.photometric == "RGB" ? 1 : 0;
}

void DicomFrames::fail_damaged(int frame) const {
  throw InputError(file_, fmt::format("frame {} is damaged; copy the file again", frame));
}

std::string DicomFrames::compressed(int frame) const {
  std::string bytes;
  for (const Fragment& fragment : fragments_.at(frame)) {
    if (bytes.size() + fragment.length > kMaxImageFileBytes)
      throw InputError(file_,
                       fmt::format("frame {} is past the limit of {} MiB", frame, kMaxImageFileBytes >> 20U));
    bytes += read_range(file_, fragment.offset, fragment.length);
  }
  return bytes;
}

std::vector<int> DicomFrames::read_plain(int frame) const {
  const std::string bytes = read_range(data(), pixels_.offset + frame * frame_bytes(), frame_bytes());
  const std::size_t size = pixels_.bits_allocated / 8;
  const std::size_t first = wanted_sample() * (pixels_.planar ? pixel_count() : 1);
  const std::size_t stride = pixels_.planar ? 1 : pixels_.samples;
  const std::size_t high = coding_ == Coding::kBigEndian ? 0 : 1;
  std::vector<int> values(pixel_count());
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto byte = [&](std::size_t which) {
      return static_cast<std::uint8_t>(bytes[(first + index * stride) * size + which]);
    };
    values[index] = (size == 1 ? byte(0) : byte(high) << 8 | byte(1 - high)) >>
                    (pixels_.high_bit + 1 - pixels_.bits_stored);
  }
  return values;
}

std::vector<int> DicomFrames::read_run_lengths(int frame) const {
  // A table of 16 numbers counts the segments and says where each starts. Each holds one byte of one sample
  // for all pixels, the highest byte first.
  const std::string bytes = compressed(frame);
  const std::size_t size = pixels_.bits_allocated / 8;
  const std::size_t segments = size * pixels_.samples;
  if (little_endian<std::uint32_t>(bytes, 0) != segments) fail_damaged(frame);
  std::vector<int> values;
  for (std::size_t segment = wanted_sample() * size; segment < (wanted_sample() + 1) * size; ++segment) {
    const std::size_t start = little_endian<std::uint32_t>(bytes, 4 + 4 * segment);
    const std::size_t end =
        segment + 1 < segments ? little_endian<std::uint32_t>(bytes, 8 + 4 * segment) : bytes.size();
    if (start > end || end > bytes.size()) fail_damaged(frame);
    const std::string plane = expanded(std::string_view(bytes).substr(start, end - start), pixel_count());
    if (plane.size() < pixel_count()) fail_damaged(frame);
    values.resize(pixel_count());
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index] = values[index] << 8 | static_cast<std::uint8_t>(plane[index]);
  }
  for (int& value : values) value >>= pixels_.high_bit + 1 - pixels_.bits_stored;
  return values;
}

std::vector<int> DicomFrames::read_jpeg(int frame) const {
  const bool wavelets = coding_ == Coding::kJpeg2000;
  const std::string bytes = compressed(frame);
  // Every one of these codings ends with this marker; a decoder makes up what is missing before it.
  if (bytes.rfind("\xFF\xD9") == std::string::npos) fail_damaged(frame);
  const Frame picture =
      decode_picture(file_, wavelets ? PictureCodec::kJpeg2000 : PictureCodec::kJpeg, bytes);
  if (picture.width != pixels_.width || picture.height != pixels_.height) fail_cut_short(file_);
  // JPEG 2000 says itself whether its first component is signed, and such samples arrive raised by half their
  // range.
  constexpr std::size_t kDepthField = 42;
  const std::size_t start = bytes.find("\xFF\x4F\xFF\x51");
  const bool raised = wavelets && start != std::string::npos &&
                      little_endian<std::uint8_t>(bytes, start + kDepthField) >= 128;
  std::vector<int> values;
  values.reserve(pixel_count());
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x)
      values.push_back(picture.at(x, y) - (raised ? (picture.white + 1) / 2 : 0));
  }
  return values;
}

std::vector<int> DicomFrames::read(int frame) const {
  std::vector<int> values;
  if (fragments_.empty()) {
    values = read_plain(frame);
  } else {
    values = coding_ == Coding::kRunLength ? read_run_lengths(frame) : read_jpeg(frame);
  }
  // The bits above those stored may hold an overlay.
  const int range = 1 << pixels_.bits_stored;
  for (int& value : values) {
    value &= range - 1;
    if (pixels_.is_signed && value >= range / 2) value -= range;
  }
  return values;
}

}  // namespace bonetrack
