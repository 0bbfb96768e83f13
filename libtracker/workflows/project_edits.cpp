#include "libtracker/workflows/project_edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/segmentation/labels.h"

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

/// How a pose was made, if the project holds that very pose; null where that is not known.
std::optional<const PoseSettings*> origin_of(const Project& project, std::size_t bone, int frame,
                                             const Pose& pose) {
  for (const NamedTrack& named : project.tracks) {
    if (bone >= named.tracks.size() || frame >= std::ssize(named.tracks[bone]) ||
        named.tracks[bone][frame] != pose)
      continue;
    const bool known = bone < named.made_by.size() && named.made_by[bone].contains(frame);
    return known ? &named.settings[named.made_by[bone].at(frame)] : nullptr;
  }
  return std::nullopt;
}

std::optional<Pose> key_at(const Tracks& tracks, const std::array<int, 2>& place) {
  const auto [bone, frame] = place;
  return bone < std::ssize(tracks) && frame < std::ssize(tracks[bone]) ? tracks[bone][frame] : std::nullopt;
}

}  // namespace

const NamedTrack& find_track(const Project& project, const std::string& name) {
  const auto found =
      std::ranges::find(project.tracks, name.empty() ? project.current_track : name, &NamedTrack::name);
  if (found != project.tracks.end()) return *found;
  if (project.tracks.empty()) throw InputError(project.file, "it holds no tracks; name a .tra file instead");
  std::vector<std::string> names;
  names.reserve(project.tracks.size());
  for (const NamedTrack& track : project.tracks) names.push_back(track.name);
  throw InputError(project.file,
                   fmt::format("it has no track '{}'; its tracks are {}", name, fmt::join(names, ", ")));
}

void store_track(Project& project, const std::string& name, const Tracks& tracks,
                 const PoseSettings& settings) {
  if (tracks.size() != project.bones.size()) {
    throw InputError(project.file,
                     fmt::format("the project has {} bones and the track has {}; give a pose or NaN for each",
                                 project.bones.size(), tracks.size()));
  }
  NamedTrack named{.name = name, .tracks = tracks};
  named.made_by.resize(tracks.size());
  for (std::size_t bone = 0; bone < tracks.size(); ++bone) {
    Track& track = named.tracks[bone];
    while (!track.empty() && !track.back()) track.pop_back();
    for (int frame = 0; frame < std::ssize(track); ++frame) {
      const std::optional<Pose>& pose = track[frame];
      const PoseSettings* origin =
          pose ? origin_of(project, bone, frame, *pose).value_or(&settings) : nullptr;
      if (origin == nullptr || origin->empty()) continue;
      const auto index = std::ranges::find(named.settings, *origin) - named.settings.begin();
      if (index == std::ssize(named.settings)) named.settings.push_back(*origin);
      named.made_by[bone][frame] = static_cast<int>(index);
    }
  }
  const auto old = std::ranges::find(project.tracks, name, &NamedTrack::name);
  if (old != project.tracks.end()) {
    named.notes = old->notes;
    std::erase_if(named.notes, [&](const auto& note) {
      return key_at(old->tracks, note.first) != key_at(tracks, note.first);
    });
  }
  (old != project.tracks.end() ? *old : project.tracks.emplace_back()) = std::move(named);
  project.current_track = name;
}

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
  for_each_missing(project, [&](fs::path& path) {
    const std::optional<fs::path> found =
        find_by_trailing_part(folder, utf8_from_path(fs::absolute(path).lexically_normal()));
    if (!found) return;
    job.warn(fmt::format("{} is missing; using {}", path.string(), found->string()));
    path = *found;
  });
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
      Tracks found = read_tracks(*file);
      if (found.size() != 1 && found.size() != tracks.size())
        throw InputError(*file, "it holds other bones too");
      tracks[bone] = std::move(found[found.size() == 1 ? 0 : bone]);
    } catch (const InputError& error) {
      job.warn(fmt::format("{}; the trial is opened without it", error.what()));
    }
  }
  if (!std::ranges::all_of(tracks, &Track::empty)) store_track(project, "Tracking", tracks, {});
}

std::vector<BoneSource> bones_from_labels(const fs::path& ct, const fs::path& labels) {
  const std::vector<Segment> segments = find_segments(read_scan(labels));
  if (segments.empty()) throw InputError(labels, "the label map is 0 everywhere; segment the bones first");
  if (segments.size() > kMaxBones) {
    throw InputError(labels,
                     fmt::format("it has {} different values, and the limit is {} bones; check that it is "
                                 "the label map and not the CT",
                                 segments.size(), kMaxBones));
  }
  std::vector<BoneSource> bones;
  for (const Segment& segment : segments) {
    std::string name = segment.name.empty() ? fmt::format("label{}", segment.value) : segment.name;
    if (std::ranges::find(bones, name, &BoneSource::name) != bones.end())
      name += fmt::format("_{}", bones.size());
    bones.push_back({.name = name, .file = ct, .label = BoneLabel{labels, segment.value, segment.layer}});
  }
  return bones;
}

}  // namespace bonetrack
