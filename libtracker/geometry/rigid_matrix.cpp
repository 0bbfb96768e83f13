#include "libtracker/geometry/rigid_matrix.h"

#include "libtracker/geometry/algebra.h"

namespace bonetrack {
namespace {

int position(int row, int column, bool by_rows) {
  return by_rows ? 4 * row + column : 4 * column + row;
}

}  // namespace

std::optional<Mat3> as_rotation(const Mat3& matrix) {
  constexpr double kExact = 1e-13;
  constexpr double kTwoDecimals = 0.05;
  const Mat3 square = matrix * transposed(matrix);
  double deviation = 0;
  for (int row = 0; row < 3; ++row) deviation += norm(square[row] - Mat3{}[row]);
  const bool close = deviation < kTwoDecimals && determinant(matrix) > 0;
  if (!close) return std::nullopt;
  return deviation < kExact ? matrix : nearest_rotation(matrix);
}

std::optional<Pose> pose_from_matrix(std::span<const double> values, bool by_rows) {
  if (values.size() != 16) return std::nullopt;
  const auto at = [&](int row, int column) { return values[position(row, column, by_rows)]; };
  const auto start_of = [&](int row) { return Vec3{at(row, 0), at(row, 1), at(row, 2)}; };
  const Vec3 translation{at(0, 3), at(1, 3), at(2, 3)};
  const bool affine = norm(start_of(3)) + std::abs(at(3, 3) - 1) < 1e-4 && std::isfinite(norm(translation));
  const std::optional<Mat3> rotation = as_rotation(from_rows(start_of(0), start_of(1), start_of(2)));
  return affine && rotation ? std::optional(Pose{*rotation, translation}) : std::nullopt;
}

std::array<double, 16> matrix_from_pose(const Pose& pose, bool by_rows) {
  std::array<double, 16> values{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column)
      values[position(row, column, by_rows)] = pose.rotation[row][column];
    values[position(row, 3, by_rows)] = pose.translation[row];
  }
  values.back() = 1;
  return values;
}

}  // namespace bonetrack
