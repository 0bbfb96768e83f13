#include "libtracker/workflows/format_1_frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "libtracker/base/error.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/video/pairing.h"
#include "libtracker/workflows/input_stamps.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

/// By frame, an image of the camera's recording.
struct CameraImages {
  std::vector<int> before{};
  std::vector<int> now{};
};

std::vector<int> format_1_images(const CameraRecording& camera) {
  std::vector<int> images = camera.recording.format_1_order;
  if (images.empty()) {
    images.resize(camera.recording.video->frame_count());
    std::iota(images.begin(), images.end(), 0);
  }
  images.erase(images.begin(),
               images.begin() + std::clamp<std::ptrdiff_t>(camera.frame_offset, 0, std::ssize(images)));
  return images;
}

/// Format 1 applied the table, or else the lens model, whatever the images' names.
bool is_undistorted_otherwise(const CameraSource& source, const Recording& recording) {
  const bool table = !source.lookup_table.empty();
  const bool lens = source.apply_lens && read_calibration(source.calibration).lens;
  return (table && lens) || (recording.undistorted && !source.distorted && (table || lens));
}

class FrameMap {
 public:
  explicit FrameMap(std::vector<CameraImages> cameras) : cameras_(std::move(cameras)) {
    const std::vector<int>& now = cameras_.front().now;
    for (int frame = 0; frame < std::ssize(now); ++frame) {
      if (now[frame] != PairedImages::kMissing) frame_of_image_[now[frame]] = frame;
    }
  }

  /// The frame that now has camera 0's image of `frame`. Images that the trial has lost at its start lie
  /// before frame 0, and frames that had no image stay after the end.
  [[nodiscard]] int moved(int frame) const {
    const auto& [before, now] = cameras_.front();
    if (frame < 0) return frame;
    if (frame >= std::ssize(before))
      return frame + static_cast<int>(std::max(now.size(), before.size()) - before.size());
    const auto found = frame_of_image_.find(before[frame]);
    return found != frame_of_image_.end() ? found->second : before[frame] - frame_of_image_.begin()->first;
  }

  [[nodiscard]] bool keeps_its_images(int frame) const {
    const auto image = [](const std::vector<int>& images, int at) {
      return at >= 0 && at < std::ssize(images) ? images[at] : PairedImages::kMissing;
    };
    return std::ranges::all_of(cameras_, [&](const CameraImages& camera) {
      return image(camera.before, frame) == image(camera.now, moved(frame));
    });
  }

 private:
  std::vector<CameraImages> cameras_;
  std::map<int, int> frame_of_image_;
};

struct Counts {
  int moved = 0;
  int unchecked = 0;
};

BoneTrack followed(const BoneTrack& old, const FrameMap& map, bool all_changed, const std::string& cause,
                   Counts& counts) {
  BoneTrack track;
  for (int frame = old.first_frame(); frame < old.end_frame(); ++frame) {
    PoseRecord record = old.at(frame);
    if (record.empty()) continue;
    const bool changed = record.pose && (all_changed || !map.keeps_its_images(frame));
    if (changed && !record.quality.suspect()) record.quality = unchecked_because(cause);
    counts.unchecked += changed ? 1 : 0;
    counts.moved += record.pose && map.moved(frame) != frame ? 1 : 0;
    track.set(map.moved(frame), std::move(record));
  }
  return track;
}

}  // namespace

bool has_format_1_frames(const Project& project) {
  if (!is_project_name(project.file) || project.cameras.empty() ||
      std::ranges::none_of(project.tracks, &NamedTrack::has_keys))
    return false;
  if (project.inputs.cameras.empty()) return true;
  const Stamps& stamps = project.inputs.cameras.front().stamps;
  return stamps.contains(kPairingStamp) && stamps.at(kPairingStamp) == kPairedAsInFormat1;
}

Snapshot snapshot_as_stated(const std::filesystem::path& file, const std::function<void(Project&)>& state,
                            RunFiles& files, const Job& job) {
  if (!is_project_name(file) || !has_format_1_frames(read_project(file, {}))) return files.project(file, job);
  const std::optional<FileVersion> version = version_of(file);
  Project project = read_project(file, job);
  state(project);
  follow_inputs(project, job);
  files.add_inputs(project);
  return std::make_shared<const ProjectSnapshot>(ProjectSnapshot{std::move(project), version});
}

void warn_of_format_1_length(const std::filesystem::path& file, int length, const Project& project,
                             const Trial& trial, const Job& job) {
  if (length == trial.frame_count()) return;
  std::vector<CameraRecording> cameras;
  std::vector<PairedImages> paired;
  try {
    for (const CameraSource& source : project.cameras)
      cameras.push_back({source.video, open_recording(source.video, {}, source.name_dash),
                         whole_frames(source.frame_offset)});
    paired = pair_images(cameras, project.pairing, {});
  } catch (const InputError&) {
    return;  // A trial in memory has no older count.
  }
  bool as_long = false;
  bool moved = false;
  for (std::size_t index = 0; index < cameras.size(); ++index) {
    const std::vector<int> before = format_1_images(cameras[index]);
    as_long = as_long || std::ssize(before) == length;
    moved = moved || before != paired[index].images;
  }
  if (!as_long || !moved) return;
  job.warn(fmt::format(
      "{}: it has {} frames, as Bonetrack 0.1 counted these videos, and the trial now has {}, so its poses "
      "may "
      "lie on other images; to count as then, make a project with `bonetrack new --pairing position "
      "--name-dash separator`",
      file.string(), length, trial.frame_count()));
}

bool follow_format_1_frames(Project& project, const Job& job) {
  std::vector<CameraImages> images;
  bool undistorted_otherwise = false;
  try {
    std::vector<CameraRecording> cameras;
    for (const CameraSource& source : project.cameras) {
      // The poses belong to the offset of their stamps, which may have been changed since.
      const std::size_t index = cameras.size();
      const double offset = index < project.inputs.cameras.size() ? project.inputs.cameras[index].frame_offset
                                                                  : source.frame_offset;
      cameras.push_back(
          {source.video, open_recording(source.video, {}, source.name_dash), whole_frames(offset)});
      undistorted_otherwise =
          is_undistorted_otherwise(source, cameras.back().recording) || undistorted_otherwise;
    }
    for (PairedImages& paired : pair_images(cameras, project.pairing, {}))
      images.push_back({format_1_images(cameras[images.size()]), std::move(paired.images)});
  } catch (const InputError&) {
    return false;
  }
  const auto is_as_before = [](const CameraImages& camera) { return camera.before == camera.now; };
  if (!undistorted_otherwise && std::ranges::all_of(images, is_as_before)) return true;

  const FrameMap map(std::move(images));
  const std::string cause = undistorted_otherwise ? "the images are now undistorted otherwise"
                                                  : "other images of the cameras are now paired";
  Counts counts;
  for (NamedTrack& track : project.tracks) {
    for (int bone = 0; bone < track.bone_count(); ++bone) {
      BoneTrack records = followed(track.bone(bone), map, undistorted_otherwise, cause, counts);
      track.edit(bone) = std::move(records);
    }
  }
  if (counts.moved > 0) {
    job.warn(fmt::format(
        "{}: its frames are now counted by the images' numbers, so {} poses move to other frames and "
        "stay with camera 0's images",
        project.file.string(), counts.moved));
  }
  if (counts.unchecked > 0) {
    job.warn(fmt::format(
        "{}: {} than when an older Bonetrack saved it, so {} poses are flagged as unchecked; track "
        "them again",
        project.file.string(), cause, counts.unchecked));
  }
  return true;
}

}  // namespace bonetrack
