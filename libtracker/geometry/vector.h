#pragma once

// Small value types for headers. Decompositions use Eigen behind geometry/algebra.h, which keeps its
// compile time out of every other file.

#include <array>
#include <cmath>
#include <numbers>

namespace bonetrack {

constexpr double radians(double angle_degrees) {
  return angle_degrees * std::numbers::pi / 180;
}
constexpr double degrees(double angle_radians) {
  return angle_radians * 180 / std::numbers::pi;
}

struct Vec2 {
  double x = 0;
  double y = 0;
};

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  double& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  double operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  bool operator==(const Vec3&) const = default;
};

inline Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vec3 operator-(const Vec3& a) {
  return {-a.x, -a.y, -a.z};
}
inline Vec3 operator*(double scale, const Vec3& a) {
  return {scale * a.x, scale * a.y, scale * a.z};
}
inline Vec3 operator/(const Vec3& a, double divisor) {
  return {a.x / divisor, a.y / divisor, a.z / divisor};
}
inline Vec3& operator+=(Vec3& a, const Vec3& b) {
  return a = a + b;
}
inline double dot(const Vec3& a, const Vec3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double norm(const Vec3& a) {
  return std::sqrt(dot(a, a));
}
inline Vec3 normalized(const Vec3& a) {
  return a / norm(a);
}

/// A 3 x 3 matrix, indexed [row][column]; the identity by default.
struct Mat3 {
  std::array<Vec3, 3> rows{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};

  Vec3& operator[](int row) { return rows[row]; }
  const Vec3& operator[](int row) const { return rows[row]; }
  [[nodiscard]] Vec3 column(int index) const { return {rows[0][index], rows[1][index], rows[2][index]}; }
  bool operator==(const Mat3&) const = default;
};

inline Mat3 from_rows(const Vec3& a, const Vec3& b, const Vec3& c) {
  return {{a, b, c}};
}
inline Mat3 transposed(const Mat3& m) {
  return from_rows(m.column(0), m.column(1), m.column(2));
}
inline Mat3 from_columns(const Vec3& a, const Vec3& b, const Vec3& c) {
  return transposed(from_rows(a, b, c));
}
inline Mat3 diagonal(const Vec3& d) {
  return from_rows({d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z});
}
inline Vec3 operator*(const Mat3& m, const Vec3& v) {
  return {dot(m[0], v), dot(m[1], v), dot(m[2], v)};
}
inline Mat3 operator*(const Mat3& a, const Mat3& b) {
  return from_columns(a * b.column(0), a * b.column(1), a * b.column(2));
}
inline double determinant(const Mat3& m) {
  return dot(m[0], cross(m[1], m[2]));
}
inline Mat3 inverse(const Mat3& m) {
  const double scale = determinant(m);
  return from_columns(cross(m[1], m[2]) / scale, cross(m[2], m[0]) / scale, cross(m[0], m[1]) / scale);
}

/// x -> linear x + offset. Named by both coordinate systems, as in `bone_from_voxel`.
struct Affine {
  Mat3 linear{};
  Vec3 offset{};

  bool operator==(const Affine&) const = default;
};

inline Vec3 operator*(const Affine& a, const Vec3& point) {
  return a.linear * point + a.offset;
}
inline Affine operator*(const Affine& a, const Affine& b) {
  return {a.linear * b.linear, a * b.offset};
}
inline Affine inverse(const Affine& a) {
  const Mat3 linear = inverse(a.linear);
  return {linear, -(linear * a.offset)};
}

}  // namespace bonetrack
