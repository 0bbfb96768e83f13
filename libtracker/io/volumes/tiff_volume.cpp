#include "libtracker/io/volumes/tiff_volume.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/images/tiff_file.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack {

bool is_tiff_name(const std::filesystem::path& file) {
  return extension_of(file) == ".tif" || extension_of(file) == ".tiff";
}

Affine tiff_bone_from_voxel(int rows, const Vec3& voxel_size) {
  return {diagonal({voxel_size.x, -voxel_size.y, -voxel_size.z}),
          {0.5 * voxel_size.x, (rows - 0.5) * voxel_size.y, -0.5 * voxel_size.z}};
}

Volume read_tiff_volume(const std::filesystem::path& file, const Vec3& voxel_size,
                        const std::array<bool, 3>& flip) {
  TiffReader reader(file);
  std::vector<std::uint64_t> pages = reader.list_pages();
  if (flip[2]) std::ranges::reverse(pages);
  reader.go_to(pages.front());
  const Frame shape = reader.read(Pixels::kSkip);
  check_volume_size(file, {shape.width, shape.height, std::ssize(pages)});
  Volume volume{.size = {shape.width, shape.height, static_cast<int>(pages.size())},
                .full_scale = shape.bytes_per_sample == 1 ? 255 : 65535,
                .bone_from_voxel = tiff_bone_from_voxel(shape.height, voxel_size)};
  // The volume grows with the pages that really decode, so a false header takes no memory.
  for (const std::uint64_t page : pages) {
    reader.go_to(page);
    const Frame slice = reader.read();
    if (slice.width != shape.width || slice.height != shape.height || slice.white != shape.white) {
      throw InputError(
          file, fmt::format("its pages differ in size or depth ({} x {} and {} x {}); save the stack again",
                            shape.width, shape.height, slice.width, slice.height));
    }
    for (int row = 0; row < shape.height; ++row) {
      for (int column = 0; column < shape.width; ++column) {
        volume.voxels.push_back(static_cast<std::uint16_t>(
            slice.at(flip[0] ? shape.width - 1 - column : column, flip[1] ? shape.height - 1 - row : row)));
      }
    }
  }
  volume.voxels.shrink_to_fit();
  return volume;
}

void write_tiff_volume(const std::filesystem::path& file, const Volume& volume) {
  const auto [columns, rows, page_count] = volume.size;
  Frame stack = blank_frame(columns, rows * page_count, volume.full_scale);
  for (std::size_t index = 0; index < volume.voxels.size(); ++index)
    set_sample(stack, index, volume.voxels[index]);
  const std::size_t page_bytes = stack.bytes.size() / page_count;
  std::vector<TiffPage> pages;
  pages.reserve(page_count);
  for (int page = 0; page < page_count; ++page) {
    pages.push_back({columns, rows, 1, stack.bytes_per_sample,
                     std::span(stack.bytes).subspan(page * page_bytes, page_bytes)});
  }
  write_file_with(file, [&](const std::filesystem::path& temporary) { write_tiff(temporary, pages); });
}

}  // namespace bonetrack
