// The binary data that we unpack ourselves: TIFF samples, MetaImage, and the voxels that follow the header of
// a MetaImage, NRRD or NIfTI file.

#include "libtracker/io/volumes/module/readers.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::filesystem::path file = file_of(data, size, ".bin");
  const auto count = [](const std::array<int, 3>& sides) {
    return std::size_t{1} * sides[0] * sides[1] * sides[2];
  };
  if (const auto scan = accepted([&] { return read_metaimage(file); }))
    require(scan->values.size() == count(scan->size));
  if (const auto volume = accepted([&] { return read_tiff_volume(file, {1, 1, 1}); })) {
    require(volume->voxels.size() == count(volume->size));
  }
  return 0;
}
