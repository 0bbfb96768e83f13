#include "libtracker/workflows/file_stamps.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

std::string stamp_of_file(const fs::path& file, std::uintmax_t most_bytes) {
  const std::uintmax_t size = fs::file_size(file);
  const std::uintmax_t pieces = size > most_bytes ? 32 : 1;
  const std::uintmax_t length = std::min(size, most_bytes) / pieces;
  std::string bytes(pieces * length, '\0');
  std::ifstream stream(file, std::ios::binary);
  for (std::uintmax_t piece = 0; piece < pieces; ++piece) {
    stream.seekg(static_cast<std::streamoff>(piece == 0 ? 0 : (size - length) * piece / (pieces - 1)));
    stream.read(&bytes[piece * length], static_cast<std::streamsize>(length));
  }
  if (!stream) throw InputError(file, "cannot be read");
  return fmt::format("{}-{}", size, checksum(bytes));
}

/// Of the files that have the commonest extension, so that a note saved among them changes nothing.
std::string stamp_of_folder(const fs::path& folder) {
  std::map<std::string, std::vector<fs::path>> by_extension;
  for (fs::path& file : visible_files(folder)) by_extension[extension_of(file)].push_back(std::move(file));
  if (by_extension.empty()) throw InputError(folder, "is empty");
  const std::vector<fs::path>& files =
      std::ranges::max_element(by_extension, {}, [](const auto& kind) { return kind.second.size(); })->second;
  std::string stamps;
  for (const std::size_t index : {std::size_t{0}, files.size() / 2, files.size() - 1})
    stamps += stamp_of_file(files[index], kImageBytes);
  // The sizes of compressed images tell their order.
  for (const fs::path& file : files) stamps += fmt::format(" {}", fs::file_size(file));
  return fmt::format("{} files-{}", files.size(), checksum(stamps));
}

/// With the voxels that a header keeps in a file of its own name.
std::string stamp_with_voxels(const fs::path& file, std::uintmax_t most_bytes) {
  std::string stamp = stamp_of_file(file, most_bytes);
  const std::string kind = extension_of(file);
  if (kind != ".nhdr" && kind != ".mhd" && kind != ".hdr") return stamp;
  for (const char* extension : {".raw", ".raw.gz", ".zraw", ".img", ".img.gz"}) {
    const fs::path voxels = fs::path(file).replace_extension(extension);
    if (has_content(voxels)) stamp += ' ' + stamp_of_file(voxels, most_bytes);
  }
  return stamp;
}

}  // namespace

std::string checksum(std::string_view bytes) {
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string stamp_of_path(const fs::path& path, std::uintmax_t most_bytes) {
  return is_folder(path) ? stamp_of_folder(path) : stamp_with_voxels(path, most_bytes);
}

}  // namespace bonetrack
