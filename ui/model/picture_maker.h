#pragma once

#include "ui/model/device_slot.h"
#include "ui/model/picture.h"

namespace bonetrack::ui {

class BoneLayers;
class FrameLayers;

struct PictureRequest {
  Trial trial{};
  std::vector<int> images{};  ///< For each camera, the frame of its video.
  std::vector<ShownBone> bones{};
  ViewState view{};
  std::vector<Viewport> viewports{};  ///< For each camera.
  gpu::DeviceChoice device{};
  bool coarse = false;  ///< Something is being dragged.
};

struct Pictures {
  std::vector<Picture> cameras{};
  bool is_complete = true;       ///< If not, the same request will give better ones.
  std::string device{};          ///< The title of the one that was used.
  std::string device_failure{};  ///< Told once. The bones are then left out until another device is chosen.
};

/// Makes the layers of all cameras' views, and does again only what has changed. One thread uses it.
class PictureMaker {
 public:
  explicit PictureMaker(OpenDevice open = {});
  PictureMaker(const PictureMaker&) = delete;
  PictureMaker& operator=(const PictureMaker&) = delete;
  ~PictureMaker();

  Pictures make(const PictureRequest& request);

 private:
  void forget_other_trials(const Trial& trial);
  void add_device_layers(const PictureRequest& request, Pictures& pictures);
  void add_bones(const PictureRequest& request, int camera, gpu::Device& device, Picture& picture);

  DeviceSlot device_;
  std::optional<gpu::DeviceChoice> failed_;
  std::vector<std::unique_ptr<FrameLayers>> frames_;
  std::vector<std::unique_ptr<BoneLayers>> bones_;
};

}  // namespace bonetrack::ui
