#include "libtracker/mesh/signed_distance.h"

#include <algorithm>
#include <unordered_map>

namespace bonetrack {
namespace {

constexpr int kFace = 6;

struct Foot {
  Vec3 point{};
  double squared_distance = 0;
  int feature = kFace;  ///< A corner, 3 plus the corner at which an edge starts, or the face.
};

Vec3 normal_of(const Triangle& triangle) {
  const Vec3 normal = cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
  return norm(normal) > 0 ? normalized(normal) : Vec3{};
}

Foot foot_on(const Triangle& triangle, const Vec3& point) {
  const Vec3 normal = cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
  Foot best{.squared_distance = std::numeric_limits<double>::infinity()};
  for (int corner = 0; corner < 3; ++corner) {
    const int next = corner == 2 ? 0 : corner + 1;
    const Vec3 edge = triangle[next] - triangle[corner];
    const Vec3 offset = point - triangle[corner];
    if (dot(cross(edge, offset), normal) > 0) continue;
    const double along = dot(offset, edge);
    const double length = dot(edge, edge);
    Foot foot{triangle[corner], 0, corner};
    if (along > 0)
      foot = along >= length ? Foot{triangle[next], 0, next}
                             : Foot{triangle[corner] + along / length * edge, 0, 3 + corner};
    foot.squared_distance = dot(point - foot.point, point - foot.point);
    if (foot.squared_distance < best.squared_distance) best = foot;
  }
  if (best.feature != kFace) return best;
  const double height = dot(point - triangle[0], normal);
  const double share = height / dot(normal, normal);
  return {point - share * normal, share * height};
}

struct FootSearch {
  const BoxTree& tree;
  const WideTree& wide;
  Vec3 point;
  Foot best;
  int triangle = -1;

  void take(int index) {
    const Foot foot = foot_on(tree.triangle(index), point);
    if (foot.squared_distance >= best.squared_distance) return;
    best = foot;
    triangle = index;
  }

  void visit(const WideTree::Node& node, const std::array<float, 3>& place, int taken) {
    const WideTree::Lanes gaps = node.squared_gaps(place);
    const auto within = static_cast<float>(best.squared_distance);
    // Listed without branches, which the processor could not foresee.
    std::array<int, WideTree::kWidth + 1> lanes{};
    int count = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < WideTree::kWidth; ++lane) {
      lanes[count] = lane;
      count += gaps[lane] < within ? 1 : 0;
    }
    if (count > 2)
      std::iter_swap(lanes.begin(), std::min_element(lanes.begin(), lanes.begin() + count,
                                                     [&](int a, int b) { return gaps[a] < gaps[b]; }));
    for (int at = 0; at < count; ++at) {
      const int child = node.children[lanes[at]];
      if (!(gaps[lanes[at]] < best.squared_distance)) continue;
      if (child > 0) {
        visit(wide[child], place, taken);
      } else if (-child != taken) {
        take(-child);
      }
    }
  }
};

}  // namespace

SignedDistance::SignedDistance(const Mesh& surface)
    : tree_(std::make_shared<const BoxTree>(surface)), wide_(*tree_), features_(surface.vertices.size()) {
  std::unordered_map<std::int64_t, int> edges;
  for (int index = 0; index < std::ssize(surface.triangles); ++index) {
    const Triangle& triangle = tree_->triangle(index);
    const Vec3 normal = normal_of(triangle);
    std::array<int, 6>& own = features_of_triangles_.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      const int from = own[corner] = surface.triangles[index][corner];
      const int to = surface.triangles[index][(corner + 1) % 3];
      const Vec3 ahead = triangle[(corner + 1) % 3] - triangle[corner];
      const Vec3 behind = triangle[(corner + 2) % 3] - triangle[corner];
      features_[from].normal += std::atan2(norm(cross(ahead, behind)), dot(ahead, behind)) * normal;
      const auto [edge, is_new] = edges.try_emplace(
          std::int64_t{std::min(from, to)} << 32 | std::max(from, to), static_cast<int>(features_.size()));
      if (is_new) features_.emplace_back();
      own[3 + corner] = edge->second;
      features_[edge->second].normal += normal;
      ++features_[edge->second].triangles;
    }
  }
  for (const auto& [ends, edge] : edges) {
    if (features_[edge].triangles > 1) continue;
    ++open_edges_;
    features_[edge].on_rim = features_[ends >> 32].on_rim = features_[ends & 0xFFFFFFFF].on_rim = true;
  }
}

std::optional<SignedDistance::Nearest> SignedDistance::nearest(const Vec3& point, double reach,
                                                               int& hint) const {
  FootSearch search{*tree_, wide_, point, {.squared_distance = reach * reach}};
  search.take(hint);
  search.visit(wide_[0], wide_.place_of(point), hint);
  if (search.triangle < 0) return std::nullopt;
  hint = search.triangle;
  const Foot& foot = search.best;
  const Feature feature = foot.feature == kFace ? Feature{normal_of(tree_->triangle(hint))}
                                                : features_[features_of_triangles_[hint][foot.feature]];
  const double distance = std::sqrt(foot.squared_distance);
  const double normal_length = norm(feature.normal);
  if (distance < 1e-9)
    return Nearest{0, normal_length > 0 ? feature.normal / normal_length : Vec3{}, feature.on_rim};
  const Vec3 away = (point - foot.point) / distance;
  // Straight behind a rim is still inside, since the seams of CAD are rims too.
  const double sign = dot(away, feature.normal) < (feature.on_rim ? -0.9 * normal_length : 0) ? -1 : 1;
  return Nearest{sign * distance, sign * away, feature.on_rim};
}

}  // namespace bonetrack
