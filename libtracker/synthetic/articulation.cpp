#include "libtracker/synthetic/articulation.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "libtracker/geometry/algebra.h"

namespace bonetrack::synthetic {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();

/// Where two bones face each other across a joint space, or else come nearest.
struct Contact {
  std::vector<Vec3> points{};
  double area_mm2 = 0;
  double gap_mm = 0;

  /// Any chain of joints is shorter than a gap, and a broad joint is shorter than a narrow one.
  [[nodiscard]] double length() const { return area_mm2 > 0 ? 1 / std::sqrt(area_mm2) : 1 + gap_mm; }
};
using Contacts = std::map<std::pair<int, int>, Contact>;

std::vector<JointedBone> measure_bones(const LabelledCt& source) {
  constexpr std::size_t kPoints = 300;
  const Volume& ct = source.ct;
  std::vector<JointedBone> bones(source.names.size());
  std::vector<std::vector<VoxelIndex>> voxels(bones.size());
  for_each_voxel(ct, whole(ct), [&](const VoxelIndex& at, std::size_t index) {
    if (source.labels[index] != 0) voxels[source.labels[index] - 1].push_back(at);
  });
  for (std::size_t bone = 0; bone < bones.size(); ++bone) {
    const std::size_t count = voxels[bone].size();
    if (count == 0) continue;
    const std::size_t points = std::min(count, kPoints);
    for (std::size_t point = 0; point < points; ++point)
      bones[bone].points.push_back(ct.bone_from_voxel * position(voxels[bone][point * count / points]));
    bones[bone].volume_mm3 = static_cast<double>(count) * std::abs(determinant(ct.bone_from_voxel.linear));
    bones[bone].centre = spread_of(bones[bone].points).mean;
  }
  return bones;
}

Contact nearest_approach(const JointedBone& a, const JointedBone& b) {
  const auto nearest = [](const JointedBone& bone, std::span<const Vec3> to) {
    return std::ranges::min(bone.points, {}, [&](const Vec3& point) { return distance_to(to, point); });
  };
  const Vec3 of_a = nearest(a, b.points);
  const Vec3 of_b = nearest(b, {&of_a, 1});
  return {.points = {0.5 * (of_a + of_b)}, .gap_mm = norm(of_a - of_b)};
}

Contacts find_contacts(const LabelledCt& source, const std::vector<JointedBone>& bones) {
  constexpr double kHalfJointSpaceMm = 2;
  const Volume& ct = source.ct;
  const std::vector<std::uint16_t> labels = grown_labels(source, kHalfJointSpaceMm);
  const std::array strides = strides_of(ct);
  const Vec3 voxel = voxel_size(ct);
  Contacts contacts;
  for_each_voxel(ct, {{1, 1, 1}, ct.size}, [&](const VoxelIndex& at, std::size_t index) {
    for (int axis = 0; axis < 3 && labels[index] != 0; ++axis) {
      const int other = labels[index - strides[axis]];
      if (other == 0 || other == labels[index]) continue;
      Contact& contact = contacts[std::minmax({labels[index] - 1, other - 1})];
      contact.points.push_back(ct.bone_from_voxel * position(at));
      contact.area_mm2 += voxel.x * voxel.y * voxel.z / voxel[axis];
    }
  });
  for (int a = 0; a < std::ssize(bones); ++a) {
    for (int b = a + 1; b < std::ssize(bones); ++b) {
      if (!bones[a].points.empty() && !bones[b].points.empty() && !contacts.contains({a, b}))
        contacts[{a, b}] = nearest_approach(bones[a], bones[b]);
    }
  }
  return contacts;
}

/// Hangs each bone on the shortest chain from `root`; `child`, unless it is -1, hangs on the root itself.
void build_tree(Articulation& tree, const Contacts& contacts, int root, int child) {
  const int count = static_cast<int>(tree.bones.size());
  std::vector<double> lengths(count, kFar);
  std::vector<bool> placed(count);
  lengths[root] = 0;
  for (int next = root; next >= 0;) {
    const int from = std::exchange(next, -1);
    placed[from] = true;
    tree.order.push_back(from);
    for (int to = 0; to < count; ++to) {
      if (placed[to] || tree.bones[to].points.empty()) continue;
      const Contact& contact = contacts.at(std::minmax({from, to}));
      const double length =
          lengths[from] + (to == child ? std::min(contact.length(), 1.0) : contact.length());
      if (length < lengths[to] && (to != child || from == root)) {
        lengths[to] = length;
        tree.bones[to].parent = from;
        tree.bones[to].pivot = spread_of(contact.points).mean;
      }
      if (next < 0 || lengths[to] < lengths[next]) next = to;
    }
  }
}

/// The root's child that carries the most bone; -1 if it has none.
int heaviest_child(const Articulation& tree) {
  std::vector<double> carried(tree.bones.size());
  int heaviest = -1;
  for (auto bone = tree.order.rbegin(); bone + 1 != tree.order.rend(); ++bone) {
    const int parent = tree.bones[*bone].parent;
    carried[*bone] += tree.bones[*bone].volume_mm3;
    carried[parent] += carried[*bone];
    if (parent == tree.order.front() && (heaviest < 0 || carried[*bone] > carried[heaviest]))
      heaviest = *bone;
  }
  return heaviest;
}

/// A plate glides in its own plane, a bent limb bends further, and a straight one hinges on the width of its
/// joint.
Vec3 hinge_axis(const Articulation& tree, const Contact& contact) {
  constexpr double kLeastBend = 0.3;  // A sine.
  const JointedBone& moving = tree.bones[tree.main_bone];
  const PrincipalAxes shape = principal_axes(spread_of(moving.points).covariance);
  if (contact.area_mm2 == 0) return shape.axes[2];
  const Vec3 near = tree.bones[moving.parent].centre - moving.pivot;
  Vec3 far;
  for (const JointedBone& bone : tree.bones) {
    if (bone.beyond_main_joint) far += bone.centre - moving.pivot;
  }
  const Vec3 normal = cross(far, near);
  if (norm(normal) > kLeastBend * norm(far) * norm(near)) return normalized(normal);
  const Vec3 width = principal_axes(spread_of(contact.points).covariance).axes[0];
  return dot(width, normal) < 0 ? -width : width;
}

/// The centre of the circle that the joint space follows around `axis`; its middle where it is flat.
Vec3 centre_of_curvature(const Contact& contact, const Vec3& axis) {
  constexpr double kFarthest = 3;  // In standard deviations of the joint space's width.
  const Spread spread = spread_of(contact.points);
  Mat3 moments = from_rows(axis.x * axis, axis.y * axis, axis.z * axis);
  Vec3 skew;
  for (const Vec3& point : contact.points) {
    const Vec3 flat = point - spread.mean - dot(point - spread.mean, axis) * axis;
    for (int row = 0; row < 3; ++row) moments[row] += flat[row] * flat;
    skew += 0.5 * dot(flat, flat) * flat;
  }
  const Vec3 offset = inverse(moments) * skew;
  const double width = std::sqrt(principal_axes(spread.covariance).values.x);
  return norm(offset) < kFarthest * width ? spread.mean + offset : spread.mean;
}

}  // namespace

double distance_to(std::span<const Vec3> points, const Vec3& from) {
  double least = kFar;
  for (const Vec3& point : points) least = std::min(least, dot(point - from, point - from));
  return std::sqrt(least);
}

Articulation articulate(const LabelledCt& source, const std::optional<std::array<int, 2>>& joint) {
  Articulation tree{.bones = measure_bones(source)};
  const Contacts contacts = find_contacts(source, tree.bones);
  const auto largest = std::ranges::max_element(tree.bones, {}, &JointedBone::volume_mm3);
  const int root = joint ? joint->front() : static_cast<int>(largest - tree.bones.begin());
  build_tree(tree, contacts, root, joint ? joint->back() : -1);
  tree.main_bone = joint ? joint->back() : heaviest_child(tree);
  if (tree.main_bone < 0) return tree;

  for (const int index : tree.order) {
    JointedBone& bone = tree.bones[index];
    bone.beyond_main_joint =
        index == tree.main_bone || (bone.parent >= 0 && tree.bones[bone.parent].beyond_main_joint);
  }
  const Contact& contact = contacts.at(std::minmax({root, tree.main_bone}));
  tree.main_axis = hinge_axis(tree, contact);
  tree.bones[tree.main_bone].pivot = centre_of_curvature(contact, tree.main_axis);
  return tree;
}

}  // namespace bonetrack::synthetic
