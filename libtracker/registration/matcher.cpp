#include "libtracker/registration/matcher.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/parallel.h"
#include "libtracker/registration/batch_parts.h"
#include "libtracker/registration/convert.h"
#include "libtracker/registration/grids.h"

namespace bonetrack {
namespace {

using gpu::Kernel;

constexpr float kKnee = 1.5F;
constexpr int kGradientLevels = 2;
constexpr std::size_t kHypothesesOfATask = 4096;

int gradients_for(const Refinement& refinement) {
  if (refinement.level >= kGradientLevels || refinement.cost == MatchCost::kZncc) return 0;
  return kernels::kForOpaque | (refinement.cost == MatchCost::kGradient ? kernels::kForDensity : 0);
}

const Trial* checked(const Trial& trial) {
  if (trial.views.empty() || trial.views.size() > kernels::kMaxCameras) {
    throw InputError(fmt::format("tracking takes 1 to {} cameras, and the trial has {}", kernels::kMaxCameras,
                                 trial.views.size()));
  }
  return &trial;
}

int state_of(Role role) {
  if (role == Role::kMoving) return kernels::kFitMoving;
  return role == Role::kMeasured ? kernels::kFitMeasured : kernels::kFitContext;
}

/// Returns how many.
int add_ties(std::vector<kernels::Tie>& all, const Hypothesis& hypothesis, const Vec3& centre) {
  if (!hypothesis.ties || hypothesis.role != Role::kMoving) return 0;
  for (const auto& [rest, point, slack, weight] : *hypothesis.ties) {
    all.push_back({to_kernel(rest, centre), to_kernel(point - centre), static_cast<float>(slack.mm),
                   static_cast<float>(radians(slack.degrees)), static_cast<float>(weight)});
  }
  return static_cast<int>(hypothesis.ties->size());
}

std::vector<Vec3> parallax_axes_of(const std::vector<Camera>& cameras, const Vec3& focus) {
  std::vector<Vec3> axes(cameras.size());
  if (const std::vector<int> pair = widest_pair(cameras, focus); pair.size() == 2) {
    axes[pair[1]] = 0.5 * normalized(cross(focus - source_position(cameras[pair[0]]),
                                           focus - source_position(cameras[pair[1]])));
    axes[pair[0]] = -axes[pair[1]];
  }
  return axes;
}

Pose camera_from_world(const Camera& camera, const Displacement& displacement, std::size_t index) {
  return displacement ? camera.camera_from_world * (*displacement)[index] : camera.camera_from_world;
}

}  // namespace

std::vector<Camera> displaced(std::vector<Camera> cameras, const Displacement& displacement) {
  for (std::size_t index = 0; index < cameras.size(); ++index)
    cameras[index].camera_from_world = camera_from_world(cameras[index], displacement, index);
  return cameras;
}

std::vector<int> widest_pair(const std::vector<Camera>& cameras, const Vec3& focus) {
  std::vector<int> pair{0};
  double widest = 0.02;
  for (int a = 0; a < std::ssize(cameras); ++a) {
    for (int b = a + 1; b < std::ssize(cameras); ++b) {
      const double sine = norm(cross(normalized(focus - source_position(cameras[a])),
                                     normalized(focus - source_position(cameras[b]))));
      if (sine > widest) pair = {a, b};
      widest = std::max(widest, sine);
    }
  }
  return pair;
}

Matcher::Matcher(gpu::Device& device, const Trial& trial, const std::vector<int>& bones, const Vec3& focus,
                 int wanted_slots, const std::vector<int>& helpers)
    : device_(&device),
      trial_(checked(trial)),
      focus_(focus),
      parallax_axes_(parallax_axes_of(trial.cameras(), focus)),
      models_(device, trial, bones, focus, helpers),
      pyramid_(device, trial.cameras(), models_.binnings(), models_.level_count(), wanted_slots),
      drawn_{{},
             0,
             0,
             gpu::Array<kernels::Fit>(device),
             gpu::Array<int>(device),
             gpu::Array<kernels::PatchRoom>(device),
             gpu::Array<kernels::Patch>(device),
             gpu::Array<float>(device)},
      render_order_(device),
      ties_(device),
      partials_(device),
      memories_(device),
      linearisations_(device),
      last_busy_round_(device),
      search_buffers_(device) {
  last_busy_round_.write_one(0);
  ties_.reserve(1);
}

Matcher::Sizes Matcher::sizes_of(std::span<const Hypothesis> hypotheses, int level) const {
  const std::vector<Camera>& cameras = pyramid_.level(level).cameras;
  Sizes sizes{.capacities = std::vector<int>(hypotheses.size() * cameras.size())};
  std::vector<int> tiles(sizes.capacities.size());
  parallel_ranges(hypotheses.size(), kHypothesesOfATask, [&](std::size_t first, std::size_t end) {
    for (std::size_t patch = first * cameras.size(); patch < end * cameras.size(); ++patch) {
      const Hypothesis& hypothesis = hypotheses[patch / cameras.size()];
      const int index = static_cast<int>(patch % cameras.size());
      Camera camera = cameras[index];
      camera.camera_from_world = camera_from_world(camera, hypothesis.displacement, index);
      const auto [width, height] =
          projected_size(models_.model(hypothesis.bone, level).grid, camera, hypothesis.pose.rotation,
                         hypothesis.pose * trial_->bones[hypothesis.bone].centre);
      const int margin = 2 * kernels::kPatchMargin + 1;
      const int growth = hypothesis.role == Role::kMoving ? 12 : 2;
      const bool ignored = hypothesis.only_camera >= 0 && index != hypothesis.only_camera;
      sizes.capacities[patch] = ignored ? 0 : (width + margin + growth) * (height + margin + growth);
      tiles[patch] = tiles_over(width + margin, height + margin, kernels::kTile - 2);
    }
  });
  // Many patches fill a device by themselves, and then fewer groups mean fewer sums to add.
  if (!tiles.empty()) {
    sizes.most_tiles = std::min(std::ranges::max(tiles), 64);
    sizes.groups_per_patch = std::clamp(
        (device_->info().is_gpu ? 2048 : 512) / static_cast<int>(tiles.size()), 1, sizes.most_tiles);
  }
  return sizes;
}

void Matcher::place(std::span<const Hypothesis> hypotheses, const Sizes& sizes, int level) {
  const Pyramid::Level& images = pyramid_.level(level);
  std::vector<kernels::Fit> fits;
  std::vector<int> others;
  std::vector<kernels::Tie> ties;
  std::vector<kernels::PatchRoom> rooms;
  std::size_t pixels = 0;
  fits.reserve(hypotheses.size());
  rooms.reserve(sizes.capacities.size());
  for (const Hypothesis& hypothesis : hypotheses) {
    const Vec3& centre = trial_->bones[hypothesis.bone].centre;
    fits.push_back({.world_from_bone = to_kernel(hypothesis.pose, centre),
                    .parallax = static_cast<float>(hypothesis.parallax),
                    .measured_pose = {},
                    .measured_parallax = 0,
                    .model = models_.index(hypothesis.bone, level),
                    .slot = hypothesis.slot,
                    .first_other = static_cast<int>(others.size()),
                    .other_count = static_cast<int>(hypothesis.others.size()),
                    .first_tie = static_cast<int>(ties.size()),
                    .tie_count = add_ties(ties, hypothesis, centre),
                    .state = state_of(hypothesis.role),
                    .steps = 0,
                    .correlation = 0,
                    .share = 0,
                    .detail = 0,
                    .gains = {-1}});
    others.insert(others.end(), hypothesis.others.begin(), hypothesis.others.end());
    for (int index = 0; index < std::ssize(images.cameras); ++index) {
      const int capacity = sizes.capacities[rooms.size()];
      rooms.push_back(
          {static_cast<int>(pixels), capacity,
           to_kernel(to_affine(camera_from_world(images.cameras[index], hypothesis.displacement, index))),
           to_kernel(parallax_axes_[index]), hypothesis.match.gains ? (*hypothesis.match.gains)[index] : -1});
      pixels += 2 * static_cast<std::size_t>(capacity);
    }
  }
  if (pixels > std::numeric_limits<int>::max())
    throw gpu::DeviceError("the bones cover too many pixels for one batch");

  drawn_.patch_count = static_cast<int>(rooms.size());
  drawn_.pixel_count = pixels;
  kernels::FitBatch& batch = drawn_.batch;
  batch.camera_count = static_cast<int>(images.cameras.size());
  batch.groups_per_patch = sizes.groups_per_patch;
  batch.tile = kernels::kTile;
  batch.pixel_mm = static_cast<float>(models_.pixel_mm(level));
  batch.drr_knee = kKnee;
  batch.radiograph_knee = kKnee;
  batch.damping = level >= kGradientLevels ? 3e-3F : 3e-4F;
  drawn_.fits.write(fits);
  drawn_.others.write(others);
  if (!ties.empty()) ties_.write(ties);
  drawn_.rooms.write(rooms);
  drawn_.patches.reserve(rooms.size());
  drawn_.drrs.reserve(pixels);
  device_->launch(Kernel::place_patches, tiles_over(drawn_.patch_count, 1, kernels::kTile), batch,
                  drawn_.patch_count, drawn_.fits, models_.on_device(), images.device_layout, drawn_.rooms,
                  drawn_.patches);
  plan_rendering(hypotheses, sizes);
}

void Matcher::plan_rendering(std::span<const Hypothesis> hypotheses, const Sizes& sizes) {
  // A small batch is done sooner on a GPU with one ray for each work item.
  const bool is_small = device_->info().is_gpu && drawn_.patch_count * sizes.groups_per_patch < 1024;
  rendered_tile_ = is_small ? kernels::kTile / 2 : kernels::kTile;
  renderers_per_patch_ = (is_small ? 4 : 1) * sizes.groups_per_patch;
  if (device_->info().group_size > 1) return;

  // A processor waits for its voxels. A tile of a bone needs much the same ones in neighbouring frames, so
  // those are drawn in a row.
  renderers_per_patch_ = std::clamp(8192 / std::max(drawn_.patch_count, 1), 1, sizes.most_tiles);
  const int cameras = drawn_.batch.camera_count;
  std::map<std::pair<int, int>, std::vector<int>> alike;
  for (int patch = 0; patch < drawn_.patch_count; ++patch)
    alike[{hypotheses[patch / cameras].bone, patch % cameras}].push_back(patch);
  std::vector<int> order;
  for (const auto& [view, patches] : alike) {
    for (int tile = 0; tile < renderers_per_patch_; ++tile) {
      for (const int patch : patches) order.push_back(patch * renderers_per_patch_ + tile);
    }
  }
  render_order_.write(order);
}

void Matcher::render(int level) {
  const Pyramid::Level& images = pyramid_.level(level);
  kernels::FitBatch batch = drawn_.batch;
  batch.tile = rendered_tile_;
  batch.groups_per_patch = renderers_per_patch_;
  device_->launch(Kernel::render_patches, drawn_.patch_count * batch.groups_per_patch, batch,
                  models_.volumes(), render_order_, drawn_.fits, drawn_.rooms, drawn_.patches, drawn_.drrs);
  device_->launch(Kernel::weigh_patches, drawn_.patch_count, batch, drawn_.fits, images.device_layout,
                  images.pixels, drawn_.rooms, drawn_.drrs, drawn_.patches);
}

const Matcher::Drawn& Matcher::draw(std::span<const Hypothesis> hypotheses, int level) {
  place(hypotheses, sizes_of(hypotheses, level), level);
  render(level);
  return drawn_;
}

void Matcher::refine(std::span<Hypothesis> hypotheses, const Refinement& refinement) {
  if (hypotheses.empty()) return;
  const Sizes sizes = sizes_of(hypotheses, refinement.level);
  const std::size_t cameras = trial_->views.size();
  std::vector<std::size_t> bytes(hypotheses.size());
  for (std::size_t patch = 0; patch < sizes.capacities.size(); ++patch)
    bytes[patch / cameras] += 2 * sizeof(float) * sizes.capacities[patch];
  in_parts(hypotheses, bytes, device_->batch_bytes(),
           [&](std::span<Hypothesis> part, std::span<const int> indices) {
             // With the groups of the whole, each sum is added in the same order.
             Sizes own{.groups_per_patch = sizes.groups_per_patch, .most_tiles = sizes.most_tiles};
             for (const int index : indices)
               std::copy_n(&sizes.capacities[index * cameras], cameras, std::back_inserter(own.capacities));
             refine_at_once(part, own, refinement);
           });
}

void Matcher::refine_at_once(std::span<Hypothesis> hypotheses, const Sizes& sizes,
                             const Refinement& refinement) {
  place(hypotheses, sizes, refinement.level);
  const Pyramid::Level& images = pyramid_.level(refinement.level);
  kernels::FitBatch& batch = drawn_.batch;
  const int groups = drawn_.patch_count * batch.groups_per_patch;
  batch.converged_mm = static_cast<float>(refinement.converged_pixels) * batch.pixel_mm;
  batch.parallax_spring = static_cast<float>(refinement.parallax_spring);
  batch.robust = refinement.robust && refinement.cost != MatchCost::kGradient ? 1 : 0;
  batch.slope_removed = static_cast<float>(refinement.slope_removed);
  batch.gradients_for = gradients_for(refinement);
  int kinds = 0;
  for (const Hypothesis& hypothesis : hypotheses)
    kinds |=
        trial_->bones[hypothesis.bone].kind == BoneKind::kOpaque ? kernels::kForOpaque : kernels::kForDensity;
  partials_.reserve(static_cast<std::size_t>(groups) * kernels::kMatchSums);
  memories_.reserve(hypotheses.size());
  linearisations_.reserve(drawn_.patch_count);

  // Asking a GPU whether all have converged costs about as much as a round that does nothing.
  const int rounds_between_asking = device_->info().is_gpu ? 4 : 1;
  for (int step = 1; step <= refinement.max_steps; ++step) {
    batch.round = batch.round % 1000000 + 1;
    render(refinement.level);
    for (const auto& [kernel, taken] : {std::pair(Kernel::match_gradients, batch.gradients_for),
                                        {Kernel::match_windows, ~batch.gradients_for}}) {
      if ((taken & kinds) == 0) continue;
      device_->launch(kernel, groups, batch, drawn_.fits, drawn_.others, images.device_layout, images.pixels,
                      drawn_.rooms, drawn_.patches, drawn_.drrs, partials_);
    }
    device_->launch(Kernel::step_fits, static_cast<int>(hypotheses.size()), batch, drawn_.fits, memories_,
                    ties_, models_.on_device(), images.device_layout, drawn_.rooms, partials_, drawn_.patches,
                    linearisations_, last_busy_round_);
    const bool asks =
        step % rounds_between_asking == 0 && step + rounds_between_asking / 2 < refinement.max_steps;
    if (asks && last_busy_round_.read(1).front() != batch.round) break;
  }

  const std::vector<kernels::Fit> fits = drawn_.fits.read(hypotheses.size());
  const std::vector<kernels::Linearisation> linearisations =
      linearisations_.read(refinement.with_linearisations ? drawn_.patch_count : 0);
  for (std::size_t i = 0; i < hypotheses.size(); ++i) {
    Hypothesis& hypothesis = hypotheses[i];
    if (hypothesis.role == Role::kContext) continue;
    const Vec3& centre = trial_->bones[hypothesis.bone].centre;
    if (hypothesis.role == Role::kMoving) {
      hypothesis.pose = from_kernel(fits[i].world_from_bone, centre);
      hypothesis.parallax = fits[i].parallax;
    }
    hypothesis.match = {fits[i].correlation, fits[i].share, fits[i].detail};
    if (fits[i].gains[0] >= 0) hypothesis.match.gains = std::to_array(fits[i].gains);
    hypothesis.steps = fits[i].steps;
    if (linearisations.empty()) continue;
    hypothesis.linearisations.clear();
    for (int camera = 0; camera < batch.camera_count; ++camera) {
      const Pose seen_by = camera_from_world(images.cameras[camera], hypothesis.displacement, camera);
      const Pose aside{.translation = fits[i].measured_parallax * parallax_axes_[camera]};
      hypothesis.linearisations.push_back({linearisations[i * batch.camera_count + camera],
                                           seen_by * aside * from_kernel(fits[i].measured_pose, centre),
                                           seen_by.rotation});
    }
  }
}

}  // namespace bonetrack
