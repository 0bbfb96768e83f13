// Written directly: a glTF library would need these same tables filled, and be one more for a compute node.
#include "libtracker/io/export/gltf.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "libtracker/base/error.h"
#include "libtracker/base/version.h"
#include "libtracker/geometry/rotations.h"
#include "libtracker/io/export/data_address.h"
#include "libtracker/io/input/json_output.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/scene/colour.h"

namespace bonetrack {
namespace {

constexpr double kMetresInMillimetre = 1e-3;

/// What an accessor's data is for, by the numbers that glTF gives them.
enum class Use : std::uint16_t { kAnimation = 0, kVertices = 34962, kIndices = 34963 };

struct Document {
  std::string bytes{};
  std::vector<Json> views{}, accessors{}, materials{}, meshes{}, nodes{}, samplers{}, channels{};
};

int add(std::vector<Json>& list, Json item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

void append_word(std::string& bytes, std::size_t word) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

void append(std::vector<double>& values, const Vec3& v) {
  values.insert(values.end(), {v.x, v.y, v.z});
}

int add_accessor(Document& document, const std::vector<double>& values, std::size_t width, Use use) {
  const int view =
      add(document.views,
          {{"buffer", 0}, {"byteOffset", document.bytes.size()}, {"byteLength", 4 * values.size()}});
  if (use != Use::kAnimation) document.views.back()["target"] = static_cast<int>(use);
  const bool whole = use == Use::kIndices;
  std::vector<double> least(width, HUGE_VAL);
  std::vector<double> greatest(width, -HUGE_VAL);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto single = static_cast<float>(values[i]);
    append_word(document.bytes,
                whole ? static_cast<std::uint32_t>(values[i]) : std::bit_cast<std::uint32_t>(single));
    least[i % width] = std::min(least[i % width], whole ? values[i] : single);
    greatest[i % width] = std::max(greatest[i % width], whole ? values[i] : single);
  }
  const auto bounds = [&](const std::vector<double>& numbers) {
    return whole ? Json(std::vector<std::uint32_t>(numbers.begin(), numbers.end())) : Json(numbers);
  };
  return add(document.accessors, {{"bufferView", view},
                                  {"componentType", whole ? 5125 : 5126},
                                  {"count", values.size() / width},
                                  {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)},
                                  {"min", bounds(least)},
                                  {"max", bounds(greatest)}});
}

int add_mesh(Document& document, const Bone& bone, const Colour& colour) {
  const std::shared_ptr<const Mesh> mesh = surface_of(bone);
  const std::vector<Vec3>& vertices = mesh->vertices;
  std::vector<Vec3> sums(vertices.size());
  std::vector<double> indices;
  for (const std::array<int, 3>& t : mesh->triangles) {
    const Vec3 normal = cross(vertices[t[1]] - vertices[t[0]], vertices[t[2]] - vertices[t[0]]);
    for (const int corner : t) sums[corner] += normal;
    indices.insert(indices.end(), t.begin(), t.end());
  }
  std::vector<double> positions;
  std::vector<double> normals;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    append(positions, kMetresInMillimetre * vertices[i]);
    append(normals, norm(sums[i]) > 0 ? normalized(sums[i]) : Vec3{0, 0, 1});
  }
  const Json finish{{"baseColorFactor", {colour[0], colour[1], colour[2], 1}}, {"metallicFactor", 0}};
  const Json attributes{{"POSITION", add_accessor(document, positions, 3, Use::kVertices)},
                        {"NORMAL", add_accessor(document, normals, 3, Use::kVertices)}};
  const Json primitive{
      {"attributes", attributes},
      {"indices", add_accessor(document, indices, 1, Use::kIndices)},
      {"material", add(document.materials, {{"doubleSided", true}, {"pbrMetallicRoughness", finish}})}};
  return add(document.meshes, {{"name", bone.name}, {"primitives", Json::array({primitive})}});
}

struct Keys {
  std::vector<double> times{};
  std::vector<double> values{};
};

void add_channel(Document& document, int node, std::string_view path, const Keys& keys) {
  const int input = add_accessor(document, keys.times, 1, Use::kAnimation);
  const int output =
      add_accessor(document, keys.values, keys.values.size() / keys.times.size(), Use::kAnimation);
  const int sampler =
      add(document.samplers,
          {{"input", input}, {"output", output}, {"interpolation", path == "scale" ? "STEP" : "LINEAR"}});
  add(document.channels, {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
}

void add_bone(Document& document, const Bone& bone, const Colour& colour, const Track& track, double rate) {
  Keys translations;
  Keys rotations;
  Keys scales;
  Quaternion rotation{};
  for (int frame = 0; frame < std::ssize(track); ++frame) {
    const std::optional<Pose>& pose = track[frame];
    if (frame == 0 || pose.has_value() != track[frame - 1].has_value()) {
      scales.times.push_back(frame / rate);
      append(scales.values, pose ? Vec3{1, 1, 1} : Vec3{});
    }
    if (!pose) continue;
    translations.times.push_back(frame / rate);
    append(translations.values, kMetresInMillimetre * pose->translation);
    rotation = quaternion_near(pose->rotation, rotation);
    rotations.values.insert(rotations.values.end(), rotation.begin(), rotation.end());
  }
  if (translations.times.empty()) return;
  rotations.times = translations.times;
  const int node =
      add(document.nodes,
          {{"name", bone.name},
           {"mesh", add_mesh(document, bone, colour)},
           {"translation", std::vector(translations.values.begin(), translations.values.begin() + 3)},
           {"rotation", std::vector(rotations.values.begin(), rotations.values.begin() + 4)}});
  add_channel(document, node, "translation", translations);
  add_channel(document, node, "rotation", rotations);
  if (scales.times.size() > 1) add_channel(document, node, "scale", scales);
}

Json json_of(const Document& document, bool binary) {
  std::vector<int> roots(document.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  const Json scene{{"nodes", roots}};
  const Json animation{{"name", "track"}, {"samplers", document.samplers}, {"channels", document.channels}};
  Json buffer{{"byteLength", document.bytes.size()}};
  if (!binary) buffer["uri"] = data_address("application/octet-stream", document.bytes);
  return {{"asset", {{"version", "2.0"}, {"generator", fmt::format("Bonetrack {}", version())}}},
          {"scene", 0},
          {"scenes", Json::array({scene})},
          {"nodes", document.nodes},
          {"meshes", document.meshes},
          {"materials", document.materials},
          {"animations", Json::array({animation})},
          {"accessors", document.accessors},
          {"bufferViews", document.views},
          {"buffers", Json::array({std::move(buffer)})}};
}

}  // namespace

std::string format_gltf(std::span<const Bone> bones, const Tracks& tracks, double frame_rate, bool binary) {
  Document document;
  for (int bone = 0; bone < std::ssize(bones); ++bone)
    add_bone(document, bones[bone], bone_colour(bone), tracks.at(bone), frame_rate);
  if (document.nodes.empty()) throw InputError("there is no pose to export");
  std::string json = json_line(json_of(document, binary));
  if (!binary) return json;
  json.append((4 - json.size() % 4) % 4, ' ');
  std::string file = "glTF";
  for (const std::size_t word : {std::size_t{2}, 28 + json.size() + document.bytes.size(), json.size()})
    append_word(file, word);
  file += "JSON" + json;
  append_word(file, document.bytes.size());
  return file.append("BIN\0", 4).append(document.bytes);
}

}  // namespace bonetrack
