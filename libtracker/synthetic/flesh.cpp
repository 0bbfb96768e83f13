#include "libtracker/synthetic/flesh.h"

#include <algorithm>

#include "libtracker/base/parallel.h"
#include "libtracker/synthetic/raster.h"
#include "libtracker/synthetic/streams.h"

namespace bonetrack::synthetic {
namespace {

constexpr double kWobblesPerSway = 3.3;

/// A smooth random displacement: a sum of shear waves, since flesh hardly changes its volume.
class Waves {
 public:
  explicit Waves(Random& random) {
    for (Wave& wave : waves_) {
      const Vec3 along = normalized(random_vector(random));
      wave.direction = normalized(cross(along, random_vector(random)));
      wave.radians_per_mm = radians(360) / random.uniform(90, 220) * along;
      wave.phase = random.uniform(0, radians(360));
    }
  }

  [[nodiscard]] Vec3 at(const Vec3& point, double phase = 0) const {
    Vec3 sum;
    for (const Wave& wave : waves_)
      sum += std::sin(dot(wave.radians_per_mm, point) + wave.phase + phase) * wave.direction;
    return sum;
  }

 private:
  struct Wave {
    Vec3 direction{};
    Vec3 radians_per_mm{};
    double phase = 0;
  };
  std::array<Wave, 5> waves_;
};

/// A place in the image, and the thickness that a mass of water adds to one pixel there.
struct Landing {
  float x = 0;
  float y = 0;
  float mm = 0;
};

Landing between(const Landing& a, const Landing& b, float share) {
  return {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.mm + share * (b.mm - a.mm)};
}

void drop(Image& image, const Landing& at, float density) {
  if (!(at.x >= 0 && at.y >= 0 && at.x < static_cast<float>(image.width - 1) &&
        at.y < static_cast<float>(image.height - 1)))
    return;
  const int x = static_cast<int>(at.x);
  const int y = static_cast<int>(at.y);
  const float right = at.x - static_cast<float>(x);
  const float lower = density * at.mm * (at.y - static_cast<float>(y));
  const float upper = density * at.mm - lower;
  float* pixel = &image.at(x, y);
  pixel[0] += upper - right * upper;
  pixel[1] += right * upper;
  pixel[image.width] += lower - right * lower;
  pixel[image.width + 1] += right * lower;
}

}  // namespace

Flesh::Flesh(const Volume& tissue, const Articulation& tree, const LimbOptions& options)
    : wobble_radians_per_frame_(kWobblesPerSway * radians(360) / options.period_frames) {
  fill_cells(tissue);
  attach_to_bones(tree);
  deform(options);
}

void Flesh::fill_cells(const Volume& tissue) {
  constexpr double kMostMasses = 2.5e6;
  const Vec3 voxel = voxel_size(tissue);
  const auto filled = std::ranges::count_if(tissue.voxels, [](std::uint16_t value) { return value != 0; });
  spacing_mm_ =
      std::cbrt(voxel.x * voxel.y * voxel.z * std::max(1.0, static_cast<double>(filled) / kMostMasses));
  const Affine voxel_from_mass{
      diagonal({spacing_mm_ / voxel.x, spacing_mm_ / voxel.y, spacing_mm_ / voxel.z})};

  Volume lattice;  // Of nodes; only its indices are used.
  VoxelBlock cells{.first = {}};
  for (int axis = 0; axis < 3; ++axis) {
    cells.end[axis] = static_cast<int>(std::ceil(tissue.size[axis] * voxel[axis] / spacing_mm_ / kSide));
    lattice.size[axis] = cells.end[axis] + 1;
  }
  std::vector<int> node_at(lattice.index(0, 0, lattice.size[2]), -1);
  for_each_voxel(lattice, cells, [&](const VoxelIndex& at, std::size_t) {
    Cell cell;
    for (int mass = 0; mass < std::ssize(cell.densities); ++mass) {
      const Vec3 within = position({mass % kSide, mass / kSide % kSide, mass / kSide / kSide});
      cell.densities[mass] =
          static_cast<float>(sample(tissue, voxel_from_mass * (kSide * position(at) + within)) / kWaterValue);
    }
    if (std::ranges::max(cell.densities) == 0) return;
    for (int corner = 0; corner < 8; ++corner) {
      const VoxelIndex place{at[0] + corner % 2, at[1] + corner / 2 % 2, at[2] + corner / 4};
      int& node = node_at[lattice.index(place[0], place[1], place[2])];
      if (node < 0) {
        node = static_cast<int>(nodes_.size());
        nodes_.push_back({.warped = tissue.bone_from_voxel * (voxel_from_mass * (kSide * position(place)))});
      }
      cell.corners[corner] = node;
    }
    cells_.push_back(cell);
  });
}

void Flesh::attach_to_bones(const Articulation& tree) {
  constexpr double kLargeShare = 0.15;
  constexpr double kBlendMm = 15;
  const double largest = std::ranges::max_element(tree.bones, {}, &JointedBone::volume_mm3)->volume_mm3;
  for (const int bone : tree.order) {
    if (tree.bones[bone].volume_mm3 >= kLargeShare * largest) carriers_.push_back(bone);
  }
  weights_.resize(nodes_.size() * carriers_.size());
  parallel_for(static_cast<int>(nodes_.size()), [&](int node) {
    const std::span<float> weights(&weights_[node * carriers_.size()], carriers_.size());
    float sum = 0;
    for (std::size_t carrier = 0; carrier < carriers_.size(); ++carrier) {
      const double distance = distance_to(tree.bones[carriers_[carrier]].points, nodes_[node].warped);
      weights[carrier] = static_cast<float>(std::pow(1 + distance / kBlendMm, -4));
      sum += weights[carrier];
    }
    for (float& weight : weights) weight /= sum;
  });
}

void Flesh::deform(const LimbOptions& options) {
  Random random = random_for(options.seed, Stream::kFlesh);
  const Waves warp(random);
  const Waves wobble(random);
  double most_warp = 0;
  double most_wobble = 0;
  for (Node& node : nodes_) {
    node.wobble = {wobble.at(node.warped), wobble.at(node.warped, radians(90))};
    most_warp = std::max(most_warp, norm(warp.at(node.warped)));
    most_wobble = std::max({most_wobble, norm(node.wobble[0]), norm(node.wobble[1])});
  }
  for (Node& node : nodes_) {
    node.warped += options.warp_mm / most_warp * warp.at(node.warped);
    for (Vec3& part : node.wobble) part = options.wobble_mm / most_wobble * part;
  }
}

Image Flesh::thickness(const Camera& camera, std::span<const Pose> world_from_ct, double moment) const {
  // Wide enough that the lattice of masses leaves no pattern, and no wider, for the sake of the skin's edge.
  constexpr double kBlurInSpacings = 0.7;
  const double cosine = std::cos(wobble_radians_per_frame_ * moment);
  const double sine = std::sin(wobble_radians_per_frame_ * moment);
  const double mass = std::pow(spacing_mm_, 3) * camera.intrinsics[0][0] * camera.intrinsics[1][1];
  std::vector<Landing> landings;
  landings.reserve(nodes_.size());
  const float* weight = weights_.data();
  for (const Node& node : nodes_) {
    const Vec3 in_ct = node.warped + cosine * node.wobble[0] + sine * node.wobble[1];
    Vec3 in_world;
    for (const int bone : carriers_) in_world += *weight++ * (world_from_ct[bone] * in_ct);
    const Vec3 ray = camera.camera_from_world * in_world;
    const Vec3 pixel = camera.intrinsics * ray / ray.z;
    landings.push_back({static_cast<float>(pixel.x), static_cast<float>(pixel.y),
                        ray.z > 0 ? static_cast<float>(mass * norm(ray) / (ray.z * ray.z * ray.z)) : 0});
  }

  Image image = Image::zeros(camera.width, camera.height);
  constexpr float kStep = 1.0F / kSide;
  for (const Cell& cell : cells_) {
    const float* density = cell.densities.data();
    for (int page = 0; page < kSide; ++page) {
      std::array<Landing, 4> square;
      for (int corner = 0; corner < 4; ++corner) {
        square[corner] = between(landings[cell.corners[corner]], landings[cell.corners[corner + 4]],
                                 kStep * static_cast<float>(page));
      }
      for (int row = 0; row < kSide; ++row) {
        const Landing from = between(square[0], square[2], kStep * static_cast<float>(row));
        const Landing to = between(square[1], square[3], kStep * static_cast<float>(row));
        for (int column = 0; column < kSide; ++column)
          drop(image, between(from, to, kStep * static_cast<float>(column)), *density++);
      }
    }
  }
  blur(image, kBlurInSpacings * spacing_mm_ / pixel_size_at(camera, {}));
  return image;
}

}  // namespace bonetrack::synthetic
