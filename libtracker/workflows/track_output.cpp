#include "libtracker/workflows/track_output.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/jointtrack.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/files.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/input_stamps.h"
#include "libtracker/workflows/rig_findings.h"

namespace bonetrack {
namespace fs = std::filesystem;
namespace {

void refuse_c3d(const fs::path& file) {
  if (extension_of(file) == ".c3d") throw InputError(file, "a C3D is written by `bonetrack export`");
}

std::string name_of(const std::vector<std::string>& names, int bone) {
  return bone < std::ssize(names) ? names[bone] : fmt::format("bone{}", bone);
}

/// Those that have poses, or else the first.
std::vector<int> bones_to_write(const NamedTrack& track) {
  std::vector<int> bones;
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    if (track.bone(bone).has_keys()) bones.push_back(bone);
  }
  return bones.empty() ? std::vector{0} : bones;
}

bool is_near(const std::optional<Pose>& a, const std::optional<Pose>& b, const PoseError& limit) {
  return a && b ? pose_error(*a, *b, {}).within(limit.mm, limit.degrees) : !a && !b;
}

/// Takes out of `results` what has been edited from `before` to `now`, and returns how many records that was.
/// An edit that nothing has judged gets a flag, as it may be a slip of the hand.
int keep_edits(const NamedTrack& before, NamedTrack& now, NamedTrack& results) {
  // A matrix may change in its last digits each time that it is stored.
  constexpr PoseError kRounding{1e-4, 1e-4};
  int count = 0;
  for (int bone = 0; bone < std::min(results.bone_count(), now.bone_count()); ++bone) {
    BoneTrack& found = results.edit(bone);
    BoneTrack& edited = now.edit(bone);
    for (int frame = found.first_frame(); frame < found.end_frame(); ++frame) {
      const PoseRecord was = before.bone(bone).at(frame);
      const PoseRecord is = edited.at(frame);
      const bool is_vouched = (is.quality.accepted && !was.quality.accepted) || (is.locked && !was.locked);
      if (found.at(frame).empty() || (!is_vouched && is_near(was.pose, is.pose, kRounding))) continue;
      found.set(frame, {});
      ++count;
      if (is.pose && !is.locked && is.quality == PoseQuality{})
        edited.set_quality(frame, {.flag = "it was set while the trial was being tracked, and stays in place "
                                           "of the run's pose; correct it or accept it"});
    }
  }
  return count;
}

}  // namespace

TrackLayout TrackFormat::tra_layout() const {
  return {.matrix = layout != "six",
          .by_rows = layout != "columns",
          .commas = separator != "space",
          .unit = length_unit(unit),
          .radians = angles == "radians"};
}

bool TrackFormat::is_xmalab(const fs::path& file) const {
  return extension_of(file) == ".csv" && !layout && !separator && !angles;
}

bool TrackFormat::is_jointtrack(const fs::path& file) const {
  return is_jointtrack_name(file) && layout.value_or("six") == "six";
}

void declare(OptionTable& table, TrackFormat& format) {
  table.add(format.layout, {.name = "--layout",
                            .help = "A matrix by rows or by columns, or x, y, z, yaw, pitch and roll, or the "
                                    "table that Blender's XROMM tools read",
                            .fallback = "rows",
                            .choices = {"rows", "columns", "six", "blender"}});
  table.add(format.separator, {.name = "--separator",
                               .help = "Between the values written",
                               .fallback = "comma",
                               .choices = {"comma", "space"}});
  table.add(format.unit,
            {.name = "--unit", .help = "Of the lengths written", .fallback = "mm", .choices = {"mm", "cm"}});
  table.add(format.angles, {.name = "--angles",
                            .help = "Of the angles written",
                            .fallback = "degrees",
                            .choices = {"degrees", "radians"}});
}

TrackFormat format_of(const TrackLayout& layout) {
  const char* matrix = layout.by_rows ? "rows" : "columns";
  return {layout.matrix ? matrix : "six", layout.commas ? "comma" : "space",
          layout.radians ? "radians" : "degrees", layout.unit == LengthUnit::kCentimetre ? "cm" : "mm"};
}

std::vector<fs::path> files_of_bones(const fs::path& file, const std::vector<int>& bones,
                                     const std::vector<std::string>& names, const TrackFormat& format) {
  if (!format.is_for_blender() && !format.is_jointtrack(file)) return {};
  if (bones.size() == 1) return {file};
  std::vector<fs::path> paths;
  std::set<std::string> taken;
  for (const int bone : bones) {
    std::string name = name_of(names, bone);
    const auto is_unsafe = [](char letter) {
      return static_cast<unsigned char>(letter) < ' ' ||
             std::string_view(R"(/\:*?"<>|)").find(letter) != std::string_view::npos;
    };
    std::ranges::replace_if(name, is_unsafe, '_');
    while (!taken.insert(folded_name(name)).second) name += fmt::format("_{}", bone);
    paths.push_back(
        fs::path(file).replace_filename(file.stem() += path_from_utf8("_" + name) += file.extension()));
  }
  return paths;
}

void claim_track_files(const fs::path& file, const NamedTrack& track, const std::vector<std::string>& names,
                       const TrackFormat& format, RunFiles& files) {
  refuse_c3d(file);
  const std::vector<fs::path> paths = files_of_bones(file, bones_to_write(track), names, format);
  for (const fs::path& path : paths.empty() ? std::vector{file} : paths) files.claim_output(path);
}

std::string format_track(const fs::path& file, const NamedTrack& track, int frame_count,
                         const std::vector<std::string>& names, const TrackFormat& format) {
  const Tracks poses = track.poses(frame_count);
  if (format.is_for_blender())
    return format_blender_track(poses.at(0), name_of(names, 0), length_unit(format.unit));
  if (format.is_jointtrack(file)) return format_jointtrack(poses.at(0), length_unit(format.unit));
  return format.is_xmalab(file) ? format_xmalab_tracks(poses, names, length_unit(format.unit))
                                : format_tracks(poses, format.tra_layout());
}

void write_track(const fs::path& file, const NamedTrack& track, int frame_count,
                 const std::vector<std::string>& names, const TrackFormat& format, const Job& job,
                 KeptElsewhere kept) {
  const std::vector<int> bones = bones_to_write(track);
  const std::vector<fs::path> paths = files_of_bones(file, bones, names, format);
  if (paths.empty()) write_file(file, format_track(file, track, frame_count, names, format));
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const NamedTrack own("", {track.bone(bones[index])});
    write_file(paths[index], format_track(file, own, frame_count, {name_of(names, bones[index])}, format));
  }
  if (paths.size() > 1) {
    job.warn(fmt::format("{}: this format holds one bone, so each has a file of its own, such as {}",
                         file.string(), paths.front().filename().string()));
  }
  if (!kept.flags) warn_of_lost_flags(file, selected(track, {}, std::max(frame_count, 1)), job);
  if (!kept.rig) warn_of_lost_rig(file.string(), rigs_of(track), job);
}

Option save_as_option(const std::string& fallback) {
  return {.name = "--save-as",
          .help = "The track's name, when the output is a project",
          .value_name = "NAME",
          .fallback = fallback};
}

void store_result(Project& project, const std::string& name, const TrackUpdate& update, const Job& job) {
  if (const int kept = store_track(project, name, update); kept > 0)
    job.warn(fmt::format("in the track '{}', {} as locked", name,
                         kept == 1 ? "1 key stays" : fmt::format("{} keys stay", kept)));
}

TrackOutput::TrackOutput(Target target, const Loaded& loaded, RunFiles& files, const Job& job)
    : target_(std::move(target)), loaded_(&loaded), version_(version_of(target_.file)) {
  const fs::path& file = target_.file;
  refuse_c3d(file);
  if (!is_project_name(file)) {
    target_.in_place_role.empty() ? files.claim_output(file)
                                  : files.claim_in_place(file, {target_.in_place_role});
    const std::vector<std::string> names = bone_names(loaded.project);
    for (const fs::path& own : files_of_bones(file, Selection{}.bones_of(names.size()), names, {})) {
      if (own != file) files.claim_output(own);
    }
    return;
  }
  if (loaded.project.file.empty()) loaded.require_shapes("saving in a project");
  if (has_content(file))
    receiver_ = loaded.snapshot && loaded.snapshot->is_of(file) ? loaded.snapshot : files.project(file, job);
  if (receiver_ && receiver_ != loaded.snapshot &&
      bone_names(receiver_->project) != bone_names(loaded.project))
    throw InputError(file, "this project has other bones than the trial; save the poses under another name");
  files.claim_in_place(file, {"the trial"});
}

NamedTrack TrackOutput::existing_track() const {
  if (!is_project_name(target_.file)) return {};
  const NamedTrack* track =
      track_named(receiver_ && receiver_ != loaded_->snapshot ? receiver_->project : loaded_->project,
                  target_.track_name);
  return track != nullptr ? *track : NamedTrack{};
}

fs::path TrackOutput::save(const TrackUpdate& update, bool stopped, const Job& job) const {
  const fs::path& file = target_.file;
  // A report has the flags of the run's own poses alone.
  KeptElsewhere kept = target_.kept;
  kept.flags = kept.flags && std::ranges::none_of(update.background.reports(), &PoseReport::suspect);
  if (is_project_name(file)) {
    save_in_project(update, job);
  } else if (target_.in_place_role.empty()) {
    fs::path written = destination(file, stopped);
    write(written, merged_alone(update), job, kept);
    return written;
  } else {
    const UpdateLock lock(file);
    NamedTrack track;
    // Another run has added its result since this one read the file.
    if (has_content(file) && version_of(file) != version_)
      track =
          NamedTrack::of_poses("", match_bones(file, read_track_file(file), bone_names(loaded_->project)));
    merge(track, update);
    write(file, track, job, kept);
  }
  return file;
}

void TrackOutput::write(const fs::path& file, const NamedTrack& track, const Job& job,
                        KeptElsewhere kept) const {
  write_track(file, track, loaded_->frame_count(track), bone_names(loaded_->project), {}, job, kept);
}

void TrackOutput::save_in_project(TrackUpdate update, const Job& job) const {
  const Project& own = loaded_->project;
  const auto change = [&](const Snapshot& stored) -> std::optional<Project> {
    Project project = stored ? stored->project : own;
    if (stored && !descends_from(project, receiver_ ? receiver_->project : own)) return std::nullopt;
    // What this run's options have changed, such as a frame rate, is saved with its result.
    if (stored && receiver_ && receiver_ == loaded_->snapshot)
      project = stored == receiver_
                    ? own
                    : merge_projects(receiver_->project, own, std::move(project), Side::kTheirs).project;
    const InputChange difference = change_between(own.inputs, project.inputs);
    warn_of(difference, target_.file, bone_names(project), job);
    follow(difference, update);
    const auto edited = std::ranges::find(project.tracks, target_.track_name, &NamedTrack::name);
    if (target_.keeps_edits && edited != project.tracks.end()) {
      NamedTrack before = existing_track();
      follow(difference, before);
      if (const int count = keep_edits(before, *edited, update.results); count > 0)
        job.warn(fmt::format("{} during the run, and {} as saved",
                             count == 1 ? "1 pose was edited" : fmt::format("{} poses were edited", count),
                             count == 1 ? "stays" : "stay"));
    }
    store_result(project, target_.track_name, update, job);
    return project;
  };
  if (update_project(target_.file, receiver_, change, job)) return;
  Project rescued = own;
  store_track(rescued, target_.track_name, update);
  const fs::path beside = partial_name(target_.file);
  save_project(beside, rescued, nullptr, {}, job);
  throw InputError(
      target_.file,
      "it was replaced by a project of other bones during this run, so the result is in " + beside.string());
}

}  // namespace bonetrack
