#include "libtracker/io/images/tiff_file.h"

#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/images/lzw.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {
namespace {

constexpr tmsize_t kMaxBlockBytes = tmsize_t{256} << 20;

int keep_error(TIFF* /*file*/, void* error, const char* /*module*/, const char* format, va_list arguments) {
  std::array<char, 300> message{};
  std::vsnprintf(message.data(), message.size(), format, arguments);
  auto& first = *static_cast<std::string*>(error);
  if (first.empty()) first = message.data();
  return 1;
}

int ignore_warning(TIFF* /*file*/, void* /*data*/, const char* /*module*/, const char* /*format*/,
                   va_list /*arguments*/) {
  return 1;
}

template <typename Value>
Value field(TIFF* file, std::uint32_t tag) {
  Value value{};
  TIFFGetFieldDefaulted(file, tag, &value);
  return value;
}

/// How the current page is stored. A block is a strip or a tile.
struct Storage {
  int bits = 0;
  int format = SAMPLEFORMAT_UINT;
  int stride = 1;   ///< Samples from one pixel of a block to the next.
  int channel = 0;  ///< Of the wanted sample, within a pixel of a block.
  int plane = 0;
  bool tiled = false;
  std::uint32_t block_width = 0;
  std::uint32_t block_height = 0;
  std::vector<std::uint8_t> palette{};  ///< Empty where the samples are the values.

  [[nodiscard]] bool is_plain() const {
    return !tiled && stride == 1 && palette.empty() && format == SAMPLEFORMAT_UINT &&
           (bits == 8 || bits == 16);
  }
};

/// The greys of a palette. One of false colours is only a way to show the indices, and gives none.
std::vector<std::uint8_t> grey_palette(TIFF* file, int bits) {
  const std::uint16_t* red = nullptr;
  const std::uint16_t* green = nullptr;
  const std::uint16_t* blue = nullptr;
  if (TIFFGetField(file, TIFFTAG_COLORMAP, &red, &green, &blue) == 0) return {};
  const int count = 1 << bits;
  // Old programs write entries of 8 bits, where the specification asks for 16.
  const int shift = *std::max_element(green, green + count) > 255 ? 8 : 0;
  std::vector<std::uint8_t> greys;
  int coloured = 0;
  for (int index = 0; index < count; ++index) {
    greys.push_back(static_cast<std::uint8_t>(green[index] >> shift));
    coloured += red[index] >> shift != greys.back() || blue[index] >> shift != greys.back() ? 1 : 0;
  }
  return 2 * coloured > count ? std::vector<std::uint8_t>{} : greys;
}

bool is_thumbnail_or_mask(TIFF* file) {
  return (field<std::uint32_t>(file, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

Storage storage_of(const TiffHandle& handle, const Frame& shape) {
  TIFF* file = handle.get();
  const int photometric = field<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC);
  const int samples = field<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL);
  const bool jpeg_colour =
      photometric == PHOTOMETRIC_YCBCR && field<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
  if (jpeg_colour) TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  Storage storage{.bits = field<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE),
                  .format = field<std::uint16_t>(file, TIFFTAG_SAMPLEFORMAT),
                  .tiled = TIFFIsTiled(file) != 0};
  if (storage.format == SAMPLEFORMAT_VOID) storage.format = SAMPLEFORMAT_UINT;
  const bool known_samples =
      (storage.format == SAMPLEFORMAT_UINT && storage.bits >= 1 &&
       (storage.bits <= 16 || storage.bits == 32)) ||
      (storage.format == SAMPLEFORMAT_INT &&
       (storage.bits == 8 || storage.bits == 16 || storage.bits == 32)) ||
      (storage.format == SAMPLEFORMAT_IEEEFP && (storage.bits == 32 || storage.bits == 64));
  if (!known_samples || samples < 1 || samples > 4 || (photometric > PHOTOMETRIC_PALETTE && !jpeg_colour)) {
    handle.fail("this kind of TIFF is not read; save it as 8- or 16-bit grey");
  }
  if (const auto scheme = field<std::uint16_t>(file, TIFFTAG_COMPRESSION);
      TIFFIsCODECConfigured(scheme) == 0) {
    handle.fail(fmt::format(
        "its compression, number {}, is not read; save it uncompressed, or with LZW or Deflate", scheme));
  }
  // After a grey sample, the others are extra ones such as transparency.
  const int green = samples >= 3 && (photometric == PHOTOMETRIC_RGB || jpeg_colour) ? 1 : 0;
  if (field<std::uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
    storage.plane = green;
  } else {
    storage.stride = samples;
    storage.channel = green;
  }
  if (photometric == PHOTOMETRIC_PALETTE && storage.bits <= 8 && storage.format == SAMPLEFORMAT_UINT) {
    storage.palette = grey_palette(file, storage.bits);
  }
  storage.block_width = storage.tiled ? field<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : shape.width;
  storage.block_height =
      storage.tiled ? field<std::uint32_t>(file, TIFFTAG_TILELENGTH)
                    : std::min<std::uint32_t>(field<std::uint32_t>(file, TIFFTAG_ROWSPERSTRIP), shape.height);
  check_image_size(handle.file(), storage.block_width, storage.block_height);
  return storage;
}

template <typename Value>
double load(const std::uint8_t* row, std::size_t index) {
  Value value{};
  std::memcpy(&value, row + index * sizeof value, sizeof value);
  return static_cast<double>(value);
}

double sample_at(const std::uint8_t* row, std::size_t index, const Storage& storage) {
  const bool is_signed = storage.format == SAMPLEFORMAT_INT;
  if (storage.format == SAMPLEFORMAT_IEEEFP)
    return storage.bits == 32 ? load<float>(row, index) : load<double>(row, index);
  if (storage.bits == 8) return is_signed ? load<std::int8_t>(row, index) : row[index];
  if (storage.bits == 16) return is_signed ? load<std::int16_t>(row, index) : load<std::uint16_t>(row, index);
  if (storage.bits == 32) return is_signed ? load<std::int32_t>(row, index) : load<std::uint32_t>(row, index);
  // Other depths are packed with the highest bit first.
  const std::size_t end = (index + 1) * storage.bits;
  std::uint32_t window = 0;
  for (std::size_t byte = index * storage.bits / 8; byte * 8 < end; ++byte) window = window << 8U | row[byte];
  return (window >> ((8 - end % 8) % 8)) & ((1U << storage.bits) - 1);
}

void copy_block(const std::uint8_t* block, std::size_t row_bytes, const Storage& storage, int left, int top,
                Frame& frame) {
  const int width = std::min(static_cast<int>(storage.block_width), frame.width - left);
  const int height = std::min(static_cast<int>(storage.block_height), frame.height - top);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const double sample = sample_at(block + y * row_bytes, x * storage.stride + storage.channel, storage);
      const int value = sample > 0 ? static_cast<int>(std::lround(std::min(sample, 65535.0))) : 0;
      set_sample(frame, static_cast<std::size_t>(top + y) * frame.width + left + x,
                 storage.palette.empty() ? value : storage.palette[value]);
    }
  }
}

std::size_t row_bytes_of(const TiffHandle& handle, const Storage& storage) {
  const std::size_t row_bytes = (std::size_t{storage.block_width} * storage.stride * storage.bits + 7) / 8;
  if (row_bytes * storage.block_height > kMaxBlockBytes)
    handle.fail("a strip or tile is past the limit of 256 MiB");
  return row_bytes;
}

void read_block(const TiffHandle& handle, const Storage& storage, std::uint32_t left, std::uint32_t top,
                int page_height, std::uint8_t* target) {
  TIFF* file = handle.get();
  const auto rows = storage.tiled ? storage.block_height : std::min(storage.block_height, page_height - top);
  const auto wanted = static_cast<tmsize_t>(row_bytes_of(handle, storage) * rows);
  const tmsize_t got =
      storage.tiled
          ? TIFFReadEncodedTile(file, TIFFComputeTile(file, left, top, 0, storage.plane), target, wanted)
          : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, storage.plane), target, wanted);
  if (got != wanted) handle.fail("the image data is damaged or cut short; copy the file again");
}

/// Each sample of the rows is stored as its difference from the one before it.
template <class Sample>
void add_up_rows(std::span<std::uint8_t> rows, std::size_t row_bytes) {
  for (std::size_t first = 0; first < rows.size(); first += row_bytes) {
    Sample sum = 0;
#pragma GCC unroll 8
    for (std::size_t i = first; i < first + row_bytes; i += sizeof sum) {
      Sample difference = 0;
      std::memcpy(&difference, &rows[i], sizeof difference);
      sum = static_cast<Sample>(sum + difference);
      std::memcpy(&rows[i], &sum, sizeof sum);
    }
  }
}

/// A plain page in LZW, as most cameras' software writes it. Returns false if it leaves the page to libtiff.
bool decode_lzw(TIFF* file, const Storage& storage, std::uint64_t file_size, Frame& frame) {
  if (!storage.is_plain() || field<std::uint16_t>(file, TIFFTAG_COMPRESSION) != COMPRESSION_LZW ||
      field<std::uint16_t>(file, TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB)
    return false;
  const auto predictor = field<std::uint16_t>(file, TIFFTAG_PREDICTOR);
  if (predictor != PREDICTOR_NONE && predictor != PREDICTOR_HORIZONTAL) return false;
  const std::size_t row_bytes = frame.bytes.size() / frame.height;
  LzwDecoder decoder;
  for (std::uint32_t top = 0; std::cmp_less(top, frame.height); top += storage.block_height) {
    const std::uint32_t strip = TIFFComputeStrip(file, top, storage.plane);
    const std::uint64_t stored = TIFFGetStrileByteCount(file, strip);
    if (stored > std::min<std::uint64_t>(file_size, kMaxBlockBytes)) return false;
    const std::span<std::uint8_t> input = decoder.input(stored);
    if (TIFFReadRawStrip(file, strip, input.data(), std::ssize(input)) != std::ssize(input)) return false;
    const std::span<const std::uint8_t> rows =
        decoder.decode(row_bytes * std::min(storage.block_height, frame.height - top));
    if (rows.empty()) return false;
    const std::span<std::uint8_t> target(&frame.bytes[top * row_bytes], rows.size());
    std::ranges::copy(rows, target.begin());
    if (storage.bits == 16 && TIFFIsByteSwapped(file) != 0)
      TIFFSwabArrayOfShort(reinterpret_cast<std::uint16_t*>(target.data()), std::ssize(target) / 2);
    if (predictor == PREDICTOR_HORIZONTAL)
      (storage.bits == 8 ? add_up_rows<std::uint8_t> : add_up_rows<std::uint16_t>)(target, row_bytes);
  }
  return true;
}

void decode(TiffHandle& handle, const Storage& storage, std::uint64_t file_size, Frame& frame) {
  const std::size_t row_bytes = row_bytes_of(handle, storage);
  if (decode_lzw(handle.get(), storage, file_size, frame)) return;
  handle.clear_error();
  std::vector<std::uint8_t> block(storage.is_plain() ? 0 : row_bytes * storage.block_height);
  for (std::uint32_t top = 0; std::cmp_less(top, frame.height); top += storage.block_height) {
    for (std::uint32_t left = 0; std::cmp_less(left, frame.width); left += storage.block_width) {
      // The usual kind of page is decoded straight into the frame.
      std::uint8_t* target = storage.is_plain() ? &frame.bytes[top * row_bytes] : block.data();
      read_block(handle, storage, left, top, frame.height, target);
      if (!storage.is_plain())
        copy_block(target, row_bytes, storage, static_cast<int>(left), static_cast<int>(top), frame);
    }
  }
}

/// Where the current directory ends. libtiff takes a file that stops in its link to the next for a whole one.
std::uint64_t directory_end(TIFF* file) {
  const bool big = TIFFIsBigTIFF(file) != 0;
  const std::uint64_t start = TIFFCurrentDirOffset(file);
  // The two low bytes of its number of entries.
  TIFFGetSeekProc(file)(TIFFClientdata(file), start + (big && TIFFIsBigEndian(file) != 0 ? 6 : 0), SEEK_SET);
  std::uint16_t entries = 0;
  TIFFGetReadProc(file)(TIFFClientdata(file), &entries, sizeof entries);
  if (TIFFIsByteSwapped(file) != 0) TIFFSwabShort(&entries);
  return start + (big ? 8 + 20 * entries + 8 : 2 + 12 * entries + 4);
}

/// Where each strip of the current page starts and ends in the file.
using Extents = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

/// libtiff makes an uncompressed strip as long as the page's size says, so a false size shows only in pixels
/// that run on into the next page.
Extents uncompressed_strips(TIFF* file) {
  Extents strips;
  if (TIFFIsTiled(file) != 0 || field<std::uint16_t>(file, TIFFTAG_COMPRESSION) != COMPRESSION_NONE)
    return {};
  for (std::uint32_t strip = 0; strip < std::min<std::uint32_t>(TIFFNumberOfStrips(file), kMaxImageSide);
       ++strip) {
    const std::uint64_t start = TIFFGetStrileOffset(file, strip);
    const std::uint64_t length =
        std::min<std::uint64_t>(TIFFGetStrileByteCount(file, strip), TIFFStripSize64(file));
    strips.emplace_back(start, start + length);
  }
  return strips;
}

/// The number of pages that ImageJ says a stack has; 0 for another program's file.
long imagej_page_count(TIFF* file) {
  const char* text = field<const char*>(file, TIFFTAG_IMAGEDESCRIPTION);
  const std::string_view description = text != nullptr ? text : "";
  constexpr std::string_view kKey = "\nimages=";
  const std::size_t at = description.find(kKey);
  if (!description.starts_with("ImageJ") || at == std::string_view::npos) return 0;
  return std::strtol(text + at + kKey.size(), nullptr, 10);
}

}  // namespace

TiffHandle::TiffHandle(std::filesystem::path file, const char* mode) : file_(std::move(file)) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore_warning, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kMaxBlockBytes);
#ifdef _WIN32
  handle_ = TIFFOpenWExt(file_.c_str(), mode, options.get());
#else
  handle_ = TIFFOpenExt(file_.c_str(), mode, options.get());
#endif
  if (handle_ == nullptr) fail("it cannot be opened as a TIFF file, and may be damaged or cut short");
  clear_error();
}

TiffHandle::~TiffHandle() {
  TIFFClose(handle_);
}

void TiffHandle::fail(const std::string& cause) const {
  throw InputError(file_, has_error() ? fmt::format("{} ({})", cause, error_) : cause);
}

// "m" reads without mapping: a mapped file that shrinks or leaves the network kills the process.
TiffReader::TiffReader(const std::filesystem::path& file)
    : file_size_(input_size(file)), handle_(file, "rm") {}

std::vector<std::uint64_t> TiffReader::list_pages() {
  TIFF* file = handle_.get();
  const long declared = imagej_page_count(file);
  std::vector<std::uint64_t> pages;
  Extents strips;
  for (int seen = 1;; ++seen) {
    const std::uint64_t start = TIFFGetStrileOffset(file, 0);
    if (std::ranges::any_of(strips, [&](auto strip) { return strip.first < start && start < strip.second; }))
      handle_.fail("its pages are larger than their data; save the stack again");
    strips = uncompressed_strips(file);
    if (!is_thumbnail_or_mask(file)) pages.push_back(TIFFCurrentDirOffset(file));
    if (TIFFLastDirectory(file) != 0 && directory_end(file) <= file_size_) break;
    if (seen == kMaxFrames) handle_.fail(fmt::format("it has more pages than the limit of {}", kMaxFrames));
    if (TIFFReadDirectory(file) == 0) {
      handle_.fail(
          fmt::format("it is damaged or cut short after {} pages; copy the file again", pages.size()));
    }
  }
  if (pages.empty()) handle_.fail("it holds only thumbnails");
  if (declared > std::ssize(pages)) {
    handle_.fail(
        fmt::format("it lists {} of its {} pages: it is cut short, or is an ImageJ stack over 4 GB, "
                    "which must be saved as an image sequence or a BigTIFF",
                    pages.size(), declared));
  }
  return pages;
}

void TiffReader::skip_thumbnails() {
  TIFF* file = handle_.get();
  while (is_thumbnail_or_mask(file) && TIFFLastDirectory(file) == 0) {
    if (TIFFReadDirectory(file) == 0) handle_.fail("a page is damaged; copy the file again");
  }
}

Frame TiffReader::read_radiograph(Pixels pixels) {
  if (pixels == Pixels::kSkip) return read(pixels);
  if (!holds_whole_numbers())
    throw InputError(handle_.file(),
                     "floating-point frames have no known white; save them as 8- or 16-bit grey");
  Frame frame = read(pixels);
  const Storage storage = storage_of(handle_, frame);
  if (storage.format == SAMPLEFORMAT_UINT && storage.bits <= 16) return frame;
  // Noise about zero and a few hot pixels are cut off without harm.
  const double least = -frame.white / 64.0;
  const std::vector<double> samples = read_stored_samples();
  const auto lost =
      std::ranges::count_if(samples, [&](double value) { return value < least || value > frame.white; });
  if (100 * lost <= std::ssize(samples)) return frame;
  const auto [low, high] = std::ranges::minmax(samples);
  throw InputError(handle_.file(),
                   fmt::format("its values run from {} to {}, and a frame holds 0 to {}; save it as "
                               "unsigned 8- or 16-bit grey",
                               low, high, frame.white));
}

void TiffReader::go_to(std::uint64_t page) {
  handle_.clear_error();
  if (TIFFSetSubDirectory(handle_.get(), page) == 0) handle_.fail("a page is damaged; copy the file again");
}

Frame TiffReader::read(Pixels pixels) {
  TIFF* file = handle_.get();
  const auto width = field<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH);
  const auto height = field<std::uint32_t>(file, TIFFTAG_IMAGELENGTH);
  check_image_size(handle_.file(), width, height);
  Frame frame = frame_shape(static_cast<int>(width), static_cast<int>(height), 0);
  const Storage storage = storage_of(handle_, frame);
  const int white = !storage.palette.empty() ? 255 : (1 << std::min(storage.bits, 16)) - 1;
  if (pixels == Pixels::kSkip) return frame_shape(frame.width, frame.height, white);

  const bool raw = field<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
  if (raw && std::uintmax_t{width} * height * storage.bits / 8 > file_size_) {
    handle_.fail(fmt::format("it is too short for its {} x {} pixels; copy the file again", width, height));
  }
  frame = blank_frame(frame.width, frame.height, white);
  decode(handle_, storage, file_size_, frame);
  return frame;
}

std::vector<double> TiffReader::read_stored_samples() {
  const Frame shape = read(Pixels::kSkip);
  const Storage storage = storage_of(handle_, shape);
  const std::size_t row_bytes = row_bytes_of(handle_, storage);
  std::vector<std::uint8_t> block(row_bytes * storage.block_height);
  std::vector<double> samples;
  for (std::uint32_t top = 0; std::cmp_less(top, shape.height); top += storage.block_height) {
    const std::size_t rows = std::min(storage.block_height, shape.height - top);
    for (std::uint32_t left = 0; std::cmp_less(left, shape.width); left += storage.block_width) {
      read_block(handle_, storage, left, top, shape.height, block.data());
      // Only now, so that a false size takes no memory.
      samples.resize((top + rows) * shape.width);
      const std::size_t columns = std::min(storage.block_width, shape.width - left);
      for (std::size_t y = 0; y < rows; ++y) {
        for (std::size_t x = 0; x < columns; ++x) {
          samples[(top + y) * shape.width + left + x] =
              sample_at(&block[y * row_bytes], x * storage.stride + storage.channel, storage);
        }
      }
    }
  }
  return samples;
}

std::string TiffReader::description() const {
  const char* text = field<const char*>(handle_.get(), TIFFTAG_IMAGEDESCRIPTION);
  return text != nullptr ? text : "";
}

std::array<double, 2> TiffReader::resolution() const {
  return {field<float>(handle_.get(), TIFFTAG_XRESOLUTION), field<float>(handle_.get(), TIFFTAG_YRESOLUTION)};
}

bool TiffReader::holds_whole_numbers() const {
  return field<std::uint16_t>(handle_.get(), TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_IEEEFP;
}

void write_tiff(const std::filesystem::path& file, std::span<const TiffPage> pages,
                TiffCompression compression) {
  constexpr std::size_t kStripBytes = 1 << 16;
  const TiffHandle handle(file, "w");
  TIFF* out = handle.get();
  std::vector<std::uint8_t> strip;
  for (const TiffPage& page : pages) {
    const std::size_t row_bytes =
        static_cast<std::size_t>(page.width) * page.channels * page.bytes_per_sample;
    const auto strip_rows = static_cast<std::uint32_t>(std::max<std::size_t>(1, kStripBytes / row_bytes));
    TIFFSetField(out, TIFFTAG_IMAGEWIDTH, page.width);
    TIFFSetField(out, TIFFTAG_IMAGELENGTH, page.height);
    TIFFSetField(out, TIFFTAG_SAMPLESPERPIXEL, page.channels);
    TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, 8 * page.bytes_per_sample);
    TIFFSetField(out, TIFFTAG_PHOTOMETRIC, page.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(out, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    if (compression == TiffCompression::kLzw) {
      TIFFSetField(out, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
      TIFFSetField(out, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    }
    TIFFSetField(out, TIFFTAG_ROWSPERSTRIP, strip_rows);
    auto rest = page.bytes;
    for (std::uint32_t index = 0; !rest.empty(); ++index, rest = rest.subspan(strip.size())) {
      // libtiff may change the bytes that it is given.
      const auto part = rest.first(std::min(rest.size(), strip_rows * row_bytes));
      strip.assign(part.begin(), part.end());
      if (TIFFWriteEncodedStrip(out, index, strip.data(), std::ssize(strip)) < 0)
        handle.fail("the disk may be full");
    }
    if (TIFFWriteDirectory(out) == 0) handle.fail("the disk may be full");
  }
}

}  // namespace bonetrack
