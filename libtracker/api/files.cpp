// The parts of the installed interface that need no device.
#include <algorithm>

#include "libtracker/api/bridge.h"
#include "libtracker/base/version.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/workflows/track_output.h"

namespace bonetrack::v1 {
namespace {

PoseFile read_content(const std::filesystem::path& file, const Job& job) {
  RunFiles files;
  return read_poses(file, {}, "the track", files, from_public(job));
}

}  // namespace

struct Trial::Content {
  bonetrack::Trial trial;
};

Trial TrialAccess::wrap(bonetrack::Trial trial) {
  return Trial(std::make_shared<const Trial::Content>(Trial::Content{std::move(trial)}));
}

const bonetrack::Trial& TrialAccess::unwrap(const Trial& trial) {
  return trial.content_->trial;
}

std::string version() {
  return bonetrack::version();
}

Trial::Trial(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

Trial::Trial(const std::filesystem::path& file, const Job& job)
    : Trial(TrialAccess::wrap(with_public_errors([&] { return load_trial(file, from_public(job)); }))) {}

int Trial::frame_count() const {
  return content_->trial.frame_count();
}

int Trial::camera_count() const {
  return static_cast<int>(content_->trial.views.size());
}

std::vector<std::string> Trial::bone_names() const {
  return bonetrack::bone_names(content_->trial);
}

std::array<double, 3> Trial::bone_centre(int bone) const {
  with_public_errors([&] { check_index("bone", bone, content_->trial.bones.size()); });
  const Vec3& centre = content_->trial.bones[bone].centre;
  return {centre.x, centre.y, centre.z};
}

std::optional<double> Trial::frames_per_second() const {
  return frame_rate_of(content_->trial);
}

Tracks read_tracks(const std::filesystem::path& file) {
  return read_tracks(file, Job{});
}

Tracks read_tracks(const std::filesystem::path& file, const Trial& trial) {
  return read_tracks(file, trial, {});
}

Tracks read_tracks(const std::filesystem::path& file, const Job& job) {
  return with_public_errors([&] { return to_public(read_content(file, job).track.poses()); });
}

Tracks read_tracks(const std::filesystem::path& file, const Trial& trial, const Job& job) {
  return with_public_errors([&] {
    const Loaded loaded = loaded_from(TrialAccess::unwrap(trial));
    return to_public(fit_poses(read_content(file, job), loaded, from_public(job)).poses(trial.frame_count()));
  });
}

void write_tracks(const std::filesystem::path& file, const Tracks& tracks,
                  const std::vector<std::string>& names) {
  with_public_errors([&] {
    if (is_project_name(file) || extension_of(file) == ".cfg")
      throw bonetrack::InputError(file, "this is the name of a trial; poses go in a .tra or a .csv");
    if (std::ranges::all_of(tracks, &Track::empty))
      throw bonetrack::InputError(file, "the tracks have no frames");
    const NamedTrack track = NamedTrack::of_poses("", from_public(tracks));
    RunFiles().claim_output(file);
    write_track(file, track, track.frame_count(), names, {}, {});
  });
}

}  // namespace bonetrack::v1
