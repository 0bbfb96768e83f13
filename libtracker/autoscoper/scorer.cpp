#include "libtracker/autoscoper/scorer.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/random.h"
#include "libtracker/registration/convert.h"

namespace bonetrack {
namespace {

using gpu::Kernel;

/// With a wider halo a tile would march more rays for its neighbours than for itself.
constexpr int kWidestFusedReach = 4;
constexpr std::size_t kUnfusedPixels = 16 << 20;
constexpr std::size_t kPosesAtOnce = 1024;

int view_count(const kernels::ClassicBatch& batch) {
  return batch.pose_count * batch.camera_count;
}

Pose pose_of(const kernels::Move& move) {
  const float* v = move.value;
  return {rotation_from_vector(radians(1) * Vec3{v[3], v[4], v[5]}), {v[0], v[1], v[2]}};
}

}  // namespace

ClassicScorer::ClassicScorer(ClassicScene& scene)
    : scene_(&scene),
      poses_(scene.device()),
      views_(scene.device()),
      partials_(scene.device()),
      differences_(scene.device()),
      costs_(scene.device()),
      first_images_(scene.device()),
      second_images_(scene.device()),
      search_(scene.device()),
      particles_(scene.device()) {
  for (const kernels::ClassicCamera& camera : scene.settings_) reach_ = std::max(reach_, camera.reach);
}

kernels::ClassicBatch ClassicScorer::plan(int bone, const Pose& typical, int pose_count, ClassicCost cost) {
  const bool small = scene_->device().info().is_gpu && pose_count <= kernels::kSimplexVertices && reach_ <= 2;
  kernels::ClassicBatch batch{.pose_count = pose_count,
                              .camera_count = scene_->camera_count(),
                              .groups_per_view = 1,
                              .cost = cost == ClassicCost::kNcc ? kernels::kCostNcc : kernels::kCostSad,
                              .tile = small ? kernels::kTile / 2 : kernels::kTile,
                              .first_view = 0};
  const int edge = reach_ <= kWidestFusedReach ? batch.tile - 2 * reach_ : kernels::kTile;
  const kernels::Grid& grid = scene_->bone_data(bone).volume.grids.front();
  for (const Camera& camera : scene_->cameras_) {
    const auto [width, height] =
        projected_size(grid, camera, typical.rotation, typical * scene_->trial().bones[bone].centre);
    const int tiles = tiles_over(std::min(width + 2 * reach_ + 4, camera.width),
                                 std::min(height + 2 * reach_ + 4, camera.height), edge);
    batch.groups_per_view = std::max(batch.groups_per_view, std::min(tiles, 128));
  }
  const std::size_t views = view_count(batch);
  views_.reserve(views);
  costs_.reserve(views);
  partials_.reserve(views * batch.groups_per_view * kernels::kClassicSums);
  differences_.reserve(views * batch.groups_per_view);
  return batch;
}

void ClassicScorer::place(int bone, const kernels::ClassicBatch& batch, std::span<const Pose> poses) {
  std::vector<kernels::Transform> transforms;
  for (const Pose& pose : poses) transforms.push_back(to_kernel(pose, scene_->trial().bones[bone].centre));
  poses_.write(transforms);
  const ClassicScene::BoneData& data = scene_->bone_data(bone);
  scene_->device().launch(Kernel::place_views, tiles_over(view_count(batch), 1, kernels::kTile), batch,
                          data.cameras, data.grid, poses_, views_);
}

void ClassicScorer::score(int bone, const kernels::ClassicBatch& batch) {
  if (scene_->radiographs_.empty()) throw std::logic_error("a cost was asked for before set_frame");
  if (batch.cost == kernels::kCostSad || reach_ > kWidestFusedReach) {
    score_unfused(bone, batch);
    return;
  }
  const ClassicScene::BoneData& data = scene_->bone_data(bone);
  scene_->device().launch(Kernel::cast_filter_and_sum, view_count(batch) * batch.groups_per_view, batch,
                          data.volume.volumes, views_, data.cameras, scene_->passes_, scene_->weights_,
                          scene_->masked_radiographs_, partials_);
}

void ClassicScorer::score_unfused(int bone, kernels::ClassicBatch batch) {
  gpu::Device& device = scene_->device();
  const ClassicScene::BoneData& data = scene_->bone_data(bone);
  const std::size_t pixels = scene_->radiograph(0).pixel_count();
  const std::size_t most_pixels = std::min(kUnfusedPixels, device.batch_bytes() / (2 * sizeof(float)));
  const int layers = static_cast<int>(std::clamp<std::size_t>(most_pixels / pixels, 1, view_count(batch)));
  first_images_.reserve(layers * pixels);
  second_images_.reserve(layers * pixels);
  const int passes = std::ranges::max(scene_->settings_, {}, &kernels::ClassicCamera::pass_count).pass_count;
  for (; batch.first_view < view_count(batch); batch.first_view += layers) {
    const int groups = std::min(layers, view_count(batch) - batch.first_view) * batch.groups_per_view;
    device.launch(Kernel::cast_rays, groups, batch, 0, data.volume.volumes, views_, data.cameras,
                  first_images_);
    for (int pass = 0; pass < passes; ++pass) {
      device.launch(Kernel::filter_drrs, groups, batch, pass, views_, data.cameras, scene_->passes_,
                    scene_->weights_, first_images_, second_images_);
    }
    device.launch(Kernel::sum_drrs, groups, batch, views_, data.cameras, scene_->passes_, first_images_,
                  second_images_, scene_->masked_radiographs_, partials_);
    if (batch.cost == kernels::kCostSad) {
      device.launch(Kernel::sum_differences, groups, batch, views_, data.cameras, scene_->passes_,
                    first_images_, second_images_, scene_->masked_radiographs_, partials_, differences_);
    }
  }
}

std::vector<std::optional<double>> ClassicScorer::costs(int bone, std::span<const Pose> poses,
                                                        ClassicCost cost) {
  std::vector<std::optional<double>> result;
  for (std::size_t first = 0; first < poses.size(); first += kPosesAtOnce) {
    const std::span<const Pose> part = poses.subspan(first, std::min(kPosesAtOnce, poses.size() - first));
    const kernels::ClassicBatch batch = plan(bone, part.front(), static_cast<int>(part.size()), cost);
    place(bone, batch, part);
    score(bone, batch);
    scene_->device().launch(Kernel::finish_costs, 1, batch, partials_, differences_, costs_);
    for (const float value : costs_.read(view_count(batch)))
      result.push_back(value < 0 ? std::nullopt : std::optional<double>(value));
  }
  return result;
}

ClassicResult ClassicScorer::measure(int bone, const Pose& pose, ClassicCost cost) {
  ClassicResult result{.pose = pose, .evaluations = 1};
  for (const std::optional<double>& value : costs(bone, {&pose, 1}, cost)) {
    if (value) result.cost = result.cost.value_or(0) + *value;
  }
  return result;
}

const gpu::Array<float>& ClassicScorer::cast(int bone, std::span<const Pose> poses) {
  if (poses.empty()) return first_images_;
  kernels::ClassicBatch batch = plan(bone, poses.front(), static_cast<int>(poses.size()), ClassicCost::kNcc);
  const kernels::Size size = scene_->size();
  batch.groups_per_view = tiles_over(size.width, size.height, kernels::kTile);
  first_images_.reserve(static_cast<std::size_t>(view_count(batch)) * size.width * size.height);
  place(bone, batch, poses);
  const ClassicScene::BoneData& data = scene_->bone_data(bone);
  scene_->device().launch(Kernel::cast_rays, view_count(batch) * batch.groups_per_view, batch, 1,
                          data.volume.volumes, views_, data.cameras, first_images_);
  return first_images_;
}

void ClassicScorer::run_phase(int bone, const kernels::ClassicBatch& batch, kernels::ClassicSearch& search,
                              const Job& job) {
  gpu::Device& device = scene_->device();
  const ClassicScene::BoneData& data = scene_->bone_data(bone);
  particles_.reserve(batch.pose_count);
  search_.write_one(search);
  device.launch(Kernel::start_search, 1, batch, search_, data.cameras, data.grid, particles_, views_);
  while (search.phase != kernels::kPhaseDone && !job.stopped()) {
    // Rounds past the end do nothing, but still cost their launches. A swarm is sure to need those that its
    // stalls have left.
    int rounds =
        search.phase == kernels::kPhaseSwarm ? std::clamp(search.max_stalls - search.stalls, 1, 25) : 24;
    if (!device.info().is_gpu) rounds = 1;
    for (; rounds > 0; --rounds) {
      score(bone, batch);
      device.launch(Kernel::advance_search, 1, batch, search_, data.cameras, data.grid, partials_,
                    differences_, costs_, particles_, views_);
    }
    search = search_.read(1).front();
  }
}

ClassicResult ClassicScorer::optimise(int bone, const Pose& guess, const ClassicOptions& options,
                                      const Job& job) {
  const SwarmSettings& swarm = options.swarm;
  if (swarm.particles < 1 || swarm.low > swarm.high)
    throw InputError("the swarm needs a particle, and a range from low to high");
  const Bone& source = scene_->trial().bones.at(bone);
  const Pose bone_from_pivot = source.pivot.value_or(Pose{.translation = source.centre});
  ClassicResult result{.pose = guess};
  for (int repeat = 0; repeat < std::max(options.repeats, 1) && !job.stopped(); ++repeat) {
    kernels::ClassicSearch search{};
    const auto at_guess = costs(bone, {&result.pose, 1}, options.cost);
    if (std::ranges::none_of(at_guess, [](const auto& cost) { return cost.has_value(); })) return result;
    for (std::size_t camera = 0; camera < std::min<std::size_t>(at_guess.size(), 31); ++camera)
      search.ignored_cameras += at_guess[camera] ? 0 : 1 << camera;
    search.world_from_pivot = to_kernel(to_affine(result.pose * bone_from_pivot));
    search.pivot_from_bone = to_kernel(inverse(bone_from_pivot), source.centre);
    search.seed = static_cast<unsigned>(Random(options.seed, repeat).bits());
    search.max_epochs = swarm.max_epochs;
    search.max_stalls = swarm.max_stalls;
    search.low = static_cast<float>(swarm.low);
    search.high = static_cast<float>(swarm.high);
    std::ranges::transform(scene_->trial().simplex_offsets, search.simplex_edges.value,
                           [](double edge) { return static_cast<float>(edge); });
    search.inertia = 0.8F;
    search.best_cost = 3e38F;
    if (options.use_swarm) {
      search.phase = kernels::kPhaseSwarm;
      run_phase(bone, plan(bone, result.pose, swarm.particles, options.cost), search, job);
    }
    search.phase = kernels::kPhaseSimplexStart;
    run_phase(bone, plan(bone, result.pose, kernels::kSimplexVertices, options.cost), search, job);
    result.pose = result.pose * bone_from_pivot * pose_of(search.best) * inverse(bone_from_pivot);
    result.cost = search.best_cost;
    result.evaluations += search.evaluations;
  }
  return result;
}

}  // namespace bonetrack
