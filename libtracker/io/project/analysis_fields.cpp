#include "libtracker/io/project/analysis_fields.h"

#include <algorithm>

#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/json_output.h"
#include "libtracker/io/project/source_fields.h"

namespace bonetrack {
namespace {

constexpr std::size_t kMostItems = 100'000;

std::vector<Vec3> parse_points(const JsonValue& list) {
  std::vector<Vec3> points;
  for (const JsonValue& item : list.items(kMostItems)) {
    const std::vector<double> place = item.numbers(3);
    points.push_back({place[0], place[1], place[2]});
  }
  if (points.empty()) list.fail("must hold a point");
  return points;
}

Json points_json(const std::vector<Vec3>& points) {
  Json list = Json::array();
  for (const Vec3& point : points) list.push_back({point.x, point.y, point.z});
  return list;
}

BodySide side_in(const JsonValue& object) {
  const std::optional<JsonValue> side = object.find("side");
  return side ? static_cast<BodySide>(parse_choice(*side, kBodySideNames)) : BodySide::kRight;
}

const char* name_of(BodySide side) {
  return kBodySideNames.at(static_cast<std::size_t>(side));
}

}  // namespace

Anatomy parse_anatomy(const JsonValue& object) {
  allow_only(object, {"guide", "side", "landmarks", "joints", "ligaments"});
  Anatomy anatomy{{.side = side_in(object)}};
  if (const auto guide = object.find("guide")) anatomy.axes.guide = guide->text();
  for (const JsonValue& landmark : list_in(object, "landmarks", kMostItems)) {
    allow_only(landmark, {"name", "points"});
    anatomy.axes.landmarks[landmark["name"].text()] = parse_points(landmark["points"]);
  }
  for (const JsonValue& joint : list_in(object, "joints", kMostItems)) {
    allow_only(joint, {"name", "role", "angles", "side"});
    const bool is_distal = parse_choice(joint["role"], std::array{"proximal", "distal"}) == 1;
    anatomy.joints.push_back(
        {joint["name"].text(), is_distal, is_distal ? joint["angles"].text() : "", side_in(joint)});
  }
  for (const JsonValue& ligament : list_in(object, "ligaments", kMostItems)) {
    allow_only(ligament, {"name", "role", "points", "rest_length_mm"});
    LigamentPart part{ligament["name"].text(),
                      static_cast<LigamentRole>(parse_choice(ligament["role"], kLigamentRoleNames))};
    if (part.role != LigamentRole::kWrapped) part.points = parse_points(ligament["points"]);
    if (const auto length = ligament.find("rest_length_mm")) part.rest_length_mm = length->number(1e-6);
    anatomy.ligaments.push_back(std::move(part));
  }
  return anatomy;
}

Json anatomy_json(const Anatomy& anatomy) {
  Json object = Json::object();
  if (!anatomy.axes.guide.empty()) object["guide"] = anatomy.axes.guide;
  if (anatomy.axes != AxesSource{}) object["side"] = name_of(anatomy.axes.side);
  for (const auto& [name, points] : anatomy.axes.landmarks)
    object["landmarks"].push_back({{"name", name}, {"points", points_json(points)}});
  for (const JointPart& part : anatomy.joints) {
    Json joint{{"name", part.joint}, {"role", part.is_distal ? "distal" : "proximal"}};
    if (part.is_distal) joint.update({{"angles", part.angles}, {"side", name_of(part.side)}});
    object["joints"].push_back(std::move(joint));
  }
  for (const LigamentPart& part : anatomy.ligaments) {
    Json ligament{{"name", part.ligament},
                  {"role", kLigamentRoleNames.at(static_cast<std::size_t>(part.role))}};
    if (part.role != LigamentRole::kWrapped) ligament["points"] = points_json(part.points);
    if (part.rest_length_mm) ligament["rest_length_mm"] = *part.rest_length_mm;
    object["ligaments"].push_back(std::move(ligament));
  }
  return object;
}

CaptureLink parse_capture_link(const JsonValue& object, const std::filesystem::path& owner, const Job& job) {
  allow_only(object, {"file", "offset_seconds", "offset_frame", "clock_ratio", "world_from_lab", "unit"});
  CaptureLink link{parse_path(object["file"], owner, job)};
  if (const auto offset = object.find("offset_seconds")) link.offset_s = offset->number();
  if (const auto frame = object.find("offset_frame"))
    link.offset_frame = frame->integer(-2 * kMaxFrames, 2 * kMaxFrames);
  if (const auto ratio = object.find("clock_ratio")) link.clock_ratio = ratio->number(0.5, 2);
  if (const auto matrix = object.find("world_from_lab")) link.world_from_lab = parse_pose(*matrix);
  if (const auto unit = object.find("unit")) link.unit = unit->text();
  return link;
}

Json capture_link_json(const CaptureLink& link, const std::filesystem::path& owner) {
  Json object{{"file", path_json(owner, link.file)},
              {"offset_seconds", link.offset_s},
              {"offset_frame", link.offset_frame},
              {"clock_ratio", link.clock_ratio},
              {"world_from_lab", matrix_from_pose(link.world_from_lab, true)}};
  if (!link.unit.empty()) object["unit"] = link.unit;
  return object;
}

Events parse_events(const JsonValue& list) {
  Events events;
  for (const JsonValue& event : list.items(kMostItems)) {
    allow_only(event, {"name", "frames"});
    std::vector<double>& frames = events[event["name"].text()];
    for (const JsonValue& frame : event["frames"].items(kMaxFrames)) frames.push_back(frame.number());
    std::ranges::sort(frames);
  }
  return events;
}

Json events_json(const Events& events) {
  Json list = Json::array();
  for (const auto& [name, frames] : events) list.push_back({{"name", name}, {"frames", frames}});
  return list;
}

}  // namespace bonetrack
