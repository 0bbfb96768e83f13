#include "libtracker/workflows/track_record.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/version.h"
#include "libtracker/io/input/json.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/workflows/names.h"
#include "libtracker/workflows/pictures.h"

namespace bonetrack {
namespace {

std::string json_number(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::format("{:.6g}", *value) : "null";
}

/// The items' JSON, one a line.
template <class Items, class Format>
std::string json_lines(const Items& items, Format format) {
  std::string lines;
  for (const auto& item : items) lines += (lines.empty() ? "\n    " : ",\n    ") + format(item);
  return lines.empty() ? lines : lines + "\n  ";
}

/// The members NAME_mm and NAME_degrees.
std::string error_json(std::string_view name, const std::optional<PoseError>& error) {
  return fmt::format(R"("{0}_mm": {1}, "{0}_degrees": {2})", name,
                     json_number(error ? std::optional(error->mm) : std::nullopt),
                     json_number(error ? std::optional(error->degrees) : std::nullopt));
}

std::vector<std::string> poses_json(const TrackRecord& record) {
  std::vector<std::string> items;
  for (const PoseReport& pose : record.poses) {
    const std::string error =
        record.errors.empty() ? "" : ", " + error_json("error", record.errors.at(items.size()));
    items.push_back(fmt::format(
        R"({{"frame": {}, "bone": {}, "cost": {}, {}, "in_view": {:.3f}, "suspect": {}, "reason": {}{}}})",
        pose.frame, pose.bone, json_number(pose.cost), error_json("uncertainty", pose.uncertainty),
        pose.share_in_view, pose.suspect(), json_string(pose.flag), error));
  }
  return items;
}

PoseReport parse_pose(const JsonValue& value, int bone_count) {
  constexpr double kAny = std::numeric_limits<double>::max();
  PoseReport pose{.frame = value["frame"].integer(0, kMaxFrames),
                  .bone = value["bone"].integer(0, bone_count - 1),
                  .share_in_view = value["in_view"].number(),
                  .flag = value["reason"].text()};
  if (const std::optional<JsonValue> cost = value.find("cost")) pose.cost = cost->number(-kAny, kAny);
  const std::optional<JsonValue> mm = value.find("uncertainty_mm");
  const std::optional<JsonValue> turn = value.find("uncertainty_degrees");
  if (mm && turn) pose.uncertainty = PoseError{mm->number(0, kAny), turn->number(0, kAny)};
  return pose;
}

}  // namespace

TrackRecord record_of(const Trial& trial, const TrackOptions& options, const TrackResult& result,
                      const gpu::Device& device) {
  return {.version = version(),
          .backend = std::string(gpu::name_of(device.info().backend)),
          .device = device.info().name,
          .total_seconds = result.setup_seconds + result.tracking_seconds,
          .setup_seconds = result.setup_seconds,
          .tracking_seconds = result.tracking_seconds,
          .stopped = result.stopped,
          .settings = settings_record(options, device),
          .bones = bone_names(trial),
          .poses = result.poses};
}

TrackRecord judge_tracks(gpu::Device& device, const Trial& trial, const Tracks& tracks, const Job& job) {
  const std::pair<int, int> range = posed_range(tracks);
  TrackOptions options{
      .first_frame = range.first, .last_frame = range.second, .start = tracks, .keep_keys = true};
  for (int bone = 0; bone < std::ssize(tracks); ++bone) {
    if (std::ranges::any_of(tracks[bone], [](const auto& pose) { return pose.has_value(); }))
      options.bones.push_back(bone);
  }
  TrackRecord record = record_of(trial, options, track(device, trial, options, job), device);
  std::erase_if(record.poses, [&](const PoseReport& pose) { return !tracks[pose.bone][pose.frame]; });
  record.settings.clear();
  return record;
}

std::string format_record(const TrackRecord& record) {
  const auto setting = [](const auto& entry) {
    return json_string(entry.first) + ": " + json_string(entry.second);
  };
  const auto range = [](const ReviewRange& r) {
    return fmt::format(R"({{"bone": {}, "first": {}, "last": {}, "reason": {}}})", r.bone, r.first, r.last,
                       json_string(r.flag));
  };
  return fmt::format(R"({{
  "version": {},
  "backend": {},
  "device": {},
  "seconds": {{"total": {:.6f}, "setup": {:.6f}, "tracking": {:.6f}}},
  "stopped": {},
  "settings": {{{}}},
  "bones": [{}],
  "review": [{}],
  "poses": [{}]
}}
)",
                     json_string(record.version), json_string(record.backend), json_string(record.device),
                     record.total_seconds, record.setup_seconds, record.tracking_seconds, record.stopped,
                     json_lines(record.settings, setting), json_lines(record.bones, json_string),
                     json_lines(ranges_to_review(record.poses), range),
                     json_lines(poses_json(record), std::identity()));
}

TrackRecord read_record(const std::filesystem::path& file) {
  const JsonDocument document(read_text(file, kMaxTableBytes));
  const JsonValue root = document.root();
  TrackRecord record{.version = root["version"].text(),
                     .backend = root["backend"].text(),
                     .device = root["device"].text(),
                     .total_seconds = root["seconds"]["total"].number(),
                     .setup_seconds = root["seconds"]["setup"].number(),
                     .tracking_seconds = root["seconds"]["tracking"].number(),
                     .stopped = root["stopped"].boolean()};
  for (const std::string& key : root["settings"].keys()) record.settings[key] = root["settings"][key].text();
  for (const JsonValue& bone : root["bones"].items(kMaxBones)) record.bones.push_back(bone.text());
  for (const JsonValue& pose : root["poses"].items(kMaxPoses))
    record.poses.push_back(parse_pose(pose, static_cast<int>(record.bones.size())));
  return record;
}

std::string frames_text(const ReviewRange& range) {
  return range.first == range.last ? fmt::format("frame {}", range.first)
                                   : fmt::format("frames {}:{}", range.first, range.last);
}

}  // namespace bonetrack
