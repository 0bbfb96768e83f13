// Vectors, transforms and random numbers.

FUNCTION float clamped(float value, float low, float high) {
  return least(greatest(value, low), high);
}
FUNCTION int least_int(int a, int b) {
  return a < b ? a : b;
}
FUNCTION int greatest_int(int a, int b) {
  return a > b ? a : b;
}

FUNCTION Float3 vector3(float x, float y, float z) {
  const Float3 result = {x, y, z};
  return result;
}
FUNCTION Float3 plus(Float3 a, Float3 b) {
  return vector3(a.x + b.x, a.y + b.y, a.z + b.z);
}
FUNCTION Float3 times(float scale, Float3 a) {
  return vector3(scale * a.x, scale * a.y, scale * a.z);
}
FUNCTION Float3 cross3(Float3 a, Float3 b) {
  return vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
FUNCTION Float3 unit_along(int axis) {
  return vector3(axis == 0 ? 1.0f : 0.0f, axis == 1 ? 1.0f : 0.0f, axis == 2 ? 1.0f : 0.0f);
}
FUNCTION float dot3(Float3 a, Float3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// The linear part alone, and its transpose.
FUNCTION Float3 apply_linear(Transform t, Float3 v) {
  return vector3(dot3(t.row_x, v), dot3(t.row_y, v), dot3(t.row_z, v));
}
FUNCTION Float3 apply_transposed(Transform t, Float3 v) {
  return plus(plus(times(v.x, t.row_x), times(v.y, t.row_y)), times(v.z, t.row_z));
}
FUNCTION Float3 apply(Transform t, Float3 point) {
  return plus(apply_linear(t, point), t.offset);
}

FUNCTION Transform compose(Transform a, Transform b) {
  const Transform result = {apply_transposed(b, a.row_x), apply_transposed(b, a.row_y),
                            apply_transposed(b, a.row_z), apply(a, b.offset)};
  return result;
}

FUNCTION Transform invert_rigid(Transform t) {
  const Transform result = {
      vector3(t.row_x.x, t.row_y.x, t.row_z.x), vector3(t.row_x.y, t.row_y.y, t.row_z.y),
      vector3(t.row_x.z, t.row_y.z, t.row_z.z), times(-1.0f, apply_transposed(t, t.offset))};
  return result;
}

/// The rotation about `axis` by its length in radians, followed by a translation.
FUNCTION Transform rigid_motion(Float3 axis, Float3 translation) {
  const float angle = sqrtf(dot3(axis, axis));
  const Float3 q = times(angle > 1e-6f ? sinf(0.5f * angle) / angle : 0.5f, axis);
  const float w = cosf(0.5f * angle);
  const Transform result = {
      vector3(1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y - w * q.z), 2 * (q.x * q.z + w * q.y)),
      vector3(2 * (q.x * q.y + w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z - w * q.x)),
      vector3(2 * (q.x * q.z - w * q.y), 2 * (q.y * q.z + w * q.x), 1 - 2 * (q.x * q.x + q.y * q.y)),
      translation};
  return result;
}

FUNCTION float plane_at(Plane plane, float x, float y) {
  return plane.along_x * x + plane.along_y * y + plane.at_origin;
}

FUNCTION unsigned int scrambled(unsigned int value) {
  value = (value ^ (value >> 16U)) * 0x7feb352dU;
  value = (value ^ (value >> 15U)) * 0x846ca68bU;
  return value ^ (value >> 16U);
}

/// In [0, 1), and a function of its arguments alone, so that no order of execution changes it.
FUNCTION float random_unit(unsigned int seed, int round, int index) {
  const unsigned int bits = scrambled(scrambled(scrambled(seed) + (unsigned int)round) + (unsigned int)index);
  return (float)(bits >> 8U) * (1.0f / 16777216.0f);
}
