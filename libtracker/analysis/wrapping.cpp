#include "libtracker/analysis/wrapping.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace bonetrack {
namespace {

using Path = std::vector<Vec3>;

constexpr int kCoarseLinks = 32;
constexpr int kFineLinks = 128;
constexpr int kSides = 8;
/// The least slope at which the string rises from an end that lies under a surface.
constexpr double kRise = 0.25;

/// The space outside the obstacles.
class Room {
 public:
  Room(const Vec3& from, const Vec3& to, std::span<const Obstacle> obstacles) : ends_{from, to} {
    for (const Obstacle& obstacle : obstacles) {
      Part part{obstacle, inverse(obstacle.world_from_bone)};
      for (int end = 0; end < 2; ++end)
        part.depths[end] = -obstacle.surface->nearest(part.bone_from_world * ends_[end], part.hint).distance;
      parts_.push_back(part);
    }
  }

  /// Moves a point out of any that it is in. Returns how far from all it was, which is negative inside.
  double push_out(Vec3& point) {
    double least = std::numeric_limits<double>::infinity();
    for (Part& part : parts_) {
      const auto [distance, outwards, on_rim] =
          part.obstacle.surface->nearest(part.bone_from_world * point, part.hint);
      const double clearance = distance + std::max({0.0, part.depths[0] - kRise * norm(point - ends_[0]),
                                                    part.depths[1] - kRise * norm(point - ends_[1])});
      if (clearance < 0) point += -clearance * (part.obstacle.world_from_bone.rotation * outwards);
      least = std::min(least, clearance);
    }
    return least;
  }

  double clearance(Vec3 point) { return push_out(point); }

  /// Whether no link goes deeper into one than `depth`.
  bool lets_through(const Path& path, double depth) {
    for (std::size_t link = 1; link < path.size(); ++link) {
      const Vec3 span = path[link] - path[link - 1];
      for (double along = 0; along < norm(span);) {
        const double free = clearance(path[link - 1] + along / norm(span) * span) + depth;
        if (free < 0) return false;
        along += std::max(free / (1 + kRise), depth);
      }
    }
    return true;
  }

 private:
  struct Part {
    Obstacle obstacle{};
    Pose bone_from_world{};
    std::array<double, 2> depths{};
    int hint = 0;
  };

  std::array<Vec3, 2> ends_;
  std::vector<Part> parts_;
};

double link_length(const Path& path) {
  return length_of(path) / static_cast<double>(path.size() - 1);
}

/// Projected over-relaxation: each point goes towards the middle of its neighbours, and back out of the
/// obstacles.
void tighten(Path& path, Room& room, int sweeps) {
  constexpr int kSettlingSweeps = 4;
  std::vector<double> free(path.size());
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const double pull = sweep < sweeps - kSettlingSweeps ? 1.8 : 1;
    // A longer step could jump through something thin.
    const double longest = 0.5 * link_length(path);
    for (std::size_t at = 1; at + 1 < path.size(); ++at) {
      const Vec3 wanted = pull * (0.5 * (path[at - 1] + path[at + 1]) - path[at]);
      const double step = std::min(norm(wanted), longest);
      if (step > 0) path[at] += step / norm(wanted) * wanted;
      free[at] -= (1 + kRise) * step;
      if (free[at] <= 0) free[at] = room.push_out(path[at]);
    }
  }
}

/// A circular arc through both ends that bulges towards `side`, and leaves each at `angle` to the chord.
Path arc(const Vec3& from, const Vec3& to, const Vec3& side, double angle, int links) {
  Path path;
  for (int at = 0; at <= links; ++at) {
    const double turn = angle * (2.0 * at / links - 1);
    path.push_back(0.5 * (from + to) + 0.5 / std::sin(angle) *
                                           (std::sin(turn) * (to - from) +
                                            norm(to - from) * (std::cos(turn) - std::cos(angle)) * side));
  }
  return path;
}

/// The flattest on that side that is clear, or else the one that is least deep.
Path clearest_arc(const Vec3& from, const Vec3& to, const Vec3& side, int links, Room& room) {
  Path best;
  double least_depth = std::numeric_limits<double>::infinity();
  for (const double angle : {20, 40, 60, 90, 120, 145, 160, 170}) {
    const Path path = arc(from, to, side, radians(angle), links);
    double depth = 0;
    for (const Vec3& point : path) depth = std::max(depth, -room.clearance(point));
    if (depth < least_depth) best = path;
    least_depth = std::min(least_depth, depth);
    if (depth < 0.25 * link_length(path)) break;
  }
  return best;
}

/// With a point in the middle of each link; or only of those that cut a corner, if `where_needed`.
Path halved(const Path& path, Room& room, bool where_needed) {
  Path finer{path.front()};
  for (std::size_t link = 1; link < path.size(); ++link) {
    Vec3 middle = 0.5 * (path[link - 1] + path[link]);
    if (room.push_out(middle) < 0 || !where_needed) finer.push_back(middle);
    finer.push_back(path[link]);
  }
  return finer;
}

Path refined(Path path, Room& room) {
  while (std::ssize(path) <= kFineLinks) {
    tighten(path, room, 40);
    path = halved(path, room, false);
  }
  tighten(path, room, 24);
  for (int round = 0; round < 2; ++round) path = halved(path, room, true);
  return path;
}

/// Of the strings of so many links that start out on each side of the chord, the first towards `across`.
Path shortest_way(const Vec3& from, const Vec3& to, const Vec3& across, int links, Room& room) {
  const double chord = norm(to - from);
  const Vec3 along = (to - from) / chord;
  std::vector<Path> candidates;
  for (int side = -1; side < kSides; ++side) {
    Path path =
        side < 0 ? arc(from, to, across, 1e-3, links)
                 : clearest_arc(from, to,
                                rotation_from_vector(2 * std::numbers::pi * side / kSides * along) * across,
                                links, room);
    path.front() = from;
    path.back() = to;
    tighten(path, room, 3 * links / 2);
    if (!room.lets_through(path, 0.5 * link_length(path))) continue;
    candidates.push_back(path);
    // No other way can be much shorter than one that is all but straight.
    if (side < 0 && length_of(path) < 1.005 * chord) break;
  }
  std::ranges::stable_sort(candidates, {}, [](const Path& path) { return length_of(path); });
  Path best;
  for (const Path& candidate : candidates) {
    // A coarse path cuts corners, and so may seem the shorter. Most candidates have slid into the same one.
    const auto is_same = [&](const Path& other) {
      return norm(other[links / 2] - candidate[links / 2]) < link_length(candidate);
    };
    if (!best.empty() && (length_of(candidate) > length_of(best) ||
                          std::any_of(std::as_const(candidates).data(), &candidate, is_same)))
      continue;
    Path path = refined(candidate, room);
    if (room.lets_through(path, 0.5 * length_of(path) / kFineLinks) &&
        (best.empty() || length_of(path) < length_of(best)))
      best = std::move(path);
  }
  return best;
}

}  // namespace

double length_of(std::span<const Vec3> path) {
  double length = 0;
  for (std::size_t link = 1; link < path.size(); ++link) length += norm(path[link] - path[link - 1]);
  return length;
}

std::vector<Vec3> taut_path(const Vec3& from, const Vec3& to, std::span<const Obstacle> obstacles) {
  const double chord = norm(to - from);
  Room room(from, to, obstacles);
  if (obstacles.empty() || chord == 0 || room.lets_through({from, to}, 1e-3 * chord)) return {from, to};

  // The sides are fixed in a bone, so that the result does not depend on where the limb is.
  const Vec3 along = (to - from) / chord;
  const Mat3 bone_axes = transposed(obstacles.front().world_from_bone.rotation);
  const Vec3 across = normalized(cross(along, std::ranges::min(bone_axes.rows, {}, [&](const Vec3& axis) {
                                         return std::abs(dot(axis, along));
                                       })));
  const Path path = shortest_way(from, to, across, kCoarseLinks, room);
  // Long links slip through a thin wall, such as an implant's.
  return path.empty() ? shortest_way(from, to, across, kFineLinks, room) : path;
}

}  // namespace bonetrack
