// Written directly: a glTF library would need these same tables filled, and be one more for a compute node.
#include "libtracker/io/export/gltf.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "libtracker/base/error.h"
#include "libtracker/base/version.h"
#include "libtracker/geometry/rotations.h"
#include "libtracker/io/export/data_address.h"
#include "libtracker/io/input/json.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/scene/colour.h"

namespace bonetrack {
namespace {

constexpr double kMetresInMillimetre = 1e-3;

/// What an accessor's data is for, by the numbers that glTF gives them.
enum class Use : std::uint16_t { kAnimation = 0, kVertices = 34962, kIndices = 34963 };

/// Each list holds the JSON of its items.
struct Document {
  std::string bytes{};
  std::vector<std::string> views{}, accessors{}, materials{}, meshes{}, nodes{}, samplers{}, channels{};
};

int add(std::vector<std::string>& list, std::string item) {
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
          fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", document.bytes.size(),
                      4 * values.size(),
                      use == Use::kAnimation ? "" : fmt::format(R"(,"target":{})", static_cast<int>(use))));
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
  return add(
      document.accessors,
      fmt::format(R"({{"bufferView":{},"componentType":{},"count":{},"type":"{}","min":[{}],"max":[{}]}})",
                  view, whole ? 5125 : 5126, values.size() / width,
                  width == 1 ? "SCALAR" : fmt::format("VEC{}", width), fmt::join(least, ","),
                  fmt::join(greatest, ",")));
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
  const int material = add(
      document.materials,
      fmt::format(
          R"({{"doubleSided":true,"pbrMetallicRoughness":{{"baseColorFactor":[{},1],"metallicFactor":0}}}})",
          fmt::join(colour, ",")));
  const std::array parts{add_accessor(document, positions, 3, Use::kVertices),
                         add_accessor(document, normals, 3, Use::kVertices),
                         add_accessor(document, indices, 1, Use::kIndices)};
  return add(
      document.meshes,
      fmt::format(
          R"({{"name":{},"primitives":[{{"attributes":{{"POSITION":{},"NORMAL":{}}},"indices":{},"material":{}}}]}})",
          json_string(bone.name), parts[0], parts[1], parts[2], material));
}

struct Keys {
  std::vector<double> times{};
  std::vector<double> values{};
};

void add_channel(Document& document, int node, std::string_view path, const Keys& keys) {
  const int input = add_accessor(document, keys.times, 1, Use::kAnimation);
  const int output =
      add_accessor(document, keys.values, keys.values.size() / keys.times.size(), Use::kAnimation);
  const int sampler = add(document.samplers, fmt::format(R"({{"input":{},"output":{},"interpolation":"{}"}})",
                                                         input, output, path == "scale" ? "STEP" : "LINEAR"));
  add(document.channels,
      fmt::format(R"({{"sampler":{},"target":{{"node":{},"path":"{}"}}}})", sampler, node, path));
}

void add_bone(Document& document, const Bone& bone, const Colour& colour, const Track& track, double rate) {
  Keys shifts;
  Keys turns;
  Keys scales;
  Quaternion turn{};
  for (int frame = 0; frame < std::ssize(track); ++frame) {
    const std::optional<Pose>& pose = track[frame];
    if (frame == 0 || pose.has_value() != track[frame - 1].has_value()) {
      scales.times.push_back(frame / rate);
      append(scales.values, pose ? Vec3{1, 1, 1} : Vec3{});
    }
    if (!pose) continue;
    shifts.times.push_back(frame / rate);
    append(shifts.values, kMetresInMillimetre * pose->translation);
    turn = quaternion_near(pose->rotation, turn);
    turns.values.insert(turns.values.end(), turn.begin(), turn.end());
  }
  if (shifts.times.empty()) return;
  turns.times = shifts.times;
  const int node =
      add(document.nodes, fmt::format(R"({{"name":{},"mesh":{},"translation":[{}],"rotation":[{}]}})",
                                      json_string(bone.name), add_mesh(document, bone, colour),
                                      fmt::join(shifts.values.begin(), shifts.values.begin() + 3, ","),
                                      fmt::join(turns.values.begin(), turns.values.begin() + 4, ",")));
  add_channel(document, node, "translation", shifts);
  add_channel(document, node, "rotation", turns);
  if (scales.times.size() > 1) add_channel(document, node, "scale", scales);
}

std::string json_of(const Document& d, bool binary) {
  std::vector<std::string> roots;
  while (roots.size() < d.nodes.size()) roots.push_back(std::to_string(roots.size()));
  const auto list = [](const std::vector<std::string>& items) {
    return fmt::format("[{}]", fmt::join(items, ","));
  };
  return fmt::format(
      R"({{"asset":{{"version":"2.0","generator":"Bonetrack {}"}},"scene":0,"scenes":[{{"nodes":{}}}],"nodes":{},)"
      R"("meshes":{},"materials":{},"animations":[{{"name":"track","samplers":{},"channels":{}}}],"accessors":{},)"
      R"("bufferViews":{},"buffers":[{{"byteLength":{}{}}}]}})",
      version(), list(roots), list(d.nodes), list(d.meshes), list(d.materials), list(d.samplers),
      list(d.channels), list(d.accessors), list(d.views), d.bytes.size(),
      binary ? "" : R"(,"uri":")" + data_address("application/octet-stream", d.bytes) + '"');
}

}  // namespace

std::string format_gltf(std::span<const Bone> bones, const Tracks& tracks, double frame_rate, bool binary) {
  Document document;
  for (int bone = 0; bone < std::ssize(bones); ++bone)
    add_bone(document, bones[bone], bone_colour(bone), tracks.at(bone), frame_rate);
  if (document.nodes.empty()) throw InputError("there is no pose to export");
  std::string json = json_of(document, binary);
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
