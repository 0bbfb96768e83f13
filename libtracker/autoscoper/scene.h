#pragma once

#include <map>

#include "libtracker/autoscoper/operations.h"
#include "libtracker/registration/grids.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// A trial on a device, as the classic costs see it: at its render size, with its filters and its background
/// threshold. Make a new scene when those change.
class ClassicScene {
 public:
  /// One bone on the device, with the cameras' settings in its units.
  struct BoneData {
    DeviceGrids volume;
    gpu::Array<kernels::Grid> grid;
    gpu::Array<kernels::ClassicCamera> cameras;
  };

  ClassicScene(gpu::Device& device, Trial trial, const Job& job = {});

  /// Reads and filters the radiographs that costs are taken against.
  void set_frame(int frame);

  /// These three are at the render size. The radiograph is that of the last `set_frame`, filtered.
  [[nodiscard]] const DeviceImage& radiograph(int camera) const { return radiographs_.at(camera); }
  [[nodiscard]] const DeviceImage& background(int camera) const { return backgrounds_.at(camera); }
  DeviceImage drr(int bone, int camera, const Pose& pose, bool filtered = true);

  [[nodiscard]] gpu::Device& device() const { return *device_; }
  [[nodiscard]] const Trial& trial() const { return trial_; }
  [[nodiscard]] kernels::Size size() const { return {trial_.render_size[0], trial_.render_size[1]}; }
  [[nodiscard]] int camera_count() const { return static_cast<int>(cameras_.size()); }

 private:
  friend class ClassicScorer;

  /// Uploads the bone when it is first asked for. Throws InputError if its DRR would be empty.
  const BoneData& bone_data(int bone);

  gpu::Device* device_;
  Trial trial_;
  std::vector<Camera> cameras_;
  std::vector<kernels::ClassicCamera> settings_;  ///< Without their marching, which depends on the bone.
  gpu::Array<kernels::FilterPass> passes_;
  gpu::Array<float> weights_;
  std::map<int, BoneData> bones_;
  std::vector<DeviceImage> backgrounds_;
  std::vector<DeviceImage> radiographs_;
  gpu::Array<float> masked_radiographs_;  ///< One after another, negative outside the background.
};

}  // namespace bonetrack
