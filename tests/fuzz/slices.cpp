// What we do to DICOM ourselves: inflating a file, and sorting slices into even grids.

#include <algorithm>

#include "libtracker/io/volumes/module/dicom_inflate.h"
#include "libtracker/io/volumes/module/dicom_stacks.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  accepted([&] { return InflatedDicom(file_of(data, size, ".dcm"), 1 << 20).is_copy(); });
  // Each four bytes make a slice.
  std::vector<DicomSlice> slices;
  for (std::size_t at = 0; at + 4 <= std::min<std::size_t>(size, 512); at += 4) {
    const auto file =
        std::make_shared<DicomFile>(DicomFile{.series_uid = std::string(data[at] % 2, '1'),
                                              .instance_uid = std::string(data[at] / 2 % 4, '1'),
                                              .columns = 8,
                                              .rows = 8});
    slices.push_back({.file = file,
                      .position = {data[at + 3] > 250 ? 1.0 : 0.0, 0, data[at + 1] + data[at + 2] / 256.0},
                      .across = {1, 0, 0},
                      .down = data[at] > 240 ? Vec3{0, 0, 1} : Vec3{0, 1, 0},
                      .spacing = {0.5, 0.5},
                      .marks = {std::string(data[at + 3] % 3, '1')}});
  }
  for (const DicomStack& stack : sort_into_stacks(slices)) {
    const auto grid = accepted([&] { return grid_of("input", stack); });
    if (grid)
      require(std::ranges::is_sorted(grid->places) && grid->places.front() == 0 &&
              grid->places.back() == grid->pages - 1);
  }
  return 0;
}
