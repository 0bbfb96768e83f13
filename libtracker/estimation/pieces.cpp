#include "libtracker/estimation/pieces.h"

#include <algorithm>

#include "libtracker/base/parallel.h"
#include "libtracker/geometry/algebra.h"
#include "libtracker/registration/composite.h"
#include "libtracker/registration/shape.h"
#include "libtracker/segmentation/unlisted_bone.h"

namespace bonetrack {
namespace {

constexpr int kMostUnlistedPieces = 24;
/// Bones that overlap by more do not lie as they did in a CT.
constexpr double kMostOverlap = 0.3;

bool has(const std::vector<int>& bones, int bone) {
  return std::ranges::find(bones, bone) != bones.end();
}

bool is_empty(const Bone& bone) {
  return std::ranges::none_of(bone.volume->voxels, [](std::uint16_t value) { return value > 0; });
}

/// Files that have lost their origin seem to share a CT, but lie within each other.
void drop_overlapping(const Trial& trial, std::vector<int>& bones) {
  std::vector<Shape> shapes(bones.size());
  parallel_for(static_cast<int>(bones.size()),
               [&](int i) { shapes[i] = measure_shape(trial.bones[bones[i]]); });
  std::vector<int> apart;
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const auto holds_it = [&](int other) {
      return other != bones[i] &&
             share_inside(shapes[i], ct_from_bone(trial.bones[bones[i]]), trial.bones[other],
                          ct_from_bone(trial.bones[other])) > kMostOverlap;
    };
    if (std::ranges::none_of(bones, holds_it)) apart.push_back(bones[i]);
  }
  bones = std::move(apart);
}

std::vector<Body> bodies_of(const Trial& trial, const std::vector<int>& listed) {
  std::vector<Body> bodies;
  for (int bone = 0; bone < std::ssize(trial.bones); ++bone) {
    if (is_empty(trial.bones[bone])) continue;
    const auto own = std::ranges::find_if(bodies, [&](const Body& body) {
      return may_share_ct(trial.bones[body.pieces.front()], trial.bones[bone]);
    });
    (own == bodies.end() ? bodies.emplace_back() : *own).pieces.push_back(bone);
  }
  for (Body& body : bodies) {
    if (body.pieces.size() > 1) drop_overlapping(trial, body.pieces);
  }
  std::erase_if(bodies, [&](const Body& body) {
    return std::ranges::none_of(body.pieces, [&](int bone) { return has(listed, bone); });
  });
  return bodies;
}

void add_unlisted(Trial& trial, Body& body) {
  const Bone first = trial.bones[body.pieces.front()];
  if (!first.scan) return;
  std::vector<const Volume*> volumes;
  for (const Bone& bone : trial.bones) {
    if (bone.scan == first.scan) volumes.push_back(bone.volume.get());
  }
  for (Volume& volume : unlisted_pieces(*first.scan, volumes, kMostUnlistedPieces)) {
    body.pieces.push_back(static_cast<int>(trial.bones.size()));
    trial.bones.push_back(make_bone("unlisted bone", std::move(volume)));
    trial.bones.back().scan = first.scan;
    trial.bones.back().bone_from_ct = first.bone_from_ct;
  }
}

/// The part of some pieces around the listed ones that the cameras can see at once.
Bone whole_of(const Pieces& pieces, const std::vector<int>& some, const Vec3& focus) {
  std::vector<PlacedVolume> parts;
  std::vector<Vec3> centres;
  for (const int piece : some) {
    const Bone& bone = pieces.trial.bones[piece];
    parts.push_back({bone.volume.get(), ct_from_bone(bone)});
    if (has(pieces.listed, piece)) centres.push_back(ct_from_bone(bone) * bone.centre);
  }
  const Camera& camera = pieces.trial.views.front().camera;
  const double field_mm = std::min(camera.width, camera.height) * pixel_size_at(camera, focus);
  Bone whole = make_bone("skeleton", composite(parts, spread_of(centres).mean, field_mm / 2));
  const Bone& first = pieces.trial.bones[some.front()];
  if (ct_from_bone(first) == Pose{}) whole.scan = first.scan;
  return whole;
}

void add_wholes(Pieces& pieces, Body& body, const Vec3& focus) {
  std::vector<int> listed = body.pieces;
  std::erase_if(listed, [&](int piece) { return !has(pieces.listed, piece); });
  for (const std::vector<int>* some : {&listed, &body.pieces}) {
    if (some->size() < 2 || (some == &body.pieces && listed == body.pieces)) continue;
    Bone whole = whole_of(pieces, *some, focus);
    if (is_empty(whole)) continue;
    body.wholes.push_back(static_cast<int>(pieces.trial.bones.size()));
    pieces.trial.bones.push_back(std::move(whole));
  }
}

}  // namespace

std::vector<int> Pieces::helpers() const {
  std::vector<int> all = held;
  all.insert(all.end(), unreported.begin(), unreported.end());
  for (const Body& body : bodies) all.insert(all.end(), body.wholes.begin(), body.wholes.end());
  return all;
}

bool may_share_ct(const Bone& a, const Bone& b) {
  if (a.kind != BoneKind::kDensity || b.kind != BoneKind::kDensity) return false;
  if (a.scan || b.scan) return a.scan == b.scan;
  if (a.bone_from_ct || b.bone_from_ct) return a.bone_from_ct && b.bone_from_ct;
  return a.volume->size == b.volume->size &&
         a.volume->bone_from_voxel.linear == b.volume->bone_from_voxel.linear;
}

Pieces listed_pieces_of(const Trial& trial, const Plan& plan) {
  Pieces pieces{.trial = trial, .listed = plan.bones, .bodies = bodies_of(trial, plan.bones)};
  for (Body& body : pieces.bodies)
    std::erase_if(body.pieces, [&](int piece) { return !has(plan.bones, piece); });
  std::erase_if(pieces.bodies, [](const Body& body) { return body.pieces.size() < 2; });
  for (Body& body : pieces.bodies) add_wholes(pieces, body, plan.focus);
  return pieces;
}

Pieces pieces_of(const Trial& trial, const Plan& plan) {
  Pieces pieces{.trial = trial, .listed = plan.bones, .bodies = bodies_of(trial, plan.bones)};
  const auto has_key = [&](int bone) {
    return std::ranges::any_of(plan.frames, [&](int frame) { return plan.keys[bone][frame].has_value(); });
  };
  for (int bone = 0; bone < std::ssize(trial.bones); ++bone) {
    if (!has(plan.bones, bone) && has_key(bone) && !is_empty(trial.bones[bone])) pieces.held.push_back(bone);
  }
  for (Body& body : pieces.bodies) {
    add_unlisted(pieces.trial, body);
    std::ranges::copy_if(body.pieces, std::back_inserter(pieces.unreported),
                         [&](int piece) { return !has(pieces.listed, piece) && !has(pieces.held, piece); });
  }
  std::erase_if(pieces.bodies, [](const Body& body) { return body.pieces.size() < 2; });
  for (Body& body : pieces.bodies) {
    if (!trial.views.empty()) add_wholes(pieces, body, plan.focus);
  }
  return pieces;
}

}  // namespace bonetrack
