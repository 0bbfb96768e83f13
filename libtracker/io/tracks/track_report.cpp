#include "libtracker/io/tracks/track_report.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "libtracker/io/input/json.h"
#include "libtracker/io/input/json_output.h"

namespace bonetrack {
namespace {

/// With no more digits than mean something.
Json rounded(std::optional<double> value) {
  return value && std::isfinite(*value) ? Json::parse(fmt::format("{:.6g}", *value)) : Json();
}

/// The members NAME_mm and NAME_degrees.
void add_error(Json& object, const std::string& name, const std::optional<PoseError>& error) {
  object[name + "_mm"] = rounded(error ? std::optional(error->mm) : std::nullopt);
  object[name + "_degrees"] = rounded(error ? std::optional(error->degrees) : std::nullopt);
}

Json poses_json(const TrackRecord& record) {
  Json items = Json::array();
  for (const PoseReport& pose : record.poses) {
    Json item{{"frame", pose.frame}, {"bone", pose.bone}, {"cost", rounded(pose.quality.cost)}};
    add_error(item, "uncertainty", pose.quality.uncertainty);
    item["in_view"] = std::round(1000 * pose.share_in_view) / 1000;
    item["suspect"] = pose.suspect();
    item["reason"] = pose.quality.flag;
    if (!record.errors.empty()) add_error(item, "error", record.errors.at(items.size()));
    items.push_back(std::move(item));
  }
  return items;
}

PoseReport parse_pose(const JsonValue& value, int bone_count) {
  constexpr double kAny = std::numeric_limits<double>::max();
  PoseReport pose{.frame = value["frame"].integer(0, kMaxFrames),
                  .bone = value["bone"].integer(0, bone_count - 1),
                  .quality = {.flag = value["reason"].text()},
                  .share_in_view = value["in_view"].number()};
  if (const std::optional<JsonValue> cost = value.find("cost")) pose.quality.cost = cost->number(-kAny, kAny);
  const std::optional<JsonValue> mm = value.find("uncertainty_mm");
  const std::optional<JsonValue> angle = value.find("uncertainty_degrees");
  if (mm && angle) pose.quality.uncertainty = PoseError{mm->number(0, kAny), angle->number(0, kAny)};
  return pose;
}

}  // namespace

std::string format_record(const TrackRecord& record) {
  Json root{{"version", record.version},
            {"backend", record.backend},
            {"device", record.device},
            {"seconds",
             {{"total", record.total_seconds},
              {"setup", record.setup_seconds},
              {"tracking", record.tracking_seconds}}},
            {"stopped", record.stopped},
            {"settings", record.settings},
            {"bones", record.bones},
            {"review", Json::array()}};
  for (const ReviewRange& range : ranges_to_review(record.poses))
    root["review"].push_back(
        {{"bone", range.bone}, {"first", range.first}, {"last", range.last}, {"reason", range.flag}});
  root["poses"] = poses_json(record);
  return format_json(root);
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

}  // namespace bonetrack
