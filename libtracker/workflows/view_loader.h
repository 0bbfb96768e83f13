#pragma once

#include <span>

#include "libtracker/base/job.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/images/recording.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// In mm, and moved as the source says.
Calibration calibration_of(const CameraSource& source);

/// A folder of images, an image file, X-ray DICOM or a video file.
Recording open_recording(const std::filesystem::path& path, const Job& job, NameDash dash = NameDash::kAuto);

/// The same with its gaps as frames, as a trial of that one camera has it.
Recording open_video(const std::filesystem::path& path, Pairing pairing, const Job& job);

/// The cameras with their videos, checked against each other, paired and corrected.
std::vector<View> load_views(std::span<const CameraSource> sources, Pairing pairing,
                             std::optional<double> frame_rate, const Job& job);
/// The same for a camera on its own.
View load_view(const CameraSource& source, std::optional<double> frame_rate, const Job& job);

/// Warns if the first rate that a video states is low, and may be one for playback.
void warn_of_playback_rate(std::span<const View> views, const Job& job);

/// Warns where the distance from a source to the subject suggests the wrong unit.
void warn_of_unlikely_distance(std::span<const CameraSource> sources, std::span<const Camera> cameras,
                               const Job& job);

}  // namespace bonetrack
