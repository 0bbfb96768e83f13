// The binary data that we unpack ourselves: TIFF samples, MetaImage, and the voxels that follow the header of
// a MetaImage, NRRD or NIfTI file; and the names in a NIfTI extension.

#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/io/volumes/module/nifti_labels.h"
#include "libtracker/io/volumes/module/readers.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::filesystem::path file = file_of(data, size, ".bin");
  const auto count = [](const std::array<int, 3>& sides) {
    return std::size_t{1} * sides[0] * sides[1] * sides[2];
  };
  if (const auto scan = accepted([&] { return read_metaimage(file, {}, {}); }))
    require(scan->values.size() == count(scan->size));
  if (const auto volume = accepted([&] { return read_image_stack(file, {1, 1, 1}); })) {
    require(volume->values.size() == count(volume->size));
  }
  accepted([&] { return stated_voxel_size(file); });
  parse_label_names(std::string(data, data + size), size % 2 == 1);
  return 0;
}
