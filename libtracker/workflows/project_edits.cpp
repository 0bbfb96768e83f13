#include "libtracker/workflows/project_edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/io/volumes/scan_file.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Calls `visit` with each path of a project, const or not.
template <typename AnyProject, typename Visit>
void for_each_missing(AnyProject& project, const Visit& visit) {
  const auto check = [&](auto& path) {
    if (!path.empty() && !is_present(path)) visit(path);
  };
  for (auto& camera : project.cameras) {
    for (auto* path : {&camera.calibration, &camera.video, &camera.lookup_table}) check(*path);
  }
  for (auto& bone : project.bones) {
    for (auto* path : {&bone.file, &bone.surface}) check(*path);
    if (bone.label) check(bone.label->file);
  }
}

}  // namespace

std::vector<fs::path> missing_files(const Project& project) {
  std::vector<fs::path> missing;
  for_each_missing(project, [&](const fs::path& path) {
    if (std::ranges::find(missing, path) == missing.end()) missing.push_back(path);
  });
  return missing;
}

void relink(Project& project, const fs::path& folder, const Job& job) {
  if (!is_folder(folder))
    throw InputError(folder, "no such folder; name the one that the files were moved to");
  const auto look_for = [&](fs::path& path) {
    const std::optional<fs::path> found =
        find_by_trailing_part(folder, utf8_from_path(normal_path(absolute_path(path))));
    if (!found) return;
    job.warn(fmt::format("{} is missing; using {}", path.string(), found->string()));
    path = *found;
  };
  for_each_missing(project, look_for);
  // It is not among the missing files, since only its own analyses need it.
  if (project.motion_capture && !is_present(project.motion_capture->file))
    look_for(project.motion_capture->file);
  for (BoneSource& bone : project.bones)
    bone.legacy_placement = bone.legacy_placement && placement_may_differ(bone);
}

void load_slicer_files(Project& project, const Job& job) {
  const fs::path folder = project.file.parent_path();
  if (const auto file = find_in(folder, "xParameters/control_settings.vie")) {
    for (CameraSource& camera : project.cameras) camera.filters = read_filters(*file, camera.filters);
  }
  Tracks tracks(project.bones.size());
  for (std::size_t bone = 0; bone < tracks.size(); ++bone) {
    const std::string volume = default_bone_name(project.bones[bone].file);
    const std::string name = fmt::format("Tracking/{}_{}.tra", utf8_from_path(project.file.stem()),
                                         volume.substr(0, lower_case(volume).find("_dcm_cropped")));
    const std::optional<fs::path> file = find_in(folder, path_from_utf8(name));
    if (!file) continue;
    try {
      TrackFile content = read_track_file(*file);
      for (const std::string& warning : content.warnings) job.warn(warning);
      Tracks& found = content.tracks;
      if (found.size() != 1 && found.size() != tracks.size())
        throw InputError(*file, "it holds other bones too");
      tracks[bone] = std::move(found[found.size() == 1 ? 0 : bone]);
    } catch (const InputError& error) {
      job.warn(fmt::format("{}; the trial is opened without it", error.what()));
    }
  }
  if (!std::ranges::all_of(tracks, &Track::empty))
    store_track(project, "Tracking", {NamedTrack::of_poses("", tracks)});
}

}  // namespace bonetrack
