#include "libtracker/workflows/subject_setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/scene/named_anatomy.h"
#include "libtracker/workflows/bone_succession.h"
#include "libtracker/workflows/coordinate_system_file.h"
#include "libtracker/workflows/project_edits.h"
#include "libtracker/workflows/recording_folder.h"
#include "libtracker/workflows/selection.h"
#include "libtracker/workflows/subject_starts.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFirstRigName = "main";

/// With the name that it has, or else a new one that has no cameras yet.
SubjectRig& rig_to_change(Subject& subject, const std::string& name) {
  if (subject.rigs.empty() ||
      (!name.empty() && std::ranges::count(subject.rigs, name, &SubjectRig::name) == 0))
    return subject.rigs.emplace_back(SubjectRig{name.empty() ? kFirstRigName : name});
  return find_rig(subject, name);
}

void take_cameras(const Project& project, OffsetsFor offsets_for, SubjectRig& rig, const Job& job) {
  rig.cameras.resize(project.cameras.size());
  for (std::size_t index = 0; index < rig.cameras.size(); ++index) {
    CameraSource camera = project.cameras[index];
    if (offsets_for == OffsetsFor::kTrial) camera.frame_offset = rig.cameras[index].frame_offset;
    camera.video.clear();
    rig.cameras[index] = std::move(camera);
  }
  rig.frame_rate = project.frame_rate;
  rig.pairing = project.pairing;
  if (offsets_for == OffsetsFor::kRig || rig.cameras.empty()) return;
  const std::vector<double> offsets = offsets_of(project.cameras);
  take_timing(offsets, rig.cameras, job);
  if (offsets.front() != rig.cameras.front().frame_offset)
    job.warn(
        fmt::format("camera 0's frame offset of {} stays this trial's own, and the rig has {}; if all trials "
                    "have it, state it with --frame-offset",
                    offsets.front(), rig.cameras.front().frame_offset));
}

/// For cameras that come with new trials and no rig's name: most likely they are another day's.
void spare_earlier_trials(const Subject& before, const Subject& now) {
  for (const SubjectTrial& trial : before.trials) {
    const Project was = stated_project(before, trial);
    Project is = stated_project(now, trial);
    is.bones = was.bones;
    if (own_settings(is, was).empty() && offsets_of(is.cameras) == offsets_of(was.cameras)) continue;
    throw InputError(
        now.file, fmt::format("these cameras differ from those of its earlier trials, such as {}; give the "
                              "new trials a rig of their own with --rig NAME, or change all with --rig {}",
                              trial.name, trial.rig));
  }
}

int bone_named(const std::vector<BoneSource>& bones, const std::string& flag, const std::string& word) {
  std::vector<Bone> names;
  for (const BoneSource& bone : bones) names.push_back({.name = bone.name});
  return parse_bone(flag, word, names);
}

/// The subject's CT with its settings, as `bones_from_labels` takes it.
BoneSource labelled_ct(const Subject& subject) {
  std::optional<BoneSource> ct;
  for (const BoneSource& bone : subject.bones) {
    if (bone.label && ct && !share_coordinates(*ct, bone))
      throw InputError(subject.file,
                       "its bones are cut from several CTs; say which this map is of with --ct");
    if (bone.label) ct = bone;
  }
  if (!ct) throw InputError(subject.file, "it has no CT with a label map; give the map's CT with --ct");
  return {.file = ct->file,
          .voxel_size = ct->voxel_size,
          .flip = ct->flip,
          .series = ct->series,
          .legacy_placement = ct->legacy_placement,
          .material = ct->material,
          .background = ct->background};
}

/// What no file says of a bone.
void carry_over(const BoneSource& old, BoneSource& bone) {
  const auto stated = [](auto& one) {
    return std::tie(one.pivot, one.colour, one.shown, one.locked, one.tracked, one.group, one.arrangement,
                    one.coordinate_system, one.anatomy);
  };
  stated(bone) = stated(old);
  if (bone.surface.empty()) bone.surface = old.surface;
  if (!bone.label || bone.name == fmt::format("label{}", bone.label->value)) bone.name = old.name;
}

/// Bones that stay keep their order, which is that of the columns of every table.
BoneOrigins keep_order(const BoneOrigins& origins, std::vector<BoneSource>& bones) {
  std::vector<std::size_t> order(bones.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t bone) { return origins[bone].value_or(kMaxBones); });
  std::vector<BoneSource> sorted;
  BoneOrigins result;
  for (const std::size_t bone : order) {
    sorted.push_back(bones[bone]);
    result.push_back(origins[bone]);
  }
  bones = std::move(sorted);
  return result;
}

/// An arrangement and a coordinate system are in the coordinates that the bone had.
void forget_other_coordinates(const std::vector<BoneSource>& old, SubjectEdit& edit, const Job& job) {
  for (std::size_t index = 0; index < edit.subject.bones.size(); ++index) {
    BoneSource& bone = edit.subject.bones[index];
    if (!edit.origins->at(index)) continue;
    BoneSource was = old[*edit.origins->at(index)];
    if (!is_present(was.file)) was.file = bone.file;  // It has only moved.
    if (share_coordinates(was, bone)) continue;
    if (bone.arrangement == was.arrangement) bone.arrangement.reset();
    const bool keeps_axes = bone.coordinate_system && bone.coordinate_system == was.coordinate_system;
    if (!keeps_axes && bone.anatomy.ligaments.empty()) continue;
    job.warn(
        fmt::format("{} now has another file, or is read otherwise, and its stored coordinate system and "
                    "ligaments may no longer lie where they did; check them, or state them again",
                    bone.name));
  }
}

/// A new bone takes the place of one of the first `known` that has its name.
void drop_replaced(std::vector<BoneSource>& bones, std::size_t known, const Job& job) {
  for (std::size_t bone = known; bone-- > 0;) {
    const std::span added = std::span(bones).subspan(known);
    const auto heir = std::ranges::find(added, bones[bone].name, &BoneSource::name);
    if (heir == added.end()) continue;
    job.warn(fmt::format("{} now comes from {}", heir->name, heir->file.string()));
    bones.erase(bones.begin() + static_cast<std::ptrdiff_t>(bone));
    --known;
  }
}

/// Reads the files that `sources` name into the bones and the rig.
void change_sources(const SubjectSetup& setup, Subject& subject, const Job& job) {
  CreateSettings sources = setup.sources;
  sources.names.reset();
  Project view{.file = subject.file, .bones = subject.bones};
  if (!sources.labels.empty() && sources.ct.empty()) {
    const BoneSource ct = labelled_ct(subject);
    std::erase_if(view.bones, [](const BoneSource& bone) { return bone.label.has_value(); });
    std::ranges::move(bones_from_labels(ct, std::exchange(sources.labels, {})),
                      std::back_inserter(view.bones));
  }
  std::erase_if(view.bones, [&](const BoneSource& bone) {
    const auto is_its_file = [&](const fs::path& file) { return is_same_file(file, bone.file); };
    return is_its_file(sources.ct) || std::ranges::any_of(sources.bones, is_its_file);
  });

  const bool is_of_cameras =
      !sources.calibrations.empty() || !sources.moves.empty() || !sources.frame_offsets.empty() ||
      !sources.lookup_tables.empty() || sources.undistorted || sources.distorted || sources.name_dash ||
      sources.trial.calibration_unit || sources.trial.frame_rate || sources.trial.pairing ||
      std::ranges::any_of(sources.switches, [](const auto& entry) { return !entry.second.empty(); });
  SubjectRig no_rig;
  SubjectRig& rig = !is_of_cameras                 ? no_rig
                    : sources.calibrations.empty() ? find_rig(subject, setup.rig)
                                                   : rig_to_change(subject, setup.rig);
  if (rig.cameras.empty()) rig.cameras.resize(sources.calibrations.size());
  view.cameras = rig.cameras;
  view.frame_rate = rig.frame_rate;
  view.pairing = rig.pairing;
  // As for a project that has its cameras, whose calibrations may be replaced.
  sources.from = subject.file;
  sources.videos.clear();
  RunFiles files;
  const std::size_t known = view.bones.size();
  change_project(sources, view, files, job);
  const std::size_t named = setup.sources.names ? split_list(*setup.sources.names).size() : 0;
  if (named == 0 || named + setup.dropped_bones.size() != view.bones.size())
    drop_replaced(view.bones, known, job);
  // A calibration that is only named again keeps its correction.
  for (std::size_t index = 0; index < rig.cameras.size() && sources.moves.empty(); ++index) {
    if (is_same_file(view.cameras[index].calibration, rig.cameras[index].calibration))
      view.cameras[index].move = rig.cameras[index].move;
  }
  rig = {rig.name, std::move(view.cameras), view.frame_rate, view.pairing};
  subject.bones = std::move(view.bones);

  std::vector<Camera> cameras;
  for (const CameraSource& camera : rig.cameras) cameras.push_back(calibration_of(camera).camera);
  warn_of_unlikely_distance(rig.cameras, cameras, job);
}

void relink_rigs_and_trials(Subject& subject, const fs::path& folder, const Job& job) {
  for (SubjectRig& rig : subject.rigs) {
    Project view{.cameras = rig.cameras};
    relink(view, folder, job);
    rig.cameras = std::move(view.cameras);
  }
  for (SubjectTrial& trial : subject.trials) {
    for (fs::path& video : trial.videos) {
      Project view{.cameras = {{.video = video}}};
      relink(view, folder, job);
      video = view.cameras.front().video;
    }
  }
}

void rename_bones(const std::string& text, std::vector<BoneSource>& bones) {
  const std::vector<std::string> names = split_list(text);
  if (names.size() != bones.size())
    throw InputError(fmt::format("--names has {} names for {} bones", names.size(), bones.size()));
  for (std::size_t bone = 0; bone < names.size(); ++bone) bones[bone].name = names[bone];
}

void check_bones(const SubjectSetup& setup, std::vector<BoneSource>& sources, const Job& job) {
  const std::vector<Bone> bones = load_bones(sources, job);
  for (std::size_t bone = 0; bone < bones.size(); ++bone) {
    if (sources[bone].material == Material::kAuto && !bones[bone].is_material_open)
      sources[bone].material.reset();
  }
  for (const std::string& text : setup.coordinate_systems) {
    const std::size_t sign = text.find('=');
    if (sign == std::string::npos || sign + 1 == text.size())
      throw InputError(
          fmt::format("--coordinate-system {}: give a bone and its axes, as in femur=inertia", text));
    const int bone = parse_bone("--coordinate-system", text.substr(0, sign), bones);
    const std::string axes = text.substr(sign + 1);
    RunFiles files;
    sources[bone].coordinate_system.reset();
    sources[bone].anatomy.axes.guide.clear();
    if (axes != "bone")
      sources[bone].coordinate_system =
          coordinate_system_named(axes, setup.landmark_axes, bones[bone], files, job);
  }
}

void join(Subject& subject, const Project& project, SubjectTrial trial, const Job& job) {
  for (const CameraSource& camera : project.cameras) trial.videos.push_back(camera.video);
  const bool has_file = is_project_name(project.file) && has_content(project.file);
  for (SubjectTrial& known : subject.trials) {
    if (has_file && is_same_file(known.project, project.file)) {
      known = {known.name, trial.rig, trial.videos, known.project};
      return;
    }
  }
  for (const SubjectTrial& known : subject.trials) {
    if (!std::ranges::equal(known.videos, trial.videos, is_same_file)) continue;
    job.warn(fmt::format("the subject has these videos already as the trial {}, which keeps its own tracks",
                         known.name));
    return;
  }
  const fs::path& source = project.file.empty() ? trial.videos.front().parent_path() : project.file;
  trial.name =
      free_trial_name(trial.name.empty() ? utf8_from_path(source.stem()) : trial.name, subject.trials);
  trial.project = has_file ? absolute_path(project.file) : place_for_project(subject, trial);
  if (!has_content(trial.project)) {
    make_folder(trial.project.parent_path());
    save_project(trial.project, project, nullptr, {}, job);
  }
  subject.trials.push_back(std::move(trial));
}

}  // namespace

Subject set_up_subject(const fs::path& file, const SubjectSetup& setup, const Job& job) {
  const auto change = [&](SubjectEdit& edit) {
    Subject& subject = edit.subject;
    const std::vector<BoneSource> old = subject.bones;
    if (!setup.sources.trial.relink.empty()) relink_rigs_and_trials(subject, setup.sources.trial.relink, job);
    const Subject before = subject;
    change_sources(setup, subject, job);
    if (setup.comes_with_trials && setup.rig.empty()) spare_earlier_trials(before, subject);
    const CreateSettings& sources = setup.sources;
    const BoneOrigins origins =
        sources.labels.empty() ? origins_of(subject.bones, old)
                               : follow_label_map(old,
                                                  {sources.ct.empty() ? labelled_ct(before).file : sources.ct,
                                                   sources.labels, !sources.ct.empty(), sources.ct.empty()},
                                                  subject.bones, job);
    edit.origins = keep_order(origins, subject.bones);
    for (std::size_t bone = 0; bone < subject.bones.size(); ++bone) {
      const std::optional<int> origin = edit.origins->at(bone);
      if (origin) carry_over(old[*origin], subject.bones[bone]);
    }
    for (const std::string& name : setup.dropped_bones) {
      const int bone = bone_named(subject.bones, "--drop-bone", name);
      subject.bones.erase(subject.bones.begin() + bone);
      edit.origins->erase(edit.origins->begin() + bone);
    }
    if (subject.bones.empty()) throw InputError(file, "it would have no bones left");
    if (setup.sources.names) rename_bones(*setup.sources.names, subject.bones);
    check_bones(setup, subject.bones, job);
    forget_other_coordinates(old, edit, job);
  };
  return update_subject(file, change, job);
}

Subject take_setup(const fs::path& file, const Project& project, const std::string& rig_name,
                   const std::optional<std::string>& joins_as, const Job& job, OffsetsFor offsets_for) {
  if (project.bones.empty()) throw InputError(project.file, "it has no bones");
  const auto change = [&](SubjectEdit& edit) {
    Subject& subject = edit.subject;
    const Subject before = subject;
    if (project.cameras.empty())
      throw InputError(
          project.file,
          "it has no cameras, and a subject's trials need them; `ensemble` takes a list of such projects");
    const SubjectTrial* own = trial_of_project(before, project.file);
    SubjectRig& rig = rig_to_change(subject, rig_name.empty() && own != nullptr ? own->rig : rig_name);
    if (!rig.cameras.empty() && rig.cameras.size() != project.cameras.size()) {
      throw InputError(project.file,
                       fmt::format("it has {} cameras, and the rig {} has {}; name a new rig with --rig",
                                   project.cameras.size(), rig.name, rig.cameras.size()));
    }
    take_cameras(project, offsets_for, rig, job);
    if (joins_as && own == nullptr && rig_name.empty()) spare_earlier_trials(before, subject);

    const std::vector<BoneSource> old = std::exchange(subject.bones, project.bones);
    edit.origins = trace_bones(subject.bones, old, job);
    const bool names_any =
        own != nullptr || !joints_of(project.bones).empty() || !ligaments_of(project.bones).empty();
    for (std::size_t index = 0; index < subject.bones.size(); ++index) {
      // A project that was made elsewhere knows nothing of these.
      if (!edit.origins->at(index)) continue;
      BoneSource& bone = subject.bones[index];
      const BoneSource& was = old[*edit.origins->at(index)];
      if (!bone.arrangement) bone.arrangement = was.arrangement;
      if (!names_any)
        std::tie(bone.anatomy.joints, bone.anatomy.ligaments) =
            std::tie(was.anatomy.joints, was.anatomy.ligaments);
      if (!bone.coordinate_system)
        std::tie(bone.coordinate_system, bone.anatomy.axes) =
            std::tie(was.coordinate_system, was.anatomy.axes);
    }
    forget_other_coordinates(old, edit, job);
    if (joins_as) join(subject, project, {*joins_as, rig.name}, job);
  };
  return update_subject(file, change, job);
}

}  // namespace bonetrack
