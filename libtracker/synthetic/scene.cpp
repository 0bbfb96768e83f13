#include "libtracker/synthetic/scene.h"

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/synthetic/procedural_bone.h"
#include "libtracker/synthetic/raster.h"
#include "libtracker/synthetic/streams.h"

namespace bonetrack::synthetic {
namespace {

// In 1/mm, chosen so that grey levels and contrast are those of a real wrist. Bone adds to the flesh around
// it.
constexpr float kFleshAttenuation = 0.026F;
constexpr float kCortexAttenuation = 0.095F;
constexpr float kImplantAttenuation = 0.9F;
constexpr float kBeadAttenuation = 1.3F;
constexpr float kMarkerAttenuation = 0.05F;
constexpr double kDensityExponent = 1.6;

Projector bone_projector(const Volume& volume, double dense, bool curved) {
  return {volume, [&](int value) {
            return kCortexAttenuation *
                   static_cast<float>(std::pow(value / dense, curved ? kDensityExponent : 1));
          }};
}

/// The half width and half depth of the flesh around a bone, and the radius of its ends.
Vec3 flesh_radii(const Body& body) {
  const double cover_mm = 3 + 0.6 * body.half_size.z;
  return {body.half_size.y + cover_mm, body.half_size.z + cover_mm, body.half_size.z + cover_mm};
}

}  // namespace

double dense_value(const Skeleton& skeleton) {
  double greatest = 1;
  for (const Member& member : skeleton.members) {
    if (member.opaque) continue;
    std::vector<double> values;
    for (const Vec3& point : member.body.inside) {
      values.push_back(sample(*member.body.volume, member.body.voxel_from_rest * point));
    }
    greatest = std::max(greatest, quantile(std::move(values), 0.95, QuantileMethod::kHigher));
  }
  return greatest;
}

Scene::Scene(const Skeleton& skeleton, const std::vector<int>& listed, const Field& field,
             std::vector<Moves> motion, const SynthOptions& options)
    : disturbances_(options.disturbances), motion_(std::move(motion)), middle_(skeleton.base().body.middle) {
  const auto drawn = [&](int index) {
    return disturbances_.unlisted_bones || std::ranges::find(listed, index) != listed.end();
  };
  const double dense = dense_value(skeleton);
  Random beads = random_for(options.seed, Stream::kBeads);
  for (const int index : skeleton.order) {
    const Member& member = skeleton.members[index];
    const Carrier carrier{index, index};
    if (drawn(index) && !(member.link == Link::kPart && drawn(member.parent)))
      add_member(member, carrier, dense);
    if (member.link == Link::kPart) continue;
    add_flesh(member.body, carrier, shaft_direction(member));
    if (disturbances_.beads) add_beads(member.body, carrier, beads);
    if (disturbances_.soft_tissue && member.link == Link::kJoint) {
      // The joint's own flesh, and a muscle that lies aslant over the bone with an edge of its own.
      const Body& parent = skeleton.members[member.parent].body;
      const Vec3 radii = flesh_radii(parent);
      const Vec3 reach = 0.4 * (member.body.middle - member.joint);
      flesh_.push_back({capsule_between(member.joint - reach, member.joint + reach, parent.axes[1],
                                        diagonal({1.45, 0.95, 1.3}) * radii),
                        {member.parent, index},
                        kFleshAttenuation});
      const Vec3 belly = member.body.middle - reach + 0.7 * radii.y * member.body.axes[2] +
                         0.7 * radii.x * member.body.axes[1];
      flesh_.push_back(
          {capsule_between(member.joint, belly, parent.axes[1], diagonal({0.6, 0.8, 1.3}) * radii), carrier,
           kFleshAttenuation});
    }
  }
  if (disturbances_.unlisted_bones) {
    Random random = random_for(options.seed, Stream::kUnlisted);
    for (const UnlistedBone& bone : unlisted_bones(skeleton, random)) {
      add_procedural(bone.body, bone.carrier);
      add_flesh(bone.body, bone.carrier, std::nullopt);
    }
  }
  if (disturbances_.crossing_limb) {
    Random random = random_for(options.seed, Stream::kUnlisted, 1);
    add_crossing_limb(field, options.motion.peak_mm, random);
  }
}

void Scene::add_member(const Member& member, Carrier carrier, double dense_value) {
  const Volume& volume = *member.body.volume;
  if (member.opaque) {
    const float per_value = kImplantAttenuation / static_cast<float>(volume.full_scale);
    solids_.push_back({{volume, [&](int value) { return per_value * static_cast<float>(value); }},
                       member.body.rest_from_voxel,
                       carrier});
  } else if (member.cut && disturbances_.shafts) {
    const Volume whole = continued(volume, *member.cut);
    solids_.push_back({bone_projector(whole, dense_value, disturbances_.density_curve),
                       to_affine(member.rest_from_bone) * whole.bone_from_voxel, carrier});
  } else {
    solids_.push_back({bone_projector(volume, dense_value, disturbances_.density_curve),
                       member.body.rest_from_voxel, carrier});
  }
}

void Scene::add_procedural(const Body& body, Carrier carrier) {
  solids_.push_back({bone_projector(*body.volume, kCortexValue, disturbances_.density_curve),
                     body.rest_from_voxel, carrier});
}

void Scene::add_flesh(const Body& body, Carrier carrier, const std::optional<Vec3>& shaft) {
  if (!disturbances_.soft_tissue) return;
  const Vec3 radii = flesh_radii(body);
  const Vec3 reach = std::max(0.1, body.half_size.x - 0.5 * body.half_size.z) * body.axes[0];
  flesh_.push_back({capsule_between(body.middle - reach, body.middle + reach, body.axes[1], radii), carrier,
                    kFleshAttenuation});
  flesh_attenuation_ = std::max(flesh_attenuation_, 2 * radii.y * kFleshAttenuation);
  if (!shaft) return;
  // The limb thickens along its shaft: a very long end cap does that smoothly.
  const Vec3 far = body.middle + (body.half_size.x + kContinuedShaftMm) * *shaft;
  const double girth = 1.3 * std::max(radii.x, 16.0);
  flesh_.push_back({capsule_between(far - 0.45 * kContinuedShaftMm * *shaft, far, body.axes[1],
                                    {girth, girth, 0.55 * kContinuedShaftMm + 2 * body.half_size.x}),
                    carrier, kFleshAttenuation});
}

void Scene::add_beads(const Body& body, Carrier carrier, Random& random) {
  const Vec3 radii = flesh_radii(body);
  const auto on_skin = [&](double along, double angle, double lift_mm) {
    return body.middle + along * body.axes[0] + (radii.x + lift_mm) * std::cos(angle) * body.axes[1] +
           (radii.y + lift_mm) * std::sin(angle) * body.axes[2];
  };
  // A cluster of tantalum beads for marker-based tracking, and the plastic balls of optical motion capture.
  const double cluster_angle = random.uniform(0, radians(360));
  for (int bead = 0; bead < 6; ++bead) {
    const double along = 3.5 * (bead - 2.5) + random.uniform(-1, 1);
    beads_.push_back({sphere(on_skin(along, cluster_angle + random.uniform(-0.3, 0.3), 0), 0.55), carrier,
                      kBeadAttenuation});
  }
  for (int marker = 0; marker < 4; ++marker) {
    const double along = random.uniform(-0.8, 0.8) * body.half_size.x;
    beads_.push_back(
        {sphere(on_skin(along, random.uniform(0, radians(360)), 2), 3.2), carrier, kMarkerAttenuation});
  }
}

void Scene::add_crossing_limb(const Field& field, double peak_mm, Random& random) {
  constexpr double kBehindMm = 75;
  const int index = static_cast<int>(motion_.front().size());
  for (const Body& bone : other_limb_bones(random)) add_procedural(bone, {index, index});
  other_flesh_.push_back({capsule_between({0, 0, -130}, {0, 0, 130}, {1, 0, 0}, {34, 24, 34}),
                          {index, index},
                          kFleshAttenuation});

  // It lies aslant behind the limb and swings from side to side, over the bones a third into the trial.
  const Mat3 view = rotation_towards(field.depth, field.cameras.front().camera_from_world.rotation[0]);
  const Vec3 along = std::cos(radians(30)) * view.column(1) + std::sin(radians(30)) * view.column(0);
  const int crossing_frame = frame_count() / 3;
  const Vec3 base = 0.6 * (motion_[crossing_frame].front() * middle_) + 0.4 * field.middle;
  const Vec3 over = base + kBehindMm * normalized(base - source_position(field.cameras.front()));
  const double rate = std::max(peak_mm, 1.0) / field.radius_mm;
  for (int frame = 0; frame < frame_count(); ++frame) {
    const double swing_mm = field.radius_mm * std::sin(rate * (frame - crossing_frame));
    motion_[frame].push_back({rotation_towards(along, view.column(0)), over + swing_mm * view.column(0)});
  }
}

Affine Scene::world_from_rest(Carrier carrier, int frame) const {
  const Moves& moves = motion_[frame];
  if (carrier.first == carrier.second) return to_affine(moves[carrier.first]);
  return to_affine(blend(moves[carrier.first], moves[carrier.second], middle_, 0.5));
}

Capsule Scene::placed(const Soft& soft, int frame) const {
  return {world_from_rest(soft.carrier, frame) * soft.capsule.world_from_unit, soft.capsule.half_length};
}

Image Scene::attenuation(const Camera& camera, int frame) const {
  // Flesh is smooth, so half the resolution does.
  const Camera coarse = resized(camera, (camera.width + 1) / 2, (camera.height + 1) / 2);
  Image soft = Image::zeros(coarse.width, coarse.height);
  std::vector<Capsule> capsules;
  capsules.reserve(flesh_.size());
  for (const Soft& flesh : flesh_) capsules.push_back(placed(flesh, frame));
  add_merged(soft, coarse, capsules, kFleshAttenuation);
  for (const Soft& flesh : other_flesh_) add_capsule(soft, coarse, placed(flesh, frame), flesh.attenuation);

  Image image = resampled(soft, camera.width, camera.height);
  for (const Solid& solid : solids_) {
    solid.projector.add_to(image, camera, world_from_rest(solid.carrier, frame) * solid.rest_from_voxel);
  }
  for (const Soft& bead : beads_) add_capsule(image, camera, placed(bead, frame), bead.attenuation);
  return image;
}

}  // namespace bonetrack::synthetic
