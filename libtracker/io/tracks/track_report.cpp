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
    if (record.cameras.size() == 1) {
      const std::optional<RayError>& ray = pose.ray_uncertainty;
      item["uncertainty_across_mm"] = rounded(ray ? std::optional(ray->across_mm) : std::nullopt);
      item["uncertainty_along_mm"] = rounded(ray ? std::optional(ray->along_mm) : std::nullopt);
    }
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

Json index_json(std::optional<int> index) {
  return index ? Json(*index) : Json();
}

Json findings_json(const std::vector<Finding>& findings) {
  Json items = Json::array();
  for (const Finding& finding : findings) {
    items.push_back({{"cause", finding.cause},
                     {"camera", index_json(finding.camera)},
                     {"bone", index_json(finding.bone)},
                     {"remedy", finding.remedy},
                     {"seen", finding.seen}});
  }
  return items;
}

Finding parse_finding(const JsonValue& object) {
  Finding finding{
      .cause = object["cause"].text(), .seen = object["seen"].text(), .remedy = object["remedy"].text()};
  if (const auto camera = object.find("camera")) finding.camera = camera->integer(0, kMaxCameras - 1);
  if (const auto bone = object.find("bone")) finding.bone = bone->integer(0, kMaxBones - 1);
  return finding;
}

}  // namespace

CameraReport parse_camera_report(const JsonValue& object) {
  CameraReport report;
  if (const auto offset = object.find("time_offset_frames")) report.time_offset_frames = offset->number();
  if (const auto uncertainty = object.find("time_offset_uncertainty_frames"))
    report.time_offset_uncertainty_frames = uncertainty->number(0, std::numeric_limits<double>::max());
  if (const auto pixels = object.find("correction_pixels")) report.correction_pixels = pixels->number(0);
  return report;
}

std::string format_findings(const std::vector<Finding>& findings) {
  return format_json({{"findings", findings_json(findings)}});
}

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
  root["cameras"] = Json::array();
  for (const CameraReport& camera : record.cameras) {
    root["cameras"].push_back(
        {{"time_offset_frames", rounded(camera.time_offset_frames)},
         {"time_offset_uncertainty_frames", rounded(camera.time_offset_uncertainty_frames)},
         {"correction_pixels", rounded(camera.correction_pixels)}});
  }
  root["findings"] = findings_json(record.findings);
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
  // Reports of version 0.1 have neither.
  if (const auto cameras = root.find("cameras")) {
    for (const JsonValue& camera : cameras->items(kMaxCameras))
      record.cameras.push_back(parse_camera_report(camera));
  }
  if (const auto findings = root.find("findings")) {
    for (const JsonValue& finding : findings->items(kMaxPoses))
      record.findings.push_back(parse_finding(finding));
  }
  return record;
}

}  // namespace bonetrack
