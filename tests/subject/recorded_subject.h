// What a lab has after a day's recording: bones, calibrations, and a folder of trials.
#pragma once

#include "libtracker/io/input/paths.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/workflows/project_store.h"
#include "tests/estimation/small_limb.h"
#include "tests/support/files.h"

namespace bonetrack::test {

/// The bones "first" and "second".
inline LabelledCt two_bones() {
  LabelledCt source = chain();
  for (std::size_t voxel = 0; voxel < source.labels.size(); ++voxel) {
    if (source.labels[voxel] != 3) continue;
    source.labels[voxel] = 0;
    source.ct.voxels[voxel] = 1030;
  }
  source.names.pop_back();
  return source;
}

struct RecordedSubject {
  static constexpr int kFrames = 3;

  /// The trials are stretches of one motion. Unless the bones' stacks are `cropped`, they have the CT's grid.
  explicit RecordedSubject(const std::vector<std::string>& names, bool cropped = false) {
    namespace fs = std::filesystem;
    const int count = static_cast<int>(names.size());
    const LimbTrial made =
        synthesize_limb(two_bones(), {.frames = kFrames * count, .size = 256, .warp_mm = 3, .trim = 0});
    fs::create_directories(folder / "made");
    write_limb_trial(folder / "made", made, cropped, {});
    setup = read_project(folder / "made/trial.cfg", {});
    for (int camera = 0; camera < 2; ++camera) {
      for (int frame = 0; const fs::path& image : visible_files(setup.cameras[camera].video)) {
        const fs::path video = recordings / names[frame++ / kFrames] / ("cam" + std::to_string(camera + 1));
        fs::create_directories(video);
        fs::rename(image, video / image.filename());
      }
    }
    for (const Track& whole : read_tracks(folder / "made/truth.tra")) {
      for (auto first = whole.begin(); const std::string& name : names) {
        truths[name].emplace_back(first, first + kFrames);
        first += kFrames;
      }
    }
  }

  TemporaryFolder folder;
  std::filesystem::path recordings = folder / "recordings";  ///< NAME/cam1 and NAME/cam2.
  Project setup;  ///< The bones and calibrations; its videos are gone.
  std::map<std::string, Tracks> truths;
};

}  // namespace bonetrack::test
