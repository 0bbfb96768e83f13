#include "libtracker/scene/subject_change.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "libtracker/base/error.h"
#include "libtracker/platform/paths.h"
#include "libtracker/scene/project_merge.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

bool is_same_path(const fs::path& a, const fs::path& b) {
  return a == b || is_same_file(a, b);
}

/// A value says nothing in another map.
bool has_same_source(const BoneSource& a, const BoneSource& b) {
  if (a.label.has_value() != b.label.has_value() || !is_same_path(a.file, b.file)) return false;
  return !a.label || a.label == b.label || has_same_voxels(a, b);
}

bool has_same_name(const BoneSource& a, const BoneSource& b) {
  return a.name == b.name;
}

bool has_same_name_and_source(const BoneSource& a, const BoneSource& b) {
  return has_same_name(a, b) && has_same_source(a, b);
}

/// For each bone of `after`, its index in the project; then the bones that the project has of its own.
BoneOrigins new_order(const Project& project, const Project& after, const BoneOrigins& origins,
                      const BoneOrigins& old) {
  // The change may have been taken from this project, or have been cut off after it.
  const bool has_followed = std::ranges::equal(project.bones, after.bones, has_same_name_and_source);
  const BoneOrigins direct = origins_of(after.bones, project.bones);
  if (has_followed) return direct;
  BoneOrigins order;
  for (std::size_t bone = 0; bone < after.bones.size(); ++bone) {
    const std::optional<int> known = origins[bone] ? old[*origins[bone]] : std::nullopt;
    order.push_back(known || std::ranges::count(old, direct[bone]) > 0 ? known : direct[bone]);
  }
  for (int bone = 0; bone < std::ssize(project.bones); ++bone) {
    if (std::ranges::count(order, bone) + std::ranges::count(old, bone) == 0) order.emplace_back(bone);
  }
  return order;
}

bool is_same_camera(CameraSource own, const CameraSource& stated) {
  for (const auto path : {&CameraSource::calibration, &CameraSource::video, &CameraSource::lookup_table}) {
    if (is_same_path(own.*path, stated.*path)) own.*path = stated.*path;
  }
  own.frame_offset = stated.frame_offset;
  own.filters = stated.filters;
  return own == stated;
}

/// A matrix may change in its last digits each time that it is stored.
void forgive_rounding(std::optional<Pose>& own, const std::optional<Pose>& stated) {
  if (own && stated && pose_error(*own, *stated, {}).within(1e-4, 1e-4)) own = stated;
}

bool is_same_bone(BoneSource own, const BoneSource& stated) {
  for (const auto path : {&BoneSource::file, &BoneSource::surface}) {
    if (is_same_path(own.*path, stated.*path)) own.*path = stated.*path;
  }
  if (own.label && stated.label && is_same_path(own.label->file, stated.label->file))
    own.label->file = stated.label->file;
  forgive_rounding(own.arrangement, stated.arrangement);
  forgive_rounding(own.coordinate_system, stated.coordinate_system);
  const auto of_window = [](auto& bone) {
    return std::tie(bone.pivot, bone.colour, bone.shown, bone.locked, bone.tracked, bone.group);
  };
  of_window(own) = of_window(stated);
  return own == stated;
}

}  // namespace

BoneOrigins origins_of(const std::vector<BoneSource>& bones, const std::vector<BoneSource>& earlier) {
  BoneOrigins origins(bones.size());
  std::vector<bool> taken(earlier.size());
  for (const auto is_it : {has_same_name_and_source, has_same_source, has_same_name}) {
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
      for (int old = 0; old < std::ssize(earlier) && !origins[bone]; ++old) {
        if (taken[old] || !is_it(bones[bone], earlier[old])) continue;
        origins[bone] = old;
        taken[old] = true;
      }
    }
  }
  return origins;
}

Project reordered(const Project& project, const BoneOrigins& order, const std::vector<BoneSource>& added) {
  Project result = project;
  result.bones.clear();
  result.inputs.bones.clear();
  for (const std::optional<int>& bone : order) {
    result.bones.push_back(bone ? project.bones[*bone] : added[result.bones.size()]);
    const bool is_stamped = bone && *bone < std::ssize(project.inputs.bones);
    result.inputs.bones.push_back(is_stamped ? project.inputs.bones[*bone] : Stamps{});
  }
  for (NamedTrack& track : result.tracks) {
    std::vector<BoneTrack> bones;
    for (const std::optional<int>& bone : order) bones.push_back(bone ? track.bone(*bone) : BoneTrack());
    track = {track.name, std::move(bones)};
  }
  return result;
}

bool is_same_segment(const BoneSource& a, const BoneSource& b) {
  return a.label && b.label && a.label->value == b.label->value && a.label->layer == b.label->layer &&
         is_same_file(a.label->file, b.label->file);
}

bool has_same_voxels(const BoneSource& a, const BoneSource& b) {
  return is_same_segment(a, b) && a.label->stamp == b.label->stamp;
}

bool share_coordinates(const BoneSource& a, const BoneSource& b) {
  const auto reading = [](const BoneSource& bone) {
    return std::tie(bone.voxel_size, bone.flip, bone.series, bone.mesh_unit, bone.legacy_placement);
  };
  return reading(a) == reading(b) && is_same_path(a.file, b.file);
}

FollowedProject follow_subject(Project project, Project before, Project after, const BoneOrigins& origins,
                               const BoneOrigins& places) {
  if (project.cameras.size() < after.cameras.size() || before.cameras.size() != after.cameras.size()) {
    throw InputError(project.file, fmt::format("it has {} cameras, and its rig in the subject has {}",
                                               project.cameras.size(), after.cameras.size()));
  }
  FollowedProject followed;
  const BoneOrigins order = new_order(project, after, origins, places);
  for (int bone = 0; bone < std::ssize(project.bones); ++bone) {
    const auto has_poses = [&](const NamedTrack& track) { return track.bone(bone).has_keys(); };
    if (std::ranges::count(order, bone) == 0 && std::ranges::any_of(project.tracks, has_poses))
      followed.lost_bones.push_back(project.bones[bone].name);
  }
  project = reordered(project, order, after.bones);
  before = reordered(before, origins, after.bones);
  for (std::size_t bone = 0; bone < after.bones.size(); ++bone) {
    // A merge knows a bone by its name.
    const bool is_renamed = before.bones[bone].name != after.bones[bone].name;
    project.bones[bone].name = before.bones[bone].name = after.bones[bone].name =
        is_renamed ? after.bones[bone].name : project.bones[bone].name;
  }
  for (std::size_t index = 0; index < after.cameras.size(); ++index) {
    CameraSource& own = project.cameras[index];
    const CameraSource& old = before.cameras[index];
    CameraSource& stated = after.cameras[index];
    if (own.frame_offset != old.frame_offset) stated.frame_offset = old.frame_offset;
    // A correction is of one calibration.
    if (!is_same_path(stated.calibration, old.calibration)) own.move = stated.move;
  }
  before.inputs = {};
  after.file = project.file;
  project = merge_projects(std::move(before), std::move(after), std::move(project), Side::kOurs).project;
  // A bone that this trial alone has dropped stays out.
  BoneOrigins kept;
  for (int bone = 0; bone < std::ssize(order); ++bone) {
    if (order[bone] || !origins[bone]) kept.emplace_back(bone);
  }
  followed.project = reordered(project, kept, {});
  return followed;
}

std::vector<std::string> own_settings(const Project& project, const Project& stated) {
  std::vector<std::string> parts;
  if (project.cameras.size() != stated.cameras.size()) parts.emplace_back("the number of cameras");
  for (std::size_t index = 0; index < std::min(project.cameras.size(), stated.cameras.size()); ++index) {
    if (!is_same_camera(project.cameras[index], stated.cameras[index]))
      parts.push_back(fmt::format("camera {}", index));
  }
  if (project.frame_rate != stated.frame_rate) parts.emplace_back("the frame rate");
  if (project.pairing != stated.pairing) parts.emplace_back("the pairing of images");
  if (bone_names(project) != bone_names(stated)) {
    parts.emplace_back("the list of bones");
    return parts;
  }
  for (std::size_t bone = 0; bone < stated.bones.size(); ++bone) {
    if (!is_same_bone(project.bones[bone], stated.bones[bone])) parts.push_back(stated.bones[bone].name);
  }
  return parts;
}

}  // namespace bonetrack
