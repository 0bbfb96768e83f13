#include "libtracker/analysis/joints.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/facts.h"
#include "app/cli/frame/selection.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/tracked_bones.h"
#include "libtracker/analysis/anatomy.h"
#include "libtracker/analysis/distance.h"
#include "libtracker/base/error.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/coordinate_system_file.h"

namespace bonetrack::cli {
namespace {

struct Joint {
  int proximal = 0;
  int distal = 0;
};

Joint read_joint(const Arguments& arguments, const TrackedBones& tracked) {
  if (tracked.bones.size() < 2) {
    throw InputError("a joint needs two bones; join the files of single bones with `bonetrack convert`");
  }
  const auto bone = [&](const char* flag) { return parse_bone(flag, arguments.text(flag), tracked.bones); };
  const Joint joint{bone("--proximal"), bone("--distal")};
  if (joint.proximal == joint.distal)
    throw InputError("--proximal and --distal are the same bone; give both");
  const Track relative = relative_track(tracked.tracks[joint.proximal], tracked.tracks[joint.distal]);
  if (std::ranges::none_of(relative, [](const auto& pose) { return pose.has_value(); })) {
    throw InputError(fmt::format("in no frame do both {} and {} have a pose",
                                 tracked.bones[joint.proximal].name, tracked.bones[joint.distal].name));
  }
  return joint;
}

Pose anatomical_frame(const Arguments& arguments, const char* flag, const TrackedBones& tracked, int bone) {
  const std::string choice = arguments.text(flag);
  if (choice == "bone") return {.translation = tracked.bones[bone].centre};
  if (choice != "inertia")
    return read_coordinate_system(arguments.path(flag), arguments.text("--landmark-axes"));
  tracked.require_shapes("a frame from the inertia axes");
  return inertia_coordinate_system(tracked.bones[bone]);
}

std::optional<Pose> read_neutral(const Arguments& arguments, const TrackedBones& tracked,
                                 const Joint& joint) {
  const bool other_file = arguments.has("--neutral-poses");
  if (!arguments.has("--neutral") && !other_file) return std::nullopt;
  const Tracks tracks = other_file ? match_bones(arguments.path("--neutral-poses"),
                                                 read_poses(arguments, arguments.path("--neutral-poses")),
                                                 bone_names(tracked.project))
                                   : tracked.tracks;
  return neutral_pose(tracks[joint.proximal], tracks[joint.distal],
                      arguments.has("--neutral") ? arguments.integer("--neutral") : 0);
}

JointOptions read_options(const Arguments& arguments, const TrackedBones& tracked, const Joint& joint) {
  JointOptions options{
      .proximal_from_anatomy = anatomical_frame(arguments, "--proximal-frame", tracked, joint.proximal),
      .distal_from_anatomy = anatomical_frame(arguments, "--distal-frame", tracked, joint.distal),
      .grood_suntay = arguments.text("--angles") == "grood-suntay",
      .neutral = read_neutral(arguments, tracked, joint),
      .helical_step = arguments.has("--helical-step") ? arguments.integer("--helical-step") : 0};
  if (!options.grood_suntay) options.order = parse_axis_order(arguments.text("--angles"));
  if (arguments.has("--mirror")) options.mirror_axis = arguments.text("--mirror").front() - 'x';
  if (options.grood_suntay && options.mirror_axis.value_or(0) != 0)
    throw InputError("Grood-Suntay angles have x across the knee, so a left one takes --mirror x");
  if (options.grood_suntay && !arguments.has("--proximal-frame")) {
    warnings_job().warn(
        "Grood-Suntay angles need x to the right, y forwards and z up the limb; unless the bones' own axes "
        "lie so, give --proximal-frame and --distal-frame");
  }
  return options;
}

Curve surface_distance(const TrackedBones& tracked, const Joint& joint) {
  tracked.require_shapes("--distance");
  const TerminalJob terminal("Measuring");
  Curve curve =
      distance_curve(*surface_of(tracked.bones[joint.proximal]), tracked.tracks[joint.proximal],
                     *surface_of(tracked.bones[joint.distal]), tracked.tracks[joint.distal], terminal.job());
  if (terminal.job().stopped()) throw Interrupted("nothing is written");
  return curve;
}

std::string table_of(const Arguments& arguments, const Curves& curves, const TrackedBones& tracked) {
  if (arguments.has("--json")) {
    Facts columns;
    for (const Curve& curve : curves) columns.numbers(curve.heading(), curve.values);
    return columns.as_json() + '\n';
  }
  const bool opensim = arguments.has("--output") && extension_of(arguments.path("--output")) == ".mot";
  return opensim ? format_mot(curves, tracked.required_rate()) : format_csv(curves, tracked.frame_rate);
}

void run_joints(const Arguments& arguments) {
  check_output(arguments, "--output",
               {"INPUT", "--poses", "--neutral-poses", "--proximal-frame", "--distal-frame"});
  const TrackedBones tracked = read_tracked_bones(arguments, "");
  const Joint joint = read_joint(arguments, tracked);
  const JointOptions options = read_options(arguments, tracked, joint);
  const Track& proximal = tracked.tracks[joint.proximal];
  const Track& distal = tracked.tracks[joint.distal];
  Curves curves = joint_curves(proximal, distal, options);
  if (std::ranges::any_of(curves[1].values, [](double middle) { return std::abs(middle) > 80; })) {
    warnings_job().warn(
        "the second angle comes within 10 degrees of 90, where the other two are poorly defined; choose "
        "another order with --angles, or give --neutral");
  }
  if (arguments.has("--helical") || arguments.has("--helical-step"))
    std::ranges::move(helical_curves(proximal, distal, options), std::back_inserter(curves));
  if (arguments.has("--distance")) curves.push_back(surface_distance(tracked, joint));
  if (!arguments.has("--proximal-frame") || !arguments.has("--distal-frame"))
    tracked.warn_of_unknown_centres();
  const std::string table = table_of(arguments, curves, tracked);
  if (arguments.has("--output")) {
    write_file(arguments.path("--output"), table);
  } else {
    fmt::print("{}", table);
  }
}

Option frame_option(const char* name) {
  return {
      .name = name,
      .help = "Its anatomical frame: bone (its own axes), inertia, or a file of a matrix or three landmarks",
      .value_name = "FRAME",
      .fallback = "bone"};
}

}  // namespace

Command joints_command() {
  return {
      .name = "joints",
      .summary = "Give the motion of one bone relative to another, as CSV",
      .details =
          "A row for each frame, with NaN where either bone has no pose. docs/analysis.md defines the "
          "columns.",
      .options = with_result_options(
          {{.name = "-o,--output",
            .kind = Kind::kPath,
            .help = "A .csv, or an OpenSim .mot (default: standard output)",
            .value_name = "OUT.csv"},
           {.name = "--proximal",
            .help = "The bone that is held still",
            .value_name = "BONE",
            .fallback = "0"},
           frame_option("--proximal-frame"),
           {.name = "--distal", .help = "The bone that moves", .value_name = "BONE", .fallback = "1"},
           frame_option("--distal-frame"),
           {.name = "--landmark-axes",
            .help = "The second landmark lies on the first axis, and the third towards the second",
            .fallback = "zy",
            .choices = {"xy", "xz", "yx", "yz", "zx", "zy"}},
           {.name = "--angles",
            .help = "Cardan angles about the moving axes in this order, or Grood and Suntay's",
            .fallback = "xyz",
            .choices = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx", "grood-suntay"}},
           {.name = "--neutral",
            .kind = Kind::kInteger,
            .help = "The frame in which all angles and shifts are 0",
            .value_name = "FRAME",
            .least = 0},
           {.name = "--neutral-poses",
            .kind = Kind::kPath,
            .help = "Take that frame (default 0) from these poses, as of a static trial",
            .value_name = "F.tra"},
           {.name = "--mirror",
            .help = "For the other side's limb: the anatomical axis that runs from side to side",
            .choices = {"x", "y", "z"}},
           {.name = "--helical",
            .kind = Kind::kFlag,
            .help = "Add the helical axis of the motion from the neutral pose, or else the first"},
           {.name = "--helical-step",
            .kind = Kind::kInteger,
            .help = "Add the helical axis of the motion over the last N frames",
            .value_name = "N",
            .least = 1},
           {.name = "--distance", .kind = Kind::kFlag, .help = "Add the least distance between the surfaces"},
           {.name = "--json", .kind = Kind::kFlag, .help = "Give JSON, with a list for each column"}}),
      .run = run_joints};
}

}  // namespace bonetrack::cli
