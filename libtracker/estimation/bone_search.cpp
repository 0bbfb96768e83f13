#include "libtracker/estimation/bone_search.h"

#include <algorithm>

#include "libtracker/estimation/reflection.h"

namespace bonetrack {
namespace {

constexpr std::size_t kMostNeighbours = 3;
constexpr std::size_t kFlippedFinalists = 4;
constexpr int kRolls = 12;
constexpr int kMirrorRolls = 16;

void append(std::vector<Candidate>& all, const std::vector<Candidate>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

double decide_among(FrameFit& fit, int piece, const std::vector<Candidate>& found) {
  return fit.decide({{piece, found}})[piece];
}

/// A bone that lies beside another is overlapped by it in some view, and faint in a search of the whole
/// image.
std::vector<Region> beside_others(const FrameFit& fit, int piece) {
  const Skeleton& skeleton = *fit.context().skeleton;
  std::vector<Region> regions;
  for (const int other : skeleton.order()) {
    if (other == piece || fit.leader(other) == nullptr) continue;
    const Pose& pose = fit.leader(other)->pose;
    regions.push_back({pose * skeleton.centre(other),
                       0.6 * std::max(skeleton.shape(piece).length_mm, skeleton.shape(other).length_mm),
                       pose.rotation});
  }
  return regions;
}

/// A bone's likeliest look-alike is itself, rolled over or end for end; and a search that finds only that
/// sees no rival.
std::vector<Candidate> flipped(const FrameFit& fit, int piece, std::span<const Candidate> finalists) {
  const Mat3& axes = fit.context().skeleton->shape(piece).axes;
  std::vector<Candidate> flips;
  for (const Candidate& finalist : finalists.first(std::min(finalists.size(), kFlippedFinalists))) {
    for (const Vec3& half_turns : {axes[0], 0.5 * axes[0], -0.5 * axes[0], axes[1], axes[2]}) {
      const Vec3 rotation = std::numbers::pi * (finalist.pose.rotation * half_turns);
      flips.push_back({moved(finalist.pose, fit.context().skeleton->centre(piece), {{}, rotation})});
    }
    append(flips, reflections_of(*fit.context().skeleton, piece, finalist.pose));
  }
  return flips;
}

/// The coarse levels hardly show how a shaft is rolled, so an also-ran may be the bone in its right place.
/// These are the finalists that fit better in another roll. Only the finest level can rank them.
std::vector<Candidate> rolled(const FrameFit& fit, int piece, std::span<const Candidate> finalists) {
  const auto& [matcher, skeleton, limits, job] = fit.context();
  std::vector<Candidate> better;
  for (const Candidate& finalist : finalists) {
    std::vector<Candidate> rolls;
    for (int i = 1; i < kRolls; ++i) {
      const Vec3 rotation =
          2 * std::numbers::pi * i / kRolls * (finalist.pose.rotation * skeleton->shape(piece).axes[0]);
      rolls.push_back({moved(finalist.pose, skeleton->centre(piece), {{}, rotation})});
    }
    const std::vector<Candidate> found =
        fit.best_of(piece, rolls, {.first_level = matcher->models().choice_level()});
    if (!found.empty() && found.front().merit() > finalist.merit()) better.push_back(found.front());
  }
  return better;
}

/// Volumes that were cropped from one CT have lost their place in it, but not their axes.
std::vector<Candidate> search_as_scanned(const FrameFit& fit, int piece) {
  const Skeleton& skeleton = *fit.context().skeleton;
  std::vector<Candidate> found;
  std::vector<Mat3> tried;
  for (Region region : beside_others(fit, piece)) {
    const auto is_alike = [&](const Mat3& rotation) {
      return pose_error({rotation}, {*region.rotation}, {}).degrees < fit.context().limits->joint_degrees;
    };
    if (tried.size() == kMostNeighbours || std::ranges::any_of(tried, is_alike)) continue;
    tried.push_back(*region.rotation);
    region.radius_mm = 3 * region.radius_mm + skeleton.shape(piece).length_mm;
    append(found, fit.search(piece, {region}));
  }
  return found;
}

}  // namespace

bool search_nearby(FrameFit& fit, int piece, const Pose& around, bool is_start) {
  const Skeleton& skeleton = *fit.context().skeleton;
  const Shape& shape = skeleton.shape(piece);
  const double reach = fit.context().limits->nearby_lengths;
  std::vector<Candidate> found =
      fit.search(piece, {Region{around * skeleton.centre(piece), reach * shape.length_mm, around.rotation}});
  const std::optional<Pose> before =
      fit.leader(piece) != nullptr ? std::optional(fit.leader(piece)->pose) : std::nullopt;
  // Without a motion to go by, a shaft may as well have come to rest further along itself.
  if (fit.expectation(piece).spread_lengths > fit.context().limits->video_lengths) {
    std::vector<Pose> places;
    if (before) places.push_back(*before);
    // Nothing but a rough start leads to it, and the search may have put it on the right line only.
    if (is_start && !found.empty() && found.front().merit() > fit.merit(piece))
      places.push_back(found.front().pose);
    for (const Pose& place : places) {
      for (const double share : {-0.5, -0.25, 0.25, 0.5})
        found.push_back({place * Pose{.translation = share * reach * shape.length_mm * shape.axes[0]}});
    }
  }
  decide_among(fit, piece, found);
  return fit.leader(piece) != nullptr &&
         (!before || are_rivals(skeleton, piece, *before, fit.leader(piece)->pose, *fit.context().limits));
}

double search_around_start(FrameFit& fit, int piece, const Pose& start) {
  const auto& [matcher, skeleton, limits, job] = fit.context();
  const Models& models = matcher->models();
  const Region region{start * skeleton->centre(piece), skeleton->shape(piece).length_mm, start.rotation};
  // At its coarsest, the clutter drowns it.
  int level = std::max(models.coarsest_level(piece) - 1, models.choice_level());
  const std::vector<Candidate> found = fit.search(piece, {.region = region, .first_level = level});
  fit.expectation(piece).spread_lengths = limits->nearby_lengths;
  return decide_among(fit, piece, found);
}

void search_at_click(FrameFit& fit, int piece, const Vec3& click) {
  const Shape& shape = fit.context().skeleton->shape(piece);
  fit.remove(piece);
  std::vector<Candidate> found = fit.search(piece, {Region{click, 1.15 * norm(shape.half_extents)}});
  // The click is on the bone in every view, which rules out its look-alike neighbours.
  for (const Camera& camera : fit.context().matcher->trial().cameras()) {
    const Vec3 ray = normalized(click - source_position(camera));
    std::erase_if(found, [&](const Candidate& candidate) {
      return std::ranges::none_of(shape.points, [&](const Vec3& point) {
        return norm(cross(ray, candidate.pose * point - click)) < 0.3 * shape.width_mm;
      });
    });
  }
  decide_among(fit, piece, found);
}

Found search_everywhere(FrameFit& fit, int piece, bool in_video) {
  Found found{fit.search(piece, {})};
  append(found.finalists, fit.best_of(piece, flipped(fit, piece, found.finalists), {}));
  append(found.finalists, search_as_scanned(fit, piece));
  found.margin = decide_among(fit, piece, found.finalists);
  // In a video, later frames challenge a winner that is in doubt.
  const FitLimits& limits = *fit.context().limits;
  if ((!in_video || found.margin >= limits.close_margin) && found.margin < limits.unrivalled_margin) {
    append(found.finalists, rolled(fit, piece, found.finalists));
    found.margin = decide_among(fit, piece, found.finalists);
  }
  return found;
}

void search_thoroughly(FrameFit& fit, int piece, Found& found) {
  append(found.finalists, fit.search(piece, {.at_rim = true}));
  std::vector<Region> regions = beside_others(fit, piece);
  regions.resize(std::min(regions.size(), kMostNeighbours));
  for (const Region& region : regions)
    append(found.finalists, fit.search(piece, {Region{region.centre, region.radius_mm}}));
  found.margin = decide_among(fit, piece, found.finalists);
}

void reassign(FrameFit& fit, const std::vector<int>& pieces, std::map<int, Found>& found) {
  for (const int piece : pieces) {
    append(found[piece].finalists, fit.posture()[piece].candidates);
    fit.remove(piece);
  }
  Proposals all;
  for (const int piece : pieces) {
    // Bones that have been found since are no longer in the images.
    append(found[piece].finalists, fit.search(piece, {}));
    append(found[piece].finalists, search_as_scanned(fit, piece));
    all[piece] = found[piece].finalists;
    for (Candidate& candidate : all[piece])
      candidate.first_level = fit.context().matcher->models().choice_level();
  }
  for (std::vector<int> left = pieces; !left.empty() && !fit.context().job->stopped();) {
    std::vector<FrameFit> fits(left.size(), fit);
    std::size_t best = 0;
    for (std::size_t i = 0; i < left.size(); ++i) {
      fits[i].offer({{left[i], all[left[i]]}});
      if (fits[i].merit(left[i]) > fits[best].merit(left[best])) best = i;
    }
    fit = fits[best];
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(best));
  }
  for (const auto& [piece, margin] : fit.decide(all)) found[piece].margin = margin;
}

double mirror_margin(const FrameFit& fit, int piece) {
  const auto& [matcher, skeleton, limits, job] = fit.context();
  const Mat3& axes = skeleton->shape(piece).axes;
  const Vec3& centre = skeleton->centre(piece);
  std::vector<Candidate> mirrored;
  for (int i = 0; i < kMirrorRolls; ++i) {
    const Mat3 roll = rotation_from_vector({2 * std::numbers::pi * i / kMirrorRolls, 0, 0});
    for (const Vec3& signs : {Vec3{1, 1, -1}, Vec3{-1, 1, 1}}) {
      const Mat3 mirror = transposed(axes) * roll * diagonal(signs) * axes;
      mirrored.push_back({fit.leader(piece)->pose * Pose{mirror, centre - mirror * centre}});
    }
  }
  const std::vector<Candidate> found = fit.best_of(piece, mirrored, {});
  if (found.empty()) return 0;
  // At coarser levels a nearly symmetric bone in clutter often loses to its mirror image.
  double own = 0;
  double other = 0;
  for (const Candidate& one : fit.at_finest(piece, {found.front()})) {
    double& best = determinant(one.pose.rotation) > 0 ? own : other;
    best = std::max(best, one.merit());
  }
  return image_score(other, *limits) - image_score(own, *limits);
}

}  // namespace bonetrack
