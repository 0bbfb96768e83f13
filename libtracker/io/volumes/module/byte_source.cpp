#include "libtracker/io/volumes/module/byte_source.h"

#include <algorithm>
#include <cerrno>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"

namespace bonetrack {

static_assert(sizeof(off_t) == 8, "a volume may be larger than 2 GB");

OpenFile open_at(const std::filesystem::path& file, std::uint64_t offset) {
  const std::uintmax_t size = input_size(file);
  OpenFile stream(std::fopen(file.string().c_str(), "rb"));
  if (!stream) throw InputError(file, "cannot be opened: " + std::generic_category().message(errno));
  fseeko(stream.get(), static_cast<off_t>(std::min<std::uint64_t>(offset, size)), SEEK_SET);
  return stream;
}

std::uint64_t bytes_left(std::FILE* stream) {
  const off_t start = ftello(stream);
  fseeko(stream, 0, SEEK_END);
  const off_t end = ftello(stream);
  fseeko(stream, start, SEEK_SET);
  return std::max<off_t>(0, end - start);
}

ByteSource::ByteSource(std::FILE* stream, Packing packing) : stream_(stream), packing_(packing) {
  if (inflateInit2(&zlib_, packing == Packing::kBareDeflate ? -MAX_WBITS : MAX_WBITS + 32) != Z_OK)
    throw std::bad_alloc();
}

std::size_t ByteSource::read(std::span<std::uint8_t> target) {
  if (packing_ == Packing::kNone) return std::fread(target.data(), 1, target.size(), stream_);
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
      if (packing_ == Packing::kBareDeflate || zlib_.avail_in == 0 || *zlib_.next_in != kGzipFirstByte) break;
      inflateReset(&zlib_);
    }
    status_ = inflate(&zlib_, Z_NO_FLUSH);
  }
  return target.size() - zlib_.avail_out;
}

}  // namespace bonetrack
