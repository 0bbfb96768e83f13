// The ray caster. Samples lie at whole multiples of the step from the source, so neither the hull nor the
// back end moves them.

#ifndef VECTOR_MARCHER

#ifdef TEXTURES
FUNCTION float sample_volume(VOLUMES volumes, Storage storage, Float3 at) {
  (void)storage;
  return sample_texture(volumes, at.x, at.y, at.z);
}
#else
/// A cell holds a voxel and its neighbours in x and y, and cells follow each other in z: the eight corners
/// of a sample are sixteen bytes in a row.
FUNCTION float sample_volume(VOLUMES volumes, Storage storage, Float3 at) {
  const int x = (int)at.x;
  const int y = (int)at.y;
  const int z = (int)at.z;
  const unsigned int wanted = (unsigned int)x * (unsigned int)storage.stride_x +
                              (unsigned int)y * (unsigned int)storage.stride_y + (unsigned int)z;
  const unsigned int last = (unsigned int)(storage.last_cell - storage.first_cell);
  GLOBAL const unsigned short* c =
      volumes + 4 * ((size_t)storage.first_cell + (wanted < last ? wanted : last));
  const float fx = at.x - (float)x;
  const float fy = at.y - (float)y;
  const float fz = at.z - (float)z;
  const float c00 = (float)c[0] + fz * (float)(c[4] - c[0]);
  const float c10 = (float)c[1] + fz * (float)(c[5] - c[1]);
  const float c01 = (float)c[2] + fz * (float)(c[6] - c[2]);
  const float c11 = (float)c[3] + fz * (float)(c[7] - c[3]);
  const float upper = c00 + fx * (c10 - c00);
  const float lower = c01 + fx * (c11 - c01);
  return upper + fy * (lower - upper);
}
#endif

FUNCTION float limited_sum(Marching marching, float sum, float peak) {
  const float share = marching.peak_scale * peak;
  return marching.peak_scale > 0 ? least(sum, share * share) : sum;
}

FUNCTION void march_ray(VOLUMES volumes, LOCAL const View* view, float x, float y, LOCAL float* sum_out,
                        LOCAL float* moment_out) {
  float entry = 0;
  float leave = 1e30f;
  // Unrolled in full, the slabs would be kept in registers from ray to ray, and few rays would run at once.
  UNROLL_BY_FOUR
  for (int i = 0; i < kSlabs; ++i) {
    const float pace = reciprocal(plane_at(view->slab_rate[i], x, y));
    const float low = view->slab_low[i] * pace;
    const float high = view->slab_high[i] * pace;
    entry = greatest(entry, least(low, high));
    leave = least(leave, greatest(low, high));
  }
  *sum_out = 0;
  *moment_out = 0;
  const int hits = entry < leave;
  if (!hits) return;

  const Marching marching = view->marching;
  const Storage storage = view->storage;
  const float a = plane_at(view->a, x, y);
  const float b = plane_at(view->b, x, y);
  const float depth_step = marching.step_mm * inverse_sqrt(a * a + b * b + 1);
  const float first_depth = ceilf(entry / depth_step) * depth_step;
  const float count = least((leave - first_depth) / depth_step, (float)kMaxRaySamples);
  const Float3 ray =
      vector3(plane_at(view->ray_x, x, y), plane_at(view->ray_y, x, y), plane_at(view->ray_z, x, y));
  const Float3 start = plus(view->source, times(first_depth, ray));
  const Float3 stride = times(depth_step, ray);
  const float scale = marching.step_mm * marching.scale;

  float sum = 0;
  float moment = 0;
  float peak = 0;
  // Four samples are asked for before any is used, which hides a texture unit's latency.
  for (int first = 0; (float)first < count && limited_sum(marching, sum * scale, peak) < marching.enough;
       first += 4) {
    float values[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
      const float n = (float)first + (float)k;
      values[k] = n < count ? sample_volume(volumes, storage, plus(start, times(n, stride))) : 0;
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
      const float value = values[k] > marching.cutoff ? values[k] : 0;
      sum += value;
      peak = greatest(peak, value);
      moment += value * ((float)first + (float)k);
    }
  }
  const float limited = limited_sum(marching, scale * sum, peak);
  *sum_out = limited;
  *moment_out = (limited < scale * sum ? limited / sum : scale) *
                (sum * (first_depth - view->centre.z) + moment * depth_step);
}

/// Fills the pixels `rect` of two local tiles that hold `window`: the ray sums, and the same with each sample
/// weighted by its depth behind the bone's centre.
FUNCTION void march_tile(VOLUMES volumes, LOCAL const View* view, Rect window, Rect rect, LOCAL float* sums,
                         LOCAL float* moments) {
  // Thirty-two items take 8 x 4 pixels, in squares of four: their rays are about as long and share texels.
  const int blocks_across = tiles_along(rect.right - rect.left, 8);
  FOR_EACH_ITEM (i, is_empty(rect) ? 0 : 32 * blocks_across * tiles_along(rect.bottom - rect.top, 4)) {
    const int x = rect.left + i / 32 % blocks_across * 8 + i % 2 + i / 4 % 4 * 2;
    const int y = rect.top + i / 32 / blocks_across * 4 + i / 2 % 2 + i / 16 % 2 * 2;
    if (x < rect.right && y < rect.bottom) {
      march_ray(volumes, view, (float)x, (float)y, sums + in_tile(window, x, y),
                moments + in_tile(window, x, y));
    }
  }
}

#endif
