#include "libtracker/workflows/ligaments.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/analysis/wrapping.h"
#include "libtracker/base/error.h"
#include "libtracker/base/parallel.h"
#include "libtracker/geometry/algebra.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/mesh/orient.h"
#include "libtracker/workflows/bone_points.h"
#include "libtracker/workflows/joint_choice.h"

namespace bonetrack {
namespace {

using Entry = LigamentLengths::Entry;

std::vector<int> bones_of(const Ligament& ligament) {
  std::vector<int> bones = ligament.wrapped;
  bones.insert(bones.end(), ligament.bones.begin(), ligament.bones.end());
  return bones;
}

std::vector<Ligament> chosen_ligaments(const LigamentSettings& settings, const Loaded& loaded,
                                       RunFiles& files, const Job& job) {
  if (!settings.ligaments.empty()) return settings.ligaments;
  std::vector<std::string> names = settings.names;
  if (names.empty() && (settings.statement.origin || settings.statement.insertion)) names = {"ligament"};
  if (names.empty()) {
    for (const Ligament& stored : ligaments_of(loaded.project.bones)) names.push_back(stored.name);
  }
  if (names.empty())
    throw InputError(
        "no ligament is stored; give one's --origin and --insertion, or store them with `bonetrack anatomy`");
  if (names.size() > 1 &&
      (settings.statement.origin || settings.statement.insertion || settings.statement.rest_length_mm))
    throw InputError("--origin, --insertion and --rest-length are for one --ligament");
  std::vector<Ligament> ligaments;
  for (const std::string& name : names) {
    if (std::ranges::count(ligaments, name, &Ligament::name) == 0)
      ligaments.push_back(stated_ligament(name, settings.statement, loaded, files, job));
  }
  return ligaments;
}

double rest_length_of(const Ligament& ligament, const Entry& entry, std::optional<int> neutral,
                      const Job& job) {
  if (!neutral && ligament.rest_length_mm) return *ligament.rest_length_mm;
  const std::vector<double>& lengths = entry.length.values;
  const std::vector<double>& suspect = entry.marks.suspect.values;
  if (!neutral) {
    for (int frame = static_cast<int>(lengths.size()) - 1; frame >= 0; --frame) {
      if (lengths[frame] > 0 && (suspect[frame] == 0 || !neutral || suspect[*neutral] > 0)) neutral = frame;
    }
    if (!neutral) return kNoValue;
    job.warn(
        fmt::format("{} has no rest length, so its strain is from its length in frame {}; give --rest-length "
                    "or --neutral",
                    ligament.name, *neutral));
  }
  if (*neutral >= std::ssize(lengths) || !(lengths[*neutral] > 0))
    throw InputError(
        fmt::format("frame {} cannot be the neutral one: {} has no length in it", *neutral, ligament.name));
  if (suspect[*neutral] > 0)
    job.warn(fmt::format("a pose of frame {} is flagged as suspect, and every strain of {} depends on it",
                         *neutral, ligament.name));
  return lengths[*neutral];
}

}  // namespace

void declare(OptionTable& table, LigamentStatement& statement) {
  table.add(statement.origin,
            {.name = "--origin",
             .help = "One end of a ligament: a bone, and X,Y,Z in its coordinates or a file of a patch",
             .value_name = "BONE=POINTS"});
  table.add(statement.insertion,
            {.name = "--insertion", .help = "Its other end", .value_name = "BONE=POINTS"});
  table.add(statement.wrap, {.name = "--wrap",
                             .help = "The bones that it goes around; none for a straight line",
                             .value_name = "a,b"});
  table.add(
      statement.rest_length_mm,
      {.name = "--rest-length", .help = "Its length with no strain, in mm", .least = 1e-3, .greatest = 1e5});
}

void declare(OptionTable& table, LigamentSettings& settings) {
  table.add(settings.names,
            {.name = "--ligament",
             .help = "Only this stored one, once for each; or the name of the one that is stated here",
             .value_name = "NAME"});
  declare(table, settings.statement);
  table.add(settings.neutral, {.name = "--neutral",
                               .help = "Take the rest lengths from this frame",
                               .value_name = "FRAME",
                               .least = 0});
}

Ligament stated_ligament(const std::string& name, const LigamentStatement& statement, const Loaded& loaded,
                         RunFiles& files, const Job& job) {
  const std::vector<Bone>& bones = loaded.trial.bones;
  const bool is_stored = std::ranges::count(ligaments_of(loaded.project.bones), name, &Ligament::name) > 0;
  if (!is_stored && statement.origin.has_value() != statement.insertion.has_value())
    throw InputError("a ligament needs both its --origin and its --insertion");
  Ligament ligament =
      is_stored || !statement.origin ? find_ligament(loaded.project.bones, name) : Ligament{name};
  for (int end = 0; end < 2; ++end) {
    const std::optional<std::string>& text = end == 0 ? statement.origin : statement.insertion;
    const char* flag = end == 0 ? "--origin" : "--insertion";
    if (!text) continue;
    const auto [bone, points] = split_assignment(flag, *text, "femur=12,-3.5,40");
    ligament.bones[end] = parse_bone(flag, bone, bones);
    ligament.points[end] = points_from(points, loaded, ligament.bones[end], files, job);
  }
  if (statement.wrap) ligament.wrapped.clear();
  if (statement.wrap && (statement.wrap != "none" || std::ranges::count(bones, "none", &Bone::name) > 0)) {
    for (const std::string& word : split_list(*statement.wrap))
      ligament.wrapped.push_back(parse_bone("--wrap", word, bones));
  }
  if (statement.rest_length_mm) ligament.rest_length_mm = statement.rest_length_mm;
  return ligament;
}

const SignedDistance& LigamentPaths::solid_of(const Bone& bone) {
  const std::scoped_lock lock(mutex_);
  if (!solids_.contains(bone.volume))
    solids_.emplace(bone.volume, SignedDistance(capped(outer_surface(*fine_surface_of(bone)))));
  return solids_.at(bone.volume);
}

std::vector<Vec3> LigamentPaths::at(const Ligament& ligament, const std::vector<Bone>& bones,
                                    const NamedTrack& track, int frame) {
  if (!std::ranges::all_of(bones_of(ligament), [&](int bone) { return track.bone(bone).has_key(frame); }))
    return {};
  const auto pose_of = [&](int bone) { return *track.bone(bone).poses()[frame]; };
  const auto end = [&](int index) {
    return pose_of(ligament.bones[index]) * spread_of(ligament.points[index]).mean;
  };
  std::vector<Obstacle> obstacles;
  for (const int bone : ligament.wrapped) obstacles.push_back({&solid_of(bones[bone]), pose_of(bone)});
  return taut_path(end(0), end(1), obstacles);
}

Curves LigamentLengths::columns() const {
  Curves all;
  for (const Entry& entry : entries)
    append_curves(all, entry.name, {entry.length, entry.strain, entry.marks.suspect, entry.marks.missing});
  return all;
}

LigamentLengths ligament_lengths(const Loaded& loaded, const NamedTrack& track,
                                 const std::optional<FrameRange>& frames, const LigamentSettings& settings,
                                 RunFiles& files, const Job& job) {
  const NamedTrack shown = selected(track, {.frames = frames}, loaded.frame_count(track));
  const std::vector<Ligament> ligaments = chosen_ligaments(settings, loaded, files, job);
  const int count = shown.frame_count();
  LigamentLengths result;
  for (const Ligament& ligament : ligaments) {
    if (!ligament.wrapped.empty()) loaded.require_shapes("wrapping");
    require_common_frame(shown, ligament.bones, loaded);
    for (const int bone : ligament.wrapped) require_common_frame(shown, {ligament.bones[0], bone}, loaded);
    result.entries.push_back({.name = ligament.name, .marks = marks_of(shown, bones_of(ligament))});
    result.entries.back().length.values.assign(count, kNoValue);
  }
  LigamentPaths paths;
  parallel_steps(count, job, [&](int frame) {
    for (std::size_t index = 0; index < ligaments.size(); ++index) {
      const std::vector<Vec3> path = paths.at(ligaments[index], loaded.trial.bones, shown, frame);
      if (!path.empty()) result.entries[index].length.values[frame] = length_of(path);
    }
  });
  for (std::size_t index = 0; index < ligaments.size() && !job.stopped(); ++index) {
    Entry& entry = result.entries[index];
    const auto blocked =
        std::ranges::count_if(entry.length.values, [](double length) { return std::isnan(length); }) -
        std::ranges::count(entry.marks.missing.values, 1);
    for (int frame = 0; frame < count; ++frame)
      entry.marks.missing.values[frame] = std::isnan(entry.length.values[frame]) ? 1 : 0;
    if (blocked > 0)
      job.warn(fmt::format(
          "{} finds no way around the bones in {} frames, which have no length; check its ends, and whether "
          "the bones overlap",
          entry.name, blocked));
    const std::optional<int>& neutral = settings.neutral;
    entry.rest_length_mm =
        neutral && frames && !frames->contains(*neutral)
            ? ligament_lengths(loaded, track, FrameRange{*neutral, *neutral},
                               {.neutral = neutral, .ligaments = {ligaments[index]}}, files, job)
                  .entries.front()
                  .rest_length_mm
            : rest_length_of(ligaments[index], entry, neutral, job);
    for (const double length : entry.length.values)
      entry.strain.values.push_back(100 * (length / entry.rest_length_mm - 1));
  }
  return result;
}

Figure figure_of(const LigamentLengths& lengths, const Loaded& loaded, const Job& job) {
  TimeFigure plot(loaded, job);
  plot.figure.columns = 2;
  for (const Entry& entry : lengths.entries) {
    for (const Curve* curve : {&entry.length, &entry.strain})
      plot.add(axis_label(curve->name, curve->unit), {{.values = curve->values}}, entry.marks).title =
          entry.name;
  }
  return plot.figure;
}

}  // namespace bonetrack
