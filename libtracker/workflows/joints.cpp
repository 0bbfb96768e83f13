#include "libtracker/workflows/joints.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/analysis/axes_guides.h"
#include "libtracker/analysis/distance.h"
#include "libtracker/base/error.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/coordinate_system_file.h"
#include "libtracker/workflows/joint_checks.h"

namespace bonetrack {
namespace {

using Joint = std::array<int, 2>;  ///< The proximal bone, then the distal one.

struct JointAxes {
  Pose bone_from_anatomy{};
  bool is_stated = true;
  const AxesGuide* guide = nullptr;
};

JointAxes axes_of(const JointSettings& settings, int end, const Loaded& loaded, int bone, RunFiles& files,
                  const Job& job) {
  if (const std::optional<Pose>& given = settings.bone_from_anatomy.at(end)) return {*given};
  const std::optional<std::string>& name = settings.coordinate_systems.at(end);
  const BoneSource& source = loaded.project.bones.at(bone);
  if (!name && source.coordinate_system)
    return {*source.coordinate_system, true, guide_named(source.anatomy.axes.guide)};
  if (name == "inertia") loaded.require_shapes("a coordinate system from the axes of inertia");
  return {coordinate_system_named(name.value_or("bone"), settings.landmark_axes, loaded.trial.bones[bone],
                                  files, job),
          name.has_value()};
}

/// That of the clinical angles, or else that of the first guide; none if nothing tells.
std::optional<Lettering> lettering_of(const AngleSet* angles, const std::array<JointAxes, 2>& axes) {
  if (angles != nullptr) return angles->lettering;
  const AxesGuide* guide = axes[0].guide != nullptr ? axes[0].guide : axes[1].guide;
  return guide != nullptr ? std::optional(guide->lettering()) : std::nullopt;
}

/// A guide has its own lettering, which need not be the joint's.
Pose lettered(const JointAxes& axes, std::optional<Lettering> lettering) {
  if (axes.guide == nullptr) return axes.bone_from_anatomy;
  return relettered(axes.bone_from_anatomy, axes.guide->lettering(), *lettering);
}

bool are_of_one_joint(const std::array<JointAxes, 2>& axes) {
  return axes[0].guide != nullptr && axes[1].guide != nullptr &&
         axes[0].guide->angles == axes[1].guide->angles;
}

/// A left joint is mirrored, so that its curves mean what a right one's do.
std::optional<int> mirror_axis_of(const JointSettings& settings, const NamedJoint& joint,
                                  const AngleSet* angles, const std::array<JointAxes, 2>& axes,
                                  const Project& project, const Job& job) {
  std::optional<int> across;
  if (const std::optional<Lettering> lettering = lettering_of(angles, axes))
    across = body_axes(*lettering)[0];
  if (settings.mirror) {
    const int axis = settings.mirror->front() - 'x';
    if (angles != nullptr && axis != across)
      throw InputError(fmt::format("these angles have {0} across the {1}, so a left one takes --mirror {0}",
                                   "xyz"[*across], angles -> joint));
    if (settings.side == "right") throw InputError("--mirror is for a left joint, and --side says right");
    return axis;
  }
  const std::optional<BodySide> of_axes = side_of_axes(project, joint.bones);
  BodySide side = joint.name.empty() && angles != nullptr ? of_axes.value_or(BodySide::kRight) : joint.side;
  if (settings.side) side = side_named(*settings.side);
  if (of_axes && side != *of_axes && (angles != nullptr || !joint.name.empty()))
    job.warn(fmt::format("the joint is taken as a {} one, but its axes were made for a {} limb",
                         name_of(side), name_of(*of_axes)));
  if (side == BodySide::kRight) return std::nullopt;
  if (!across)
    throw InputError(
        "nothing says which of this left joint's axes runs from side to side; give it with --mirror");
  return across;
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
  declare(table, settings.choice);
  table.add(settings.coordinate_systems[0], coordinate_system_option("--proximal-frame"));
  table.add(settings.coordinate_systems[1], coordinate_system_option("--distal-frame"));
  table.add(settings.landmark_axes, landmark_axes_option());
  table.add(settings.angles, angles_option());
  table.add(settings.neutral, {.name = "--neutral",
                               .help = "The frame in which all angles and translations are 0",
                               .value_name = "FRAME",
                               .least = 0});
  table.add(settings.neutral_poses,
            {.name = "--neutral-poses",
             .help = "Take that frame (default 0) from these poses, as of a static trial",
             .value_name = "F.tra"});
  table.add(settings.side,
            side_option("A left joint is mirrored, to give the curves of a right one; without this, as the "
                        "stored joint or its axes say"));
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

Curves JointMotion::columns() const {
  Curves all = curves;
  all.push_back(marks.suspect);
  all.insert(all.end(), uncertainty.begin(), uncertainty.end());
  return all;
}

JointMotion joint_motion(const Loaded& loaded, const NamedTrack& track,
                         const std::optional<FrameRange>& frames, const JointSettings& settings,
                         RunFiles& files, const Job& job) {
  const std::vector<Bone>& bones = loaded.trial.bones;
  const NamedTrack shown = selected(track, {.frames = frames}, loaded.frame_count(track));
  const NamedJoint named = chosen_joint(settings.choice, loaded);
  const Joint& joint = named.bones;
  require_common_frame(shown, joint, loaded);
  const std::array axes{axes_of(settings, 0, loaded, joint[0], files, job),
                        axes_of(settings, 1, loaded, joint[1], files, job)};
  JointOptions options{.neutral = neutral_of(settings, loaded, track, joint, files, job),
                       .helical_step = settings.helical_step.value_or(0)};
  options.set_angles(settings.angles.value_or(
      named.name.empty() && are_of_one_joint(axes) ? axes[0].guide->angles : named.angles));
  options.proximal_from_anatomy = lettered(axes[0], lettering_of(options.clinical, axes));
  options.distal_from_anatomy = lettered(axes[1], lettering_of(options.clinical, axes));
  if (are_of_one_joint(axes) && axes[0].guide > axes[1].guide)
    job.warn(fmt::format("{} is taken as the proximal bone, but its guide, {}, is that of the distal one",
                         bones[joint[0]].name, axes[0].guide->name));
  options.mirror_axis = mirror_axis_of(settings, named, options.clinical, axes, loaded.project, job);
  if (options.clinical != nullptr && (!axes[0].is_stated || (!axes[1].is_stated && !options.neutral))) {
    job.warn(fmt::format(
        "the angles of a {} need {}, and {} has only its own axes; unless those lie so, store others "
        "with `bonetrack anatomy`",
        options.clinical->joint, lettering_text(options.clinical->lettering),
        bones[joint[axes[0].is_stated ? 1 : 0]].name));
  }

  const Track& proximal = shown.bone(joint[0]).poses();
  const Track& distal = shown.bone(joint[1]).poses();
  JointMotion motion{.curves = joint_curves(proximal, distal, options),
                     .marks = marks_of(shown, {joint[0], joint[1]}),
                     .bone_from_anatomy = {axes[0].bone_from_anatomy, axes[1].bone_from_anatomy}};
  motion.uncertainty = uncertainty_curves(shown, joint, bones, options, motion.curves);
  warn_of_implausible(motion.curves, motion.marks.suspect, options, job);
  for (int frame = 0; frame < shown.frame_count(); ++frame) {
    if (is_suspect(shown, joint, frame - options.helical_step)) motion.marks.suspect.values[frame] = 1;
  }
  if (settings.helical || settings.helical_step)
    std::ranges::move(helical_curves(proximal, distal, options), std::back_inserter(motion.curves));
  if (settings.distance) {
    loaded.require_shapes("--distance");
    motion.curves.push_back(
        distance_curve(*surface_of(bones[joint[0]]), proximal, *surface_of(bones[joint[1]]), distal, job));
  }
  if (!axes[0].is_stated || !axes[1].is_stated) loaded.warn_of_unknown_centres(job);
  return motion;
}

Figure figure_of(const JointMotion& motion, const Loaded& loaded, const Job& job) {
  TimeFigure plot(loaded, job);
  plot.figure.columns = 3;
  plot.figure.spread_label = "± uncertainty";
  for (const Curve& curve : motion.curves) {
    std::string name = curve.name;
    if (name == "helical_turn") name = "helical_rotation";
    if (name == "helical_slide") name = "helical_translation";
    Panel& panel = plot.add(axis_label(name, curve.unit), {{.values = curve.values}}, motion.marks);
    const auto own = std::ranges::find(motion.uncertainty, curve.name + "_uncertainty", &Curve::name);
    if (own != motion.uncertainty.end()) panel.series.front().spread = own->values;
  }
  return plot.figure;
}

std::string format_result(const std::filesystem::path& file, const JointMotion& motion, const Loaded& loaded,
                          const FigureSettings& settings, const Job& job) {
  if (extension_of(file) != ".mot") return format_result<JointMotion>(file, motion, loaded, settings, job);
  loaded.warn_of_playback_rate(job);
  std::string table = format_mot(motion.curves, loaded.required_frame_rate());
  if (const auto count = std::ranges::count(motion.marks.suspect.values, 1); count > 0) {
    job.warn(
        fmt::format("{}: in {} of the frames a pose is flagged as suspect, and this format cannot hold "
                    "flags; a .csv has them in its column suspect",
                    file.string(), count));
  }
  return table;
}

}  // namespace bonetrack
