#include "libtracker/workflows/motion_capture.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/statistics.h"
#include "libtracker/io/c3d/c3d_capture.h"
#include "libtracker/io/c3d/c3d_poses.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/landmarks/landmark_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

const CaptureLink& link_of(const Loaded& loaded) {
  if (!loaded.project.motion_capture)
    throw InputError("the trial has no C3D; give it one with `bonetrack new --from TRIAL --c3d FILE`");
  return *loaded.project.motion_capture;
}

double offset_in(const C3d& c3d, const std::string& text) {
  const Events events = events_of(c3d);
  if (events.contains(text)) return events.at(text).front();
  if (const std::optional<double> seconds = parse_number(text); seconds && std::abs(*seconds) < 1e7)
    return *seconds;
  std::vector<std::string> names;
  for (const auto& event : events) names.push_back("'" + event.first + "'");
  throw InputError(
      c3d.file, fmt::format("the offset {} is no number of seconds, and no event of it; it has {}",
                            excerpt(text), names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

/// Of the matrix and its inverse, the one that lands the markers on the bones.
Pose likelier_direction(const Pose& matrix, const C3d& c3d, CaptureLink link, const Loaded& loaded,
                        const CaptureSettings& settings, const Job& job) {
  const NamedTrack* track = track_named(loaded.project, "");
  const std::array poses{matrix, inverse(matrix)};
  std::array<MarkerFit, 2> fits{};
  for (int way = 0; way < 2 && track != nullptr; ++way) {
    link.world_from_lab = poses[way];
    fits[way] = marker_fit(motion_capture_of(c3d, link, loaded.required_frame_rate(), {}), loaded, *track);
  }
  const int best = fits[1].distance_mm < fits[0].distance_mm ? 1 : 0;
  const bool is_own_inverse = pose_error(poses[0], poses[1], {}).within(1e-3, 1e-3);
  if (is_own_inverse) return matrix;
  if (!fits[best].lands || !(fits[1 - best].distance_mm > 1.5 * fits[best].distance_mm))
    throw InputError(
        settings.transform,
        fmt::format(
            "which way it leads is not known, since {}; check the offset, or state it with --c3d-direction",
            fits[0].frames == 0
                ? "no frame has both markers and poses"
                : fmt::format("the markers lie {:.0f} mm from the bones one way and {:.0f} mm the other",
                              fits[0].distance_mm, fits[1].distance_mm)));
  job.warn(fmt::format(
      "{}: it is taken to lead {}, which puts the nearest markers {:.0f} mm from the bones' centres, and not "
      "{:.0f}",
      settings.transform.string(), best == 0 ? "from the C3D to the trial" : "from the trial to the C3D",
      fits[best].distance_mm, fits[1 - best].distance_mm));
  return poses[best];
}

/// Between two keys only, never across a gap.
PoseRecord record_between(const BoneTrack& track, double frame, const Vec3& centre) {
  if (std::abs(frame - std::round(frame)) < 1e-3) frame = std::round(frame);
  if (!(frame >= 0 && frame < track.end_frame())) return {};
  const PoseRecord before = track.at(static_cast<int>(frame));
  const PoseRecord after = track.at(static_cast<int>(std::ceil(frame)));
  if (!before.pose || !after.pose) return {};
  return {blend(*before.pose, *after.pose, centre, frame - std::floor(frame)),
          before.quality.suspect() ? before.quality : after.quality};
}

}  // namespace

void declare(OptionTable& table, CaptureSettings& settings) {
  table.add(settings.file,
            {.name = "--c3d", .help = "The trial's markers, force plates and events", .value_name = "F.c3d"});
  table.add(settings.offset,
            {.name = "--c3d-offset",
             .help = "The C3D's time at the trial's frame 0: seconds from its frame 1, or one of its events",
             .value_name = "TIME"});
  table.add(settings.clock_ratio,
            {.name = "--c3d-clock-ratio",
             .help = "The C3D's seconds in one of the trial's; 1.01 if its clock is 1% faster",
             .least = 0.5,
             .greatest = 2});
  table.add(settings.transform, {.name = "--c3d-transform",
                                 .help = "A 4 x 4 matrix in mm between the C3D's coordinates and the trial's",
                                 .value_name = "FILE"});
  table.add(settings.direction,
            {.name = "--c3d-direction",
             .help = "Where that matrix leads; auto takes the way that lands the markers on the bones",
             .choices = {"auto", "to-trial", "to-c3d"}});
  table.add(settings.unit, {.name = "--c3d-unit",
                            .help = "The C3D's unit of length, in place of what it says",
                            .choices = {"mm", "cm", "m", "in"}});
  table.add(settings.remove, {.name = "--no-c3d", .help = "Take the C3D away"});
}

void link_motion_capture(const CaptureSettings& settings, Loaded& loaded, RunFiles& files, const Job& job) {
  std::optional<CaptureLink>& stored = loaded.project.motion_capture;
  if (settings == CaptureSettings{}) return;
  if (settings.remove) {
    if (settings != CaptureSettings{.remove = true})
      throw InputError("--no-c3d goes with no other flag of a C3D");
    return stored.reset();
  }
  const bool is_new = !settings.file.empty() && !(stored && is_same_file(stored->file, settings.file));
  if (settings.file.empty() && !stored) throw InputError("name the file with --c3d");
  if (settings.direction != "auto" && settings.transform.empty())
    throw InputError("--c3d-direction goes with --c3d-transform");
  CaptureLink link = is_new ? CaptureLink{settings.file} : *stored;
  if (is_new && stored && stored->world_from_lab != Pose{} && settings.transform.empty()) {
    link.world_from_lab = stored->world_from_lab;
    job.warn(link.file.string() +
             ": it keeps the transform of the C3D that it replaces; for none, remove that C3D first");
  }
  files.add_input(link.file, "the trial's C3D");
  const C3d c3d = read_c3d(link.file);
  if (settings.offset) {
    link.offset_s = offset_in(c3d, *settings.offset);
    link.offset_frame = 0;
  } else if (is_new) {
    job.warn(
        fmt::format("{}: its frame 1 is taken to be at the trial's frame 0; if it is not, give --c3d-offset",
                    link.file.string()));
  }
  link.clock_ratio = settings.clock_ratio.value_or(link.clock_ratio);
  link.unit = settings.unit.value_or(link.unit);
  if (!settings.transform.empty()) {
    files.add_input(settings.transform, "the file of --c3d-transform");
    const std::optional<Pose> matrix = parse_landmarks(read_text(settings.transform)).matrix;
    if (!matrix) throw InputError(settings.transform, "it holds points; give a 4 x 4 matrix");
    link.world_from_lab = settings.direction == "auto"
                              ? likelier_direction(*matrix, c3d, link, loaded, settings, job)
                              : (settings.direction == "to-trial" ? *matrix : inverse(*matrix));
  }
  const MotionCapture capture = motion_capture_of(c3d, link, loaded.required_frame_rate(), job);
  const bool moves_in_time =
      !is_new && (link.offset_s != stored->offset_s || link.clock_ratio != stored->clock_ratio);
  for (const auto& [name, frames] : loaded.project.events) {
    if (moves_in_time && !frames.empty())
      job.warn(
          fmt::format("the event {} stays at its frames; if it came from the C3D or from one of its signals, "
                      "remove it or set it again",
                      excerpt(name)));
  }
  stored = link;
  if (const NamedTrack* track = track_named(loaded.project, ""))
    warn_of_stray_markers(capture, loaded, *track, job);
}

MotionCapture read_motion_capture(const Loaded& loaded, const Job& job) {
  const CaptureLink& link = link_of(loaded);
  return motion_capture_of(read_c3d(link.file), link, loaded.required_frame_rate(), job);
}

MarkerFit marker_fit(const MotionCapture& capture, const Loaded& loaded, const NamedTrack& track) {
  std::vector<double> distances;
  std::vector<double> in_sizes;
  for (int frame = 0; loaded.has_shapes() && frame < track.frame_count(); ++frame) {
    double least = kNoValue;
    double least_in_sizes = kNoValue;
    for (const Marker& marker : capture.markers) {
      const Vec3 place = value_at(marker.position, frame);
      for (int bone = 0; bone < std::ssize(loaded.trial.bones); ++bone) {
        if (!track.bone(bone).has_key(frame)) continue;
        const Bone& shape = loaded.trial.bones[bone];
        const auto [columns, rows, pages] = shape.volume->size;
        const double distance = norm(place - *track.bone(bone).poses()[frame] * shape.centre);
        least = std::fmin(least, distance);
        least_in_sizes =
            std::fmin(least_in_sizes, distance / norm(shape.volume->bone_from_voxel.linear *
                                                      Vec3{1.0 * columns, 1.0 * rows, 1.0 * pages}));
      }
    }
    if (std::isnan(least)) continue;
    distances.push_back(least);
    in_sizes.push_back(least_in_sizes);
  }
  if (distances.empty()) return {};
  return {static_cast<int>(distances.size()), median(distances), median(in_sizes) < 1};
}

void warn_of_stray_markers(const MotionCapture& capture, const Loaded& loaded, const NamedTrack& track,
                           const Job& job) {
  if (capture.markers.empty() || !loaded.has_shapes() || !track.has_keys()) return;
  const MarkerFit fit = marker_fit(capture, loaded, track);
  const std::string file = link_of(loaded).file.string();
  if (fit.frames == 0) {
    job.warn(file + ": no marker is seen in any frame that has a pose; check its offset and the frame rate");
  } else if (!fit.lands) {
    job.warn(
        fmt::format("{}: the nearest markers lie {:.0f} mm from the bones; if they belong on them, check its "
                    "transform, its "
                    "unit and its offset",
                    file, fit.distance_mm));
  }
}

Events all_events(const Events& own, const Events& of_capture) {
  Events events = own;
  events.insert(of_capture.begin(), of_capture.end());
  std::erase_if(events, [](const auto& event) { return event.second.empty(); });
  return events;
}

Events events_at_hand(const Loaded& loaded, const Job& job) {
  Events of_capture;
  try {
    if (loaded.project.motion_capture) of_capture = read_motion_capture(loaded, {}).events;
  } catch (const InputError& error) {
    job.warn(fmt::format("{} (the C3D's events are left out)", error.what()));
  }
  return all_events(loaded.project.events, of_capture);
}

std::string format_c3d_poses(const std::filesystem::path& file, const Loaded& loaded, const NamedTrack& track,
                             const std::vector<int>& bones, bool alone, bool anatomical) {
  const double rate = loaded.required_frame_rate();
  const CaptureLink link = alone ? CaptureLink{} : loaded.project.motion_capture.value_or(CaptureLink{});
  C3d c3d = link.file.empty() ? empty_c3d(file, track.frame_count(), rate) : read_c3d(link.file);
  const double mm = millimetres_of(c3d, link.unit);
  std::vector<BoneTrack> tracks;
  std::vector<std::string> names;
  for (const int bone : bones) {
    const BoneSource& source = loaded.project.bones[bone];
    if (anatomical && !source.coordinate_system)
      throw InputError(fmt::format("{} has no stored axes; make them with `bonetrack anatomy`", source.name));
    names.push_back(source.name);
    BoneTrack& resampled = tracks.emplace_back();
    for (int frame = 0; frame < c3d.frames; ++frame) {
      PoseRecord record =
          record_between(track.bone(bone), link.frame_at((c3d.first_frame - 1 + frame) / c3d.rate, rate),
                         loaded.trial.bones[bone].centre);
      if (!record.pose) continue;
      record.pose =
          inverse(link.world_from_lab) * *record.pose * (anatomical ? *source.coordinate_system : Pose{});
      resampled.set(frame, std::move(record));
    }
  }
  const NamedTrack poses("", std::move(tracks));
  if (!poses.has_keys())
    throw InputError(link.file, "it has no frame at the time of any pose; check its offset");
  put_poses(c3d, poses, names, mm);
  if (!link.unit.empty())
    c3d.groups["POINT"]["UNITS"] = {
        .type = -1, .dimensions = {2}, .characters = fmt::format("{:2}", link.unit)};
  return format_c3d(std::move(c3d));
}

}  // namespace bonetrack
