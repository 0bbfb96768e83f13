#pragma once

#include "gpu/array.h"
#include "kernels/fit_types.h"
#include "libtracker/registration/shape.h"

namespace bonetrack {

/// The bones that are matched, on a device at every level, and the levels that suit them.
class Models {
 public:
  /// `focus` is a point near the bones, where the size of a pixel is judged. The levels suit `main_bones`,
  /// whatever the `helpers` are like.
  Models(gpu::Device& device, const Trial& trial, const std::vector<int>& main_bones, const Vec3& focus,
         const std::vector<int>& helpers = {});

  [[nodiscard]] const Shape& shape(int bone) const { return entries_.at(bone).shape; }
  /// The level at which the bone is about a dozen pixels across.
  [[nodiscard]] int coarsest_level(int bone) const { return entries_.at(bone).coarsest_level; }
  /// Where poses are followed and rivals compared: one above the finest, unless a bone is too thin there to
  /// show its roll.
  [[nodiscard]] int choice_level() const { return choice_level_; }
  [[nodiscard]] int level_count() const { return level_count_; }
  [[nodiscard]] double pixel_mm(int level) const { return finest_pixel_mm_ * (1 << level); }
  /// Of each camera at level 0.
  [[nodiscard]] const std::vector<int>& binnings() const { return binnings_; }

  [[nodiscard]] int index(int bone, int level) const { return entries_.at(bone).first_model + level; }
  [[nodiscard]] const kernels::Model& model(int bone, int level) const {
    return models_.at(index(bone, level));
  }
  [[nodiscard]] const gpu::Array<kernels::Model>& on_device() const { return device_models_; }
  [[nodiscard]] const gpu::VolumeSet& volumes() const { return volumes_; }

 private:
  struct Entry {
    Shape shape;
    int coarsest_level = 0;
    int first_model = 0;
  };

  void choose_levels(const Trial& trial, const std::vector<int>& bones, const Vec3& focus);

  std::map<int, Entry> entries_;
  std::vector<int> binnings_;
  double finest_pixel_mm_ = 0;
  int level_count_ = 1;
  int choice_level_ = 0;
  std::vector<kernels::Model> models_;
  gpu::Array<kernels::Model> device_models_;
  gpu::VolumeSet volumes_;
};

}  // namespace bonetrack
