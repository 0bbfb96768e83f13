#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/geometry/vector.h"

namespace bonetrack {

/// What the images of one DICOM file share.
struct DicomFile {
  std::filesystem::path path{};
  std::string fault{};  ///< Why its pixels cannot be read; empty if they can.
  std::string series_uid{};
  std::string series_number{};
  std::string description{};
  std::string modality{};
  std::string instance_uid{};
  int instance_number = 0;
  int columns = 0;
  int rows = 0;
  int frames = 1;
  int unusable_frames = 0;  ///< Images that are no slices, and are not marked as scouts.
  int bits_allocated = 16;
  bool is_signed = false;
  std::string transfer_syntax{};
  std::optional<std::array<double, 2>> padding{};  ///< The range of stored values that stand for no data.
};

/// One image of a file, placed in LPS and mm.
struct DicomSlice {
  std::shared_ptr<const DicomFile> file{};
  int frame = 0;
  Vec3 position{};
  Vec3 across{};  ///< The direction of a row.
  Vec3 down{};
  Vec2 spacing{};  ///< Across and down.
  double slope = 1;
  double intercept = 0;
  /// Attributes that tell apart the volumes of one series, such as its times or kernels; the same number and
  /// order for every slice.
  std::vector<std::string> marks{};

  /// For messages.
  [[nodiscard]] std::string name() const {
    return file->path.filename().string() + (file->frames > 1 ? ", frame " + std::to_string(frame) : "");
  }
};

}  // namespace bonetrack
