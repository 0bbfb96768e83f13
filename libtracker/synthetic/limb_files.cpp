#include "libtracker/synthetic/limb_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/text.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/trial_writer.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/io/volumes/tiff_axes.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/segmentation/labels.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

Scan read_volume(const fs::path& file, const std::optional<Vec3>& voxel_size, double value_offset,
                 const Job& job) {
  if (!is_image_stack(file)) return read_scan(file, {.value_offset = value_offset}, job);
  if (!voxel_size) throw InputError(file, "a stack of images needs its voxel size; give --voxel-size");
  return read_image_stack(file, *voxel_size, {}, job, false, value_offset);
}

/// With air at 0, which a file that has no negative value has already.
Scan read_ct(const LimbSource& source, const Job& job) {
  Scan ct = read_volume(source.ct, source.voxel_size, kWaterValue, job);
  if (std::ranges::min(ct.values) >= kWaterValue) {
    for (std::uint16_t& value : ct.values) value -= kWaterValue;
  }
  return ct;
}

/// A CT whose negative values were cut off would give bones in thin air, and a trial that is far too easy.
void check_flesh(const LimbSource& source, const LabelledCt& ct, const Job& job) {
  constexpr int kLeastFlesh = kWaterValue * 4 / 5;
  std::ptrdiff_t flesh_over_bone = 0;
  for (std::size_t index = 0; index < ct.labels.size(); ++index)
    flesh_over_bone += ct.labels[index] != 0 ? -1 : (ct.ct.voxels[index] > kLeastFlesh ? 1 : 0);
  if (flesh_over_bone >= 0) return;
  job.warn(
      fmt::format("{}: it has less soft tissue than bone, so the trial will be easy; check that it is in "
                  "Hounsfield units, "
                  "with its negative values",
                  source.ct.string()));
}

/// A TIFF stack has a right-handed grid, and the anatomy must not be mirrored to fit it.
void make_right_handed(LabelledCt& source) {
  Volume& ct = source.ct;
  if (determinant(ct.bone_from_voxel.linear) > 0) return;
  const int last = ct.size[2] - 1;
  for (std::vector<std::uint16_t>* values : {&ct.voxels, &source.labels}) {
    const auto page = [&](int index) { return values->data() + ct.index(0, 0, index); };
    for (int index = 0; index < last - index; ++index)
      std::swap_ranges(page(index), page(index + 1), page(last - index));
  }
  ct.bone_from_voxel = ct.bone_from_voxel * Affine{diagonal({1, 1, -1}), {0, 0, 1.0 * last}};
}

void write_project(const fs::path& folder, const LabelledCt& scan, const Job& job) {
  const fs::path ct = folder / "ct.tif";
  const fs::path labels = folder / "labels.tif";
  write_tiff_volume(ct, scan.ct);
  write_tiff_volume(labels, {scan.ct.size, scan.labels, scan.names.size() > 255 ? 65535 : 255});
  Project project = parse_cfg(read_text(folder / "trial.cfg"), job);
  for (int bone = 0; bone < std::ssize(project.bones); ++bone) {
    project.bones[bone].file = ct;
    project.bones[bone].label = {labels, bone + 1};
  }
  write_file(folder / "trial.bonetrack", format_project(project, folder / "trial.bonetrack"));
}

}  // namespace

LabelledCt read_labelled_ct(const LimbSource& source, const Job& job) {
  if (is_image_stack(source.ct) != is_image_stack(source.labels)) {
    throw InputError(source.labels,
                     "give both the CT and the label map with their geometry, or both as stacks of one size");
  }
  Scan ct = read_ct(source, job);
  Scan labels = read_volume(source.labels, source.voxel_size, 0, job);
  if (ct.layers > 1 || !ct.segments.empty() || !ct.exact_values)
    throw InputError(source.ct, "this is not one CT in Hounsfield units; check --ct and --labels");
  if (!labels.exact_values)
    throw InputError(source.labels, "a label map needs whole numbers on an even grid");
  if (is_image_stack(source.ct) && ct.size != labels.size)
    throw InputError(source.labels, fmt::format("it is not of the size of {}", source.ct.string()));
  const Vec3 voxel = voxel_size({.bone_from_voxel = ct.patient_from_voxel});
  if (std::abs(determinant(ct.patient_from_voxel.linear)) < 0.9999 * voxel.x * voxel.y * voxel.z)
    throw InputError(source.ct, "its grid is sheared, which a TIFF stack cannot hold; resample it");
  if (share_grid(ct, labels)) labels.patient_from_voxel = ct.patient_from_voxel;

  std::vector<Segment> segments = find_segments(labels);
  std::erase_if(segments, [&](const Segment& segment) {
    return std::ranges::count(source.soft_labels, segment.value);
  });
  if (segments.empty()) throw InputError(source.labels, "it labels no bone; segment the bones first");
  if (segments.size() > kMaxBones) {
    throw InputError(source.labels,
                     fmt::format("it has {} different values, and the limit is {} bones; check that it is "
                                 "the label map and not the CT",
                                 segments.size(), kMaxBones));
  }
  LabelledCt result{.labels = segment_numbers(ct, labels, segments)};
  for (const Segment& segment : segments)
    result.names.push_back(segment.name.empty() ? fmt::format("label{}", segment.value) : segment.name);
  result.ct = {.size = ct.size, .voxels = std::move(ct.values), .bone_from_voxel = ct.patient_from_voxel};
  check_flesh(source, result, job);
  make_right_handed(result);
  return result;
}

bool write_limb_trial(const fs::path& folder, const LimbTrial& limb, bool cropped, const Job& job) {
  SyntheticTrial made = limb.made;
  for (int index = 0; index < std::ssize(made.trial.bones); ++index) {
    Bone& bone = made.trial.bones[index];
    if (!cropped)
      bone.volume = std::make_shared<const Volume>(synthetic::masked_bone(limb.scan, index, false));
    Pose scan_from_stack;
    move_to_tiff_axes(bone, scan_from_stack);
    for (std::optional<Pose>& pose : made.truth[index]) pose = *pose * scan_from_stack;
  }
  // The trial files go first and come back last, so that none is ever beside the truth of another trial.
  fs::remove(folder / "trial.cfg");
  for (const char* name : kLimbFiles) fs::remove(folder / name);
  write_tracks(folder / "truth.tra", made.truth);
  write_tracks(folder / "start.tra", made.start());
  write_cfg_trial(folder / "trial.cfg", made.trial, job);
  if (!fs::exists(folder / "trial.cfg")) return false;
  if (!cropped) write_project(folder, limb.scan, job);
  return true;
}

}  // namespace bonetrack
