#pragma once

#include <span>
#include <string>
#include <vector>

#include "libtracker/scene/project.h"

namespace bonetrack::ui {

/// For each camera, its video's name and the number by which messages know it: "cam1 (camera 0)". Videos of
/// one name go by the nearest folders that differ, and a camera with no name of its own is "Camera 0".
std::vector<std::string> camera_titles(std::span<const CameraSource> cameras);

}  // namespace bonetrack::ui
