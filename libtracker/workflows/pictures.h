#pragma once

// Pictures of poses on the recorded frames.

#include <filesystem>

#include "libtracker/autoscoper/scene.h"
#include "libtracker/scene/colour.h"
#include "libtracker/workflows/drawn_poses.h"

namespace bonetrack {

/// A render size of this width in the first camera's proportions.
std::array<int, 2> render_size_for(const Trial& trial, int width);

/// One camera's frame at the scene's size, with the outline of each bone that has a pose in it. Bones beyond
/// `colours` have their usual one.
Image overlay_picture(ClassicScene& scene, const DrawnPoses& drawn, int frame, int camera,
                      const std::vector<Colour>& colours = {});

struct VideoOptions {
  int width = 720;         ///< Of each camera's picture.
  double frame_rate = 25;  ///< Of the playback.
};

/// An MP4 of the overlays, with the cameras side by side, from the first frame with a pose to the last. After
/// a stop request it holds the frames so far, and goes beside an older file. Returns the file that was
/// written.
std::filesystem::path write_overlay_video(const std::filesystem::path& file, gpu::Device& device, Trial trial,
                                          const DrawnPoses& drawn, const VideoOptions& options,
                                          const Job& job);

}  // namespace bonetrack
