#include "libtracker/analysis/contact.h"

#include <algorithm>
#include <map>

#include "libtracker/mesh/bounding_box.h"
#include "libtracker/mesh/orient.h"
#include "libtracker/mesh/subdivide.h"
#include "libtracker/mesh/vertex_sets.h"

namespace bonetrack {
namespace {

/// By how much the least distance may be too great.
constexpr double kSlackMm = 0.005;

double size_of(const Mesh& mesh) {
  BoundingBox box;
  for (const Vec3& vertex : mesh.vertices) box.include(vertex);
  return norm(box.high - box.low);
}

SignedDistance facing(Mesh other, const Mesh& mapped, const Track& mapped_from_other, double reach_mm) {
  constexpr std::size_t kFrames = 16;
  constexpr std::size_t kPoints = 2000;
  SignedDistance distance(other);
  if (distance.open_edges() == 0) return distance;
  std::vector<Pose> poses;
  for (const std::optional<Pose>& pose : mapped_from_other) {
    if (pose) poses.push_back(inverse(*pose));
  }
  int outside = 0;
  int hint = 0;
  for (std::size_t frame = 0; frame < poses.size(); frame += 1 + poses.size() / kFrames) {
    for (std::size_t point = 0; point < mapped.vertices.size();
         point += 1 + mapped.vertices.size() / kPoints) {
      const auto nearest = distance.nearest(poses[frame] * mapped.vertices[point], reach_mm, hint);
      if (nearest && !nearest->on_rim) outside += nearest->distance < 0 ? -1 : 1;
    }
  }
  if (outside >= 0) return distance;
  for (std::array<int, 3>& triangle : other.triangles) std::swap(triangle[1], triangle[2]);
  return SignedDistance(other);
}

/// Over a surface: the area, a weight, and the weight times the place.
struct Integrals {
  double area = 0;
  double weight = 0;
  Vec3 moment{};

  /// The weight is linear between the corners.
  void add(const Triangle& corners, const Vec3& weights, double sign) {
    const double size = sign * norm(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
    const double sum = weights.x + weights.y + weights.z;
    area += size;
    weight += size * sum / 3;
    for (int corner = 0; corner < 3; ++corner)
      moment += size * (sum + weights[corner]) / 12 * corners[corner];
  }

  /// Only where that weight is positive.
  void add_positive(const Triangle& corners, const Vec3& weights) {
    const int positive = (weights.x > 0 ? 1 : 0) + (weights.y > 0 ? 1 : 0) + (weights.z > 0 ? 1 : 0);
    if (positive >= 2) add(corners, weights, 1);
    if (positive == 0 || positive == 3) return;
    int lone = 0;
    while ((weights[lone] > 0) != (positive == 1)) ++lone;
    const auto crossing = [&](int other) {
      return corners[lone] +
             weights[lone] / (weights[lone] - weights[other]) * (corners[other] - corners[lone]);
    };
    add({corners[lone], crossing((lone + 1) % 3), crossing((lone + 2) % 3)}, {weights[lone], 0, 0},
        positive == 1 ? 1 : -1);
  }
};

}  // namespace

Contact::Contact(const Mesh& mapped, const Mesh& other, const Track& mapped_from_other,
                 const ContactOptions& options)
    : longest_edge_mm_(std::max(std::min(size_of(mapped), size_of(other)) / 40, size_of(mapped) / 200)),
      surface_(subdivided(outer_surface(mapped), longest_edge_mm_)),
      other_(facing(outer_surface(other), surface_, mapped_from_other, options.reach_mm)),
      between_(mapped, other_.tree()),
      threshold_mm_(options.threshold_mm),
      // A triangle that the border of the contact or of its colours crosses needs all its corners.
      reach_mm_(1.001 * std::max(options.reach_mm, options.greatest_shown_mm() + longest_edge_mm_)) {}

std::vector<float> Contact::distances(const Pose& mapped_from_other) const {
  const Pose other_from_mapped = inverse(mapped_from_other);
  std::vector<float> map(surface_.vertices.size(), std::nanf(""));
  int hint = 0;
  // A point that is further inside than the reach has a neighbour that is nearly so, unless all are.
  bool may_be_deep = other_.nearest(other_from_mapped * surface_.vertices.front(), hint).distance < 0;
  for (std::size_t point = 0; point < map.size(); ++point) {
    const auto nearest = other_.nearest(other_from_mapped * surface_.vertices[point], reach_mm_, hint);
    if (!nearest) continue;
    map[point] = static_cast<float>(nearest->distance);
    may_be_deep = may_be_deep || nearest->distance < longest_edge_mm_ - reach_mm_;
  }
  for (std::size_t point = 0; may_be_deep && point < map.size(); ++point) {
    if (!std::isnan(map[point])) continue;
    const double distance = other_.nearest(other_from_mapped * surface_.vertices[point], hint).distance;
    if (distance < 0) map[point] = static_cast<float>(distance);
  }
  return map;
}

int Contact::patch_count(std::span<const float> map) const {
  VertexSets patches(map.size());
  std::vector<std::pair<int, double>> parts;
  for (const auto& [a, b, c] : surface_.triangles) {
    if (!(map[a] < threshold_mm_ && map[b] < threshold_mm_ && map[c] < threshold_mm_)) continue;
    for (const int other : {b, c}) patches.join(other, a);
    parts.emplace_back(a, norm(cross(surface_.vertices[b] - surface_.vertices[a],
                                     surface_.vertices[c] - surface_.vertices[a])));
  }
  std::map<int, double> areas;
  double total = 0;
  for (const auto& [vertex, area] : parts) {
    areas[patches.set_of(vertex)] += area;
    total += area;
  }
  return static_cast<int>(
      std::ranges::count_if(areas, [&](const auto& patch) { return 5 * patch.second >= total; }));
}

ContactFrame Contact::measure(const Pose& mapped_from_other, std::span<const float> map) const {
  double least = BoundingBox::kFar;
  for (const float distance : map) least = distance < least ? distance : least;
  // The nearest point may lie between the vertices.
  if (least > 0) least = between_.at(mapped_from_other, least, kSlackMm);
  Integrals within;
  for (const auto& [a, b, c] : surface_.triangles) {
    const Vec3 weights{threshold_mm_ - map[a], threshold_mm_ - map[b], threshold_mm_ - map[c]};
    if (!std::isnan(weights.x + weights.y + weights.z))
      within.add_positive({surface_.vertices[a], surface_.vertices[b], surface_.vertices[c]}, weights);
  }
  return {least, within.area, within.moment / (within.weight > 0 ? within.weight : kNoValue)};
}

}  // namespace bonetrack
