#include "libtracker/io/input/binary_file.h"

#include <fstream>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"

namespace bonetrack {

std::string read_range(const std::filesystem::path& file, std::uint64_t offset, std::uint64_t count) {
  const std::uintmax_t size = input_size(file);
  if (offset > size || count > size - offset)
    throw InputError(file, "it holds fewer frames or pixels than its header says; copy or export it again");
  std::string bytes(count, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(offset));
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(count)))
    throw InputError(file, "cannot be read; check its permissions and its disk");
  return bytes;
}

}  // namespace bonetrack
