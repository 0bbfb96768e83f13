#pragma once

#include <map>

#include "libtracker/registration/grids.h"
#include "ui/model/picture.h"

namespace bonetrack::ui {

/// One bone's DRRs as layers, each only as large as the bone. It remembers the last for each camera, and
/// must not outlive its device.
class BoneLayers {
 public:
  BoneLayers(gpu::Device& device, const Bone& bone);

  [[nodiscard]] const std::shared_ptr<const Volume>& volume() const { return volume_; }

  /// The bone's thickness, about as fine as the screen or the voxels, or half as fine if `coarse`.
  BoneLayer plain(int camera_index, const Camera& camera, const Viewport& viewport, const Pose& pose,
                  bool coarse);
  /// The DRR as the classic costs see it.
  BoneLayer filtered(int camera_index, const View& view, const std::array<int, 2>& size, const Pose& pose);

 private:
  struct Recipe {
    Pose pose{};
    Patch patch{};
    double step_mm = 1;
    double cutoff = 0;  ///< As a voxel's value.
    double scale = 1;   ///< Of the sum of step x value.
    std::vector<Filter> filters{};
    bool operator==(const Recipe&) const = default;
  };

  /// The cells of `area` that the bone covers, with a margin of cells around them.
  [[nodiscard]] Patch covered(const Camera& camera, const Pose& pose, const Patch& area, int margin) const;
  Layer cast(int camera_index, const Camera& camera, const Recipe& recipe);

  gpu::Device* device_;
  std::shared_ptr<const Volume> volume_;
  Vec3 centre_;
  bool is_opaque_;
  double density_;
  double least_ = 0;
  double greatest_ = 0;
  double gain_ = 1;
  DeviceGrids grids_;
  std::map<int, std::pair<Recipe, Layer>> last_;
};

}  // namespace bonetrack::ui
