#include "libtracker/io/volumes/module/dicom_inflate.h"

#include <fmt/core.h>

#include <fstream>
#include <random>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/volumes/module/byte_source.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// The preamble and the file's meta information, which are never deflated, with the transfer syntax changed
/// to that of the inflated data. Empty for a file that is not deflated.
std::string inflated_head(const fs::path& file) {
  constexpr std::string_view kDeflated = "1.2.840.10008.1.2.1.99";
  // The first element gives the length of the rest.
  constexpr std::string_view kStart("DICM\x02\0\0\0UL\x04\0", 12);
  constexpr std::size_t kPreamble = 128;
  constexpr std::size_t kFirstElementEnd = kPreamble + kStart.size() + 4;
  std::string head = read_head(file, 4096);
  if (head.size() < kFirstElementEnd || head.compare(kPreamble, kStart.size(), kStart) != 0) return "";
  const auto byte = [&](std::size_t at) { return std::size_t{static_cast<std::uint8_t>(head[at])}; };
  head = head.substr(0, kFirstElementEnd + byte(kFirstElementEnd - 4) + 256 * byte(kFirstElementEnd - 3));
  const std::size_t syntax = head.find(kDeflated, kFirstElementEnd);
  return syntax == std::string::npos ? "" : head.replace(syntax + kDeflated.size() - 3, 3, 3, '\0');
}

}  // namespace

InflatedDicom::InflatedDicom(const fs::path& file, std::uint64_t most_bytes) : path_(file) {
  const std::string head = inflated_head(file);
  if (head.empty()) return;
  const OpenFile stream = open_at(file, head.size());
  std::error_code error;
  std::random_device random;
  const fs::path folder =
      fs::temp_directory_path(error) / fmt::format("bonetrack-{:08x}{:08x}", random(), random());
  const std::string no_room =
      "it is deflated, and cannot be inflated in the temporary folder; make room there, or set TMPDIR (on "
      "Windows, TMP)";
  if (error || !fs::create_directory(folder, error)) throw InputError(file, no_room);
  folder_ = folder;
  fs::permissions(folder_, fs::perms::owner_all, error);
  path_ = folder_ / "inflated.dcm";

  std::ofstream copy(path_, std::ios::binary);
  copy << head;
  ByteSource source(stream.get(), Packing::kBareDeflate);
  std::vector<std::uint8_t> chunk(std::size_t{1} << 16);
  std::size_t count = chunk.size();
  for (std::uint64_t done = 0; copy && count == chunk.size() && done < most_bytes; done += count) {
    count = source.read(chunk);
    copy.write(reinterpret_cast<const char*>(chunk.data()), static_cast<std::streamsize>(count));
  }
  copy.close();
  if (copy && (count == chunk.size() || source.ended_well())) return;
  remove_copy();
  throw InputError(file, copy ? "its deflated data is cut short or damaged; copy the file again" : no_room);
}

void InflatedDicom::remove_copy() const {
  std::error_code ignored;
  if (is_copy()) fs::remove_all(folder_, ignored);
}

}  // namespace bonetrack
