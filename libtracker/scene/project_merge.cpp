#include "libtracker/scene/project_merge.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

template <class Value>
bool same(const Value& a, const Value& b) {
  return a == b;
}

/// Paths are spelled from wherever the project was opened.
bool same(const fs::path& a, const fs::path& b) {
  return a == b || is_same_file(a, b);
}

bool same(const std::optional<BoneLabel>& a, const std::optional<BoneLabel>& b) {
  if (!a || !b) return a == b;
  BoneLabel respelled = *b;
  respelled.file = a->file;
  return same(a->file, b->file) && *a == respelled;
}

bool same(const std::optional<CaptureLink>& a, const std::optional<CaptureLink>& b) {
  if (!a || !b) return a == b;
  CaptureLink respelled = *b;
  respelled.file = a->file;
  return same(a->file, b->file) && *a == respelled;
}

bool is_same_bone(const BoneSource& a, const BoneSource& b) {
  return a.name == b.name || (same(a.file, b.file) && same(a.label, b.label));
}

/// The base, ours and theirs.
template <class Value>
using Versions = std::array<const Value*, 3>;

class Merger {
 public:
  explicit Merger(Side preferred) : preferred_(preferred) {}

  std::vector<std::string> conflicts;

  /// `what` is empty for something too slight to ask about.
  template <class Value>
  const Value& choose(const Versions<Value>& versions, const std::string& what) {
    const auto [base, ours, theirs] = versions;
    if (same(*theirs, *base) || same(*theirs, *ours)) return *ours;
    if (same(*ours, *base)) return *theirs;
    if (what.empty()) return *ours;
    if (std::ranges::count(conflicts, what) == 0) conflicts.push_back(what);
    return preferred_ == Side::kOurs ? *ours : *theirs;
  }

  template <class Whole, class... Members>
  void members(Whole& result, const Versions<Whole>& versions, const std::string& what, Members... member) {
    ((result.*member = choose(
          std::array{&(versions[0]->*member), &(versions[1]->*member), &(versions[2]->*member)}, what)),
     ...);
  }

  /// Member by member where that can be done; a member that is not listed is chosen with all the others.
  template <class Item, class Refine>
  std::vector<Item> items(const Versions<std::vector<Item>>& lists, const char* noun, const Refine& refine) {
    const auto [base, ours, theirs] = lists;
    std::vector<Item> result = ours->size() < theirs->size() ? *theirs : *ours;
    for (std::size_t index = 0; index < base->size(); ++index) {
      const Versions<Item> versions{&(*base)[index], &(*ours)[index], &(*theirs)[index]};
      result[index] = *versions[1] == *versions[0] ? *versions[2] : *versions[1];
      refine(result[index], versions, fmt::format("the settings of {} {}", noun, index));
    }
    return result;
  }

  void setup(Project& result, const Versions<Project>& all) {
    members(result, all, "the trial's settings", &Project::render_size, &Project::simplex_offsets,
            &Project::background_threshold, &Project::frame_rate, &Project::pairing);
    members(result, all, "", &Project::current_track, &Project::window);
    result.cameras = items<CameraSource>(
        {&all[0]->cameras, &all[1]->cameras, &all[2]->cameras}, "camera",
        [&](CameraSource& camera, const auto& versions, const std::string& what) {
          using Source = CameraSource;
          members(camera, versions, what, &Source::calibration, &Source::calibration_unit, &Source::video,
                  &Source::frame_offset, &Source::mirror, &Source::lookup_table, &Source::apply_lens,
                  &Source::filters, &Source::distorted, &Source::name_dash, &Source::flip_vertical,
                  &Source::invert, &Source::move);
        });
    result.bones = items<BoneSource>(
        {&all[0]->bones, &all[1]->bones, &all[2]->bones}, "bone",
        [&](BoneSource& bone, const auto& versions, const std::string& what) {
          using Source = BoneSource;
          members(bone, versions, what, &Source::name, &Source::file, &Source::voxel_size, &Source::flip,
                  &Source::label, &Source::surface, &Source::pivot, &Source::series, &Source::mesh_unit,
                  &Source::legacy_placement, &Source::material, &Source::background, &Source::arrangement,
                  &Source::coordinate_system);
          members(bone.anatomy, {&versions[0]->anatomy, &versions[1]->anatomy, &versions[2]->anatomy}, what,
                  &Anatomy::axes, &Anatomy::joints, &Anatomy::ligaments);
          members(bone, versions, "", &Source::colour, &Source::shown, &Source::locked, &Source::tracked,
                  &Source::group);
        });
  }

  Events events(const Versions<Project>& all) {
    std::map<std::string, std::array<std::optional<std::vector<double>>, 3>> by_name;
    for (std::size_t side = 0; side < all.size(); ++side) {
      for (const auto& [name, frames] : all[side]->events) by_name[name][side] = frames;
    }
    Events merged;
    for (const auto& [name, sides] : by_name) {
      const auto& frames = choose(std::array{sides.data(), &sides[1], &sides[2]}, "the event '" + name + "'");
      if (frames) merged[name] = *frames;
    }
    return merged;
  }

  /// The stamps follow the setup: each is that of the side that has changed its input.
  TrackInputs inputs(const Project& result, const Versions<Project>& all) {
    TrackInputs merged = completed(all[1]->inputs, all[2]->inputs);
    const TrackInputs& base = all[0]->inputs;
    const TrackInputs& theirs = all[2]->inputs;
    for (std::size_t index = 0; index < theirs.cameras.size(); ++index) {
      if (index == merged.cameras.size()) merged.cameras.push_back(theirs.cameras[index]);
      if (index < base.cameras.size())
        stamps(merged.cameras[index].stamps, base.cameras[index].stamps, theirs.cameras[index].stamps);
    }
    for (std::size_t index = 0; index < theirs.bones.size(); ++index) {
      if (index == merged.bones.size()) merged.bones.push_back(theirs.bones[index]);
      if (index < base.bones.size()) stamps(merged.bones[index], base.bones[index], theirs.bones[index]);
    }
    for (std::size_t index = 0; index < std::min(merged.cameras.size(), result.cameras.size()); ++index)
      merged.cameras[index].frame_offset = result.cameras[index].frame_offset;
    return merged;
  }

  NamedTrack track(const Versions<NamedTrack>& versions, const Project& project) {
    NamedTrack result = *versions[1];
    result.set_bone_count(static_cast<int>(project.bones.size()));
    for (int bone = 0; bone < result.bone_count(); ++bone) {
      const Versions<BoneTrack> all{&versions[0]->bone(bone), &versions[1]->bone(bone),
                                    &versions[2]->bone(bone)};
      if (*all[2] == *all[0]) continue;
      const int count = records(result.edit(bone), all);
      if (count == 0) continue;
      conflicts.push_back(fmt::format("{} {} of {} in the track '{}'", count, count == 1 ? "pose" : "poses",
                                      project.bones[bone].name, result.name));
    }
    return result;
  }

  /// For a track that only the file has lost. Ours may be the last copy of its poses.
  bool keeps_removed(const NamedTrack& track) {
    if (!track.has_keys()) return false;
    conflicts.push_back(fmt::format("the track '{}', which the file no longer has", track.name));
    return preferred_ == Side::kOurs;
  }

 private:
  void stamps(Stamps& ours, const Stamps& base, const Stamps& theirs) const {
    for (const auto& [part, stamp] : theirs) {
      const auto old = base.find(part);
      if (old != base.end() && old->second != stamp &&
          (ours[part] == old->second || preferred_ == Side::kTheirs))
        ours[part] = stamp;
    }
  }

  /// Returns the number of conflicts.
  int records(BoneTrack& result, const Versions<BoneTrack>& all) const {
    int count = 0;
    const int end = std::max(all[0]->end_frame(), all[2]->end_frame());
    for (int frame = std::min(all[0]->first_frame(), all[2]->first_frame()); frame < end; ++frame) {
      const PoseRecord base = all[0]->at(frame);
      const PoseRecord ours = all[1]->at(frame);
      const PoseRecord theirs = all[2]->at(frame);
      if (theirs == base || theirs == ours) continue;
      // No command moves a locked key, so the file may be an older copy.
      if (ours == base && base.locked && theirs.pose != base.pose && !theirs.locked) {
        ++count;
        if (preferred_ == Side::kTheirs) result.set(frame, theirs);
        continue;
      }
      const bool conflict = ours != base;
      const bool takes_theirs =
          !conflict || (ours.locked == theirs.locked ? preferred_ == Side::kTheirs : theirs.locked);
      count += conflict ? 1 : 0;
      if (takes_theirs) result.set(frame, theirs);
    }
    return count;
  }

  Side preferred_;
};

std::vector<NamedTrack> merged_tracks(Merger& merger, const Versions<Project>& all, const Project& result) {
  const NamedTrack nothing;
  std::vector<NamedTrack> tracks;
  for (const NamedTrack& ours : all[1]->tracks) {
    const NamedTrack* base = track_named(*all[0], ours.name);
    if (const NamedTrack* theirs = track_named(*all[2], ours.name)) {
      tracks.push_back(merger.track({base != nullptr ? base : &nothing, &ours, theirs}, result));
    } else if (base == nullptr || *base != ours || merger.keeps_removed(ours)) {
      tracks.push_back(ours);
    }
  }
  for (const NamedTrack& theirs : all[2]->tracks) {
    const NamedTrack* base = track_named(*all[0], theirs.name);
    if (track_named(*all[1], theirs.name) == nullptr && (base == nullptr || *base != theirs))
      tracks.push_back(theirs);
  }
  for (NamedTrack& track : tracks) track.set_bone_count(static_cast<int>(result.bones.size()));
  return tracks;
}

}  // namespace

bool descends_from(const Project& later, const Project& earlier) {
  return later.cameras.size() >= earlier.cameras.size() && later.bones.size() >= earlier.bones.size() &&
         std::equal(earlier.bones.begin(), earlier.bones.end(), later.bones.begin(), is_same_bone);
}

MergedProject merge_projects(Project base, Project ours, Project theirs, Side preferred) {
  const bool both_added =
      (ours.cameras.size() > base.cameras.size() && theirs.cameras.size() > base.cameras.size()) ||
      (!descends_from(ours, theirs) && !descends_from(theirs, ours) &&
       ours.bones.size() > base.bones.size() && theirs.bones.size() > base.bones.size());
  if (!descends_from(ours, base) || !descends_from(theirs, base) || both_added) {
    theirs.file = ours.file;
    return {preferred == Side::kOurs ? std::move(ours) : std::move(theirs),
            {"the cameras or the bones themselves"}};
  }
  Merger merger(preferred);
  const Versions<Project> all{&base, &ours, &theirs};
  Project result = ours;
  merger.setup(result, all);
  result.inputs = merger.inputs(result, all);
  for (Project* side : {&base, &ours, &theirs}) follow(change_between(side->inputs, result.inputs), *side);
  merger.members(result, all, "the trial's C3D", &Project::motion_capture);
  result.events = merger.events(all);
  result.tracks = merged_tracks(merger, all, result);
  if (track_named(result, result.current_track) == nullptr)
    result.current_track = result.tracks.empty() ? "" : result.tracks.back().name;
  return {std::move(result), std::move(merger.conflicts)};
}

}  // namespace bonetrack
