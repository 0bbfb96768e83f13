#include "libtracker/workflows/track_output.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/input_stamps.h"

namespace bonetrack {
namespace fs = std::filesystem;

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

void declare(OptionTable& table, TrackFormat& format) {
  table.add(format.layout, {.name = "--layout",
                            .help = "A matrix by rows or by columns, or x, y, z, yaw, pitch and roll",
                            .fallback = "rows",
                            .choices = {"rows", "columns", "six"}});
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

std::string format_track(const fs::path& file, const NamedTrack& track, int frame_count,
                         const std::vector<std::string>& names, const TrackFormat& format) {
  const Tracks poses = track.poses(frame_count);
  return format.is_xmalab(file) ? format_xmalab_tracks(poses, names, length_unit(format.unit))
                                : format_tracks(poses, format.tra_layout());
}

void write_track(const fs::path& file, const NamedTrack& track, int frame_count,
                 const std::vector<std::string>& names, const TrackFormat& format, const Job& job) {
  write_file(file, format_track(file, track, frame_count, names, format));
  warn_of_lost_flags(file, selected(track, {}, std::max(frame_count, 1)), job);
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
  if (!is_project_name(file)) {
    target_.in_place_role.empty() ? files.claim_output(file)
                                  : files.claim_in_place(file, {target_.in_place_role});
    return;
  }
  if (loaded.project.cameras.empty()) loaded.require_shapes("saving in a project");
  if (has_content(file)) receiver_ = files.project(file, job);
  if (receiver_ && receiver_ != loaded.snapshot &&
      bone_names(receiver_->project) != bone_names(loaded.project))
    throw InputError(file, "this project has other bones than the trial; save the poses under another name");
  files.claim_in_place(file, {"the trial"});
}

fs::path TrackOutput::save(const TrackUpdate& update, bool stopped, const Job& job) const {
  const fs::path& file = target_.file;
  if (is_project_name(file)) {
    save_in_project(update, job);
  } else if (target_.in_place_role.empty()) {
    fs::path written = destination(file, stopped);
    write(written, merged_alone(update), job);
    return written;
  } else {
    const UpdateLock lock(file);
    NamedTrack track;
    // Another run has added its result since this one read the file.
    if (has_content(file) && version_of(file) != version_)
      track =
          NamedTrack::of_poses("", match_bones(file, read_track_file(file), bone_names(loaded_->project)));
    merge(track, update);
    write(file, track, job);
  }
  return file;
}

void TrackOutput::write(const fs::path& file, const NamedTrack& track, const Job& job) const {
  write_track(file, track, loaded_->frame_count(track), bone_names(loaded_->project), {},
              target_.has_report ? Job{} : job);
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
    warn_of(difference, target_.file, job);
    follow(difference, update);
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
