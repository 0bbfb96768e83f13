// The ray caster. Samples lie at whole multiples of the step from the source, so neither the hull nor the
// back end moves them.

#ifndef VECTOR_MARCHER

// A sample is the values of the slices below and above a point, and how far it lies towards the upper one.
#ifdef TEXTURES
FUNCTION Float3 sample_volume(VOLUMES volumes, Storage storage, Float3 at) {
  (void)storage;
  Float3 sample;
  sample.z = sample_layer(volumes, at.x, at.y, at.z, &sample.x, &sample.y);
  return sample;
}
#else
FUNCTION float between_corners(GLOBAL const unsigned short* c, float x, float y) {
  const float upper = (float)c[0] + x * (float)(c[1] - c[0]);
  const float lower = (float)c[2] + x * (float)(c[3] - c[2]);
  return upper + y * (lower - upper);
}

/// A cell holds a voxel and its neighbours in x and y, and cells follow each other in z: the eight corners
/// of a sample are sixteen bytes in a row.
FUNCTION Float3 sample_volume(VOLUMES volumes, Storage storage, Float3 at) {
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
  return vector3(between_corners(c, fx, fy), between_corners(c + 4, fx, fy), at.z - (float)z);
}
#endif

#ifdef FROM_LANE
CONSTANT(kMostRaySharers, 2);
#else
CONSTANT(kMostRaySharers, 1);
#endif

/// Where lanes can exchange values, two neighbours share a ray and take its samples in turn: the four samples
/// that a texture unit filters together then mostly lie in one layer. A fit's rays are too short to gain.
FUNCTION int ray_sharers(int for_fit) {
  return for_fit ? 1 : kMostRaySharers;
}

#ifdef FROM_LANE
FUNCTION float from_partner(float value) {
  return FROM_LANE(value, LANE_ID ^ 1);
}
/// Those who exchange values must stay together.
FUNCTION int for_any_sharer(int sharers, int condition) {
  return sharers > 1 ? ANY_LANE(condition) : condition;
}
#else
FUNCTION float from_partner(float value) {
  return value;
}
FUNCTION int for_any_sharer(int sharers, int condition) {
  (void)sharers;
  return condition;
}
#endif

FUNCTION float limited_sum(Marching marching, float sum, float peak) {
  const float share = marching.peak_scale * peak;
  return marching.peak_scale > 0 ? least(sum, share * share) : sum;
}

/// The depths between which a ray lies in the hull. It misses unless `entry` is less than `leave`.
STRUCT(RayStretch) {
  float entry, leave;
};

FUNCTION RayStretch stretch_in_hull(LOCAL const View* view, float x, float y, int sharers) {
  RayStretch stretch = {0, 1e30f};
  // Unrolled in full, the slabs would be kept in registers from ray to ray, and few rays would run at once.
  UNROLL_BY_FOUR
  for (int k = 0; k < kSlabs / sharers; ++k) {
    const int i = sharers * k + ITEM_ID % sharers;
    const float pace = reciprocal(plane_at(view->slab_rate[i], x, y));
    const float low = view->slab_low[i] * pace;
    const float high = view->slab_high[i] * pace;
    stretch.entry = greatest(stretch.entry, least(low, high));
    stretch.leave = least(stretch.leave, greatest(low, high));
  }
  if (sharers > 1) {
    stretch.entry = greatest(stretch.entry, from_partner(stretch.entry));
    stretch.leave = least(stretch.leave, from_partner(stretch.leave));
  }
  return stretch;
}

#ifdef TEXTURES
CONSTANT(kMostSamplesAhead, 8);
#else
CONSTANT(kMostSamplesAhead, 4);
#endif

/// Fits come in small batches, which have few other rays to hide a sample's latency.
FUNCTION int samples_ahead(int for_fit) {
  return for_fit ? kMostSamplesAhead : 4;
}

/// Sample n of a ray lies at start + n stride, for n below `count`.
STRUCT(Ray) {
  Float3 start, stride;
  float count;
};

STRUCT(RaySums) {
  float sum, moment, peak;
};

/// Adds the samples from `first` on that are this lane's turn, with their numbers as the moment's weights.
/// They are all asked for before any is used, which hides a texture unit's latency. The compiler only keeps
/// to that if their use is outside the branch, and if they have no branches of their own.
FUNCTION RaySums add_samples(RaySums sums, int for_fit, VOLUMES volumes, LOCAL const View* view, Ray ray,
                             float first, int goes_on) {
  const int ahead = samples_ahead(for_fit);
  Float3 samples[kMostSamplesAhead];
  UNROLL
  for (int k = 0; k < ahead; ++k) samples[k] = vector3(0, 0, 0);
  if (goes_on) {
    UNROLL
    for (int k = 0; k < ahead; ++k) {
      // Past its end a ray stays on the hull, where it finds 0.
      const float n = least(first + (float)(ray_sharers(for_fit) * k), ray.count);
      samples[k] = sample_volume(volumes, view->storage, plus(ray.start, times(n, ray.stride)));
    }
  }
  float added = 0;
  UNROLL
  for (int k = ahead - 1; k >= 0; --k) {
    const float between = samples[k].x + samples[k].z * (samples[k].y - samples[k].x);
    const float value = between > view->marching.cutoff ? between : 0;
    sums.moment += added;
    added += value;
    sums.peak = greatest(sums.peak, value);
  }
  sums.sum += added;
  sums.moment += first * added;
  return sums;
}

/// All the lanes of a bundle call it together; those with no pixel are not `wanted`.
FUNCTION RaySums march_ray(int for_fit, VOLUMES volumes, LOCAL const View* view, float x, float y,
                           int wanted) {
  const int sharers = ray_sharers(for_fit);
  const RayStretch stretch = stretch_in_hull(view, x, y, sharers);
  const int hits = wanted && stretch.entry < stretch.leave;
  RaySums sums = {0, 0, 0};
  if (!for_any_sharer(sharers, hits)) return sums;

  Marching marching = view->marching;
  if (!for_fit) marching.peak_scale = 0;
  const float a = plane_at(view->a, x, y);
  const float b = plane_at(view->b, x, y);
  const float depth_step = marching.step_mm * inverse_sqrt(a * a + b * b + 1);
  const float first_depth = hits ? ceilf(stretch.entry / depth_step) * depth_step : 0;
  const Float3 direction =
      vector3(plane_at(view->ray_x, x, y), plane_at(view->ray_y, x, y), plane_at(view->ray_z, x, y));
  const Ray ray = {plus(view->source, times(first_depth, direction)), times(depth_step, direction),
                   hits ? least((stretch.leave - first_depth) / depth_step, (float)kMaxRaySamples) : 0};
  const float scale = marching.step_mm * marching.scale;
  const float turn = (float)(ITEM_ID % sharers);

  float sum = 0;
  float first = turn;
  int goes_on = ray.count > 0;
  while (for_any_sharer(sharers, goes_on)) {
    sums = add_samples(sums, for_fit, volumes, view, ray, first, goes_on);
    first += (float)(samples_ahead(for_fit) * sharers);
    sum = sharers > 1 ? sums.sum + from_partner(sums.sum) : sums.sum;
    goes_on = first - turn < ray.count && limited_sum(marching, sum * scale, sums.peak) < marching.enough;
  }
  sums.sum = limited_sum(marching, scale * sum, sums.peak);
  sums.moment = (sums.sum < scale * sum ? sums.sum / sum : scale) *
                (sum * (first_depth - view->centre.z) + sums.moment * depth_step);
  return sums;
}

/// Shared rays differ much in length, so their bundle takes the next block when it is free.
FUNCTION int next_block(int block, int sharers, LOCAL int* taken) {
#ifdef FROM_LANE
  if (sharers > 1) return (int)FROM_LANE(LANE_ID == 0 ? (float)count_up(taken) : 0, 0);
#endif
  (void)sharers;
  (void)taken;
  return block + tiles_along(GROUP_SIZE, 32);
}

/// Fills the pixels `rect` of a local tile that holds `window` with the ray sums. `for_fit`, they are limited
/// by their peaks, and a second tile gets the same with each sample weighted by its depth behind the bone's
/// centre. It waits for the group before it writes. `taken` is scratch space.
FUNCTION void march_tile(int for_fit, VOLUMES volumes, LOCAL const View* view, Rect window, Rect rect,
                         LOCAL float* tiles, LOCAL int* taken) {
  if (ITEM_ID == 0) *taken = tiles_along(GROUP_SIZE, 32);
  BARRIER();
  // Thirty-two items take a block of four rows, whose rays are about as long and share texels.
  const int sharers = ray_sharers(for_fit);
  const int across = tiles_along(rect.right - rect.left, 8 / sharers);
  const int blocks = is_empty(rect) ? 0 : across * tiles_along(rect.bottom - rect.top, 4);
  const float per_across = reciprocal((float)greatest_int(across, 1));
  for (int block = ITEM_ID / 32; block < blocks; block = next_block(block, sharers, taken)) {
    const int row = (int)(((float)block + 0.5f) * per_across);
    const int left = rect.left + (block - row * across) * (8 / sharers);
    for (int k = 0; k < tiles_along(32, GROUP_SIZE); ++k) {
      const int i = ITEM_ID % 32 + k * GROUP_SIZE;
      const int x = left + (sharers > 1 ? i / 2 % 4 : i % 2 + i / 4 % 4 * 2);
      const int y = rect.top + row * 4 + (sharers > 1 ? i / 8 : i / 2 % 2 + i / 16 % 2 * 2);
      const int wanted = x < rect.right && y < rect.bottom;
      const RaySums ray = march_ray(for_fit, volumes, view, (float)x, (float)y, wanted);
      if (!wanted || i % sharers > 0) continue;
      tiles[in_tile(window, x, y)] = ray.sum;
      if (for_fit) tiles[kTilePixels + in_tile(window, x, y)] = ray.moment;
    }
  }
}

#endif
