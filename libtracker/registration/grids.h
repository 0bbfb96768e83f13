#pragma once

#include <vector>

#include "gpu/device.h"
#include "libtracker/geometry/camera.h"
#include "libtracker/registration/hull.h"

namespace bonetrack {

/// A volume cropped to its bone and wrapped in a hull, ready for a device.
struct PreparedVolume {
  gpu::HostVolume stored{};
  kernels::Grid grid{};  ///< Without its storage.
  /// Stored values are this multiple of the volume's, so that a texture unit filters them with all its bits.
  int gain = 1;
};

PreparedVolume prepare_volume(const Volume& volume, const Vec3& centre, const HullDirections& hull);

struct DeviceGrids {
  gpu::VolumeSet volumes{};
  std::vector<kernels::Grid> grids{};
};

DeviceGrids upload_grids(gpu::Device& device, std::vector<PreparedVolume> prepared);

/// About how many columns and rows a grid covers with its centre at `world_centre`, for sizing launches.
std::array<int, 2> projected_size(const kernels::Grid& grid, const Camera& camera, const Mat3& rotation,
                                  const Vec3& world_centre);

}  // namespace bonetrack
