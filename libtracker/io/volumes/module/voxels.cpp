#include "libtracker/io/volumes/module/voxels.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "libtracker/base/error.h"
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

std::uint64_t checked_count(const std::filesystem::path& file, const std::array<std::int64_t, 3>& size,
                            std::int64_t layers) {
  check_volume_size(file, size);
  const std::int64_t voxels = size[0] * size[1] * size[2];
  if (layers < 1 || layers > kMaxBones || layers * voxels > kMaxVoxels) {
    throw InputError(file, fmt::format("{} layers exceed the limit of {} layers or {} values", layers,
                                       kMaxBones, kMaxVoxels));
  }
  return layers * voxels;
}

}  // namespace

std::vector<double> unpack_samples(std::span<const std::uint8_t> bytes, const SampleType& type) {
  std::vector<double> samples;
  widener(type)(bytes, type.swapped, samples);
  return samples;
}

VoxelSink::VoxelSink(std::filesystem::path file, Scan& scan, const std::array<std::int64_t, 3>& size,
                     std::int64_t layers, const SampleType& type, double value_offset, const Job& job)
    : file_(std::move(file)),
      scan_(&scan),
      type_(type),
      job_(&job),
      count_(checked_count(file_, size, layers)),
      values_(count_, type.kind == SampleType::Kind::kFloat ? 0 : std::abs(type.slope), value_offset) {
  scan.size = {static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2])};
  scan.layers = static_cast<int>(layers);
  scan.full_scale = type.bytes == 1 && type.slope == 1 && type.intercept == 0 ? 255 : 65535;
}

void VoxelSink::take(const void* samples) {
  values_.reserve_all();
  for (std::uint64_t done = 0; done < expected_bytes(); done += kChunkBytes) {
    append({static_cast<const std::uint8_t*>(samples) + done,
            std::min<std::size_t>(kChunkBytes, expected_bytes() - done)});
  }
  values_.move_into(*scan_, file_, *job_);
}

void VoxelSink::read(std::FILE* stream, Packing packing, std::uint64_t skip) {
  const bool compressed = packing != Packing::kNone;
  // Some programs end a file with a new line, or pad it to a whole block.
  const std::uint64_t slack = std::clamp<std::uint64_t>(expected_bytes() / 1024, 2, 511);
  const std::uint64_t stored = bytes_left(stream);
  if (skip + expected_bytes() > stored * (compressed ? kBestDeflateRatio : 1)) fail_length(false);
  if (!compressed && stored > skip + expected_bytes() + slack) fail_length(true);
  if (!compressed) values_.reserve_all();

  ByteSource source(stream, packing);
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
  values_.move_into(*scan_, file_, *job_);
}

void VoxelSink::append(std::span<const std::uint8_t> bytes) {
  std::vector<double> samples = unpack_samples(bytes, type_);
  for (double& sample : samples) sample = type_.slope * sample + type_.intercept;
  values_.append(samples);
}

void VoxelSink::fail_length(bool longer) const {
  throw InputError(file_,
                   fmt::format("its header promises {} x {} x {} voxels, but the data is {}; export or copy "
                               "the file again",
                               scan_->size[0], scan_->size[1], scan_->size[2],
                               longer ? "longer" : "cut short or damaged"));
}

}  // namespace bonetrack
