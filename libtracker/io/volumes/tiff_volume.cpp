#include "libtracker/io/volumes/tiff_volume.h"

#include "libtracker/io/images/tiff_file.h"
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
