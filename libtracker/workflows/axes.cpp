#include "libtracker/workflows/axes.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/analysis/anatomy.h"
#include "libtracker/analysis/joints.h"
#include "libtracker/base/error.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/workflows/bone_points.h"
#include "libtracker/workflows/coordinate_system_file.h"
#include "libtracker/workflows/joint_choice.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {
namespace {

/// The bone of --reference, as seen from the one whose axes are made.
struct Neighbour {
  const Loaded& loaded;
  const NamedTrack& track;
  int own;
  const AxesSettings& settings;
  const Job& job;

  [[nodiscard]] int bone() const {
    if (!settings.reference)
      throw InputError("these axes need a neighbouring bone; name it with --reference");
    const int other = parse_bone("--reference", *settings.reference, loaded.trial.bones);
    if (other == own) throw InputError("the reference must be another bone");
    return other;
  }

  [[nodiscard]] bool is_suspect(int frame) const {
    return track.bone(own).is_suspect(frame) || track.bone(bone()).is_suspect(frame);
  }

  /// In the neutral frame, or else as the two lay in their scan.
  [[nodiscard]] Pose own_from_other() const {
    const Bone& first = loaded.trial.bones[own];
    const Bone& second = loaded.trial.bones[bone()];
    if (settings.neutral) {
      if (is_suspect(*settings.neutral))
        job.warn(
            fmt::format("a pose of the neutral frame, {}, is flagged as suspect, and the axes depend on it",
                        *settings.neutral));
      return neutral_pose(track.bone(own).poses(), track.bone(bone()).poses(), *settings.neutral);
    }
    const bool are_meshes = is_mesh_file(first.file) && is_mesh_file(second.file);
    if (!are_meshes && first.file != second.file && !(first.bone_from_ct && second.bone_from_ct))
      throw InputError(
          fmt::format("nothing says how {} and {} lay in their scan; name a neutral frame with --neutral",
                      first.name, second.name));
    if (first.file != second.file)
      job.warn(fmt::format(
          "{} and {} are taken to come from one scan, whose pose is the neutral one; if not, give --neutral",
          first.name, second.name));
    if (!first.bone_from_ct || !second.bone_from_ct) return {};
    return *first.bone_from_ct * inverse(*second.bone_from_ct);
  }

  /// Throws InputError unless it has axes.
  [[nodiscard]] const BoneSource& source() const {
    const BoneSource& other = loaded.project.bones[bone()];
    if (!other.coordinate_system)
      throw InputError(fmt::format("{} has no axes yet; make those first", other.name));
    return other;
  }

  /// In the lettering of `guide`, if that and its own are known.
  [[nodiscard]] Pose axes(const AxesGuide* guide) const {
    const AxesGuide* its_own = guide_named(source().anatomy.axes.guide);
    const Pose& stored = *source().coordinate_system;
    return own_from_other() * (guide != nullptr && its_own != nullptr
                                   ? relettered(stored, its_own->lettering(), guide->lettering())
                                   : stored);
  }

  [[nodiscard]] FittedShape helical_axis() const {
    require_common_frame(track, {bone(), own}, loaded);
    const Track relative = relative_track(track.bone(bone()).poses(), track.bone(own).poses());
    std::vector<Pose> trusted;
    for (int frame = 0; frame < std::ssize(relative); ++frame) {
      if (relative[frame] && !is_suspect(frame)) trusted.push_back(*relative[frame]);
    }
    return mean_helical_axis(trusted, loaded.trial.bones[own].centre);
  }
};

/// A guide's axes would point backwards on the wrong side, so none is assumed.
BodySide side_of(const AxesGuide* guide, const AxesSource& stored, const Neighbour& neighbour) {
  if (neighbour.settings.side) return side_named(*neighbour.settings.side);
  if (guide == nullptr || !guide->has_side) return stored.side;
  const AxesSource& known = guide->needs_reference() ? neighbour.source().anatomy.axes : stored;
  if (known.guide.empty()) throw InputError("say whether the limb is a left or a right one; give --side");
  return known.side;
}

NamedPoints landmarks_of(const AxesSettings& settings, const std::vector<std::string>& wanted,
                         const Loaded& loaded, int bone, RunFiles& files, const Job& job) {
  NamedPoints given;
  for (const std::string& text : settings.landmarks) {
    const auto [name, points] = split_assignment("--landmark", text, "MM=12,-3.5,40");
    if (std::ranges::count(wanted, name) == 0)
      job.warn(fmt::format("these axes have no use for the landmark {}", excerpt(name)));
    std::ranges::copy(points_from(points, loaded, bone, files, job), std::back_inserter(given[name]));
  }
  if (!settings.landmark_file.empty())
    given.merge(named_points_from(settings.landmark_file, wanted, loaded.trial.bones[bone], files, job));
  // Another guide means other places by the same names.
  const AxesSource& stored = loaded.project.bones[bone].anatomy.axes;
  const bool keeps_stored = !settings.guide || stored.guide.empty() || stored.guide == settings.guide;
  given.merge(settings.points.value_or(keeps_stored ? stored.landmarks : NamedPoints{}));
  std::erase_if(given, [](const auto& entry) { return entry.second.empty(); });
  return given;
}

bool is_rounder(const std::vector<Vec3>& points, const FittedShape& cylinder) {
  try {
    return fit_sphere(points).residual_mm < cylinder.residual_mm;
  } catch (const InputError&) {
    return false;
  }
}

void warn_of_poor_fits(const BuiltAxes& built, const NamedPoints& landmarks, const Job& job) {
  for (const auto& [name, shape] : built.shapes) {
    if (shape.radius_mm > 0 && shape.residual_mm > 0.1 * shape.radius_mm)
      job.warn(fmt::format("{} fits poorly: its points lie {:.2g} mm from it, and its radius is {:.3g} mm",
                           name, shape.residual_mm, shape.radius_mm));
    if (name.starts_with("cylinder.") && is_rounder(landmarks.at(name.substr(name.find('.') + 1)), shape))
      job.warn(name +
               " has no clear axis, since a sphere fits its points better; take a longer patch, such as both "
               "condyles");
  }
}

void warn_of_stale_copies(const std::vector<BoneSource>& bones, int bone, const Pose& axes, const Job& job) {
  const AxesGuide* own = guide_named(bones[bone].anatomy.axes.guide);
  if (pose_error(bones[bone].coordinate_system.value_or(axes), axes, {}).within(1e-3, 1e-3) ||
      (own != nullptr && own->needs_reference()))
    return;
  for (const BoneSource& other : bones) {
    const AxesGuide* guide = guide_named(other.anatomy.axes.guide);
    if (guide != nullptr && guide->needs_reference() && (own == nullptr || own->angles == guide->angles))
      job.warn(fmt::format("the axes of {} are a copy of its neighbour's; if that is {}, make them again",
                           other.name, bones[bone].name));
  }
}

}  // namespace

void declare(OptionTable& table, AxesSettings& settings) {
  Option guide{
      .name = "--guide",
      .help = "Make its axes as this published guide says; `anatomy --guides` lists their landmarks"};
  for (const AxesGuide& one : axes_guides()) guide.choices.push_back(one.name);
  table.add(settings.guide, guide);
  table.add(settings.side, side_option("The side of the body, for a guide or a joint"));
  table.add(settings.landmarks,
            {.name = "--landmark",
             .help = "X,Y,Z in the bone's coordinates, or a file of a patch; once for each point",
             .value_name = "NAME=POINTS"});
  table.add(settings.landmark_file,
            {.name = "--landmarks", .help = "A file of named landmarks", .value_name = "FILE"});
  table.add(
      settings.axis,
      {.name = "--axis",
       .help = "With no guide, twice: an axis, such as z=ankle,knee or x=cylinder.condyles or x=helical. The "
               "first is kept exactly",
       .value_name = "LETTER=DIRECTION"});
  table.add(settings.origin,
            {.name = "--axes-origin",
             .help = "Their origin, such as a landmark or sphere.head; with a guide, in place of its own",
             .value_name = "POINT"});
  table.add(settings.reference, {.name = "--reference",
                                 .help = "The neighbour of a helical axis, or whose axes are copied",
                                 .value_name = "BONE"});
  table.add(settings.neutral, {.name = "--neutral",
                               .help = "The frame in which they are copied, in place of the pose in the scan",
                               .value_name = "FRAME",
                               .least = 0});
  table.add(
      settings.axes,
      {.name = "--axes",
       .help = "Or take whole axes: inertia, a file of a matrix or three landmarks, or bone to store none",
       .value_name = "AXES"});
  table.add(settings.landmark_axes, landmark_axes_option());
}

MadeAxes make_axes(const Loaded& loaded, const NamedTrack& track, int bone, const AxesSettings& settings,
                   RunFiles& files, const Job& job) {
  if ((settings.guide ? 1 : 0) + (settings.axes ? 1 : 0) + (settings.axis.empty() ? 0 : 1) != 1 ||
      (!settings.axis.empty() && settings.axis.size() != 2) || (settings.axes && settings.origin))
    throw InputError("say how the axes are made: by a --guide, by --axis twice, or by --axes alone");
  loaded.require_shapes("making axes");
  const Bone& own = loaded.trial.bones[bone];
  const AxesSource& stored = loaded.project.bones[bone].anatomy.axes;
  if (settings.axes == "bone") return {};
  if (settings.axes) {
    const Pose axes = coordinate_system_named(*settings.axes, settings.landmark_axes, own, files, job);
    warn_of_stale_copies(loaded.project.bones, bone, axes, job);
    return {axes, {.landmarks = stored.landmarks}};
  }

  const AxesGuide* guide = settings.guide ? guide_named(*settings.guide) : nullptr;
  const Neighbour neighbour{loaded, track, bone, settings, job};
  AxesSource source{settings.guide.value_or(""), side_of(guide, stored, neighbour)};
  AxesRecipe recipe = guide != nullptr ? guide->recipe_for(source.side)
                                       : AxesRecipe{.axes = {settings.axis[0], settings.axis[1]}};
  if (settings.origin) recipe.origin = *settings.origin;
  std::vector<std::string> wanted;
  for (const auto& landmark : guide != nullptr ? guide->landmarks : decltype(guide->landmarks)())
    wanted.push_back(landmark.first);
  for (const std::string& name : landmarks_in(recipe)) {
    if (std::ranges::count(wanted, name) == 0) wanted.push_back(name);
  }
  source.landmarks = landmarks_of(settings, wanted, loaded, bone, files, job);
  std::optional<Pose> reference;
  BuiltAxes built =
      build_axes(recipe, {source.landmarks, own.centre, [&] { return inertia_coordinate_system(own); },
                          [&] { return reference ? *reference : reference.emplace(neighbour.axes(guide)); },
                          [&] { return neighbour.helical_axis(); }});
  warn_of_poor_fits(built, source.landmarks, job);
  warn_of_stale_copies(loaded.project.bones, bone, built.bone_from_anatomy, job);
  return {built.bone_from_anatomy, std::move(source), std::move(built.shapes)};
}

void store_axes(BoneSource& bone, const MadeAxes& axes) {
  bone.coordinate_system = axes.bone_from_anatomy;
  bone.anatomy.axes = axes.source;
}

}  // namespace bonetrack
