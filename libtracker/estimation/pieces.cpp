#include "libtracker/estimation/pieces.h"

#include <algorithm>
#include <limits>
#include <map>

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

/// Where a subject says how its bones lie, that stands in for their CT. A piece of which it says nothing goes
/// with the nearest arranged bone of its own CT. `given` are the bones as they lay in their CTs.
void arrange(const std::vector<Bone>& given, std::span<Bone> pieces) {
  std::map<const Bone*, Shape> shapes;
  for (Bone& piece : pieces) {
    std::optional<Pose> body_from_piece = piece.arrangement;
    double nearest_mm = std::numeric_limits<double>::infinity();
    for (const Bone& bone : given) {
      if (piece.arrangement || !bone.arrangement || !may_share_ct(bone, piece) || is_empty(bone)) continue;
      if (!shapes.contains(&bone)) shapes.emplace(&bone, measure_shape(bone));
      const Pose bone_from_piece = inverse(ct_from_bone(bone)) * ct_from_bone(piece);
      for (const Vec3& point : shapes.at(&bone).points) {
        const double mm = norm(point - bone_from_piece * piece.centre);
        if (mm < nearest_mm) body_from_piece = *bone.arrangement * bone_from_piece;
        nearest_mm = std::min(nearest_mm, mm);
      }
    }
    if (body_from_piece) piece.bone_from_ct = inverse(*body_from_piece);
  }
}

Trial arranged(const Trial& given) {
  Trial trial = given;
  arrange(given.bones, trial.bones);
  return trial;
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

void add_unlisted(const Trial& given, Trial& trial, Body& body) {
  const Bone& first = given.bones[body.pieces.front()];
  if (!first.scan) return;
  const std::size_t known = trial.bones.size();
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
  arrange(given.bones, std::span(trial.bones).subspan(known));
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
  Pieces pieces{.trial = arranged(trial), .listed = plan.bones};
  pieces.bodies = bodies_of(pieces.trial, plan.bones);
  for (Body& body : pieces.bodies)
    std::erase_if(body.pieces, [&](int piece) { return !has(plan.bones, piece); });
  std::erase_if(pieces.bodies, [](const Body& body) { return body.pieces.size() < 2; });
  for (Body& body : pieces.bodies) add_wholes(pieces, body, plan.focus);
  return pieces;
}

Pieces pieces_of(const Trial& trial, const Plan& plan) {
  Pieces pieces{.trial = arranged(trial), .listed = plan.bones};
  pieces.bodies = bodies_of(pieces.trial, plan.bones);
  const auto has_key = [&](int bone) {
    return std::ranges::any_of(plan.frames, [&](int frame) { return plan.keys[bone][frame].has_value(); });
  };
  for (int bone = 0; bone < std::ssize(trial.bones); ++bone) {
    if (!has(plan.bones, bone) && has_key(bone) && !is_empty(trial.bones[bone])) pieces.held.push_back(bone);
  }
  for (Body& body : pieces.bodies) {
    add_unlisted(trial, pieces.trial, body);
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
