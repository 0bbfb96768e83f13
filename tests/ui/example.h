#pragma once

#include "libtracker/io/project/trial_writer.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/open.h"
#include "tests/support/files.h"

namespace bonetrack::test {

/// A synthetic trial on disk.
struct Example {
  Example(int bones, int frames, int size, int cameras = 2) {
    const SyntheticTrial made = synthesize(procedural_model(bones, cameras),
                                           {.size = size, .motion = {.frames = frames, .peak_mm = 2}});
    write_cfg_trial(cfg, made.trial, {});
    truth = made.truth;
    write_tracks(poses, truth);
  }

  TemporaryFolder folder;
  std::filesystem::path cfg = folder / "trial.cfg";
  std::filesystem::path poses = folder / "truth.tra";
  Tracks truth;
};

}  // namespace bonetrack::test
