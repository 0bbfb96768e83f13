#include "libtracker/estimation/size_fit.h"

#include <Eigen/Dense>

#include "libtracker/estimation/frame_reader.h"
#include "libtracker/estimation/plan.h"
#include "libtracker/registration/descent.h"

namespace bonetrack {
namespace {

constexpr int kMostRounds = 5;
/// Between the sizes that are tried together, as a logarithm.
constexpr double kStep = 0.03;
/// Around the middle: six are the fewest that fix a paraboloid.
constexpr std::array<std::array<int, 2>, 7> kStencil{
    {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}}};

using Terms = Eigen::Matrix<double, 6, 1>;

Terms terms_at(double x, double y) {
  return (Terms() << 1, x, y, x * x / 2, x * y, y * y / 2).finished();
}

/// Along the volume's own axes, about the bone's centre.
Bone resized(Bone bone, double in_slices, double between_slices) {
  Volume volume = *bone.volume;
  const Vec3 centre = inverse(volume.bone_from_voxel) * bone.centre;
  volume.bone_from_voxel.linear =
      volume.bone_from_voxel.linear * diagonal({in_slices, in_slices, between_slices});
  volume.bone_from_voxel.offset = bone.centre - volume.bone_from_voxel.linear * centre;
  bone.volume = std::make_shared<const Volume>(std::move(volume));
  return bone;
}

/// The mean correlation for each size of the stencil around `middle`. `poses` become those of the middle.
std::vector<double> correlations_around(const Eigen::Vector2d& middle, gpu::Device& device, Trial trial,
                                        const std::vector<int>& bones, Tracks& poses,
                                        const std::vector<int>& frames, std::span<const FrameSet> images,
                                        const FitLimits& limits) {
  // They are all drawn at the levels of the bones as given, or their correlations could not be compared.
  std::vector<int> sized;
  for (const auto& [x, y] : kStencil) {
    for (const int bone : bones) {
      sized.push_back(static_cast<int>(trial.bones.size()));
      trial.bones.push_back(
          resized(trial.bones[bone], std::exp(middle.x() + kStep * x), std::exp(middle.y() + kStep * y)));
    }
  }
  Matcher matcher(device, trial, bones, focus_of(trial, poses), 1, sized);
  std::vector<double> means(kStencil.size());
  for (std::size_t index = 0; index < frames.size(); ++index) {
    std::vector<Field> fields;
    for (const std::shared_ptr<const Frame>& image : images[index]) fields.push_back(find_field({&image, 1}));
    matcher.pyramid().set_fields(fields);
    matcher.pyramid().load(images.subspan(index, 1));
    std::vector<Hypothesis> hypotheses;
    for (std::size_t i = 0; i < sized.size(); ++i) {
      if (const std::optional<Pose>& pose = poses[bones[i % bones.size()]][frames[index]])
        hypotheses.push_back({.bone = sized[i], .pose = *pose});
    }
    for (int level = matcher.models().choice_level(); level >= 0; --level)
      matcher.refine(hypotheses, {.level = level,
                                  .max_steps = 8,
                                  .parallax_spring = limits.parallax_spring,
                                  .slope_removed = limits.slope_removed});
    for (const Hypothesis& hypothesis : hypotheses) {
      const std::size_t i = hypothesis.bone - sized.front();
      means[i / bones.size()] += hypothesis.match.correlation * static_cast<double>(kStencil.size()) /
                                 static_cast<double>(hypotheses.size() * frames.size());
      if (i < bones.size()) poses[bones[i]][frames[index]] = hypothesis.pose;
    }
  }
  return means;
}

}  // namespace

SizeFit fit_size(gpu::Device& device, const Trial& trial, const std::vector<int>& bones, Tracks poses,
                 const std::vector<int>& frames, const FitLimits& limits, const Job& job) {
  const std::vector<FrameSet> images =
      FrameReader(trial, frames, 0, 0).take(static_cast<int>(frames.size()), {}, true);
  Eigen::Vector2d middle = Eigen::Vector2d::Zero();
  double first = 0;
  double best = 0;
  for (int round = 0; round < kMostRounds && !job.stopped(); ++round) {
    const std::vector<double> correlations =
        correlations_around(middle, device, trial, bones, poses, frames, images, limits);
    if (round == 0) first = correlations.front();
    Eigen::Matrix<double, kStencil.size(), 6> design;
    for (int i = 0; i < design.rows(); ++i) design.row(i) = terms_at(kStencil[i][0], kStencil[i][1]);
    const Terms fit =
        (design.transpose() * design)
            .llt()
            .solve(design.transpose() *
                   Eigen::Map<const Eigen::Matrix<double, kStencil.size(), 1>>(correlations.data()));
    // The best place within the stencil's reach, which need not hold a summit.
    Eigen::Vector2d step = Eigen::Vector2d::Zero();
    for (int x = -30; x <= 30; ++x) {
      for (int y = -30; y <= 30; ++y) {
        if (fit.dot(terms_at(x / 20.0, y / 20.0)) > fit.dot(terms_at(step.x(), step.y())))
          step = {x / 20.0, y / 20.0};
      }
    }
    best = correlations.front() + fit.dot(terms_at(step.x(), step.y())) - fit[0];
    middle += kStep * step;
    if (step.cwiseAbs().maxCoeff() < 0.5) break;
  }
  return {std::exp(middle.x()), std::exp(middle.y()), (best - first) / (1 - first)};
}

}  // namespace bonetrack
