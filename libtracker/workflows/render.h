#pragma once

#include "libtracker/workflows/open.h"
#include "libtracker/workflows/selection.h"
#include "libtracker/workflows/tools.h"

namespace bonetrack {

struct RenderSettings {
  std::string image = "overlay";
  std::optional<int> width{};
  std::string format = "png";

  [[nodiscard]] bool needs_poses() const { return image != "radiograph"; }
};
void declare(OptionTable& table, RenderSettings& settings);

/// Writes FOLDER/IMAGE_cameraC_FRAME.png for each selected frame that has a pose, until a stop is requested.
/// Returns the number of frames written.
int render_images(const std::filesystem::path& folder, const Loaded& loaded, const NamedTrack& track,
                  const Selection& selection, const RenderSettings& settings, RunFiles& files,
                  const Tools& tools);

}  // namespace bonetrack
