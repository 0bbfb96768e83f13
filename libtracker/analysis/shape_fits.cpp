#include "libtracker/analysis/shape_fits.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "libtracker/base/error.h"
#include "libtracker/geometry/algebra.h"

namespace bonetrack {
namespace {

/// A radius of more than this many times the patch's size is that of a flat one.
constexpr double kFlattest = 25;

void add_outer(Mat3& sum, const Vec3& a, const Vec3& b) {
  for (int row = 0; row < 3; ++row) sum[row] += a[row] * b;
}

void require_points(std::span<const Vec3> points, int least, const char* shape) {
  if (std::ssize(points) < least)
    throw InputError(
        fmt::format("a {} needs at least {} points, and there are {}", shape, least, points.size()));
}

/// A sphere; or, with a unit `axis`, a circle across that. The algebraic fit starts Gauss-Newton steps on the
/// distances. Its residual is infinite where there is none.
FittedShape fit_round(std::span<const Vec3> points, const Vec3& axis, int steps) {
  const auto count = static_cast<double>(points.size());
  const Vec3 mean = spread_of(points).mean;
  const auto across = [&](const Vec3& vector) { return vector - dot(vector, axis) * axis; };
  Mat3 held = diagonal({});
  add_outer(held, axis, axis);
  Mat3 moments = held;
  Vec3 pull;
  for (const Vec3& point : points) {
    const Vec3 arm = across(point - mean);
    add_outer(moments, arm, arm);
    pull += 0.5 * dot(arm, arm) * arm;
  }
  FittedShape shape{mean + inverse(moments) * pull, axis};
  for (int step = 0;; ++step) {
    Vec3 usual;
    shape.radius_mm = 0;
    for (const Vec3& point : points) {
      shape.radius_mm += norm(across(point - shape.centre)) / count;
      usual += normalized(across(point - shape.centre)) / count;
    }
    Mat3 hessian = held;
    Vec3 gradient;
    double squares = 0;
    for (const Vec3& point : points) {
      const Vec3 arm = across(point - shape.centre);
      const double residual = norm(arm) - shape.radius_mm;
      add_outer(hessian, normalized(arm) - usual, normalized(arm) - usual);
      gradient += residual * (normalized(arm) - usual);
      squares += residual * residual;
    }
    shape.residual_mm =
        std::isnan(squares) ? std::numeric_limits<double>::infinity() : std::sqrt(squares / count);
    if (step == steps) return shape;
    shape.centre += inverse(hessian) * gradient;
  }
}

void require_curvature(const FittedShape& shape, std::span<const Vec3> points, const char* name) {
  const double size = std::sqrt(principal_axes(spread_of(points).covariance).values.x);
  if (!std::isfinite(shape.residual_mm) || !(shape.radius_mm < kFlattest * size))
    throw InputError(
        fmt::format("the points are too flat to fix a {}; spread them over more of its curve", name));
}

/// Turns the axis in ever smaller steps for as long as the fit gets better.
FittedShape with_best_axis(std::span<const Vec3> points, FittedShape best) {
  constexpr int kMostTurns = 2000;
  double step = 0.1;
  for (int turn = 0; turn < kMostTurns && step > 1e-7; ++turn) {
    const FittedShape before = best;
    for (const Vec3& about : Mat3{}.rows) {
      for (const double angle : {step, -step}) {
        const FittedShape other =
            fit_round(points, rotation_from_vector(angle * about) * before.direction, 3);
        if (other.residual_mm < best.residual_mm) best = other;
      }
    }
    if (best.residual_mm == before.residual_mm) step /= 2;
  }
  return best;
}

}  // namespace

FittedShape fit_sphere(std::span<const Vec3> points) {
  require_points(points, 4, "sphere");
  const Vec3 extent = principal_axes(spread_of(points).covariance).values;
  const FittedShape sphere = fit_round(points, {}, 20);
  // Points on one circle lie on many spheres.
  require_curvature(extent.z > 1e-6 * extent.x ? sphere : FittedShape{.radius_mm = 1e300}, points, "sphere");
  return sphere;
}

FittedShape fit_cylinder(std::span<const Vec3> points) {
  constexpr int kDirections = 400;
  constexpr int kRefined = 4;
  require_points(points, 6, "cylinder");
  std::vector<FittedShape> starts;
  for (int index = 0; index < kDirections; ++index) {
    const double height = (index + 0.5) / kDirections;
    const double angle = index * std::numbers::pi * (3 - std::sqrt(5.0));
    const double radius = std::sqrt(1 - height * height);
    starts.push_back(fit_round(points, {radius * std::cos(angle), radius * std::sin(angle), height}, 3));
  }
  std::ranges::stable_sort(starts, {}, &FittedShape::residual_mm);
  starts.resize(kRefined);
  for (FittedShape& start : starts) start = with_best_axis(points, start);
  FittedShape cylinder = std::ranges::min(starts, {}, &FittedShape::residual_mm);
  require_curvature(cylinder, points, "cylinder");
  if (dot(points.back() - points.front(), cylinder.direction) < 0) cylinder.direction = -cylinder.direction;
  const auto along = [&](const Vec3& point) { return dot(point - cylinder.centre, cylinder.direction); };
  const auto [first, last] = std::ranges::minmax(points, {}, along);
  cylinder.centre += 0.5 * (along(first) + along(last)) * cylinder.direction;
  return cylinder;
}

FittedShape fit_plane(std::span<const Vec3> points) {
  require_points(points, 3, "plane");
  const Spread spread = spread_of(points);
  const auto [values, axes] = principal_axes(spread.covariance);
  if (!(values.y > 1e-4 * values.x)) throw InputError("the points lie on one line, and so fix no plane");
  double turn = 0;
  for (std::size_t index = 0; index < points.size(); ++index)
    turn +=
        dot(axes[2], cross(points[index] - spread.mean, points[(index + 1) % points.size()] - spread.mean));
  return {spread.mean, std::copysign(1, turn) * axes[2], 0, std::sqrt(std::max(values.z, 0.0))};
}

FittedShape mean_helical_axis(std::span<const Pose> other_from_bone, const Vec3& centre) {
  constexpr double kLeastDegrees = 5;
  Vec3 greatest;
  for (const Pose& pose : other_from_bone) {
    const Vec3 rotation = rotation_vector(transposed(other_from_bone.front().rotation) * pose.rotation);
    // Past half a turn the sense would be the other one.
    if (norm(rotation) > norm(greatest) && norm(greatest) < radians(120)) greatest = rotation;
  }
  if (degrees(norm(greatest)) < kLeastDegrees)
    throw InputError(fmt::format(
        "the joint rotates by {:.1f} degrees in the trusted frames, and a helical axis needs {:g}",
        degrees(norm(greatest)), kLeastDegrees));
  const auto count = static_cast<double>(other_from_bone.size());
  Mat3 mean = diagonal({});
  Vec3 place;
  for (const Pose& pose : other_from_bone) {
    for (int row = 0; row < 3; ++row) mean[row] += pose.rotation[row] / count;
    place += pose * centre / count;
  }
  const Mat3 steadiness = transposed(mean) * mean;
  const auto [values, axes] = principal_axes(steadiness);
  Vec3 pull;
  for (const Pose& pose : other_from_bone)
    pull += transposed(pose.rotation) * (place - pose * centre) / count;
  FittedShape axis{centre, std::copysign(1, dot(axes[0], greatest)) * axes[0]};
  for (const int across : {1, 2})
    axis.centre += dot(axes[across], pull) / (1 - values[across]) * axes[across];
  std::vector<Vec3> path;
  for (const Pose& pose : other_from_bone) path.push_back(pose * axis.centre);
  const Mat3 scatter = spread_of(path).covariance;
  axis.residual_mm = std::sqrt(scatter[0].x + scatter[1].y + scatter[2].z);
  return axis;
}

}  // namespace bonetrack
