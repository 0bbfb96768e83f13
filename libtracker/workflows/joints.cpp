#include "libtracker/workflows/joints.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/analysis/anatomy.h"
#include "libtracker/analysis/distance.h"
#include "libtracker/analysis/joints.h"
#include "libtracker/base/error.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/coordinate_system_file.h"

namespace bonetrack {
namespace {

using Joint = std::array<int, 2>;  ///< The proximal bone, then the distal one.

Joint joint_of(const JointSettings& settings, const std::vector<Bone>& bones, const NamedTrack& track) {
  if (bones.size() < 2)
    throw InputError("a joint needs two bones; join the files of single bones with `bonetrack convert`");
  const Joint joint = settings.bones ? *settings.bones
                                     : Joint{parse_bone("--proximal", settings.proximal, bones),
                                             parse_bone("--distal", settings.distal, bones)};
  std::ignore = Selection{{joint[0], joint[1]}}.bones_of(bones.size());
  if (joint[0] == joint[1]) throw InputError("the proximal and the distal one are the same bone; choose two");
  if (!pose_at(relative_track(track.bone(joint[0]).poses(), track.bone(joint[1]).poses()), 0, {}))
    throw InputError(
        fmt::format("in no frame do both {} and {} have a pose", bones[joint[0]].name, bones[joint[1]].name));
  return joint;
}

bool is_stated(const JointSettings& settings, int side) {
  return settings.coordinate_systems.at(side) || settings.bone_from_anatomy.at(side);
}

/// With the coordinate systems that are stored with the bones, where no other is named.
JointSettings with_stored_systems(JointSettings settings, const Project& project, const Joint& joint) {
  for (int side = 0; side < 2; ++side) {
    if (!is_stated(settings, side) && joint[side] < std::ssize(project.bones))
      settings.bone_from_anatomy[side] = project.bones[joint[side]].coordinate_system;
  }
  return settings;
}

Pose coordinate_system(const JointSettings& settings, int side, const Loaded& loaded, const Bone& bone,
                       RunFiles& files, const Job& job) {
  if (const std::optional<Pose>& given = settings.bone_from_anatomy.at(side)) return *given;
  const std::string name = settings.coordinate_systems.at(side).value_or("bone");
  if (name == "inertia") loaded.require_shapes("a coordinate system from the axes of inertia");
  return coordinate_system_named(name, settings.landmark_axes, bone, files, job);
}

bool is_suspect(const NamedTrack& track, const Joint& joint, int frame) {
  return track.bone(joint[0]).is_suspect(frame) || track.bone(joint[1]).is_suspect(frame);
}

std::optional<Pose> neutral_of(const JointSettings& settings, const Loaded& loaded, NamedTrack track,
                               const Joint& joint, RunFiles& files, const Job& job) {
  if (!settings.neutral && settings.neutral_poses.empty()) return std::nullopt;
  if (!settings.neutral_poses.empty()) {
    // It is of another recording, so its length and its inputs do not matter.
    PoseFile poses =
        read_poses(settings.neutral_poses, settings.reading, "the file of --neutral-poses", files, job);
    poses.inputs = {};
    track = fit_poses(poses, {.project = {.bones = loaded.project.bones}}, job);
  }
  const int frame = settings.neutral.value_or(0);
  const Pose pose = neutral_pose(track.bone(joint[0]).poses(), track.bone(joint[1]).poses(), frame);
  if (is_suspect(track, joint, frame))
    job.warn(
        fmt::format("a pose of the neutral frame, {}, is flagged as suspect, and every value depends on it; "
                    "review it, or choose another",
                    frame));
  return pose;
}

Curve suspect_curve(const NamedTrack& track, const Joint& joint, int helical_step) {
  Curve curve{"suspect"};
  for (int frame = 0; frame < track.frame_count(); ++frame)
    curve.values.push_back(
        is_suspect(track, joint, frame) || is_suspect(track, joint, frame - helical_step) ? 1 : 0);
  return curve;
}

/// The two poses' errors are taken as independent, and alike in every direction. A rotation about a bone's
/// centre moves the distal origin with two of its three components.
Curves uncertainty_curves(const NamedTrack& track, const Joint& joint, const std::vector<Bone>& bones,
                          const Vec3& origin_in_distal) {
  Curves curves{{"uncertainty", "mm"}, {"uncertainty", "degrees"}};
  for (Curve& curve : curves) curve.values.assign(track.frame_count(), kNoValue);
  for (int frame = 0; frame < track.frame_count(); ++frame) {
    const std::array records{track.bone(joint[0]).at(frame), track.bone(joint[1]).at(frame)};
    if (!std::ranges::all_of(records,
                             [](const PoseRecord& one) { return one.pose && one.quality.uncertainty; }))
      continue;
    PoseError both;
    for (int side = 0; side < 2; ++side) {
      const PoseError& own = *records[side].quality.uncertainty;
      const double lever_mm =
          norm(*records[1].pose * origin_in_distal - *records[side].pose * bones[joint[side]].centre);
      both = {std::hypot(both.mm, own.mm, std::sqrt(2.0 / 3) * lever_mm * radians(own.degrees)),
              std::hypot(both.degrees, own.degrees)};
    }
    if (!std::isfinite(both.mm + both.degrees)) continue;
    curves[0].values[frame] = both.mm;
    curves[1].values[frame] = both.degrees;
  }
  return curves;
}

Option coordinate_system_option(const char* name) {
  return {.name = name,
          .help =
              "Its coordinate system, in place of one that is stored with it: bone (its own axes), inertia, "
              "or a file of a matrix or three landmarks",
          .value_name = "AXES",
          .fallback = "bone"};
}

}  // namespace

void declare(OptionTable& table, JointSettings& settings) {
  table.add(settings.proximal,
            {.name = "--proximal", .help = "The bone that is held still", .value_name = "BONE"});
  table.add(settings.coordinate_systems[0], coordinate_system_option("--proximal-frame"));
  table.add(settings.distal, {.name = "--distal", .help = "The bone that moves", .value_name = "BONE"});
  table.add(settings.coordinate_systems[1], coordinate_system_option("--distal-frame"));
  table.add(settings.landmark_axes,
            {.name = "--landmark-axes",
             .help = "The second landmark lies on the first axis, and the third towards the second",
             .choices = {"xy", "xz", "yx", "yz", "zx", "zy"}});
  table.add(settings.angles,
            {.name = "--angles",
             .help = "Cardan angles about the moving axes in this order, or Grood and Suntay's",
             .choices = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx", "grood-suntay"}});
  table.add(settings.neutral, {.name = "--neutral",
                               .help = "The frame in which all angles and translations are 0",
                               .value_name = "FRAME",
                               .least = 0});
  table.add(settings.neutral_poses,
            {.name = "--neutral-poses",
             .help = "Take that frame (default 0) from these poses, as of a static trial",
             .value_name = "F.tra"});
  table.add(settings.mirror,
            {.name = "--mirror",
             .help = "For the other side's limb: the anatomical axis that runs from side to side",
             .choices = {"x", "y", "z"}});
  table.add(settings.helical,
            {.name = "--helical",
             .help = "Add the helical axis of the motion from the neutral pose, or else the first"});
  table.add(settings.helical_step, {.name = "--helical-step",
                                    .help = "Add the helical axis of the motion over the last N frames",
                                    .value_name = "N",
                                    .least = 1});
  table.add(settings.distance, {.name = "--distance", .help = "Add the least distance between the surfaces"});
}

Pose coordinate_system_named(const std::string& name, const std::string& landmark_axes, const Bone& bone,
                             RunFiles& files, const Job& job) {
  if (name == "bone") return {.translation = bone.centre};
  if (name == "inertia") return inertia_coordinate_system(bone);
  files.add_input(path_from_utf8(name), "the coordinate system of " + bone.name);
  return read_coordinate_system(path_from_utf8(name), landmark_axes, &bone, job);
}

Curves JointMotion::columns() const {
  Curves all = curves;
  all.push_back(suspect);
  all.insert(all.end(), uncertainty.begin(), uncertainty.end());
  return all;
}

JointMotion joint_motion(const Loaded& loaded, const NamedTrack& track,
                         const std::optional<FrameRange>& frames, const JointSettings& given, RunFiles& files,
                         const Job& job) {
  const std::vector<Bone>& bones = loaded.trial.bones;
  const NamedTrack shown = selected(track, {.frames = frames}, loaded.frame_count(track));
  const Joint joint = joint_of(given, bones, shown);
  const JointSettings settings = with_stored_systems(given, loaded.project, joint);
  JointOptions options{
      .proximal_from_anatomy = coordinate_system(settings, 0, loaded, bones[joint[0]], files, job),
      .distal_from_anatomy = coordinate_system(settings, 1, loaded, bones[joint[1]], files, job),
      .grood_suntay = settings.angles == "grood-suntay",
      .neutral = neutral_of(settings, loaded, shown, joint, files, job),
      .helical_step = settings.helical_step.value_or(0)};
  if (!options.grood_suntay) options.order = parse_axis_order(settings.angles);
  if (settings.mirror) options.mirror_axis = settings.mirror->front() - 'x';
  if (options.grood_suntay && options.mirror_axis.value_or(0) != 0)
    throw InputError("Grood-Suntay angles have x across the knee, so a left one takes --mirror x");
  if (options.grood_suntay && !is_stated(settings, 0)) {
    job.warn(
        "Grood-Suntay angles need x to the right, y forwards and z up the limb; unless the bones' own axes "
        "lie so, give --proximal-frame and --distal-frame");
  }

  const Track& proximal = shown.bone(joint[0]).poses();
  const Track& distal = shown.bone(joint[1]).poses();
  JointMotion motion{joint_curves(proximal, distal, options),
                     suspect_curve(shown, joint, options.helical_step),
                     uncertainty_curves(shown, joint, bones, options.distal_from_anatomy.translation),
                     {options.proximal_from_anatomy, options.distal_from_anatomy}};
  if (std::ranges::any_of(motion.curves[1].values, [](double middle) { return std::abs(middle) > 80; })) {
    job.warn(
        "the second angle comes within 10 degrees of 90, where the other two are poorly defined; choose "
        "another order with --angles, or give --neutral");
  }
  if (settings.helical || settings.helical_step)
    std::ranges::move(helical_curves(proximal, distal, options), std::back_inserter(motion.curves));
  if (settings.distance) {
    loaded.require_shapes("--distance");
    motion.curves.push_back(
        distance_curve(*surface_of(bones[joint[0]]), proximal, *surface_of(bones[joint[1]]), distal, job));
  }
  if (!is_stated(settings, 0) || !is_stated(settings, 1)) loaded.warn_of_unknown_centres(job);
  return motion;
}

std::string format_joint(const std::filesystem::path& file, const JointMotion& motion, const Loaded& loaded,
                         const Job& job) {
  loaded.warn_of_playback_rate(job);
  if (extension_of(file) != ".mot") return format_csv(motion.columns(), loaded.frame_rate());
  std::string table = format_mot(motion.curves, loaded.required_frame_rate());
  if (const auto count = std::ranges::count(motion.suspect.values, 1); count > 0) {
    job.warn(
        fmt::format("{}: in {} of the frames a pose is flagged as suspect, and this format cannot hold "
                    "flags; a .csv has them in its column suspect",
                    file.string(), count));
  }
  return table;
}

}  // namespace bonetrack
