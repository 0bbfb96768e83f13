#pragma once

// What `info` says of each kind of input.

#include "app/cli/facts.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/images/recording.h"
#include "libtracker/io/landmarks/landmark_file.h"
#include "libtracker/io/project/batch_file.h"
#include "libtracker/io/volumes/crop_transform.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/scan.h"
#include "libtracker/scene/trial.h"

namespace bonetrack::cli {

/// `trial` is null where files are missing.
Facts describe(const Project& project, const Trial* trial);
Facts describe(const Calibration& calibration);
Facts describe(const Recording& recording);
Facts describe(const Scan& scan);
Facts describe(const Mesh& mesh, const Reading& reading);
Facts describe(const Landmarks& landmarks);
Facts describe(const CropTransform& transform);
Facts describe(const TrackFile& content);
Facts describe(const FilterSettings& settings);
Facts describe(const BatchFile& batch);
Facts describe(const PixelMap& map);

}  // namespace bonetrack::cli
