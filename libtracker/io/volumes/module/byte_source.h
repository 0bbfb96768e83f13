#pragma once

#include <zlib.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace bonetrack {

struct CloseFile {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

/// Opens a file for reading from `offset`, or throws InputError.
OpenFile open_at(const std::filesystem::path& file, std::uint64_t offset);
std::uint64_t bytes_left(std::FILE* stream);

enum class Packing : std::uint8_t { kNone, kGzipOrZlib, kBareDeflate };

/// No deflated stream grows by more.
constexpr std::uint64_t kBestDeflateRatio = 1040;

/// The bytes of a stream, inflated if need be.
class ByteSource {
 public:
  ByteSource(std::FILE* stream, Packing packing);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource() { inflateEnd(&zlib_); }

  /// Fills `target`, unless the data ends or is damaged first.
  std::size_t read(std::span<std::uint8_t> target);
  [[nodiscard]] bool ended_well() const { return packing_ == Packing::kNone || status_ == Z_STREAM_END; }

 private:
  std::FILE* stream_;
  Packing packing_;
  z_stream zlib_{};
  int status_ = Z_OK;
  std::vector<std::uint8_t> input_ = std::vector<std::uint8_t>(std::size_t{1} << 16);
};

}  // namespace bonetrack
