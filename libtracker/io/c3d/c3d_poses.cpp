#include "libtracker/io/c3d/c3d_poses.h"

#include <fmt/core.h>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {
namespace {

constexpr const char* kAuthor = "Bonetrack";

bool is_ours(const C3d& c3d) {
  return c3d.texts("ROTATION", "SOFTWARE") == std::vector<std::string>{kAuthor};
}

}  // namespace

C3d empty_c3d(const std::filesystem::path& file, int frames, double rate) {
  C3d c3d{.file = file, .frames = frames, .rate = rate};
  for (const char* group : {"POINT", "ANALOG"}) {
    for (const char* name : {"LABELS", "DESCRIPTIONS", "UNITS"}) c3d.set(group, name, {});
  }
  c3d.groups["POINT"]["UNITS"] = {.type = -1, .dimensions = {2}, .characters = "mm"};
  c3d.set("ANALOG", "GEN_SCALE", 4, 1);
  c3d.set("FORCE_PLATFORM", "USED", 2, 0);
  return c3d;
}

void put_poses(C3d& c3d, const NamedTrack& track, const std::vector<std::string>& names, double mm) {
  c3d.groups.erase("ROTATION");
  c3d.set("ROTATION", "LABELS", names);
  c3d.set("ROTATION", "DESCRIPTIONS", names);
  c3d.set("ROTATION", "SOFTWARE", {kAuthor});
  c3d.rotations = track.bone_count();
  c3d.rotations_per_frame = 1;
  c3d.rotation_words.clear();
  for (int frame = 0; frame < c3d.frames; ++frame) {
    for (int bone = 0; bone < track.bone_count(); ++bone) {
      const PoseRecord record = track.bone(bone).at(frame);
      const Pose pose = record.pose.value_or(Pose{});
      for (const double value : matrix_from_pose({pose.rotation, pose.translation / mm}, false))
        c3d.rotation_words.push_back(record.pose ? static_cast<float>(value) : std::nanf(""));
      const float reliability = record.quality.suspect() ? 0 : 1;
      c3d.rotation_words.push_back(record.pose ? reliability : -1);
    }
  }
}

NamedTrack poses_in(const C3d& c3d, double mm) {
  const std::int64_t samples = std::int64_t{c3d.frames} * c3d.rotations_per_frame;
  if (c3d.rotations > kMaxBones || samples > kMaxFrames)
    throw InputError(c3d.file, fmt::format("it has over {} bodies or {} frames", kMaxBones, kMaxFrames));
  const bool has_flags = is_ours(c3d);
  std::vector<BoneTrack> bones(c3d.rotations, BoneTrack(Track(samples)));
  for (std::int64_t index = 0; index < samples * c3d.rotations; ++index) {
    const float* words = &c3d.rotation_words[kC3dRotationWords * index];
    if (words[16] < 0 || std::isnan(words[0])) continue;
    const int frame = static_cast<int>(index / c3d.rotations);
    PoseRecord record{pose_from_matrix(std::vector<double>(words, words + 16), false)};
    if (!record.pose)
      throw InputError(c3d.file,
                       fmt::format("a ROTATION of its frame {} scales, shears or mirrors", frame + 1));
    record.pose->translation = mm * record.pose->translation;
    if (has_flags && words[16] == 0) record.quality.flag = "it was suspect when the C3D was written";
    bones[index % c3d.rotations].set(frame, std::move(record));
  }
  return {"", std::move(bones)};
}

bool holds_our_poses(const std::filesystem::path& file) {
  try {
    return is_ours(read_c3d(file));
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace bonetrack
