#pragma once

#include <optional>

#include "gpu/array.h"
#include "libtracker/geometry/camera.h"
#include "libtracker/registration/field.h"

namespace bonetrack {

/// One frame of each camera; null where it could not be read.
using FrameSet = std::vector<std::shared_ptr<const Frame>>;

/// The attenuation of a few frames on a device, at resolutions that halve from level 0 on.
class Pyramid {
 public:
  struct Level {
    std::vector<Camera> cameras;
    std::vector<kernels::LevelCamera> layout;
    gpu::Array<kernels::LevelCamera> device_layout;
    gpu::Array<kernels::Span> spans;
    gpu::Array<float> pixels;
  };

  /// Where one camera's frames go up.
  struct Lane {
    std::unique_ptr<gpu::Device> queue;
    std::vector<gpu::Array<std::uint8_t>> frames{};
  };

  /// A second set of slots, which other queues fill while the first is in use. Each camera has its own, since
  /// one thread cannot copy frames as fast as a card matches them.
  struct Spare {
    std::vector<Lane> lanes{};
    std::vector<gpu::Array<float>> pixels{};  ///< By level.
  };

  /// `binnings` gives each camera's at level 0. It has fewer than `wanted_slots` if frames are very large.
  Pyramid(gpu::Device& device, const std::vector<Camera>& cameras, std::vector<int> binnings, int level_count,
          int wanted_slots);

  /// Until this is called the whole image is trusted.
  void set_fields(std::span<const Field> fields);
  /// Fills the slots from 0 on. A frame has its recorded size, or that of level 0.
  void load(std::span<const FrameSet> frames);

  /// Empty if the device has no other queues.
  [[nodiscard]] std::optional<Spare> make_spare() const;
  /// `load` for the spare slots, on any thread.
  void load(std::span<const FrameSet> frames, Spare& spare) const;
  /// They then take the place of those in use, which become the spare ones.
  void change_over(Spare& spare);

  [[nodiscard]] int slot_count() const { return slot_count_; }
  [[nodiscard]] const Level& level(int index) const { return levels_.at(index); }

 private:
  /// By level.
  using Pixels = std::span<const gpu::Array<float>* const>;

  void check_room(std::span<const FrameSet> frames) const;
  /// Returns how level 0 is to be built from it.
  kernels::LevelBuild upload(std::span<const FrameSet> frames, int slot, std::size_t camera,
                             gpu::Array<std::uint8_t>& staged) const;
  void build_finest(gpu::Device& queue, const kernels::LevelBuild& build,
                    const gpu::Array<std::uint8_t>& staged, Pixels pixels) const;
  void build_coarser(gpu::Device& queue, int slots, std::size_t camera, Pixels pixels) const;

  gpu::Device* device_;
  std::vector<int> binnings_;
  int slot_count_ = 1;
  std::vector<Level> levels_;
  gpu::Array<std::uint8_t> frame_;
};

}  // namespace bonetrack
