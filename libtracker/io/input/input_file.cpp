#include "libtracker/io/input/input_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "libtracker/platform/files.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

std::string read_up_to(const fs::path& file, std::size_t count, std::size_t expected) {
  std::ifstream stream = open_to_read(file);
  if (!stream) throw UnavailableError(file, "cannot be opened: " + std::generic_category().message(errno));
  constexpr std::size_t kChunk = 1 << 16;
  std::string bytes;
  bytes.reserve(std::min(count, expected + kChunk));
  while (stream && bytes.size() < count) {
    const std::size_t start = bytes.size();
    bytes.resize(std::min(count, start + kChunk));
    stream.read(&bytes[start], static_cast<std::streamsize>(bytes.size() - start));
    bytes.resize(start + stream.gcount());
  }
  if (stream.bad()) throw UnavailableError(file, "cannot be read: " + std::generic_category().message(errno));
  return bytes;
}

}  // namespace

std::uintmax_t input_size(const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (status.type() == fs::file_type::not_found) throw UnavailableError(file, "no such file; check the path");
  if (error) throw UnavailableError(file, "cannot be opened: " + error.message());
  if (fs::is_directory(status)) throw InputError(file, "this is a folder, and a file is needed");
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw InputError(file, "this is not an ordinary file");
  if (size == 0) throw InputError(file, "the file is empty; save or copy it again");
  return size;
}

std::string read_head(const fs::path& file, std::size_t count) {
  return read_up_to(file, count, input_size(file));
}

bool has_dicom_mark(const fs::path& file) {
  constexpr std::size_t kMarkEnd = 132;
  return read_head(file, kMarkEnd).ends_with("DICM");
}

std::string read_bytes(const fs::path& file, std::uintmax_t limit) {
  std::error_code ignored;
  const std::uintmax_t size = fs::is_fifo(file, ignored) ? 0 : input_size(file);
  std::string bytes = size > limit ? "" : read_up_to(file, limit + 1, size);
  if (size > limit || bytes.size() > limit) {
    throw InputError(file, fmt::format("it is larger than the limit of {} MiB for this kind of file; check "
                                       "that it is the right file",
                                       limit >> 20U));
  }
  return bytes;
}

}  // namespace bonetrack
