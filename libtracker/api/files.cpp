// The parts of the installed interface that need no device.
#include <algorithm>

#include "libtracker/api/bridge.h"
#include "libtracker/base/version.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/project_edits.h"

namespace bonetrack::v1 {
namespace {

TrackFile read_content(const std::filesystem::path& file) {
  if (!is_project_name(file)) return read_track_file(file);
  const Project project = read_project(file, {});
  TrackFile content{.tracks = find_track(project, "").tracks};
  for (const BoneSource& bone : project.bones) content.names.push_back(bone.name);
  std::size_t frames = 0;
  for (const bonetrack::Track& track : content.tracks) frames = std::max(frames, track.size());
  for (bonetrack::Track& track : content.tracks) track.resize(frames);
  return content;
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
  return with_public_errors([&] { return to_public(read_content(file).tracks); });
}

Tracks read_tracks(const std::filesystem::path& file, const Trial& trial) {
  return with_public_errors(
      [&] { return to_public(fit_to_trial(file, read_content(file), TrialAccess::unwrap(trial))); });
}

void write_tracks(const std::filesystem::path& file, const Tracks& tracks,
                  const std::vector<std::string>& names) {
  with_public_errors([&] {
    if (is_project_name(file) || extension_of(file) == ".cfg")
      throw bonetrack::InputError(file, "this is the name of a trial; poses go in a .tra or a .csv");
    if (std::ranges::all_of(tracks, &Track::empty))
      throw bonetrack::InputError(file, "the tracks have no frames");
    const bonetrack::Tracks own = from_public(tracks);
    write_file(file, extension_of(file) == ".csv" ? format_xmalab_tracks(own, names, LengthUnit::kMillimetre)
                                                  : format_tracks(own));
  });
}

}  // namespace bonetrack::v1
