#include "libtracker/io/input/limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"

namespace bonetrack {

void check_image_size(const std::filesystem::path& file, std::int64_t width, std::int64_t height) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= kMaxImageSide) return;
  throw InputError(file, fmt::format("an image of {} x {} pixels is outside the limit of 1 to {} a side",
                                     width, height, kMaxImageSide));
}

void check_volume_size(const std::filesystem::path& file, const std::array<std::int64_t, 3>& size) {
  const auto [least, greatest] = std::ranges::minmax(size);
  if (least >= 1 && greatest <= kMaxVolumeSide && size[0] * size[1] * size[2] <= kMaxVoxels) return;
  throw InputError(file, fmt::format("a volume of {} x {} x {} voxels is outside the limit of 1 to {} a side "
                                     "and {} in all; crop or resample it",
                                     size[0], size[1], size[2], kMaxVolumeSide, kMaxVoxels));
}

}  // namespace bonetrack
