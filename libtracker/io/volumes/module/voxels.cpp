#include "libtracker/io/volumes/module/voxels.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {
namespace {

constexpr std::size_t kChunkBytes = 1 << 16;

template <typename Sample>
void widen(std::span<const std::uint8_t> bytes, bool swapped, std::vector<double>& samples) {
  std::array<std::uint8_t, sizeof(Sample)> stored{};
  samples.resize(bytes.size() / stored.size());
  for (std::size_t index = 0; index < samples.size(); ++index) {
    std::memcpy(stored.data(), &bytes[index * stored.size()], stored.size());
    if (swapped) std::ranges::reverse(stored);
    samples[index] = static_cast<double>(std::bit_cast<Sample>(stored));
  }
}

auto widener(const SampleType& type) {
  const bool is_signed = type.kind == SampleType::Kind::kSigned;
  if (type.kind == SampleType::Kind::kFloat) return type.bytes == 4 ? widen<float> : widen<double>;
  if (type.bytes == 1) return is_signed ? widen<std::int8_t> : widen<std::uint8_t>;
  if (type.bytes == 2) return is_signed ? widen<std::int16_t> : widen<std::uint16_t>;
  if (type.bytes == 4) return is_signed ? widen<std::int32_t> : widen<std::uint32_t>;
  return is_signed ? widen<std::int64_t> : widen<std::uint64_t>;
}

std::uint64_t bytes_left(std::FILE* stream) {
  const long start = std::ftell(stream);
  std::fseek(stream, 0, SEEK_END);
  const long end = std::ftell(stream);
  std::fseek(stream, start, SEEK_SET);
  return std::max(0L, end - start);
}

/// The bytes of a stream, inflated if need be.
class Source {
 public:
  Source(std::FILE* stream, bool compressed) : stream_(stream), compressed_(compressed) {
    constexpr int kGzipOrZlib = MAX_WBITS + 32;
    if (inflateInit2(&zlib_, kGzipOrZlib) != Z_OK) throw std::bad_alloc();
  }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() { inflateEnd(&zlib_); }

  /// Fills `target`, unless the data ends or is damaged first.
  std::size_t read(std::span<std::uint8_t> target) {
    if (!compressed_) return std::fread(target.data(), 1, target.size(), stream_);
    zlib_.next_out = target.data();
    zlib_.avail_out = target.size();
    while (zlib_.avail_out > 0 && (status_ == Z_OK || status_ == Z_STREAM_END)) {
      if (zlib_.avail_in == 0) {
        zlib_.next_in = input_.data();
        zlib_.avail_in = std::fread(input_.data(), 1, input_.size(), stream_);
      }
      if (status_ == Z_STREAM_END) {
        // A gzip file may have several members.
        constexpr int kGzipFirstByte = 0x1F;
        if (zlib_.avail_in == 0 || *zlib_.next_in != kGzipFirstByte) break;
        inflateReset(&zlib_);
      }
      status_ = inflate(&zlib_, Z_NO_FLUSH);
    }
    return target.size() - zlib_.avail_out;
  }

  [[nodiscard]] bool ended_well() const { return !compressed_ || status_ == Z_STREAM_END; }

 private:
  std::FILE* stream_;
  bool compressed_;
  z_stream zlib_{};
  int status_ = Z_OK;
  std::vector<std::uint8_t> input_ = std::vector<std::uint8_t>(kChunkBytes);
};

}  // namespace

VoxelSink::VoxelSink(std::filesystem::path file, Scan& scan, const std::array<std::int64_t, 3>& size,
                     std::int64_t layers, const SampleType& type)
    : file_(std::move(file)), scan_(&scan), type_(type) {
  check_volume_size(file_, size);
  const std::int64_t voxels = size[0] * size[1] * size[2];
  if (layers < 1 || layers > kMaxBones || layers * voxels > kMaxVoxels) {
    throw InputError(file_, fmt::format("{} layers exceed the limit of {} layers or {} values", layers,
                                        kMaxBones, kMaxVoxels));
  }
  count_ = layers * voxels;
  scan.size = {static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2])};
  scan.layers = static_cast<int>(layers);
  scan.full_scale = type.bytes == 1 && type.slope == 1 && type.intercept == 0 ? 255 : 65535;
}

void VoxelSink::take(const void* samples) {
  scan_->values.reserve(count_);
  for (std::uint64_t done = 0; done < expected_bytes(); done += kChunkBytes) {
    append({static_cast<const std::uint8_t*>(samples) + done,
            std::min<std::size_t>(kChunkBytes, expected_bytes() - done)});
  }
  finish();
}

void VoxelSink::read(std::FILE* stream, bool compressed, std::uint64_t skip) {
  constexpr std::uint64_t kBestDeflateRatio = 1040;
  // Some programs end a file with a new line, or pad it to a whole block.
  const std::uint64_t slack = std::clamp<std::uint64_t>(expected_bytes() / 1024, 2, 511);
  const std::uint64_t stored = bytes_left(stream);
  if (skip + expected_bytes() > stored * (compressed ? kBestDeflateRatio : 1)) fail_length(false);
  if (!compressed && stored > skip + expected_bytes() + slack) fail_length(true);
  if (!compressed) scan_->values.reserve(count_);

  Source source(stream, compressed);
  std::vector<std::uint8_t> chunk(kChunkBytes);
  const auto next = [&](std::uint64_t& left) {
    const auto part = std::span(chunk).first(std::min<std::uint64_t>(left, chunk.size()));
    if (source.read(part) != part.size()) fail_length(false);
    left -= part.size();
    return part;
  };
  while (skip > 0) next(skip);
  for (std::uint64_t left = expected_bytes(); left > 0;) append(next(left));
  if (source.read(chunk) > slack) fail_length(true);
  if (!source.ended_well()) throw InputError(file_, "its compressed data is damaged; copy the file again");
  finish();
}

void VoxelSink::append(std::span<const std::uint8_t> bytes) {
  std::vector<double> samples;
  widener(type_)(bytes, type_.swapped, samples);
  std::vector<std::uint16_t>& values = scan_->values;
  const std::size_t start = values.size();
  if (start + samples.size() > values.capacity())
    values.reserve(std::min<std::uint64_t>(count_, 2 * (start + samples.size())));
  values.resize(start + samples.size());
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const double value = type_.slope * samples[index] + type_.intercept;
    const double kept = value > 0 ? std::min(value, 65535.0) : 0;
    const int rounded = (static_cast<int>(2 * kept) + 1) / 2;
    values[start + index] = static_cast<std::uint16_t>(rounded);
    greatest_ = std::max(greatest_, kept);
    whole_numbers_ = whole_numbers_ && rounded == kept;
  }
}

void VoxelSink::finish() const {
  constexpr double kTooFewLevels = 16;
  if (whole_numbers_ || greatest_ >= kTooFewLevels) return;
  throw InputError(file_,
                   fmt::format("its values are fractions that reach only {:.3g}; save a CT in Hounsfield "
                               "units, and a label map in whole numbers",
                               greatest_));
}

void VoxelSink::fail_length(bool longer) const {
  throw InputError(file_,
                   fmt::format("its header promises {} x {} x {} voxels, but the data is {}; export or copy "
                               "the file again",
                               scan_->size[0], scan_->size[1], scan_->size[2],
                               longer ? "longer" : "cut short or damaged"));
}

OpenFile open_at(const std::filesystem::path& file, std::uint64_t offset) {
  const std::uintmax_t size = input_size(file);
  OpenFile stream(std::fopen(file.string().c_str(), "rb"));
  if (!stream) throw InputError(file, "cannot be opened: " + std::generic_category().message(errno));
  std::fseek(stream.get(), static_cast<long>(std::min<std::uint64_t>(offset, size)), SEEK_SET);
  return stream;
}

}  // namespace bonetrack
