#include "libtracker/estimation/parallax_search.h"

#include <algorithm>

namespace bonetrack {
namespace {

/// Between the parallaxes that are tried, at the bone's coarsest level.
constexpr double kStepPixels = 4;
constexpr int kMostSteps = 4;

/// The piece's best fit with `change_mm` more parallax, from where either view has it now.
FrameFit with_more_parallax(FrameFit bare, int piece, const Pose& pose, double change_mm) {
  const Matcher& matcher = *bare.context().matcher;
  bare.add_shared_parallax(change_mm);
  std::vector<Candidate> starts{{pose}};
  for (int camera = 0; camera < std::ssize(matcher.trial().views); ++camera)
    starts.push_back({Pose{.translation = -change_mm * matcher.parallax_axis(camera)} * pose});
  bare.offer({{piece, starts}});
  return bare;
}

}  // namespace

std::optional<double> search_parallax(const FrameFit& fit) {
  const auto& [matcher, skeleton, limits, job] = fit.context();
  std::vector<int> placed = skeleton->order();
  std::erase_if(placed, [&](int piece) {
    return fit.context().skeleton->kind(piece) != PieceKind::kListed || fit.leader(piece) == nullptr;
  });
  const auto convinces = [&](int piece) {
    return fit.merit(piece) >= fit.context().limits->convincing_merit_in_a_tie;
  };
  if (matcher->trial().views.size() < 2 || std::ranges::all_of(placed, convinces)) return std::nullopt;

  const int piece = placed.front();
  const Candidate now = *fit.leader(piece);
  FrameFit bare = fit;
  for (const int other : skeleton->order()) bare.remove(other);
  bare.expectation(piece) = {};
  bare.add_shared_parallax(now.parallax);
  const double widest_mm = limits->widest_knock * radians(limits->camera_degrees) *
                           std::abs(depth_of(matcher->trial().views.front().camera, matcher->focus()));
  const double pixel_mm = matcher->models().pixel_mm(matcher->models().coarsest_level(piece));
  const int steps = std::min(static_cast<int>(std::ceil(widest_mm / (kStepPixels * pixel_mm))), kMostSteps);

  // Among so many tries, a faint bone or a look-alike always finds some parallax at which the clutter suits
  // it better.
  double least_score = std::max(
      image_score(with_more_parallax(bare, piece, now.pose, 0).merit(piece), *limits) + limits->close_margin,
      image_score(limits->convincing_merit_in_a_tie, *limits));
  std::optional<double> best;
  for (int step = -steps; step <= steps; ++step) {
    if (step == 0) continue;
    const FrameFit other = with_more_parallax(bare, piece, now.pose, widest_mm * step / steps);
    if (image_score(other.merit(piece), *limits) <= least_score) continue;
    least_score = image_score(other.merit(piece), *limits);
    best = other.shared_parallax() + other.leader(piece)->parallax;
  }
  return best;
}

}  // namespace bonetrack
