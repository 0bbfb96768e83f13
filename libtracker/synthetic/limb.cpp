#include "libtracker/synthetic/limb.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/base/statistics.h"
#include "libtracker/geometry/algebra.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/synthetic/flesh.h"
#include "libtracker/synthetic/limb_motion.h"
#include "libtracker/synthetic/projector.h"
#include "libtracker/synthetic/radiograph.h"
#include "libtracker/synthetic/streams.h"

namespace bonetrack {
namespace {

using namespace synthetic;

constexpr double kFieldMm = 280;
constexpr double kPhotons = 9000;

/// Everything that the X-rays pass through, and how it moves.
class Limb {
 public:
  Limb(const Layers& layers, LimbMotion motion, const LimbOptions& options)
      : motion_(std::move(motion)), flesh_(layers.flesh, motion_.tree(), options) {
    const auto excess = [](int value) { return static_cast<float>(value - Layers::kNoExcess) / kWaterValue; };
    for (const int bone : motion_.tree().order)
      solids_.push_back({bone, Projector(layers.bones[bone], excess), layers.bones[bone].bone_from_voxel});
  }

  [[nodiscard]] const LimbMotion& motion() const { return motion_; }

  [[nodiscard]] Image transmission(const Camera& camera, const std::vector<Pose>& poses,
                                   double moment) const {
    Image bone_mm = Image::zeros(camera.width, camera.height);
    for (const Solid& solid : solids_)
      solid.projector.add_to(bone_mm, camera, to_affine(poses[solid.bone]) * solid.ct_from_voxel);
    return transmitted(flesh_.thickness(camera, poses, moment), bone_mm);
  }

 private:
  struct Solid {
    int bone;
    Projector projector;
    Affine ct_from_voxel;
  };

  LimbMotion motion_;
  Flesh flesh_;
  std::vector<Solid> solids_;
};

/// The median transmission at the points, with the limb at rest.
double transmission_at(const Limb& limb, const Camera& camera, const std::vector<Vec3>& points) {
  constexpr int kCoarseSize = 128;
  const Camera coarse = resized(camera, kCoarseSize, kCoarseSize);
  const Image image = limb.transmission(coarse, limb.motion().at_rest(), 0);
  const auto nearest = [](double at) {
    return static_cast<int>(std::clamp(at + 0.5, 0.0, kCoarseSize - 1.0));
  };
  std::vector<float> values;
  for (const Vec3& point : points) {
    const Vec2 pixel = project(coarse, point);
    values.push_back(image.at(nearest(pixel.x), nearest(pixel.y)));
  }
  return median(std::move(values));
}

class LimbVideo : public Video {
 public:
  /// The exposure suits the points `subject`.
  LimbVideo(std::shared_ptr<const Limb> limb, const Camera& camera, int view,
            const std::vector<Vec3>& subject, const LimbOptions& options)
      : limb_(std::move(limb)),
        camera_(camera),
        view_(view),
        seed_(options.seed),
        frames_(options.frames),
        late_frames_(view == 1 ? options.late_frames : 0),
        counter_(options.size, kPhotons * options.dose, transmission_at(*limb_, camera, subject),
                 random_for(options.seed, Stream::kNoiseTable, view)) {}

  [[nodiscard]] int frame_count() const override { return frames_; }

  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    if (index < 0 || index >= frames_)
      throw InputError(fmt::format("there is no frame {}; the video has {}", index, frames_));
    const double moment = index + late_frames_;
    return std::make_shared<const Frame>(
        counter_.record(limb_->transmission(camera_, limb_->motion().at(moment), moment),
                        random_for(seed_, Stream::kNoise, 2 * index + view_)));
  }

 private:
  std::shared_ptr<const Limb> limb_;
  Camera camera_;
  int view_;
  std::uint64_t seed_;
  int frames_;
  double late_frames_;
  PhotonCounter counter_;
};

/// Points of the listed bones in the world, at rest.
std::vector<Vec3> resting_points(const LimbMotion& motion, const std::vector<int>& listed,
                                 bool beyond_main_joint) {
  const std::vector<Pose> rest = motion.at_rest();
  std::vector<Vec3> points;
  for (const int bone : listed) {
    if (beyond_main_joint && !motion.tree().bones[bone].beyond_main_joint) continue;
    for (const Vec3& point : motion.tree().bones[bone].points) points.push_back(rest[bone] * point);
  }
  return points;
}

/// Two cameras that look at the origin, across the limb or with the first nearly along it.
std::array<Camera, 2> place_cameras(const LimbMotion& motion, const std::vector<int>& listed,
                                    const LimbOptions& options) {
  Random random = random_for(options.seed, Stream::kRig);
  std::vector<Vec3> points = resting_points(motion, listed, options.view_along);
  if (points.empty()) points = resting_points(motion, listed, false);
  const Vec3 along = principal_axes(spread_of(points).covariance).axes[0];
  const Vec3 across = normalized(cross(along, random_vector(random)));
  const double tilt = radians(options.view_along ? random.uniform(70, 80) : random.uniform(-10, 10));
  const Vec3 first = std::cos(tilt) * across + std::sin(tilt) * along;
  const Vec3 up = std::cos(tilt) * along - std::sin(tilt) * across;
  const Vec3 second = rotation_from_vector(radians(random.uniform(70, 95)) * up) * first;

  const auto looking = [&](const Vec3& forward) {
    const double distance = random.uniform(900, 1100);
    const double focal = distance * options.size / kFieldMm;
    const double middle = (options.size - 1) / 2.0;
    return Camera{.width = options.size,
                  .height = options.size,
                  .intrinsics = from_rows({focal, 0, middle}, {0, focal, middle}, {0, 0, 1}),
                  .camera_from_world = {from_rows(cross(forward, up), -up, forward), {0, 0, distance}}};
  };
  return {looking(first), looking(second)};
}

void spoil_one_calibration(std::vector<View>& views, const LimbOptions& options) {
  Random random = random_for(options.seed, Stream::kCalibration);
  const Vec3 rotation = radians(options.calibration_error_degrees) * normalized(random_vector(random));
  Pose& camera_from_world = views[random.bits() % views.size()].camera.camera_from_world;
  camera_from_world = Pose{.rotation = rotation_from_vector(rotation)} * camera_from_world;
}

void require(bool met, const std::string& cause) {
  if (!met) throw InputError("a whole-limb trial needs " + cause);
}

void check_request(const LabelledCt& source, const std::vector<int>& listed, const LimbOptions& options) {
  require(!listed.empty() && source.labels.size() == source.ct.voxels.size(), "a CT with labelled bones");
  require(options.frames >= 1, "at least one frame");
  require(options.size >= 16 && options.size <= 8192, "a size from 16 to 8192 pixels");
  require(options.dose > 0 && options.scale > 0 && options.period_frames > 0,
          "a dose, a scale and a period above 0");
  require(options.margin_mm >= 0 && options.trim >= 0 && options.trim < 0.5,
          "a margin that is not negative, and a trim from 0 to under a half");
  require(std::set(listed.begin(), listed.end()).size() == listed.size(), "each bone to be listed once");
  require(!options.joint || options.joint->front() != options.joint->back(),
          "two different bones for a joint");
}

void require_voxels(const LabelledCt& source, std::span<const int> bones, const char* where) {
  const std::vector<VoxelBlock> blocks = bone_blocks(source.ct, source.labels, std::ssize(source.names));
  for (const int bone : bones) {
    require(bone >= 0 && bone < std::ssize(blocks), "its bones to be among the CT's");
    require(!blocks[bone].empty(), fmt::format("the bone '{}' to lie {}", source.names[bone], where));
  }
}

}  // namespace

LimbTrial synthesize_limb(const LabelledCt& source, const LimbOptions& options) {
  std::vector<int> listed = options.bones;
  if (listed.empty()) {
    listed.resize(source.names.size());
    std::iota(listed.begin(), listed.end(), 0);
  }
  check_request(source, listed, options);
  require_voxels(source, listed, "in the CT");
  LabelledCt part = cropped_around(source, listed, options.margin_mm);
  if (options.joint) require_voxels(part, *options.joint, "within the margin around the listed bones");
  // All that follows is in the coordinates of the tracker's stack, so the source's own origin plays no part.
  part.ct.bone_from_voxel = tiff_bone_from_voxel(part.ct.size[1], voxel_size(part.ct));
  LimbTrial result{.scan = rescanned(part, listed, options.trim, random_for(options.seed, Stream::kScan))};
  Volume& scan = result.scan.ct;
  part.ct.bone_from_voxel.offset += part.ct.bone_from_voxel.offset - scan.bone_from_voxel.offset;
  scan.bone_from_voxel = tiff_bone_from_voxel(scan.size[1], options.scale * voxel_size(part.ct));

  Trial& trial = result.made.trial;
  const auto shared_scan = std::make_shared<const Volume>(scan);
  std::vector<std::pair<int, Vec3>> centres;
  for (int bone = 0; bone < std::ssize(listed); ++bone) {
    trial.bones.push_back(make_bone(result.scan.names[bone], masked_bone(result.scan, bone, true)));
    require(std::ranges::max(trial.bones.back().volume->voxels) > 0,
            fmt::format("the bone '{}' to be denser than water", result.scan.names[bone]));
    trial.bones.back().scan = shared_scan;
    centres.emplace_back(listed[bone], trial.bones.back().centre / options.scale);
  }
  const auto limb = std::make_shared<const Limb>(
      split_layers(part, listed), LimbMotion(articulate(part, options.joint), centres, options), options);

  result.made.truth.resize(listed.size());
  for (int frame = 0; frame < options.frames; ++frame) {
    const std::vector<Pose> poses = limb->motion().at(frame);
    for (std::size_t bone = 0; bone < listed.size(); ++bone) {
      const Pose& pose = poses[listed[bone]];
      result.made.truth[bone].emplace_back(Pose{pose.rotation, options.scale * pose.translation});
    }
  }
  const std::vector<Vec3> subject = resting_points(limb->motion(), listed, false);
  for (Camera camera : place_cameras(limb->motion(), listed, options)) {
    const auto video = std::make_shared<const LimbVideo>(limb, camera, trial.views.size(), subject, options);
    camera.camera_from_world.translation = options.scale * camera.camera_from_world.translation;
    trial.views.push_back({.camera = camera, .video = video});
  }
  spoil_one_calibration(trial.views, options);
  return result;
}

}  // namespace bonetrack
