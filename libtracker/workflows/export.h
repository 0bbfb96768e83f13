#pragma once

#include "libtracker/workflows/open.h"
#include "libtracker/workflows/pictures.h"
#include "libtracker/workflows/selection.h"
#include "libtracker/workflows/tools.h"

namespace bonetrack {

struct ExportSettings {
  std::optional<std::string> unit{};
  std::optional<double> playback{};
  int width = VideoOptions{}.width;
  std::string layout = "xmalab";  ///< Of a .csv.
  int camera = 0;                 ///< Of a .jts.
  std::filesystem::path calibrations{};
  bool poses_alone = false;  ///< These two are of a .c3d.
  bool anatomical = false;
};
void declare(OptionTable& table, ExportSettings& settings);

/// By the extension: an animated glTF, XMALab's CSV, JointTrack's files, an OpenSim motion, a C3D or an
/// overlay video. Returns the file that was written; see `write_overlay_video`. `file` may be empty if only
/// the calibrations are wanted.
std::filesystem::path export_track(const std::filesystem::path& file, const Loaded& loaded,
                                   const NamedTrack& track, const Selection& selection,
                                   const ExportSettings& settings, RunFiles& files, const Tools& tools);

}  // namespace bonetrack
