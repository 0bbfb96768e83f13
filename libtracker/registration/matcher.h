#pragma once

#include <algorithm>
#include <optional>

#include "libtracker/registration/models.h"
#include "libtracker/registration/pyramid.h"
#include "libtracker/registration/search_buffers.h"

namespace bonetrack {

/// The costs that need no tuning; docs/tracking.md defines them.
enum class MatchCost : std::uint8_t {
  kGradient,
  kZncc,
  /// Windows for a CT bone, since they leave out the slopes of what overlaps it, and gradients for an
  /// implant, which has only its outline.
  kByKind,
};

enum class Role : std::uint8_t {
  kMoving,
  kMeasured,  ///< Scored where it is.
  kContext,   ///< Only there to be subtracted for others.
};

/// For each camera, the attenuation that a unit of a bone's DRR stands for.
using Gains = std::array<float, kernels::kMaxCameras>;

/// How well a pose explains the images, over the cameras that see it. See kernels::Linearisation.
struct Match {
  double correlation = 0;
  double share = 0;
  double detail = 0;
  std::optional<Gains> gains{};

  /// What is reported for a pose; lower is better.
  [[nodiscard]] double cost() const { return 1 - correlation * std::sqrt(share); }
  /// How well the part in view fits.
  [[nodiscard]] double clarity() const { return correlation * (0.65 + 0.35 * std::clamp(detail, 0.0, 1.0)); }
  /// Ranks rival poses. Leaving the field costs, but not so much that a look-alike within it beats a bone
  /// that is half out; it costs more the clearer the images, since a piece of any shaft then matches well.
  [[nodiscard]] double merit() const {
    return clarity() * std::pow(share, 0.15 + 0.6 * std::max(correlation - 0.6, 0.0));
  }
};

struct ViewLinearisation : kernels::Linearisation {
  Pose camera_from_bone{};  ///< Where it holds.
  Mat3 camera_from_axes{};  ///< Its parameters are in these axes, those of the world before the displacement.
};

/// For each camera, a motion of the world that a pose goes through before it is drawn: the correction of that
/// camera, and the bone's travel until its exposure. Null for none.
using Displacement = std::shared_ptr<const std::vector<Pose>>;

/// The cameras that see a pose where these see it displaced.
std::vector<Camera> displaced(std::vector<Camera> cameras, const Displacement& displacement);

/// See kernels::Tie.
struct Tie {
  Pose rest{};
  Vec3 point{};
  PoseError slack{};
  double weight = 0;
};
/// Null for none.
using Ties = std::shared_ptr<const std::vector<Tie>>;

/// One bone at one pose in the frame of one slot.
struct Hypothesis {
  int bone = 0;
  int slot = 0;
  Pose pose{};
  Role role = Role::kMoving;
  std::vector<int>
      others{};          ///< The hypotheses of the same batch whose DRRs are subtracted from the radiograph.
  int only_camera = -1;  ///< If not negative, the other cameras are ignored.
  Displacement displacement{};
  Ties ties{};
  /// By how many mm two cameras see the bone apart, across the plane of their rays. A sound rig has none.
  double parallax = 0;

  Match match{};  ///< Before the last step. Its gains are also where the next match starts from.
  int steps = 0;
  std::vector<ViewLinearisation> linearisations{};  ///< For each camera, if they were asked for.
};

struct Refinement {
  int level = 0;
  int max_steps = 1;
  double converged_pixels = 0.05;  ///< A step this short is the last.
  bool with_linearisations = false;
  double parallax_spring = 0;  ///< See kernels::FitBatch.
  /// At coarse levels windows always stand in for gradients, which slide along the slopes of soft tissue
  /// there.
  MatchCost cost = MatchCost::kByKind;
  /// Weighs each window by what the DRR leaves unexplained in it, which is the most exact from within a pixel
  /// of the pose.
  bool robust = false;
  /// The share of a window's even slope that does not count. Any makes the match blind to more of the
  /// tissue's slopes, narrows its reach, and is no longer the documented cost.
  double slope_removed = 0;
};

/// The two cameras that see a point from the most different directions, or the first alone.
std::vector<int> widest_pair(const std::vector<Camera>& cameras, const Vec3& focus);

/// Matches bones to the frames in its pyramid. Every call works on a batch of bones, cameras and frames.
class Matcher {
 public:
  /// The patches of the last batch, for kernels that go on from them.
  struct Drawn {
    kernels::FitBatch batch;
    int patch_count;
    std::size_t pixel_count;
    gpu::Array<kernels::Fit> fits;
    gpu::Array<int> others;
    gpu::Array<kernels::PatchRoom> rooms;
    gpu::Array<kernels::Patch> patches;
    gpu::Array<float> drrs;
  };

  /// `trial` must outlive it. `focus` is a point near the bones.
  /// The levels suit `bones`; the `helpers` are only prepared at them.
  Matcher(gpu::Device& device, const Trial& trial, const std::vector<int>& bones, const Vec3& focus,
          int wanted_slots, const std::vector<int>& helpers = {});

  /// Moves each hypothesis towards the best pose nearby, and scores it. A batch that needs more than
  /// the device's `batch_bytes` goes in parts, with the same result.
  void refine(std::span<Hypothesis> hypotheses, const Refinement& refinement);
  /// Only queues the DRRs.
  const Drawn& draw(std::span<const Hypothesis> hypotheses, int level);

  /// How far a camera sees a bone moved, for each mm of its parallax.
  [[nodiscard]] const Vec3& parallax_axis(int camera) const { return parallax_axes_[camera]; }
  [[nodiscard]] gpu::Device& device() const { return *device_; }
  [[nodiscard]] const Trial& trial() const { return *trial_; }
  [[nodiscard]] const Vec3& focus() const { return focus_; }
  [[nodiscard]] const Models& models() const { return models_; }
  [[nodiscard]] Pyramid& pyramid() { return pyramid_; }
  [[nodiscard]] SearchBuffers& search_buffers() { return search_buffers_; }

 private:
  struct Sizes {
    std::vector<int> capacities{};  ///< In pixels, by patch.
    int groups_per_patch = 1;
    int most_tiles = 1;  ///< The most groups that a patch can use.
  };

  [[nodiscard]] Sizes sizes_of(std::span<const Hypothesis> hypotheses, int level) const;
  void place(std::span<const Hypothesis> hypotheses, const Sizes& sizes, int level);
  void refine_at_once(std::span<Hypothesis> hypotheses, const Sizes& sizes, const Refinement& refinement);
  void plan_rendering(std::span<const Hypothesis> hypotheses, const Sizes& sizes);
  void render(int level);

  gpu::Device* device_;
  const Trial* trial_;
  Vec3 focus_;
  std::vector<Vec3> parallax_axes_;
  Models models_;
  Pyramid pyramid_;
  Drawn drawn_;
  int rendered_tile_ = kernels::kTile;
  int renderers_per_patch_ = 1;
  gpu::Array<int> render_order_;
  gpu::Array<kernels::Tie> ties_;
  gpu::Array<float> partials_;
  gpu::Array<kernels::FitMemory> memories_;
  gpu::Array<kernels::Linearisation> linearisations_;
  gpu::Array<int> last_busy_round_;
  SearchBuffers search_buffers_;
};

}  // namespace bonetrack
