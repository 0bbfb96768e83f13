#include "libtracker/estimation/adjustment.h"

#include <gmock/gmock.h>

#include "libtracker/estimation/rig_estimate.h"
#include "tests/estimation/measured.h"

namespace bonetrack::test {
namespace {

TEST(BandMatrix, SolvesAndInvertsWithinItsBand) {
  BandMatrix matrix(9, 2);
  for (int row = 0; row < 9; ++row) {
    for (int column = row; column < std::min(row + 3, 9); ++column)
      matrix.at(row, column) = row == column ? 6 + row : 1.0 / (1 + column) - 1;
  }
  const BandMatrix original = matrix;
  matrix.factorise();
  const BandMatrix inverse = matrix.inverse();
  std::vector<double> column(9);
  column[4] = 1;
  matrix.solve(column);
  for (int row = 0; row < 9; ++row) {
    double product = 0;
    for (int k = std::max(row - 2, 0); k < std::min(row + 3, 9); ++k)
      product += original.at(std::min(row, k), std::max(row, k)) * column[k];
    EXPECT_NEAR(product, row == 4 ? 1 : 0, 1e-12);
  }
  for (int row = 2; row <= 6; ++row)
    EXPECT_NEAR(inverse.at(std::min(row, 4), std::max(row, 4)), column[row], 1e-12);
}

void expect_finite_differences(bool with_open_parallax) {
  const Rig rig{{}, {pose_from_six({0.3, 0, 0, 0, 0, 0.02}), 0.4}};
  Measured made(2, 12, [](int bone, double t) { return swaying(0, t) * in_a_row(bone); }, 0.1, 100, {}, true);
  const ViewGeometry geometry =
      with_open_parallax ? made.geometry(rig).with_open_parallax() : made.geometry(rig);
  Adjustment adjustment(made.evidence(), geometry, made.trajectories);
  Adjustment(made.evidence(), geometry, made.trajectories).solve();
  adjustment.add_joints();
  adjustment.add_motion_priors();
  for (Pose& pose : made.trajectories[1].poses) pose = moved(pose, {}, {{0.2, -0.1, 0.1}, {0.01, 0, -0.01}});
  for (const int bone : {0, 1}) {
    const std::vector<double> pull = adjustment.pull(bone);
    const double largest = std::abs(std::ranges::max(pull, {}, [](double value) { return std::abs(value); }));
    for (int index = 0; index < std::ssize(pull); ++index) {
      Pose& pose = made.trajectories[bone].poses[index / 6];
      const Pose before = pose;
      const auto cost_at = [&](double step) {
        pose = moved(before, made.trajectories[bone].centre,
                     motion_of(step * Twist::Unit(index % 6), made.radius_mm()));
        return adjustment.cost(bone);
      };
      // Rotations between neighbouring frames are taken to commute.
      EXPECT_NEAR(pull[index], (cost_at(-1e-4) - cost_at(1e-4)) / 2e-4, 0.03 * largest)
          << bone << ", " << index;
      pose = before;
    }
  }
}

TEST(Adjustment, ThePosesDerivativesAreThoseOfFiniteDifferences) {
  expect_finite_differences(false);
  expect_finite_differences(true);
}

TEST(Adjustment, TheCamerasDerivativesAreThoseOfFiniteDifferences) {
  const Measured made(1, 8, swaying, 0.2, 100);
  const auto term_at = [&](int parameter, double step) {
    Rig rig{{}, {{}, 0.3}};
    if (parameter < 3)
      rig[1].corrected_from_calibrated.rotation = rotation_from_vector(step * Mat3{}[parameter]);
    if (parameter >= 3 && parameter < 6)
      rig[1].corrected_from_calibrated.translation = step * Mat3{}[parameter - 3];
    if (parameter == 6) rig[1].time_offset_frames += step;
    return image_terms(made.evidence(), made.geometry(rig), 0, made.trajectories[0])[3].back();
  };
  const ImageTerm term = term_at(0, 0);
  for (int parameter = 0; parameter < kCameraParameters; ++parameter) {
    const double expected = (term_at(parameter, -1e-6).cost - term_at(parameter, 1e-6).cost) / 2e-6;
    EXPECT_NEAR(term.pull.dot(term.camera_rates.col(parameter)), expected, 0.02 * std::abs(expected))
        << parameter;
  }
}

TEST(Adjustment, NoiseIsSmoothedAndAnImpactAndAHeldKeyStay) {
  const Path bouncing = [](int, double t) {
    return Pose{.translation = {0, 1.5 * std::abs(t - 40) - 30 + 5 * std::sin(t / 12), 0}};
  };
  Measured made(1, 81, bouncing, 0.1, 100);
  const ViewGeometry geometry = made.geometry();
  Adjustment adjustment(made.evidence(), geometry, made.trajectories);
  const auto miss = [&](int frame) {
    return pose_error(made.trajectories[0].poses[frame], bouncing(0, frame), {}).mm;
  };
  const auto squares = [&] {
    double sum = 0;
    for (int frame = 0; frame < 81; ++frame) sum += miss(frame) * miss(frame);
    return sum;
  };
  adjustment.solve();
  const double unsmoothed = squares();
  adjustment.add_motion_priors();
  const Pose key = made.trajectories[0].poses[10];
  adjustment.hold(0, 10, key);
  adjustment.solve();
  EXPECT_LT(squares(), 0.6 * unsmoothed);
  EXPECT_LT(miss(40), 0.3);
  EXPECT_EQ(made.trajectories[0].poses[10], key);
}

/// The greatest error of the middle one of three balls, which one camera does not see, and the uncertainty
/// that the adjustment gives it.
std::pair<double, double> hidden_ball_mm(double play_mm) {
  const Path path = [&](int bone, double t) {
    const Vec3 play = bone == 1 ? play_mm * Vec3{std::sin(t), std::cos(t), std::sin(t / 2)} : Vec3{};
    return swaying(0, t) * in_a_row(bone) * Pose{.translation = play};
  };
  Measured made(3, 20, path, 0.05, 100, {}, true);
  made.hide_from_camera_1(1);
  const ViewGeometry geometry = made.geometry();
  Adjustment adjustment(made.evidence(), geometry, made.trajectories);
  adjustment.add_joints();
  adjustment.solve();
  double greatest = 0;
  for (int frame = 0; frame < 20; ++frame) {
    greatest = std::max(greatest, pose_error(made.trajectories[1].poses[frame], path(1, frame), {}).mm);
    for (const int seen : {0, 2})
      EXPECT_LT(pose_error(made.trajectories[seen].poses[frame], path(seen, frame), {}).mm, 0.25) << frame;
  }
  return {greatest, std::sqrt(adjustment.covariances(1)[10].topLeftCorner<3, 3>().trace())};
}

TEST(Adjustment, ATightJointGivesTheDepthThatAHiddenViewCannotAndALooseOneDoesNot) {
  const auto [error, uncertainty] = hidden_ball_mm(0);
  EXPECT_LT(error, 0.5);
  EXPECT_LT(uncertainty, 0.5);
  EXPECT_GT(hidden_ball_mm(4).second, 4 * uncertainty);
}

TEST(Adjustment, ADepthThatTheImagesHardlyTellAndGetWrongDoesNotLoosenItsJoint) {
  const auto error_mm = [](const FitLimits& limits) {
    Measured made(2, 12, [](int bone, double) { return in_a_row(bone); }, 0.02, 600, {}, true);
    made.hide_from_camera_1(1);
    Evidence evidence = made.evidence();
    evidence.limits = &limits;
    const ViewGeometry geometry = made.geometry();
    Adjustment(evidence, geometry, made.trajectories).solve();
    Adjustment adjustment(evidence, geometry, made.trajectories);
    adjustment.add_joints();
    adjustment.solve();
    return norm(made.trajectories[1].poses[5].translation - in_a_row(1).translation);
  };
  EXPECT_GT(error_mm({.telling_pixels = 1e3}), 2.5);
  EXPECT_LT(error_mm({}), 1.5);
}

TEST(Adjustment, OverlapIsEasedWhereTheImagesLeaveItOpen) {
  const auto eased_distance = [&](double distance, double information) {
    Measured made(
        2, 1, [&](int bone, double) { return Pose{.translation = {0, bone * distance, 0}}; }, 0, information);
    const ViewGeometry geometry = made.geometry();
    Adjustment adjustment(made.evidence(), geometry, made.trajectories);
    adjustment.add_contact();
    adjustment.solve();
    return norm(made.trajectories[1].poses[0].translation - made.trajectories[0].poses[0].translation);
  };
  EXPECT_NEAR(eased_distance(23, 0.5), 23, 1e-6);
  EXPECT_GT(eased_distance(18, 0.5), 19);
  EXPECT_LT(eased_distance(18, 500), 18.1);
}

RigEstimate rig_found(Measured& made) {
  RigEstimate estimate;
  for (int step = 0; step < 3; ++step) {
    const ViewGeometry geometry = made.geometry(estimate.rig);
    Adjustment(made.evidence(), geometry, made.trajectories).solve();
    estimate = estimate_rig(made.evidence(), geometry, made.trajectories);
  }
  return estimate;
}

TEST(RigEstimate, ASoundRigIsLeftAsItIs) {
  Measured made(3, 40, swaying, 0.05, 400);
  const RigEstimate estimate = rig_found(made);
  EXPECT_EQ(estimate.rig, Rig(2));
  EXPECT_EQ(estimate.doubt.strain_variance, 0);
  EXPECT_NEAR(estimate.reports[1].time_offset_frames, 0, 0.05);
}

TEST(RigEstimate, AKnockedAndLateCameraIsFoundAndTheWorldStaysBetweenTheViews) {
  // By 4.7 mm at the bones, or as many pixels.
  Measured made(3, 40, swaying, 0.05, 400, {{}, {pose_from_six({0, 0, 0, 0, 0, 0.3}), -0.4}});
  const RigEstimate estimate = rig_found(made);
  EXPECT_NEAR(estimate.rig[1].time_offset_frames, -0.4, 0.05);
  for (const CameraReport& report : estimate.reports) EXPECT_NEAR(report.correction_pixels, 2.5, 0.4);
  // The angle between the cameras is hardly better known than before.
  EXPECT_NEAR(degrees(std::sqrt(estimate.doubt.strain_variance)), 0.15, 0.1);
}

TEST(RigEstimate, ASmallOffsetIsBelievedOfManyBonesAndNotOfOne) {
  const auto slowly = [](int bone, double t) { return swaying(bone, t / 2); };
  Measured one(1, 40, slowly, 0.02, 400, {{}, {{}, 0.2}});
  EXPECT_EQ(rig_found(one).rig[1].time_offset_frames, 0);
  Measured many(12, 40, slowly, 0.02, 400, {{}, {{}, 0.2}});
  EXPECT_NEAR(rig_found(many).rig[1].time_offset_frames, 0.2, 0.05);
}

TEST(RigEstimate, MotionThatHidesTheOffsetSaysSo) {
  Measured made(
      3, 40,
      [](int bone, double t) { return Pose{.translation = {25.0 * bone + 9 * std::sin(t / 5), 0, 0}}; }, 0.05,
      400, {{}, {{}, 0.5}});
  const CameraReport report = rig_found(made).reports[1];
  EXPECT_GT(report.time_offset_uncertainty_frames.value(), 0.1);
  EXPECT_NEAR(report.time_offset_frames, 0.5, 2 * report.time_offset_uncertainty_frames.value());
}

}  // namespace
}  // namespace bonetrack::test
