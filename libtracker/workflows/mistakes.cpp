#include "libtracker/workflows/mistakes.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/mesh/material.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

/// In frames. The tracker itself finds what is left of an offset.
constexpr std::array<int, 5> kOffsets{1, 2, 4, 7, 11};
/// Near enough to each other for a search to find the bone at one of them.
constexpr std::array<std::array<double, 2>, 8> kGrossSizes{
    {{1, 0.5}, {1, 0.63}, {1, 0.8}, {1, 1.25}, {1, 1.6}, {1, 2}, {0.8, 1}, {1.25, 1}}};
/// A bone that covers less or more of the field's width than this is unlikely.
constexpr double kLeastOfField = 0.06;
constexpr double kMostOfField = 3;
/// No tissue around a bone has so many Hounsfield units.
constexpr int kLeastBackground = 500;

Bone stretched(Bone bone, const Vec3& factors) {
  Volume volume = *bone.volume;
  const Mat3 axes = volume.bone_from_voxel.linear;
  const Affine change{axes * diagonal(factors) * inverse(axes)};
  volume.bone_from_voxel = change * volume.bone_from_voxel;
  bone.volume = std::make_shared<const Volume>(std::move(volume));
  bone.centre = change * bone.centre;
  if (std::exchange(bone.scan, nullptr)) bone.bone_from_ct = Pose{};
  return bone;
}

std::string names_of(const Loaded& loaded, const std::vector<int>& bones) {
  if (bones.size() > 1 && bones.size() == loaded.trial.bones.size()) return "the bones";
  std::vector<std::string> names;
  for (const int bone : bones) names.push_back(loaded.trial.bones[bone].name);
  return fmt::format("{}", fmt::join(names, ", "));
}

/// Unset where it is said of several.
std::optional<int> lone(const std::vector<int>& bones) {
  return bones.size() == 1 ? std::optional(bones.front()) : std::nullopt;
}

bool are_stacks(const Loaded& loaded, const std::vector<int>& bones) {
  return std::ranges::all_of(bones,
                             [&](int bone) { return is_image_stack(loaded.project.bones[bone].file); });
}

/// The median of the voxels on the faces of its box.
int background_of(const Volume& volume) {
  std::vector<int> values;
  for (int page = 0; page < volume.size[2]; ++page) {
    for (int row = 0; row < volume.size[1]; ++row) {
      const bool is_face = page == 0 || row == 0 || page + 1 == volume.size[2] || row + 1 == volume.size[1];
      for (int column = 0; column < volume.size[0]; column += is_face ? 1 : std::max(volume.size[0] - 1, 1))
        values.push_back(volume.at(column, row, page));
    }
  }
  return median(values, QuantileMethod::kLower);
}

void add_background(const Loaded& loaded, std::vector<Mistake>& mistakes) {
  Mistake mistake{.mended = loaded.project};
  std::vector<int> bones;
  for (int bone = 0; bone < std::ssize(loaded.trial.bones); ++bone) {
    const Bone& own = loaded.trial.bones[bone];
    if (own.kind == BoneKind::kOpaque || is_mask(*own.volume)) continue;
    // A whole CT has air around it, so there it is the commonest tissue that tells.
    std::vector<int> tissue;
    for (std::size_t i = 0; own.scan && i < own.scan->voxels.size(); i += 101) {
      if (own.scan->voxels[i] >= kLeastBackground / 2) tissue.push_back(own.scan->voxels[i]);
    }
    const bool is_filled = own.scan && 101 * tissue.size() > own.scan->voxels.size() / 10;
    const int value = is_filled  ? median(tissue, QuantileMethod::kLower)
                      : own.scan ? 0
                                 : background_of(*own.volume);
    if (value < (own.scan ? 2 * kLeastBackground - 100 : kLeastBackground)) continue;
    mistake.mended.bones[bone].background += value;
    bones.push_back(bone);
  }
  if (bones.empty()) return;
  mistake.findings = {
      {.cause = "background",
       .bone = lone(bones),
       .seen = fmt::format("the voxels around {} have the value {}, and not 0. The CT was probably saved "
                           "with 1024 added to its Hounsfield units",
                           names_of(loaded, bones), mistake.mended.bones[bones.front()].background)}};
  mistakes.push_back(std::move(mistake));
}

void add_units(const Loaded& loaded, std::vector<Mistake>& mistakes) {
  const Camera& camera = loaded.trial.views.front().camera;
  double longest_mm = 0;
  for (const Bone& bone : loaded.trial.bones) {
    for (int axis = 0; axis < 3; ++axis)
      longest_mm = std::max(longest_mm, bone.volume->size[axis] * voxel_size(*bone.volume)[axis]);
  }
  const double share =
      longest_mm / (camera.width * pixel_size_at(camera, common_focus(loaded.trial.cameras())));
  const bool is_small = share < 2 * kLeastOfField;
  if (!is_small && share < kMostOfField / 2) return;

  const LengthUnit unit = is_small ? LengthUnit::kMillimetre : LengthUnit::kCentimetre;
  Mistake of_cameras{
      {{.cause = "unit",
        .seen = fmt::format("the bones fit the images only if the calibrations are in {}", symbol_of(unit))}},
      loaded.project};
  for (CameraSource& source : of_cameras.mended.cameras) source.calibration_unit = unit;
  if (of_cameras.mended.cameras != loaded.project.cameras) mistakes.push_back(std::move(of_cameras));
  for (const LengthUnit other : {LengthUnit::kMillimetre, LengthUnit::kCentimetre, LengthUnit::kMetre}) {
    Mistake of_meshes{
        {{.cause = "unit",
          .seen = fmt::format("the meshes fit the images only if they are in {}", symbol_of(other))}},
        loaded.project};
    for (BoneSource& source : of_meshes.mended.bones) {
      const double other_share = share * millimetres_in(other) / millimetres_in(source.mesh_unit);
      if (is_mesh_file(source.file) && other_share > kLeastOfField && other_share < kMostOfField)
        source.mesh_unit = other;
    }
    if (of_meshes.mended.bones != loaded.project.bones) mistakes.push_back(std::move(of_meshes));
  }
}

Mistake reversal(const Project& project, const std::vector<int>& cameras, bool mirror, bool flip) {
  Mistake mistake{.mended = project};
  for (const int camera : cameras) {
    CameraSource& source = mistake.mended.cameras[camera];
    source.mirror = source.mirror != mirror;
    source.flip_vertical = source.flip_vertical != flip;
    const auto seen = [&](const char* how) {
      return fmt::format(
          "the bones fit only if camera {}'s images have {} swapped, as they must have had for its "
          "calibration",
          camera, how);
    };
    if (flip)
      mistake.findings.push_back({.cause = "flipped", .camera = camera, .seen = seen("top and bottom")});
    if (mirror)
      mistake.findings.push_back({.cause = "mirrored", .camera = camera, .seen = seen("left and right")});
  }
  return mistake;
}

void add_offsets(const Loaded& loaded, int camera, int frame, std::vector<Mistake>& mistakes) {
  for (const int frames : kOffsets) {
    for (const int late : {frames, -frames}) {
      if (frame - late < 0 || frame - late >= loaded.trial.views[camera].video->frame_count()) continue;
      Mistake& mistake = mistakes.emplace_back(Mistake{.mended = loaded.project});
      mistake.mended.cameras[camera].frame_offset -= late;
      // Its words wait for the measure of what is left.
      mistake.findings = {{.cause = "out-of-step", .camera = camera}};
    }
  }
}

}  // namespace

Loaded mended(const Loaded& given, const Mistake& mistake) {
  Loaded loaded{mistake.mended, given.trial};
  const Project& project = loaded.project;
  if (project.cameras != given.project.cameras)
    loaded.trial.views = load_views(project.cameras, project.pairing, project.frame_rate, {});
  for (const int bone : mistake.stretched)
    loaded.trial.bones[bone] = stretched(loaded.trial.bones[bone], mistake.stretch);
  if (mistake.stretched.empty() && project.bones != given.project.bones)
    loaded.trial.bones = load_bones(project.bones, {});
  return loaded;
}

std::vector<Mistake> mistakes_of_files(const Loaded& loaded) {
  std::vector<Mistake> mistakes;
  add_units(loaded, mistakes);
  add_background(loaded, mistakes);
  return mistakes;
}

std::vector<Mistake> mistakes_of_cameras(const Loaded& loaded, int frame) {
  const Project& project = loaded.project;
  const int count = static_cast<int>(project.cameras.size());
  std::vector<Mistake> mistakes;
  // One view that is reversed is a true view from the other side.
  if (count < 2) return mistakes;
  std::vector<int> all;
  for (int camera = 0; camera < count; ++camera) {
    all.push_back(camera);
    for (const auto& [mirror, flip] : {std::pair(true, false), {false, true}, {true, true}})
      mistakes.push_back(reversal(project, {camera}, mirror, flip));
    if (camera > 0) add_offsets(loaded, camera, frame, mistakes);
    for (int other = 0; other < camera; ++other) {
      Mistake& swapped = mistakes.emplace_back(
          Mistake{{{.cause = "swapped",
                    .seen = fmt::format("the bones fit only if cameras {} and {} exchange their videos, "
                                        "which were probably listed in the other order",
                                        other, camera)}},
                  project});
      std::swap(swapped.mended.cameras[other].video, swapped.mended.cameras[camera].video);
    }
  }
  mistakes.push_back(reversal(project, all, true, false));
  mistakes.push_back(reversal(project, all, false, true));
  return mistakes;
}

std::vector<Mistake> mistakes_of_lenses(const Loaded& loaded) {
  std::vector<int> known;
  bool is_applied = false;
  for (int camera = 0; camera < std::ssize(loaded.trial.views); ++camera) {
    const std::string undistortion = loaded.trial.views[camera].video->decisions().undistortion;
    if (!undistortion.empty()) known.push_back(camera);
    is_applied = is_applied || !(undistortion.empty() || undistortion.starts_with("none"));
  }
  if (known.empty()) return {};
  Mistake mistake{
      {{.cause = "lens",
        .camera = lone(known),
        .seen =
            is_applied
                ? "the bones fit better if the images are not undistorted, so that was probably done before"
                : "the bones fit better if the images are undistorted, which is not done now"}},
      loaded.project};
  for (CameraSource& source : mistake.mended.cameras) {
    source.apply_lens = source.distorted = !is_applied;
    if (is_applied) source.lookup_table.clear();
  }
  return {mistake};
}

Mistake side_mistake(const Loaded& loaded, const std::vector<int>& bones) {
  Mistake other_side{.mended = loaded.project, .stretched = bones, .stretch = {1, 1, -1}};
  const std::string seen = fmt::format(
      "the mirror image of {} fits the images, and the volume as given does not", names_of(loaded, bones));
  if (are_stacks(loaded, bones)) {
    other_side.findings.push_back({.cause = "volume-flip",
                                   .bone = lone(bones),
                                   .seen = seen + ". Its slices were probably saved in the other order"});
    for (const int bone : bones) {
      std::array<bool, 3>& flip = other_side.mended.bones[bone].flip;
      flip = std::ranges::count(flip, true) % 2 == 1 ? std::array<bool, 3>{}
                                                     : std::array{flip[0], flip[1], !flip[2]};
    }
  }
  other_side.findings.push_back({.cause = "wrong-bone",
                                 .bone = lone(bones),
                                 .seen = seen + ". It may be of the other side of the body",
                                 .remedy = "Check the side, and give the bone of the side that was filmed"});
  return other_side;
}

std::vector<Mistake> gross_size_mistakes(const Loaded& loaded, const std::vector<int>& bones) {
  std::vector<Mistake> mistakes;
  if (is_mesh_file(loaded.project.bones[bones.front()].file) || loaded.trial.views.size() < 2)
    return mistakes;
  for (const auto& [in_slices, between_slices] : kGrossSizes)
    mistakes.push_back(size_mistake(loaded, bones, in_slices, between_slices));
  return mistakes;
}

Mistake polarity_mistake(const Loaded& loaded, const std::set<int>& inverted) {
  Mistake mistake{.mended = loaded.project};
  for (const int camera : inverted) {
    std::optional<bool>& invert = mistake.mended.cameras[camera].invert;
    invert = !invert.value_or(false);
    mistake.findings.push_back(
        {.cause = "inverted",
         .camera = camera,
         .seen = *invert
                     ? fmt::format("bone is bright in camera {}'s images, as DICOM and many C-arms give it. "
                                   "The automatic method allows for that, but the classic ones must be told",
                                   camera)
                     : fmt::format("bone is dark in camera {}'s images, and the trial says that it is bright",
                                   camera)});
  }
  return mistake;
}

Mistake size_mistake(const Loaded& loaded, const std::vector<int>& bones, double in_slices,
                     double between_slices) {
  const Vec3 factors{in_slices, in_slices, between_slices};
  const Vec3 mm = diagonal(factors) * voxel_size(*loaded.trial.bones[bones.front()].volume);
  Mistake mistake{
      {{.cause = "voxel-size",
        .bone = lone(bones),
        .seen = fmt::format(
            "the images fit {} best with voxels of {:.3g} x {:.3g} x {:.3g} mm. Compare that with the CT's "
            "pixel spacing and the distance between its slices, which need not be their thickness",
            names_of(loaded, bones), mm.x, mm.y, mm.z)}},
      loaded.project,
      bones,
      factors};
  if (!are_stacks(loaded, bones)) {
    mistake.findings.front().remedy = "Export the CT again, since the voxel size is the file's own";
    return mistake;
  }
  for (const int bone : bones) {
    Vec3& size = mistake.mended.bones[bone].voxel_size.value();
    for (int axis = 0; axis < 3; ++axis) {
      if (factors[axis] != 1) size[axis] = std::stod(fmt::format("{:.4g}", size[axis] * factors[axis]));
    }
  }
  return mistake;
}

Finding wrong_bone(const Loaded& loaded, int bone) {
  return {.cause = "wrong-bone",
          .bone = bone,
          .seen = fmt::format("{} fits the images poorly, and no mistake that was tried explains it",
                              loaded.trial.bones[bone].name),
          .remedy =
              "Check that it is this subject's, that it is in view, and that the calibrations are this "
              "recording's"};
}

std::vector<int> bones_stated_alike(const Loaded& loaded, int bone, std::vector<int> among) {
  const BoneSource& own = loaded.project.bones[bone];
  std::erase_if(among, [&](int other) {
    const BoneSource& source = loaded.project.bones[other];
    return source.flip != own.flip || is_mesh_file(source.file) != is_mesh_file(own.file) ||
           (!is_mesh_file(own.file) && norm(voxel_size(*loaded.trial.bones[other].volume) -
                                            voxel_size(*loaded.trial.bones[bone].volume)) > 1e-4);
  });
  return among;
}

}  // namespace bonetrack
