#include "libtracker/estimation/skeleton.h"

#include <algorithm>
#include <numeric>

#include "libtracker/base/parallel.h"

namespace bonetrack {
namespace {

constexpr double kTwinSizes = 0.15;
constexpr std::size_t kOverlapProbes = 48;
constexpr std::size_t kJointProbes = 400;
/// Pieces meet if the gap between their points is less than this, in widths of the thinner.
constexpr double kJointWidths = 0.5;
constexpr std::size_t kSurroundingPieces = 6;

std::vector<Vec3> thinned(const Shape& shape, std::size_t count, const Pose& pose) {
  std::vector<Vec3> points;
  for (std::size_t i = 0; i < shape.points.size(); i += 1 + shape.points.size() / count)
    points.push_back(pose * shape.points[i]);
  return points;
}

struct Gap {
  int first = 0;
  int second = 0;
  double mm = 0;
  Vec3 middle{};
};

/// The middle is that of all pairs of points that are within `slack_mm` of being the nearest.
void measure(Gap& gap, std::span<const Vec3> first, std::span<const Vec3> second, double slack_mm) {
  const auto nearest_to = [&](const Vec3& a) {
    const Vec3* b = second.data();
    double least = dot(*b - a, *b - a);
    for (const Vec3& point : second) {
      if (dot(point - a, point - a) >= least) continue;
      b = &point;
      least = dot(point - a, point - a);
    }
    return std::pair(norm(a - *b), 0.5 * (a + *b));
  };
  // No point is nearer to the others than to their box.
  std::vector<Vec3> outside(first.size());
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::ranges::minmax(second, {}, [axis](const Vec3& point) { return point[axis]; });
    for (std::size_t i = 0; i < first.size(); ++i)
      outside[i][axis] = first[i][axis] - std::clamp(first[i][axis], low[axis], high[axis]);
  }
  const auto likeliest = std::ranges::min_element(outside, {}, [](const Vec3& way) { return dot(way, way); });
  const double most_mm = nearest_to(first[likeliest - outside.begin()]).first + slack_mm;
  std::vector<std::pair<double, Vec3>> nearest;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (norm(outside[i]) <= most_mm) nearest.push_back(nearest_to(first[i]));
  }
  gap.mm = std::ranges::min(nearest, {}, &std::pair<double, Vec3>::first).first;
  std::erase_if(nearest, [&](const auto& pair) { return pair.first > gap.mm + slack_mm; });
  for (const auto& [distance, middle] : nearest) gap.middle += middle / static_cast<double>(nearest.size());
}

}  // namespace

Skeleton::Skeleton(const Pieces& pieces, const Models& models, const Plan& plan)
    : pieces_(&pieces),
      models_(&models),
      kinds_(pieces.trial.bones.size()),
      probes_(kinds_.size()),
      joints_(kinds_.size()) {
  for (const auto& [some, kind] : {std::pair(&pieces.listed, PieceKind::kListed),
                                   {&pieces.held, PieceKind::kHeld},
                                   {&pieces.unreported, PieceKind::kUnreported}}) {
    for (const int piece : *some) {
      kinds_[piece] = kind;
      order_.push_back(piece);
      probes_[piece].points = thinned(shape(piece), kOverlapProbes, {});
    }
  }
  std::ranges::stable_sort(order_, std::greater{}, [&](int piece) {
    return std::pair(kind(piece) != PieceKind::kUnreported,
                     size_mm(piece) * size_mm(piece) * shape(piece).width_mm);
  });
  // The bones of one body do not overlap.
  std::vector<std::pair<int, int>> pairs;
  for (const Body& body : bodies()) join(body);
  const auto is_given = [&](int piece) { return piece < std::ssize(plan.starts); };
  for (const int part : order_) {
    for (const int whole : order_) {
      if (is_given(part) && is_given(whole) && joints(part).empty()) pairs.emplace_back(part, whole);
    }
  }
  parts_ = find_parts(pieces.trial, models, plan, pairs);
  nested_volumes_ = nested_volumes_of(parts_);
}

void Skeleton::join(const Body& body) {
  std::vector<std::vector<Vec3>> points(kinds_.size());
  std::vector<Gap> gaps;
  for (const int piece : body.pieces) {
    points[piece] = thinned(shape(piece), kJointProbes, ct_from_bone(bone(piece)));
    for (const int other : body.pieces) {
      if (other < piece) gaps.push_back({other, piece});
    }
  }
  const auto reach = [&](const Gap& gap) {
    return kJointWidths * std::min(shape(gap.first).width_mm, shape(gap.second).width_mm);
  };
  parallel_for(static_cast<int>(gaps.size()), [&](int i) {
    measure(gaps[i], points[gaps[i].first], points[gaps[i].second], reach(gaps[i]) / 2);
  });
  // Wider gaps count only where they tie the body together.
  std::ranges::stable_sort(gaps, {}, &Gap::mm);
  std::vector<int> cluster(kinds_.size());
  std::iota(cluster.begin(), cluster.end(), 0);
  for (const Gap& gap : gaps) {
    if (gap.mm > reach(gap) && cluster[gap.first] == cluster[gap.second]) continue;
    std::ranges::replace(cluster, int{cluster[gap.first]}, int{cluster[gap.second]});
    for (const auto& [own, other] : {std::pair(gap.first, gap.second), {gap.second, gap.first}}) {
      joints_[own].push_back({other, inverse(ct_from_bone(bone(other))) * ct_from_bone(bone(own)),
                              inverse(ct_from_bone(bone(own))) * gap.middle});
    }
  }
}

bool Skeleton::is_surrounded(int piece) const {
  return std::ranges::any_of(bodies(), [&](const Body& body) {
    return body.pieces.size() >= kSurroundingPieces && std::ranges::count(body.pieces, piece) > 0;
  });
}

double Skeleton::size_mm(int piece) const {
  return std::sqrt(shape(piece).length_mm * shape(piece).width_mm);
}

double Skeleton::lengths_between(int piece, const Pose& a, const Pose& b) const {
  return pose_distance(a, b, centre(piece), shape(piece)) / shape(piece).length_mm;
}

double Skeleton::overlap(int piece, const Pose& pose, int other, const Pose& other_pose) const {
  const bool is_near = norm(pose * centre(piece) - other_pose * centre(other)) <
                       norm(shape(piece).half_extents) + norm(shape(other).half_extents);
  if (!is_near || are_nested(piece, other) || bone(piece).kind != bone(other).kind) return 0;
  return share_inside(probes_[piece], pose, bone(other), other_pose);
}

bool Skeleton::are_twins(int a, int b) const {
  const auto alike = [](double x, double y) { return std::abs(x - y) < kTwinSizes * std::max(x, y); };
  return alike(shape(a).length_mm, shape(b).length_mm) && alike(shape(a).width_mm, shape(b).width_mm);
}

bool Skeleton::are_nested(int a, int b) const {
  return a == b || nested_volumes_.contains({a, b}) || nested_volumes_.contains({b, a});
}

}  // namespace bonetrack
