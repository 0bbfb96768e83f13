#include "libtracker/workflows/input_stamps.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/workflows/file_stamps.h"
#include "libtracker/workflows/format_1_frames.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// These say how images are read now, and so nothing of poses that have just followed from format 1.
void forget_readings(TrackInputs& inputs) {
  for (TrackInputs::Camera& camera : inputs.cameras) {
    for (const char* part : {kPairingStamp, "order_of_images", "undistortion"}) camera.stamps.erase(part);
  }
}

/// Of its numbers, so that it does not matter how the text was saved.
std::string stamp_of_calibration(const CameraSource& source) {
  const Calibration calibration = calibration_of(source);
  std::vector<double> numbers;
  for (const double value : matrix_from_pose(calibration.camera.camera_from_world, true))
    numbers.push_back(value);
  for (int index = 0; index < 6; ++index)
    numbers.push_back(calibration.camera.intrinsics[index / 3][index % 3]);
  if (calibration.lens && source.apply_lens)
    numbers.insert(numbers.end(), calibration.lens->begin(), calibration.lens->end());
  for (double& value : numbers) value = std::round(1e5 * value) + 0.0;
  return checksum(fmt::format("{}", fmt::join(numbers, " ")));
}

class Stamper {
 public:
  Stamps camera(const CameraSource& source, Pairing pairing) {
    Stamps stamps{{"mirroring",
                   std::string(source.mirror ? "on" : "off") + (source.flip_vertical ? ", upside down" : "")},
                  {kPairingStamp, kPairingNames.at(static_cast<std::size_t>(pairing))},
                  {"order_of_images", kNameDashNames.at(static_cast<std::size_t>(source.name_dash))},
                  {"undistortion", source.distorted ? "always" : "by name"}};
    put(stamps, "calibration", [&] { return stamp_of_calibration(source); });
    put(stamps, "video", [&] { return of_path(source.video, 8 * kImageBytes); });
    put(stamps, "lookup_table", [&] { return of_path(source.lookup_table, kImageBytes); });
    return stamps;
  }

  Stamps bone(const BoneSource& source) {
    const Vec3 size = source.voxel_size.value_or(Vec3{});
    Stamps stamps{
        {"voxel_size", fmt::format("{:g} {:g} {:g}", size.x, size.y, size.z)},
        {"flip", fmt::format("{:d}", fmt::join(source.flip, ""))},
        {"series", source.series},
        {"background", std::to_string(source.background)},
        {"unit", symbol_of(is_mesh_file(source.file) ? source.mesh_unit : LengthUnit::kMillimetre)}};
    // Whether the older placement matters is known only once the file is there.
    if (is_present(source.file))
      stamps["placement"] = source.legacy_placement && placement_may_differ(source) ? "0.1" : "ITK";
    put(stamps, "file", [&] { return of_path(source.file, kVolumeBytes); });
    put(stamps, "label", [&] {
      const std::optional<BoneLabel>& label = source.label;
      return label ? fmt::format("{} {} {}", of_path(label->file, kVolumeBytes), label->layer, label->value)
                   : "none";
    });
    return stamps;
  }

 private:
  template <class Make>
  static void put(Stamps& stamps, const char* part, const Make& make) {
    try {
      stamps.emplace(part, make());
    } catch (const std::runtime_error&) {
      return;  // Loading the trial will name the fault.
    }
  }

  /// A CT that several bones are cut from is read once.
  std::string of_path(const fs::path& path, std::uintmax_t most_bytes) {
    if (path.empty()) return "none";
    if (!known_.contains(path)) known_.emplace(path, stamp_of_path(path, most_bytes));
    return known_.at(path);
  }

  std::map<fs::path, std::string> known_;
};

}  // namespace

TrackInputs stamp_inputs(const Project& project) {
  Stamper stamper;
  TrackInputs inputs;
  for (const CameraSource& camera : project.cameras)
    inputs.cameras.push_back({camera.frame_offset, stamper.camera(camera, project.pairing)});
  for (const BoneSource& bone : project.bones) inputs.bones.push_back(stamper.bone(bone));
  return inputs;
}

void warn_of(const InputChange& change, const fs::path& file, const std::vector<std::string>& bone_names,
             const Job& job) {
  if (change.moved_by != 0) {
    job.warn(fmt::format(
        "{}: the frame offset has changed, so the poses move by {:+} frames and stay with their images",
        file.string(), change.moved_by));
  }
  if (change.of_all.empty() && change.of_bones.empty()) return;
  std::map<std::string, std::vector<std::string>> bones_by_cause;
  for (const auto& [bone, what] : change.of_bones) bones_by_cause[what].push_back(bone_names.at(bone));
  std::vector<std::string> causes;
  for (const auto& [what, bones] : bones_by_cause)
    causes.push_back(fmt::format("for {}, {}", fmt::join(bones, ", "), what));
  const std::string cause =
      change.of_all.empty() ? fmt::format("{}", fmt::join(causes, ", and ")) : change.of_all;
  job.warn(
      fmt::format("{}: {} since the poses were found, so they are flagged as unchecked; track them again, or "
                  "check them as they are with `bonetrack judge`",
                  file.string(), cause));
}

void follow_inputs(Project& project, const Job& job) {
  TrackInputs now = completed(stamp_inputs(project), project.inputs);
  if (has_format_1_frames(project)) {
    if (follow_format_1_frames(project, job)) {
      forget_readings(project.inputs);
    } else {
      now.cameras.front().stamps[kPairingStamp] = kPairedAsInFormat1;
    }
  }
  const InputChange change = change_between(project.inputs, now);
  project.inputs = now;
  if (std::ranges::any_of(project.tracks, &NamedTrack::has_keys))
    warn_of(change, project.file, bone_names(project), job);
  follow(change, project);
}

}  // namespace bonetrack
