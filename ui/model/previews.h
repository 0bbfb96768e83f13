#pragma once

// What the dialog for a new trial shows of each input, and how it times a device. All of it is slow.

#include <span>

#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/scene/image.h"
#include "libtracker/scene/project.h"
#include "ui/model/device_slot.h"

namespace bonetrack::ui {

struct Preview {
  std::shared_ptr<const Image> image{};  ///< Grey, in about 0..1; null if the input cannot be read.
  std::string facts{};
  std::string problem{};
  std::vector<DicomSeries> series{};  ///< Those of a bone's DICOM folder, also where none is chosen yet.
};

Preview preview_of(const CameraSource& source);
/// How the cameras' images make frames, or why they do not.
std::string pairing_of(std::span<const CameraSource> sources, Pairing pairing);
/// Seen along each of its axes.
Preview preview_of(const BoneSource& source);

/// How many DRRs of a procedural bone, 512 pixels square, a device draws in a second.
double drrs_per_second(gpu::Device& device);

}  // namespace bonetrack::ui
