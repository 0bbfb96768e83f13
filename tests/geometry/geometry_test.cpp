#include <gtest/gtest.h>

#include <vector>

#include "libtracker/geometry/algebra.h"
#include "libtracker/geometry/camera.h"

namespace bonetrack {
namespace {

constexpr double kExact = 1e-9;

double difference(const Mat3& a, const Mat3& b) {
  return norm(a[0] - b[0]) + norm(a[1] - b[1]) + norm(a[2] - b[2]);
}

double difference(const Pose& a, const Pose& b) {
  return difference(a.rotation, b.rotation) + norm(a.translation - b.translation);
}

double difference(const Vec2& a, const Vec2& b) {
  return std::hypot(a.x - b.x, a.y - b.y);
}

/// Not square, with fx and fy apart and the principal point far off centre. It stands at x = -800 and looks
/// along x.
Camera odd_camera() {
  return {.width = 1200,
          .height = 700,
          .intrinsics = from_rows({4000, 0, 150}, {0, 4160, 620}, {0, 0, 1}),
          .camera_from_world = {from_rows({0, -1, 0}, {0, 0, -1}, {1, 0, 0}), {0, 0, 800}}};
}

TEST(Pose, SixNumbersRollFirstAndYawLast) {
  EXPECT_LT(norm(pose_from_six({1, 2, 3, 90, 0, 0}) * Vec3{1, 0, 0} - Vec3{1, 3, 3}), kExact);
  EXPECT_LT(norm(pose_from_six({0, 0, 0, 0, 90, 0}) * Vec3{1, 0, 0} - Vec3{0, 0, -1}), kExact);
  EXPECT_LT(norm(pose_from_six({0, 0, 0, 90, 90, 90}) * Vec3{0, 1, 0} - Vec3{0, 1, 0}), kExact);
}

TEST(Pose, SixNumbersComeBackEvenAtAPitchOf90) {
  for (const double pitch : {-90.0, -35.0, 0.0, 89.9999999, 90.0}) {
    for (const double yaw : {-180.0, -20.0, 179.99}) {
      const Pose pose = pose_from_six({4, -5, 6, yaw, pitch, 70});
      EXPECT_LT(difference(pose_from_six(six_from_pose(pose)), pose), kExact) << yaw << ' ' << pitch;
    }
  }
}

TEST(Pose, RotationVectorsComeBackFromTinyToAlmost180Degrees) {
  for (const double angle : {0.0, 1e-8, 1.0, 3.14159}) {
    const Vec3 axis_angle = angle * normalized({1, -2, 3});
    EXPECT_LT(norm(rotation_vector(rotation_from_vector(axis_angle)) - axis_angle), kExact);
  }
}

TEST(Pose, AMotionRotatesAboutTheCentre) {
  const Pose pose = pose_from_six({10, 20, 30, 40, 50, 60});
  const Vec3 centre{100, -40, 7};
  const Pose after = moved(pose, centre, {{3, 0, 4}, {0, radians(12), 0}});
  EXPECT_LT(norm(after * centre - pose * centre - Vec3{3, 0, 4}), kExact);
  EXPECT_NEAR(pose_error(pose, after, centre).mm, 5, kExact);
  EXPECT_NEAR(pose_error(pose, after, centre).degrees, 12, kExact);
  EXPECT_LT(difference(blend(pose, after, centre, 2), moved(pose, centre, {{6, 0, 8}, {0, radians(24), 0}})),
            kExact);
  EXPECT_LT(difference(inverse(pose) * pose, Pose{}), kExact);
}

TEST(Camera, ProjectsWithItsOwnFocalLengthsAndPrincipalPoint) {
  const Camera camera = odd_camera();
  EXPECT_LT(difference(project(camera, {0, 0, 0}), {150, 620}), kExact);
  EXPECT_LT(difference(project(camera, {200, -50, 25}), {350, 516}), kExact);
  EXPECT_LT(norm(source_position(camera) - Vec3{-800, 0, 0}), kExact);
  EXPECT_DOUBLE_EQ(depth_of(camera, {200, -50, 25}), 1000);
  EXPECT_NEAR(pixel_size_at(camera, {200, 0, 0}), 1000 / std::sqrt(4000.0 * 4160), kExact);
}

TEST(Camera, ARayProjectsOntoItsPixel) {
  const Ray ray = ray_through(odd_camera(), {1100.5, 3});
  EXPECT_NEAR(norm(ray.direction), 1, kExact);
  EXPECT_LT(difference(project(odd_camera(), ray.origin + 700 * ray.direction), {1100.5, 3}), kExact);
}

TEST(Camera, AnotherGridKeepsTheImageCorners) {
  const auto seen_at = [](const Vec2& pixel) {
    const Ray ray = ray_through(odd_camera(), pixel);
    return ray.origin + 900 * ray.direction;
  };
  const Camera small = resized(odd_camera(), 512, 512);
  EXPECT_LT(difference(project(small, seen_at({-0.5, -0.5})), {-0.5, -0.5}), kExact);
  EXPECT_LT(difference(project(small, seen_at({1199.5, 699.5})), {511.5, 511.5}), kExact);
  const Camera blocks = binned(odd_camera(), 8);
  EXPECT_EQ(blocks.height, 87);
  EXPECT_LT(difference(project(blocks, seen_at({11.5, 3.5})), {1, 0}), kExact);
}

TEST(Camera, RaysMeetWhereTheyAreClosest) {
  const std::vector<Ray> skew{{{-9, 0, 1}, {1, 0, 0}}, {{0, -9, 3}, {0, 1, 0}}};
  EXPECT_LT(norm(closest_point(skew, {50, 50, 50}) - Vec3{0, 0, 2}), 1e-6);
  EXPECT_LT(norm(closest_point(std::span(skew).first(1), {50, 50, 50}) - Vec3{50, 0, 1}), 1e-4);
  const std::vector<Camera> one{odd_camera()};
  EXPECT_LT(difference(project(one[0], common_focus(one)), {599.5, 349.5}), 0.01);
}

TEST(Algebra, InvertsAnAffineMap) {
  const Affine map{from_rows({2, 1, 0}, {0, -3, 1}, {1, 0, 0.5}), {7, 8, 9}};
  EXPECT_LT(norm(inverse(map) * (map * Vec3{1, 2, 3}) - Vec3{1, 2, 3}), kExact);
}

TEST(Algebra, TheNearestRotationUndoesAStretchAndIsNeverAMirror) {
  const Mat3 rotation = rotation_from_vector({0.3, -1, 2});
  EXPECT_LT(difference(nearest_rotation(rotation * diagonal({1.1, 0.9, 1})), rotation), kExact);
  EXPECT_NEAR(determinant(nearest_rotation(diagonal({1, 1, -0.5}))), 1, kExact);
}

TEST(Algebra, PrincipalAxesComeGreatestFirst) {
  const Mat3 rotation = rotation_from_vector({0.3, -1, 2});
  const PrincipalAxes found = principal_axes(rotation * diagonal({2, 9, 4}) * transposed(rotation));
  EXPECT_LT(norm(found.values - Vec3{9, 4, 2}), kExact);
  EXPECT_NEAR(std::abs(dot(found.axes[0], rotation.column(1))), 1, kExact);
  EXPECT_NEAR(determinant(found.axes), 1, kExact);
}

TEST(Algebra, ThreePointsFixAPose) {
  const Pose pose = pose_from_six({10, 20, 30, 140, -50, 60});
  const std::vector<Vec3> from{{0, 0, 0}, {30, 0, 5}, {0, 12, 0}};
  const std::vector<Vec3> to{pose * from[0], pose * from[1], pose * from[2]};
  EXPECT_LT(difference(fit_pose(from, to), pose), kExact);
}

}  // namespace
}  // namespace bonetrack
