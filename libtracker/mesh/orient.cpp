#include "libtracker/mesh/orient.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "libtracker/mesh/bounding_box.h"
#include "libtracker/mesh/signed_distance.h"
#include "libtracker/mesh/vertex_sets.h"

namespace bonetrack {
namespace {

using Corners = std::array<int, 3>;

void remove_repeats(std::vector<Corners>& triangles) {
  const auto corners = [](const Corners& t) {
    const auto [least, greatest] = std::minmax({t[0], t[1], t[2]});
    return Corners{least, t[0] ^ t[1] ^ t[2] ^ least ^ greatest, greatest};
  };
  std::ranges::stable_sort(triangles, {}, corners);
  triangles.erase(std::ranges::unique(triangles, {}, corners).begin(), triangles.end());
}

struct Neighbour {
  int triangle = -1;
  bool disagrees = false;  ///< The two run along their edge in the same direction.
};

/// For each side of each triangle. An edge with more than two triangles joins none.
std::vector<Neighbour> find_neighbours(const std::vector<Corners>& triangles) {
  const auto ends = [&](int side) {
    return std::pair(triangles[side / 3][side % 3], triangles[side / 3][(side + 1) % 3]);
  };
  std::vector<std::pair<std::int64_t, int>> edges;
  edges.reserve(3 * triangles.size());
  for (int side = 0; side < 3 * std::ssize(triangles); ++side) {
    const auto [from, to] = ends(side);
    edges.emplace_back(std::int64_t{std::min(from, to)} << 32 | std::max(from, to), side);
  }
  std::ranges::sort(edges);
  std::vector<Neighbour> neighbours(edges.size());
  for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
    while (end < edges.size() && edges[end].first == edges[first].first) ++end;
    if (end - first != 2) continue;
    const int a = edges[first].second;
    const int b = edges[first + 1].second;
    neighbours[a] = {b / 3, ends(a) == ends(b)};
    neighbours[b] = {a / 3, ends(a) == ends(b)};
  }
  return neighbours;
}

struct Shell {
  std::vector<int> triangles{};
  BoundingBox box{};
  double signed_volume = 0;
};

void flip(Corners& triangle) {
  std::swap(triangle[1], triangle[2]);
}

/// Gathers the shell of a triangle, and winds it the way that most of it is wound. `flipped` is -1 for a
/// triangle that no shell has yet.
Shell grow_shell(Mesh& mesh, int seed, const std::vector<Neighbour>& neighbours, std::vector<int>& flipped) {
  Shell shell{{seed}};
  flipped[seed] = 0;
  std::size_t flipped_count = 0;
  for (std::size_t next = 0; next < shell.triangles.size(); ++next) {
    const int triangle = shell.triangles[next];
    flipped_count += flipped[triangle];
    for (int side = 0; side < 3; ++side) {
      shell.box.include(mesh.vertices[mesh.triangles[triangle][side]]);
      const Neighbour& neighbour = neighbours[3 * triangle + side];
      if (neighbour.triangle < 0 || flipped[neighbour.triangle] >= 0) continue;
      flipped[neighbour.triangle] = neighbour.disagrees ? 1 - flipped[triangle] : flipped[triangle];
      shell.triangles.push_back(neighbour.triangle);
    }
  }
  const int minority = 2 * flipped_count > shell.triangles.size() ? 0 : 1;
  const Vec3 middle = 0.5 * (shell.box.low + shell.box.high);
  for (const int index : shell.triangles) {
    Corners& triangle = mesh.triangles[index];
    if (flipped[index] == minority) flip(triangle);
    const auto corner = [&](int at) { return mesh.vertices[triangle[at]] - middle; };
    shell.signed_volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
  }
  return shell;
}

std::vector<Shell> grow_shells(Mesh& mesh, const std::vector<Neighbour>& neighbours) {
  std::vector<int> flipped(mesh.triangles.size(), -1);
  std::vector<Shell> shells;
  for (int triangle = 0; triangle < std::ssize(flipped); ++triangle) {
    if (flipped[triangle] < 0) shells.push_back(grow_shell(mesh, triangle, neighbours, flipped));
  }
  return shells;
}

const Shell& greatest_of(const std::vector<Shell>& shells) {
  return *std::ranges::max_element(shells, {}, [](const Shell& one) { return std::abs(one.signed_volume); });
}

/// With only the vertices that these triangles have.
Mesh part_of(const Mesh& mesh, const std::vector<int>& triangles) {
  Mesh part;
  std::vector<int> places(mesh.vertices.size(), -1);
  for (const int index : triangles) {
    for (int& corner : part.triangles.emplace_back(mesh.triangles[index])) {
      if (places[corner] < 0) {
        places[corner] = static_cast<int>(part.vertices.size());
        part.vertices.push_back(mesh.vertices[corner]);
      }
      corner = places[corner];
    }
  }
  return part;
}

}  // namespace

Mesh oriented(Mesh mesh) {
  remove_repeats(mesh.triangles);
  const std::vector<Neighbour> neighbours = find_neighbours(mesh.triangles);
  const std::vector<Shell> shells = grow_shells(mesh, neighbours);
  if (shells.empty()) return mesh;

  const Shell& greatest = greatest_of(shells);
  for (const Shell& shell : shells) {
    // The volume of an open patch says nothing about its outside, so a patch follows the greatest shell too.
    const bool closed = std::ranges::all_of(shell.triangles, [&](int index) {
      return std::ranges::all_of(Corners{0, 1, 2},
                                 [&](int side) { return neighbours[3 * index + side].triangle >= 0; });
    });
    const bool stands_alone =
        closed && !(greatest.box.holds(shell.box.low) && greatest.box.holds(shell.box.high));
    if ((stands_alone ? shell : greatest).signed_volume >= 0) continue;
    for (const int index : shell.triangles) flip(mesh.triangles[index]);
  }
  return mesh;
}

Mesh outer_surface(Mesh mesh) {
  constexpr std::size_t kProbes = 32;
  mesh = oriented(std::move(mesh));
  const std::vector<Shell> shells = grow_shells(mesh, find_neighbours(mesh.triangles));
  if (shells.size() < 2) return mesh;
  const Shell& greatest = greatest_of(shells);
  const SignedDistance solid(part_of(mesh, greatest.triangles));
  std::vector<int> kept;
  int hint = 0;
  for (const Shell& shell : shells) {
    // The wall of a shaft's canal ends at the cut, where the rim leaves a few points in doubt.
    int inside = 0;
    int probes = 0;
    for (std::size_t at = 0; at < shell.triangles.size();
         at += 1 + shell.triangles.size() / kProbes, ++probes) {
      const Vec3& point = mesh.vertices[mesh.triangles[shell.triangles[at]][0]];
      inside += greatest.box.holds(point) && solid.nearest(point, hint).distance < 0 ? 1 : 0;
    }
    if (&shell == &greatest || 10 * inside < 9 * probes)
      kept.insert(kept.end(), shell.triangles.begin(), shell.triangles.end());
  }
  return kept.size() == mesh.triangles.size() ? mesh : part_of(mesh, kept);
}

Mesh capped(Mesh mesh) {
  const std::vector<Neighbour> neighbours = find_neighbours(mesh.triangles);
  VertexSets sets(mesh.vertices.size());
  std::vector<std::pair<int, int>> edges;
  for (std::size_t side = 0; side < neighbours.size(); ++side) {
    if (neighbours[side].triangle >= 0) continue;
    const auto [from, to] =
        edges.emplace_back(mesh.triangles[side / 3][side % 3], mesh.triangles[side / 3][(side + 1) % 3]);
    sets.join(from, to);
  }
  std::map<int, std::vector<std::pair<int, int>>> rims;
  for (const auto& [from, to] : edges) rims[sets.set_of(from)].emplace_back(from, to);
  for (const auto& [root, rim] : rims) {
    std::set<int> corners;
    for (const auto& [from, to] : rim) corners.insert(from);
    // Many holes that touch are a web, which no fan closes.
    if (10 * rim.size() > 11 * corners.size()) continue;
    Vec3 middle{};
    for (const auto& [from, to] : rim) {
      middle += mesh.vertices[from] / static_cast<double>(rim.size());
      mesh.triangles.push_back({to, from, static_cast<int>(mesh.vertices.size())});
    }
    mesh.vertices.push_back(middle);
  }
  return mesh;
}

}  // namespace bonetrack
