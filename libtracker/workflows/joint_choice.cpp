#include "libtracker/workflows/joint_choice.h"

#include <fmt/format.h>

#include "libtracker/analysis/axes_guides.h"
#include "libtracker/base/error.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {

void declare(OptionTable& table, JointChoice& choice) {
  table.add(choice.joint, {.name = "--joint",
                           .help = "A stored joint, in place of two bones; the only one needs no naming",
                           .value_name = "NAME"});
  table.add(
      choice.proximal,
      {.name = "--proximal", .help = "The bone that is held still", .value_name = "BONE", .fallback = "0"});
  table.add(choice.distal,
            {.name = "--distal", .help = "The bone that moves", .value_name = "BONE", .fallback = "1"});
}

NamedJoint chosen_joint(const JointChoice& choice, const Loaded& loaded) {
  const std::vector<Bone>& bones = loaded.trial.bones;
  const bool names_bones = choice.bones || choice.proximal || choice.distal;
  if (choice.joint && names_bones) throw InputError("give a --joint or its bones, not both");
  if (choice.joint) return find_joint(loaded.project.bones, *choice.joint);
  if (const std::vector<NamedJoint> stored = joints_of(loaded.project.bones);
      !names_bones && !stored.empty()) {
    if (stored.size() == 1) return stored.front();
    std::vector<std::string> names;
    for (const NamedJoint& joint : stored) names.push_back(joint.name);
    throw InputError(fmt::format("the stored joints are {}; say which with --joint", fmt::join(names, ", ")));
  }
  if (bones.size() < 2)
    throw InputError("a joint needs two bones; join the files of single bones with `bonetrack convert`");
  const std::array<int, 2> pair =
      choice.bones ? *choice.bones
                   : std::array{parse_bone("--proximal", choice.proximal.value_or("0"), bones),
                                parse_bone("--distal", choice.distal.value_or("1"), bones)};
  std::ignore = Selection{{pair[0], pair[1]}}.bones_of(bones.size());
  if (pair[0] == pair[1]) throw InputError("the proximal and the distal one are the same bone; choose two");
  return {.bones = pair, .angles = angles_option().fallback};
}

void require_common_frame(const NamedTrack& track, const std::array<int, 2>& bones, const Loaded& loaded) {
  for (int frame = 0; frame < track.frame_count(); ++frame) {
    if (track.bone(bones[0]).has_key(frame) && track.bone(bones[1]).has_key(frame)) return;
  }
  throw InputError(fmt::format("in no frame do both {} and {} have a pose", loaded.trial.bones[bones[0]].name,
                               loaded.trial.bones[bones[1]].name));
}

Option angles_option() {
  Option option{
      .name = "--angles",
      .help =
          "Cardan angles about the moving axes in this order, or a joint's clinical angles: Grood and "
          "Suntay's for a knee, and the ISB's for the others",
      .fallback = "xyz",
      .choices = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"}};
  for (const AngleSet& set : angle_sets()) option.choices.emplace_back(set.name);
  return option;
}

Option side_option(const std::string& help) {
  return {.name = "--side", .help = help, .choices = {kBodySideNames.begin(), kBodySideNames.end()}};
}

BodySide side_named(const std::string& name) {
  return name == "left" ? BodySide::kLeft : BodySide::kRight;
}

const char* name_of(BodySide side) {
  return kBodySideNames.at(static_cast<std::size_t>(side));
}

std::optional<BodySide> side_of_axes(const Project& project, const std::array<int, 2>& bones) {
  std::optional<BodySide> side;
  for (const int bone : bones) {
    const AxesSource& axes = project.bones.at(bone).anatomy.axes;
    const AxesGuide* guide = guide_named(axes.guide);
    if (guide == nullptr || !guide->has_side) continue;
    if (side && side != axes.side)
      throw InputError(fmt::format(
          "the axes of {} are for a {} limb, and those of {} for a {} one; make one of them again",
          project.bones[bones[0]].name, name_of(*side), project.bones[bone].name, name_of(axes.side)));
    side = axes.side;
  }
  return side;
}

}  // namespace bonetrack
