#include "libtracker/io/project/source_fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/json_output.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/analysis_fields.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/filter_schema.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

template <class Enum>
Enum choice(const JsonValue& value, std::span<const char* const> names) {
  return static_cast<Enum>(parse_choice(value, names));
}

std::vector<Filter> parse_chain(const JsonValue& filters, std::string_view key) {
  std::vector<Filter> chain;
  for (const JsonValue& item : list_in(filters, key, kMaxFilters)) {
    std::optional<Filter> filter = filter_named(item["type"].text());
    if (!filter) item["type"].fail("must be sobel, contrast, gaussian or sharpen");
    std::vector<std::string_view> known{"type"};
    for (const FilterParameter& parameter : filter_parameters(*filter)) {
      known.push_back(parameter.name);
      if (const auto value = item.find(parameter.name))
        *parameter.value = value->number(parameter.least, parameter.greatest);
    }
    allow_only(item, known);
    chain.push_back(*filter);
  }
  return chain;
}

FilterSettings parse_filter_settings(const JsonValue& object) {
  allow_only(object, {"radiograph", "drr", "step_mm", "intensity", "cutoff"});
  FilterSettings settings{.radiograph_filters = parse_chain(object, "radiograph"),
                          .drr_filters = parse_chain(object, "drr")};
  if (const auto step = object.find("step_mm")) settings.ray_caster.step_mm = step->number(0.005, 1e4);
  if (const auto intensity = object.find("intensity"))
    settings.ray_caster.intensity = intensity->number(0.005, 1e11);
  if (const auto cutoff = object.find("cutoff")) settings.ray_caster.cutoff = cutoff->number(0, 1);
  return settings;
}

void read_file_settings(const JsonValue& object, BoneSource& bone) {
  if (const auto series = object.find("series")) bone.series = series->text();
  if (const auto unit = object.find("mesh_unit")) {
    if (unit->text() == "cm") bone.mesh_unit = LengthUnit::kCentimetre;
    if (unit->text() == "m") bone.mesh_unit = LengthUnit::kMetre;
    if (unit->text() != symbol_of(bone.mesh_unit)) unit->fail("must be mm, cm or m");
  }
  if (const auto legacy = object.find("legacy_placement")) bone.legacy_placement = legacy->boolean();
  if (const auto material = object.find("material"))
    bone.material = choice<Material>(*material, kMaterialNames);
  if (const auto background = object.find("background")) bone.background = background->integer(0, 65535);
}

Json chain_json(std::vector<Filter> chain) {
  Json items = Json::array();
  for (Filter& filter : chain) {
    Json& item = items.emplace_back(Json{{"type", lower_case(filter_name(filter))}});
    for (const FilterParameter& parameter : filter_parameters(filter))
      item[std::string(parameter.name)] = *parameter.value;
  }
  return items;
}

}  // namespace

void allow_only(const JsonValue& object, const std::vector<std::string_view>& known) {
  for (const std::string& key : object.keys()) {
    if (std::ranges::find(known, lower_case(key)) != known.end()) continue;
    object.fail(
        fmt::format("has the unknown field {}; its fields are {}", excerpt(key), fmt::join(known, ", ")));
  }
}

std::vector<JsonValue> list_in(const JsonValue& object, std::string_view key, std::size_t limit) {
  const std::optional<JsonValue> list = object.find(key);
  return list ? list->items(limit) : std::vector<JsonValue>();
}

int parse_choice(const JsonValue& value, std::span<const char* const> names) {
  const auto found = std::find(names.begin(), names.end(), value.text());
  if (found == names.end()) value.fail(fmt::format("must be one of {}", fmt::join(names, ", ")));
  return static_cast<int>(found - names.begin());
}

Pose parse_pose(const JsonValue& matrix) {
  const std::optional<Pose> pose = pose_from_matrix(matrix.numbers(16), true);
  if (!pose) matrix.fail("must be a rotation and a translation, as a 4 x 4 matrix by rows");
  return *pose;
}

double parse_version(const JsonValue& root, std::string_view kind, int newest, const fs::path& file) {
  const std::string format = fmt::format("bonetrack-{}", kind);
  if (root["format"].text() != format) root["format"].fail(fmt::format("must be \"{}\"", format));
  const double version = root["version"].number(1);
  if (version <= newest) return version;
  throw InputError(file, fmt::format("the {} has version {}, and this Bonetrack reads up to version {}; "
                                     "install a newer Bonetrack",
                                     kind, version, newest));
}

fs::path parse_path(const JsonValue& value, const fs::path& owner, const Job& job) {
  if (value.text().empty() || value.text().find('\0') != std::string::npos) value.fail("must be a path");
  return locate(owner, value.text(), job);
}

std::optional<double> parse_frame_rate(const JsonValue& object) {
  const std::optional<JsonValue> rate = object.find("frames_per_second");
  return rate ? std::optional(rate->number(1e-3, 1e7)) : std::nullopt;
}

Pairing parse_pairing(const JsonValue& object) {
  const std::optional<JsonValue> pairing = object.find("pairing");
  return pairing ? choice<Pairing>(*pairing, kPairingNames) : Pairing::kAuto;
}

CameraSource parse_camera(const JsonValue& object, const fs::path& owner, const Job& job, bool with_video) {
  const auto path = [&](const JsonValue& value) { return parse_path(value, owner, job); };
  std::vector<std::string_view> known{"calibration",  "calibration_unit", "frame_offset", "mirror",
                                      "lookup_table", "apply_lens",       "distorted",    "name_dash",
                                      "filters",      "flip_vertical",    "invert",       "move"};
  if (with_video) known.emplace_back("video");
  allow_only(object, known);
  CameraSource camera{.calibration = path(object["calibration"])};
  if (with_video) camera.video = path(object["video"]);
  if (const auto unit = object.find("calibration_unit")) {
    if (unit->text() != "mm" && unit->text() != "cm") unit->fail("must be mm or cm");
    if (unit->text() == "cm") camera.calibration_unit = LengthUnit::kCentimetre;
  }
  if (const auto offset = object.find("frame_offset"))
    camera.frame_offset = offset->number(-kMaxFrames, kMaxFrames);
  if (const auto mirror = object.find("mirror")) camera.mirror = mirror->boolean();
  if (const auto flip = object.find("flip_vertical")) camera.flip_vertical = flip->boolean();
  if (const auto invert = object.find("invert")) camera.invert = invert->boolean();
  if (const auto move = object.find("move")) std::ranges::copy(move->numbers(6), camera.move.begin());
  if (const auto table = object.find("lookup_table")) camera.lookup_table = path(*table);
  if (const auto lens = object.find("apply_lens")) camera.apply_lens = lens->boolean();
  if (const auto distorted = object.find("distorted")) camera.distorted = distorted->boolean();
  if (const auto dash = object.find("name_dash")) camera.name_dash = choice<NameDash>(*dash, kNameDashNames);
  if (const auto filters = object.find("filters")) camera.filters = parse_filter_settings(*filters);
  return camera;
}

BoneSource parse_bone_source(const JsonValue& object, const fs::path& owner, const Job& job) {
  const auto path = [&](const JsonValue& value) { return parse_path(value, owner, job); };
  allow_only(object, {"name",
                      "file",
                      "voxel_size",
                      "flip",
                      "label",
                      "surface",
                      "pivot",
                      "colour",
                      "shown",
                      "locked",
                      "tracked",
                      "series",
                      "mesh_unit",
                      "legacy_placement",
                      "material",
                      "background",
                      "group",
                      "arrangement",
                      "coordinate_system",
                      "anatomy"});
  BoneSource bone{.file = path(object["file"])};
  const std::optional<JsonValue> name = object.find("name");
  bone.name = name ? name->text() : default_bone_name(bone.file);
  if (const auto size = object.find("voxel_size")) {
    const std::vector<double> edges = size->numbers(3, kMinVoxelSize, kMaxVoxelSize);
    bone.voxel_size = Vec3{edges[0], edges[1], edges[2]};
  }
  if (const auto flip = object.find("flip")) {
    const std::vector<JsonValue> axes = flip->items(3);
    if (axes.size() != 3) flip->fail("must be a list of three times true or false");
    std::ranges::transform(axes, bone.flip.begin(), &JsonValue::boolean);
  }
  if (const auto label = object.find("label")) {
    allow_only(*label, {"file", "value", "layer", "stamp"});
    const std::optional<JsonValue> layer = label->find("layer");
    bone.label = {path((*label)["file"]), (*label)["value"].integer(1, 65535),
                  layer ? layer->integer(0, kMaxBones - 1) : 0};
    if (const auto stamp = label->find("stamp")) bone.label->stamp = stamp->text();
  }
  if (const auto surface = object.find("surface")) bone.surface = path(*surface);
  if (const auto pivot = object.find("pivot")) bone.pivot = parse_pose(*pivot);
  if (const auto colour = object.find("colour"))
    std::ranges::copy(colour->numbers(3, 0, 1), bone.colour.emplace().begin());
  if (const auto shown = object.find("shown")) bone.shown = shown->boolean();
  if (const auto locked = object.find("locked")) bone.locked = locked->boolean();
  if (const auto tracked = object.find("tracked")) bone.tracked = tracked->boolean();
  if (const auto group = object.find("group")) bone.group = group->text();
  if (const auto arrangement = object.find("arrangement")) bone.arrangement = parse_pose(*arrangement);
  if (const auto system = object.find("coordinate_system")) bone.coordinate_system = parse_pose(*system);
  if (const auto anatomy = object.find("anatomy")) bone.anatomy = parse_anatomy(*anatomy);
  read_file_settings(object, bone);
  return bone;
}

Json path_json(const fs::path& owner, const fs::path& path) {
  Json relative = relative_to(owner, path);
  if (Json::parse(json_line(relative)) != relative)
    throw InputError(path, "its name is not in UTF-8, so a project cannot hold it; rename it");
  return relative;
}

Json offset_json(double frames) {
  return frames == whole_frames(frames) ? Json(whole_frames(frames)) : Json(frames);
}

void put_timing(Json& object, std::optional<double> frame_rate, Pairing pairing) {
  if (frame_rate) object["frames_per_second"] = *frame_rate;
  if (pairing != Pairing::kAuto) object["pairing"] = kPairingNames.at(static_cast<std::size_t>(pairing));
}

Json camera_json(const CameraSource& camera, const fs::path& file, bool with_video) {
  Json object{{"calibration", path_json(file, camera.calibration)},
              {"calibration_unit", camera.calibration_unit == LengthUnit::kCentimetre ? "cm" : "mm"}};
  if (with_video) object["video"] = path_json(file, camera.video);
  object["frame_offset"] = offset_json(camera.frame_offset);
  object["mirror"] = camera.mirror;
  object["apply_lens"] = camera.apply_lens;
  if (camera.flip_vertical) object["flip_vertical"] = true;
  if (camera.invert) object["invert"] = *camera.invert;
  if (camera.move != std::array<double, 6>{}) object["move"] = camera.move;
  if (camera.distorted) object["distorted"] = true;
  if (camera.name_dash != NameDash::kAuto)
    object["name_dash"] = kNameDashNames.at(static_cast<std::size_t>(camera.name_dash));
  if (!camera.lookup_table.empty()) object["lookup_table"] = path_json(file, camera.lookup_table);
  const RayCaster& caster = camera.filters.ray_caster;
  object["filters"] = {{"radiograph", chain_json(camera.filters.radiograph_filters)},
                       {"drr", chain_json(camera.filters.drr_filters)},
                       {"step_mm", caster.step_mm},
                       {"intensity", caster.intensity},
                       {"cutoff", caster.cutoff}};
  return object;
}

Json bone_json(const BoneSource& bone, const fs::path& file) {
  Json object{{"name", bone.name}, {"file", path_json(file, bone.file)}};
  if (const auto& size = bone.voxel_size) object["voxel_size"] = {size->x, size->y, size->z};
  if (bone.flip != std::array<bool, 3>{}) object["flip"] = bone.flip;
  if (const auto& label = bone.label)
    object["label"] = {
        {"file", path_json(file, label->file)}, {"value", label->value}, {"layer", label->layer}};
  if (bone.label && !bone.label->stamp.empty()) object["label"]["stamp"] = bone.label->stamp;
  if (!bone.surface.empty()) object["surface"] = path_json(file, bone.surface);
  if (bone.pivot) object["pivot"] = matrix_from_pose(*bone.pivot, true);
  if (bone.colour) object["colour"] = *bone.colour;
  if (!bone.shown) object["shown"] = false;
  if (bone.locked) object["locked"] = true;
  if (!bone.tracked) object["tracked"] = false;
  if (!bone.series.empty()) object["series"] = bone.series;
  if (bone.mesh_unit != LengthUnit::kMillimetre) object["mesh_unit"] = symbol_of(bone.mesh_unit);
  if (bone.legacy_placement) object["legacy_placement"] = true;
  if (bone.material) object["material"] = kMaterialNames.at(static_cast<std::size_t>(*bone.material));
  if (bone.background != 0) object["background"] = bone.background;
  if (!bone.group.empty()) object["group"] = bone.group;
  if (bone.arrangement) object["arrangement"] = matrix_from_pose(*bone.arrangement, true);
  if (bone.coordinate_system) object["coordinate_system"] = matrix_from_pose(*bone.coordinate_system, true);
  if (bone.anatomy != Anatomy{}) object["anatomy"] = anatomy_json(bone.anatomy);
  return object;
}

}  // namespace bonetrack
