#include "ui/driver/paw_trial.h"

#include <fmt/core.h>

#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/synthetic/limb_files.h"
#include "libtracker/synthetic/procedural_paw.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

int filmed_frame(int frame, const PawOptions& options) {
  const int period = 2 * (options.filmed_frames - 1);
  return std::min(frame % period, period - frame % period);
}

BoneTrack judged_track(const Track& truth, int bone, const PawOptions& options) {
  const SharedSettings settings = shared_settings({{"method", "auto"}});
  const int digit = bone / kBonesOfADigit;
  const int segment = bone % kBonesOfADigit;
  Random random(bone);
  BoneTrack track;
  for (int frame = 0; frame < options.frames; ++frame) {
    const double degrees =
        0.4 + 0.08 * segment + 0.2 * std::sin(bone + frame / 23.0) + 0.06 * random.normal();
    PoseQuality quality{.cost = 0.3 + 0.02 * random.normal(),
                        .uncertainty = PoseError{0.1, std::abs(degrees)}};
    const int phase = (frame + 61 * ((digit + 3) % kPawDigits)) % 400;
    if (segment >= kCarpalRows && phase >= 10 && phase < 15)
      quality.flag =
          "it jumps out of its joint, as when it or its neighbour has slipped; place it here and track again";
    track.set(frame, {truth[filmed_frame(frame, options)], quality, false, settings});
  }
  return track;
}

}  // namespace

fs::path write_paw_trial(const fs::path& folder, const PawOptions& options) {
  const LimbTrial limb = synthesize_limb(
      procedural_paw(), {.frames = options.filmed_frames, .size = options.size, .warp_mm = 3, .trim = 0});
  make_folder(folder);
  write_limb_trial(folder, limb, false, {});
  const fs::path file = folder / "trial.bonetrack";
  Project project = read_project(file, {});
  for (const CameraSource& camera : project.cameras) {
    const auto image = [&](int frame) { return camera.video / fmt::format("{:06}.tif", frame); };
    for (int frame = options.filmed_frames; frame < options.frames; ++frame)
      fs::create_hard_link(image(filmed_frame(frame, options)), image(frame));
  }
  std::vector<BoneTrack> tracks;
  for (int bone = 0; bone < kPawBones; ++bone) {
    const auto [digit, segment] = std::div(bone, kBonesOfADigit);
    project.bones[bone].group = segment < kCarpalRows ? "carpals" : fmt::format("digit {}", digit + 1);
    tracks.push_back(judged_track(limb.made.truth[bone], bone, options));
  }
  project.current_track = "Main";
  project.tracks = {{project.current_track, std::move(tracks)}};
  project.frame_rate = 100;
  write_file(file, format_project(project, file));
  return file;
}

}  // namespace bonetrack::ui
