// The corrected cameras as calibration files.
#pragma once

#include "libtracker/workflows/open.h"

namespace bonetrack {

/// --write-calibrations.
Option calibrations_option();

/// A MayaCam 2 file for each camera, which can take the place of its calibration: it has that one's name and
/// unit, and its lens coefficients if those are applied. It is made before the run, and throws then what
/// would go wrong after it.
class CalibrationOutput {
 public:
  /// With an empty `folder` nothing is written.
  CalibrationOutput(std::filesystem::path folder, const Loaded& loaded, RunFiles& files,
                    bool fixed_cameras = false);

  [[nodiscard]] bool is_wanted() const { return !folder_.empty(); }
  /// The files of a run that was `stopped` go beside older ones.
  void save(const SharedRig& rig, bool stopped, const Job& job) const;

 private:
  struct Entry {
    std::filesystem::path file{};
    Camera camera{};
    LengthUnit unit = LengthUnit::kMillimetre;
    std::string lens_block{};
  };

  std::filesystem::path folder_;
  bool fixed_cameras_;
  std::vector<Entry> entries_;
};

}  // namespace bonetrack
