#include "libtracker/workflows/anatomy.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/workflows/subject_store.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

std::vector<double> values(const Vec3& vector) {
  return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0};
}

void check_flags(const AnatomySettings& settings) {
  const AxesSettings& axes = settings.axes;
  const bool of_axes = axes.says_how() || axes.origin || !axes.landmarks.empty() ||
                       !axes.landmark_file.empty() || axes.reference || axes.neutral;
  if (of_axes && !settings.bone) throw InputError("say whose axes these are with --bone");
  if ((settings.joint.proximal || settings.joint.distal || settings.angles ||
       (axes.side && !settings.bone)) &&
      !settings.joint.joint)
    throw InputError("give the joint a name with --joint");
  if (!settings.statement.is_empty() && !settings.ligament)
    throw InputError("give the ligament a name with --ligament");
}

Facts describe_axes(const BoneSource& bone) {
  const Pose& axes = *bone.coordinate_system;
  Facts facts;
  facts.text("bone", bone.name);
  if (!bone.anatomy.axes.guide.empty())
    facts.text("guide", bone.anatomy.axes.guide).text("side", name_of(bone.anatomy.axes.side));
  return facts.numbers("origin_mm", values(axes.translation))
      .numbers("x_axis", values(axes.rotation.column(0)))
      .numbers("y_axis", values(axes.rotation.column(1)))
      .numbers("z_axis", values(axes.rotation.column(2)));
}

Facts describe_anatomy(const std::vector<BoneSource>& bones, const MadeAxes& made) {
  std::vector<Facts> axes;
  for (const BoneSource& bone : bones) {
    if (bone.coordinate_system) axes.push_back(describe_axes(bone));
  }
  std::vector<Facts> joints;
  for (const NamedJoint& joint : joints_of(bones)) {
    joints.emplace_back()
        .text("name", joint.name)
        .text("proximal", bones[joint.bones[0]].name)
        .text("distal", bones[joint.bones[1]].name)
        .text("angles", joint.angles)
        .text("side", name_of(joint.side));
  }
  std::vector<Facts> ligaments;
  for (const Ligament& ligament : ligaments_of(bones)) {
    std::vector<std::string> wrapped;
    for (const int bone : ligament.wrapped) wrapped.push_back(bones[bone].name);
    ligaments.emplace_back()
        .text("name", ligament.name)
        .text("origin", bones[ligament.bones[0]].name)
        .text("insertion", bones[ligament.bones[1]].name)
        .text("wrap", wrapped.empty() ? "none" : fmt::to_string(fmt::join(wrapped, ",")));
    if (ligament.rest_length_mm) ligaments.back().number("rest_length_mm", *ligament.rest_length_mm);
  }
  Facts facts = Facts().list("axes", axes).list("joints", joints).list("ligaments", ligaments);
  std::vector<Facts> fits;
  for (const auto& [name, shape] : made.shapes) {
    fits.emplace_back().text("name", name).numbers("centre_mm", values(shape.centre));
    if (shape.radius_mm > 0) fits.back().number("radius_mm", shape.radius_mm);
    fits.back().number("residual_mm", shape.residual_mm);
  }
  return fits.empty() ? facts : facts.list("fits", fits);
}

}  // namespace

void declare(OptionTable& table, AnatomySettings& settings) {
  table.add(settings.bone, {.name = "--bone", .help = "Make this bone's axes", .value_name = "BONE"});
  declare(table, settings.axes);
  table.add(settings.joint.joint,
            {.name = "--joint", .help = "Store a joint of this name, or change it", .value_name = "NAME"});
  table.add(
      settings.joint.proximal,
      {.name = "--proximal", .help = "Its proximal bone; in the spine, the upper one", .value_name = "BONE"});
  table.add(settings.joint.distal, {.name = "--distal", .help = "Its distal bone", .value_name = "BONE"});
  Option angles = angles_option();
  angles.help += "; without this, those of its bones' guides";
  angles.fallback.clear();
  table.add(settings.angles, angles);
  table.add(
      settings.ligament,
      {.name = "--ligament", .help = "Store a ligament of this name, or change it", .value_name = "NAME"});
  declare(table, settings.statement);
  table.add(settings.removed,
            {.name = "--remove", .help = "Remove this joint or ligament", .value_name = "NAME"});
}

NamedJoint stated_joint(const JointChoice& choice, const std::optional<std::string>& angles,
                        const std::optional<std::string>& side, const Loaded& loaded) {
  const std::vector<BoneSource>& bones = loaded.project.bones;
  if (choice.proximal.has_value() != choice.distal.has_value())
    throw InputError("a joint needs both its --proximal and its --distal bone");
  const bool is_new = choice.bones || choice.proximal;
  NamedJoint joint = is_new ? chosen_joint({{}, choice.proximal, choice.distal, choice.bones}, loaded)
                            : find_joint(bones, *choice.joint);
  joint.name = *choice.joint;
  const AxesGuide* guide = guide_named(bones[joint.bones[1]].anatomy.axes.guide);
  if (guide == nullptr) guide = guide_named(bones[joint.bones[0]].anatomy.axes.guide);
  if (is_new && guide != nullptr) joint.angles = guide->angles;
  joint.angles = angles.value_or(joint.angles);
  const bool is_limb = angle_set_named(joint.angles) != nullptr && joint.angles != "spine";
  if (side) {
    joint.side = side_named(*side);
  } else if (const std::optional<BodySide> known = side_of_axes(loaded.project, joint.bones);
             is_new && (known || is_limb)) {
    if (!known) throw InputError("say whether the joint is a left or a right one; give --side");
    joint.side = *known;
  }
  if (joint.side == BodySide::kLeft && angle_set_named(joint.angles) == nullptr && guide == nullptr)
    throw InputError(
        "a left joint is mirrored, and nothing says which of its axes runs from side to side; choose a "
        "joint's "
        "clinical angles, or make its axes with a guide");
  return joint;
}

Facts change_anatomy(Loaded& loaded, const NamedTrack& track, const AnatomySettings& settings,
                     RunFiles& files, const Job& job) {
  check_flags(settings);
  std::vector<BoneSource>& bones = loaded.project.bones;
  for (const std::string& name : settings.removed) {
    if (!remove_named(bones, name))
      throw InputError(fmt::format("no joint or ligament is called {}", excerpt(name)));
  }
  MadeAxes made;
  if (settings.bone) {
    const int bone = parse_bone("--bone", *settings.bone, loaded.trial.bones);
    AxesSettings axes = settings.axes;
    // One landmark may be put right without saying all again.
    if (!axes.says_how() && guide_named(bones[bone].anatomy.axes.guide) != nullptr)
      axes.guide = bones[bone].anatomy.axes.guide;
    made = make_axes(loaded, track, bone, axes, files, job);
    store_axes(bones[bone], made);
    loaded.trial.bones[bone].coordinate_system = made.bone_from_anatomy;
  }
  if (settings.joint.joint)
    put_joint(bones, stated_joint(settings.joint, settings.angles, settings.axes.side, loaded));
  if (settings.ligament)
    put_ligament(bones, stated_ligament(*settings.ligament, settings.statement, loaded, files, job));
  return describe_anatomy(bones, made);
}

Facts change_anatomy(const fs::path& file, const AnatomySettings& settings, const fs::path& poses,
                     const PoseFileSettings& reading, const Job& job) {
  check_flags(settings);
  RunFiles files;
  const auto changed = [&](Loaded& loaded) {
    const bool needs_shapes = settings.bone || settings.ligament;
    loaded.trial = needs_shapes ? Trial{.bones = load_bones(loaded.project.bones, job)}
                                : load_trial(loaded.project, job, Need::kProject);
    // They may be another trial's, such as a static one.
    Loaded bare{.project = loaded.project};
    bare.project.inputs.cameras.clear();
    const std::optional<NamedTrack> track =
        settings.axes.reference ? given_poses(poses, "the file of --poses", reading, bare, {}, files, job)
                                : std::nullopt;
    return change_anatomy(loaded, track.value_or(NamedTrack{}), settings, files, job);
  };
  if (is_subject_name(file)) {
    require_subject(file);
    if (!settings.changes_something()) return describe_anatomy(read_subject(file, job).bones, {});
    Facts facts;
    update_subject(
        file,
        [&](SubjectEdit& edit) {
          Loaded loaded{.project = {.file = file, .bones = edit.subject.bones}};
          facts = changed(loaded);
          edit.subject.bones = loaded.project.bones;
        },
        job);
    return facts;
  }
  Loaded loaded = open_trial(file, {.need = Need::kProject}, files, job);
  Facts facts = changed(loaded);
  if (settings.changes_something()) save_in_place(loaded, job);
  return facts;
}

Facts describe_guides() {
  std::vector<Facts> guides;
  for (const AxesGuide& guide : axes_guides()) {
    std::vector<Facts> landmarks;
    for (const auto& [name, place] : guide.landmarks)
      landmarks.emplace_back().text("name", name).text("place", place);
    guides.emplace_back()
        .text("name", guide.name)
        .text("title", guide.title)
        .text("source", guide.source)
        .text("axes", lettering_text(guide.lettering()))
        .list("landmarks", landmarks);
  }
  return Facts().list("guides", guides);
}

}  // namespace bonetrack
