#include "libtracker/scene/rig.h"

#include <algorithm>

namespace bonetrack {

SharedRig shared_rig(Rig rig) {
  const auto corrects = [](const CameraCorrection& camera) {
    return camera.corrected_from_calibrated != Pose{} || camera.time_offset_frames != 0;
  };
  return std::ranges::any_of(rig, corrects) ? std::make_shared<const Rig>(std::move(rig)) : nullptr;
}

bool is_same_rig(const SharedRig& a, const SharedRig& b) {
  return a == b || (a && b && *a == *b);
}

CameraCorrection correction_of(const SharedRig& rig, int camera) {
  return rig && camera < std::ssize(*rig) ? (*rig)[camera] : CameraCorrection{};
}

}  // namespace bonetrack
