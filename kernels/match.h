// Compares each patch with the radiograph, and sums the normal equations of the pose.
//
// No second DRR is needed for the derivatives. A rigid motion moves each point of a ray sideways by an amount
// that is linear in its depth, so the DRR changes by -(f0 . grad sums + f1 . grad moments), with flows f0 and
// f1 that follow from the pixel alone. The six parameters are in the camera's axes, in mm and radians.

CONSTANT(kOthersAtOnce, 16);

/// What is needed of another bone's patch to take it out.
STRUCT(OtherPatch) {
  Rect rect;
  Ellipse cuts[kMaxCuts];
  float gain, hiding;
  int first_pixel;
};

// A processor matches a run of pixels with each instruction, and keeps sums for each place in the run.
CONSTANT(kMatchRun, GROUP_SIZE == 1 ? 16 : 1);

// The last run may reach beyond the tile.
STRUCT(MatchTiles) {
  float sums[kTilePixels + kMatchRun];
  float moments[kTilePixels + kMatchRun];
  float rest[kTilePixels + kMatchRun];  // The attenuation, less the other bones.
  float trust[kTilePixels + kMatchRun];
  // 1 on the pixels that this tile must count: under the bone, and away from its cuts.
  float own[kTilePixels + kMatchRun];
  OtherPatch others[kOthersAtOnce];
};

/// What is the same for every pixel of a tile.
STRUCT(MatchFrame) {
  Plane a, b;  // Of the position within the tile.
  Float3 centre;
  float per_mm_x, per_mm_y;
  float drr_floor, radiograph_floor;
  int opaque;
  float slope_removed;
  int robust;
  float gain;
};

FUNCTION void subtract_other(LOCAL MatchTiles* tiles, Rect window, int k, GLOBAL const float* drrs) {
  const Rect rect = tiles->others[k].rect;
  const Rect shared = overlap(window, rect);
  const float gain = tiles->others[k].gain;
  const float hiding = tiles->others[k].hiding;
  const Ellipse first_cut = tiles->others[k].cuts[0];
  const Ellipse second_cut = tiles->others[k].cuts[1];
  GLOBAL const float* drr = drrs + tiles->others[k].first_pixel;
  FOR_OWN_PIXEL (x, y, shared, window) {
    const float value = drr[in_patch(rect, x, y)];
    const int i = in_tile(window, x, y);
    tiles->rest[i] -= gain * value;
    // A cut that is seen end on covers a whole bone, which is still better matched there than not at all.
    const float clear = clear_of(first_cut, (float)x, (float)y) * clear_of(second_cut, (float)x, (float)y);
    tiles->trust[i] *= (1 - hiding * value) * (0.3f + 0.7f * clear);
  }
}

/// `others` are `count` fits. Their patches are fetched together, since each would otherwise wait for the
/// last.
FUNCTION void subtract_others(LOCAL MatchTiles* tiles, Rect window, int wanted, GLOBAL const int* others,
                              int count, int camera_count, GLOBAL const PatchRoom* rooms,
                              GLOBAL const Patch* patches, GLOBAL const float* drrs) {
  for (int first = 0; first < count; first += kOthersAtOnce) {
    const int some = wanted ? least_int(kOthersAtOnce, count - first) : 0;
    BARRIER();
    FOR_EACH_ITEM (k, some) {
      const int index = others[first + k] * camera_count;
      GLOBAL const Patch* patch = patches + index;
      const OtherPatch other = {patch->rect,
                                {patch->cuts[0], patch->cuts[1]},
                                patch->gain,
                                patch->opaque ? 1.0f : 0.0f,
                                rooms[index].first_pixel};
      tiles->others[k] = other;
    }
    BARRIER();
    for (int k = 0; k < some; ++k) subtract_other(tiles, window, k, drrs);
  }
}

FUNCTION float sum_around(LOCAL const float* p) {
  return (p[-kTile - 1] + p[-kTile + 1] + p[kTile - 1] + p[kTile + 1]) + (p[-kTile] + p[kTile]) +
         (p[-1] + p[1]) + p[0];
}

/// Whether the bone reaches into the window at all.
FUNCTION int load_own(LOCAL MatchTiles* tiles, LOCAL int* touched, Rect window, int halo,
                      GLOBAL const Patch* patch, GLOBAL const float* drr, int capacity) {
  BARRIER();
  FOR_EACH_ITEM (i, kTilePixels + kMatchRun) {
    tiles->sums[i] = 0;
    tiles->moments[i] = 0;
    tiles->rest[i] = 0;
    tiles->trust[i] = 0;
    tiles->own[i] = 0;
  }
  if (ITEM_ID == 0) *touched = 0;
  BARRIER();
  const Rect rect = patch->rect;
  float total = 0;
  FOR_OWN_PIXEL (x, y, window, window) {
    const float sum = drr[in_patch(rect, x, y)];
    total += sum;
    tiles->sums[in_tile(window, x, y)] = sum;
    tiles->moments[in_tile(window, x, y)] = drr[capacity + in_patch(rect, x, y)];
  }
  if (total > 0) count_up(touched);
  BARRIER();
  const int wanted = *touched > 0;
  const int right = window.right - window.left - halo;
  const Ellipse first_cut = patch->cuts[0];
  const Ellipse second_cut = patch->cuts[1];
  // One flat loop over whole rows vectorises.
  FOR_EACH_ITEM (k, wanted ? (window.bottom - window.top - 2 * halo) * kTile - 2 * halo : 0) {
    const int i = halo * kTile + halo + k;
    const int column = i & (kTile - 1);
    const float x = (float)(window.left + column);
    const float y = (float)(window.top + (i >> 5));
    tiles->own[i] = (column >= halo ? 1.0f : 0.0f) * (column < right ? 1.0f : 0.0f) *
                    clear_of(first_cut, x, y) * clear_of(second_cut, x, y) *
                    least(kCoverSlope * sum_around(tiles->sums + i), 1);
  }
  return wanted;
}

/// Adds one feature of one pixel: `d` in the DRR, `r` in the radiograph, and d's six derivatives.
FUNCTION void add_equations(float* sums, float weight, float d, float r, const float* derivatives) {
  UNROLL
  for (int row = 0; row < 6; ++row) {
    const float weighted = weight * derivatives[row];
    UNROLL
    for (int column = 0; column < 6; ++column) {
      if (column >= row) sums[kMatchJJ + row * (11 - row) / 2 + column] += weighted * derivatives[column];
    }
    sums[kMatchJR + row] += weighted * r;
    sums[kMatchJD + row] += weighted * d;
  }
}

FUNCTION void add_directions(float* sums, float weight, float dx, float dy, float rx, float ry) {
  sums[kMatchSlopeDR] += weight * (dx * rx + dy * ry);
  sums[kMatchSlopeDD] += weight * (dx * dx + dy * dy);
  sums[kMatchDxRx] += weight * dx * rx;
  sums[kMatchDxRy] += weight * (dx * ry + dy * rx);
  sums[kMatchDxDx] += weight * dx * dx;
  sums[kMatchDxDy] += weight * dx * dy;
}

/// The change of an image under the six motions, from the slopes per mm of its sums (m) and moments (n).
FUNCTION void flow_derivatives(float* out, float a, float b, Float3 centre, float mx, float my, float nx,
                               float ny) {
  const float p = a * centre.z - centre.x;
  const float q = b * centre.z - centre.y;
  const float outward = a * mx + b * my;
  const float moment_outward = a * nx + b * ny;
  out[0] = -mx;
  out[1] = -my;
  out[2] = outward;
  out[3] = q * outward + ny + b * moment_outward;
  out[4] = -p * outward - nx - a * moment_outward;
  out[5] = q * mx - p * my + b * nx - a * ny;
}

FUNCTION float bend_xx(LOCAL const float* p) {
  return 0.25f * ((p[-kTile - 1] + p[-kTile + 1] + p[kTile - 1] + p[kTile + 1]) - 2 * (p[-kTile] + p[kTile]) +
                  2 * (p[-1] + p[1]) - 4 * p[0]);
}
FUNCTION float bend_yy(LOCAL const float* p) {
  return 0.25f * ((p[-kTile - 1] + p[-kTile + 1] + p[kTile - 1] + p[kTile + 1]) + 2 * (p[-kTile] + p[kTile]) -
                  2 * (p[-1] + p[1]) - 4 * p[0]);
}
FUNCTION float bend_xy(LOCAL const float* p) {
  return 0.25f * ((p[-kTile - 1] - p[-kTile + 1]) - (p[kTile - 1] - p[kTile + 1]));
}

/// The feature is the gradient g, compressed to g / sqrt(|g|^2 + floor) so that beads and skin weigh no more
/// than bone.
FUNCTION void add_gradient_pixel(float* sums, LOCAL const MatchTiles* tiles, MatchFrame frame, int i) {
  LOCAL const float* m = tiles->sums + i;
  LOCAL const float* n = tiles->moments + i;
  const float sx = frame.per_mm_x;
  const float sy = frame.per_mm_y;
  const float covered = sum_around(m);
  const float own = tiles->own[i];
  const float weight = own * tiles->trust[i];

  const float mx = sx * slope_x(m);
  const float my = sy * slope_y(m);
  const float squeeze = inverse_sqrt(mx * mx + my * my + frame.drr_floor);
  const float dx = squeeze * mx;
  const float dy = squeeze * my;
  const float gx = sx * slope_x(tiles->rest + i);
  const float gy = sy * slope_y(tiles->rest + i);
  const float radiograph_squeeze = inverse_sqrt(gx * gx + gy * gy + frame.radiograph_floor);
  const float rx = radiograph_squeeze * gx;
  const float ry = radiograph_squeeze * gy;

  // An opaque outline moves with the depth at which rays graze it, whatever lies further inside.
  const float mxx = sx * sx * bend_xx(m);
  const float mxy = sx * sy * bend_xy(m);
  const float myy = sy * sy * bend_yy(m);
  const float opaque = frame.opaque ? 1.0f : 0.0f;
  const float depth = opaque * sum_around(n) * reciprocal(covered + 1e-6f);
  const float nxx = depth * mxx + (1 - opaque) * sx * sx * bend_xx(n);
  const float nxy = depth * mxy + (1 - opaque) * sx * sy * bend_xy(n);
  const float nyy = depth * myy + (1 - opaque) * sy * sy * bend_yy(n);

  const float a = plane_at(frame.a, (float)(i & (kTile - 1)), (float)(i >> 5));
  const float b = plane_at(frame.b, (float)(i & (kTile - 1)), (float)(i >> 5));
  float along_x[6];
  float along_y[6];
  flow_derivatives(along_x, a, b, frame.centre, mxx, mxy, nxx, nxy);
  flow_derivatives(along_y, a, b, frame.centre, mxy, myy, nxy, nyy);
  // The flows vary over the image too, which rotates the gradient.
  along_x[4] -= a * mx + b * my;
  along_y[3] += a * mx + b * my;
  along_x[5] -= my;
  along_y[5] += mx;
  UNROLL
  for (int k = 0; k < 6; ++k) {
    const float radial = dx * along_x[k] + dy * along_y[k];
    along_x[k] = squeeze * (along_x[k] - dx * radial);
    along_y[k] = squeeze * (along_y[k] - dy * radial);
  }
  add_equations(sums, weight, dx, rx, along_x);
  add_equations(sums, weight, dy, ry, along_y);
  sums[kMatchDR] += weight * (dx * rx + dy * ry);
  sums[kMatchDD] += weight * (dx * dx + dy * dy);
  sums[kMatchRR] += weight * (rx * rx + ry * ry);
  sums[kMatchWhole] += own * (dx * dx + dy * dy);
  add_directions(sums, weight, dx, dy, rx, ry);
  const float bend = bend_xx(m) + bend_yy(m);
  sums[kMatchGainProduct] += weight * bend * (bend_xx(tiles->rest + i) + bend_yy(tiles->rest + i));
  sums[kMatchGainSquare] += weight * bend * bend;
  sums[kMatchPixels] += weight;
}

/// The zero-mean normalised correlation in the 5 x 5 window around each pixel. The derivatives follow the
/// middle pixel alone, since every other one is the middle of a window of its own; so no slope of tissue
/// pulls on them. The robust equations weigh that pixel's residual by what the DRR leaves unexplained in its
/// window: a wire or the skin's edge then counts for next to nothing, and their sum is the pose's
/// information.
FUNCTION void add_window_pixel(float* sums, LOCAL const MatchTiles* tiles, MatchFrame frame, int i) {
  LOCAL const float* m = tiles->sums + i;
  LOCAL const float* n = tiles->moments + i;
  LOCAL const float* r = tiles->rest + i;
  float mean_m = 0;  // Measured from the middle pixel, which keeps the variances exact.
  float mean_r = 0;
  float mm = 0;
  float rr = 0;
  float mr = 0;
  float tilt_mx = 0;
  float tilt_my = 0;
  float tilt_rx = 0;
  float tilt_ry = 0;
  float wide_mx = 0;
  float wide_my = 0;
  float wide_nx = 0;
  float wide_ny = 0;
  UNROLL
  for (int v = -2; v <= 2; ++v) {
    UNROLL
    for (int u = -2; u <= 2; ++u) {
      const float dm = m[v * kTile + u] - m[0];
      const float dr = r[v * kTile + u] - r[0];
      mean_m += dm;
      mean_r += dr;
      mm += dm * dm;
      rr += dr * dr;
      mr += dm * dr;
      tilt_mx += (float)u * dm;
      tilt_my += (float)v * dm;
      tilt_rx += (float)u * dr;
      tilt_ry += (float)v * dr;
    }
    wide_mx += m[v * kTile + 2] - m[v * kTile - 2];
    wide_my += m[2 * kTile + v] - m[-2 * kTile + v];
    wide_nx += n[v * kTile + 2] - n[v * kTile - 2];
    wide_ny += n[2 * kTile + v] - n[-2 * kTile + v];
  }
  mean_m *= 0.04f;
  mean_r *= 0.04f;
  const float whole_mm = greatest(0.04f * mm - mean_m * mean_m, 0);
  const float whole_rr = greatest(0.04f * rr - mean_r * mean_r, 0);
  mr = 0.04f * mr - mean_m * mean_r;
  // The part of each that an even slope accounts for.
  const float tilt_mm = (0.04f / 50) * (tilt_mx * tilt_mx + tilt_my * tilt_my);
  const float tilt_rr = (0.04f / 50) * (tilt_rx * tilt_rx + tilt_ry * tilt_ry);
  const float tilt_mr = (0.04f / 50) * (tilt_mx * tilt_rx + tilt_my * tilt_ry);
  const float gain = frame.gain;
  const float unexplained =
      greatest(whole_rr - tilt_rr - 2 * gain * (mr - tilt_mr) + gain * gain * (whole_mm - tilt_mm), 0);
  mm = greatest(whole_mm - frame.slope_removed * tilt_mm, 0);
  rr = greatest(whole_rr - frame.slope_removed * tilt_rr, 0);
  mr -= frame.slope_removed * tilt_mr;
  // An even slope of g per pixel gives such a window a variance of 2 g^2.
  const float to_variance = 2 * reciprocal(fabsf(frame.per_mm_x * frame.per_mm_y));
  const float drr_scale = inverse_sqrt(mm + to_variance * frame.drr_floor);
  const float radiograph_scale = inverse_sqrt(rr + to_variance * frame.radiograph_floor);
  const float covered = sum_around(m);
  const float own = tiles->own[i];
  const float weight = own * tiles->trust[i];

  // Besides, the DRR is never right to better than a tenth of its own contrast.
  const float residual_scale = inverse_sqrt(
      unexplained + gain * gain * (0.01f * whole_mm + 0.001f * to_variance * frame.drr_floor) + 1e-12f);
  const float robust = frame.robust ? 1.0f : 0.0f;
  const float scale = robust * gain * residual_scale + (1 - robust) * drr_scale;
  const float sx = scale * frame.per_mm_x;
  const float sy = scale * frame.per_mm_y;
  const float mx = sx * (0.5f * (m[1] - m[-1]) - 0.05f * wide_mx);
  const float my = sy * (0.5f * (m[kTile] - m[-kTile]) - 0.05f * wide_my);
  const float opaque = frame.opaque ? 1.0f : 0.0f;
  const float depth = opaque * sum_around(n) * reciprocal(covered + 1e-6f);
  const float nx = depth * mx + (1 - opaque) * sx * (0.5f * (n[1] - n[-1]) - 0.05f * wide_nx);
  const float ny = depth * my + (1 - opaque) * sy * (0.5f * (n[kTile] - n[-kTile]) - 0.05f * wide_ny);
  float derivatives[6];
  flow_derivatives(derivatives, plane_at(frame.a, (float)(i & (kTile - 1)), (float)(i >> 5)),
                   plane_at(frame.b, (float)(i & (kTile - 1)), (float)(i >> 5)), frame.centre, mx, my, nx,
                   ny);
  add_equations(sums, weight, -mean_m * drr_scale,
                robust * (gain * mean_m - mean_r) * residual_scale - (1 - robust) * mean_r * radiograph_scale,
                derivatives);
  const float of_drr = 0.03f * inverse_sqrt(whole_mm + to_variance * frame.drr_floor);
  const float of_radiograph = 0.03f * inverse_sqrt(whole_rr + to_variance * frame.radiograph_floor);
  add_directions(sums, weight, of_drr * tilt_mx, of_drr * tilt_my, of_radiograph * tilt_rx,
                 of_radiograph * tilt_ry);
  const float gain_weight =
      weight * mean_m * reciprocal(unexplained + 0.1f * to_variance * frame.radiograph_floor);
  sums[kMatchGainProduct] += gain_weight * mean_r;
  sums[kMatchGainSquare] += gain_weight * mean_m;
  sums[kMatchDR] += weight * mr * drr_scale * radiograph_scale;
  sums[kMatchDD] += weight * mm * drr_scale * drr_scale;
  sums[kMatchRR] += weight * rr * radiograph_scale * radiograph_scale;
  sums[kMatchWhole] += own * mm * drr_scale * drr_scale;
  sums[kMatchPixels] += weight;
}

FUNCTION void add_run(float* sums, int halo, LOCAL const MatchTiles* tiles, MatchFrame frame, int first) {
  for (int place = 0; place < kMatchRun; ++place) {
    float own[kMatchSums];
    UNROLL
    for (int k = 0; k < kMatchSums; ++k) own[k] = sums[k * kMatchRun + place];
    if (halo == 1) {
      add_gradient_pixel(own, tiles, frame, first + place);
    } else {
      add_window_pixel(own, tiles, frame, first + place);
    }
    UNROLL
    for (int k = 0; k < kMatchSums; ++k) sums[k * kMatchRun + place] = own[k];
  }
}

FUNCTION Plane from_corner(Plane plane, Rect window) {
  plane.at_origin = plane_at(plane, (float)window.left, (float)window.top);
  return plane;
}

/// The work of one group; `halo` is 1 for gradients and 2 for windows.
FUNCTION void match_patch(int halo, int group, FitBatch batch, GLOBAL const Fit* fits,
                          GLOBAL const int* others, GLOBAL const LevelCamera* cameras,
                          GLOBAL const float* pixels, GLOBAL const PatchRoom* rooms,
                          GLOBAL const Patch* patches, GLOBAL const float* drrs, GLOBAL float* partials,
                          LOCAL MatchTiles* tiles, LOCAL int* touched, LOCAL float* scratch) {
  const int index = group / batch.groups_per_patch;
  GLOBAL const Fit* fit = fits + index / batch.camera_count;
  GLOBAL const Patch* patch = patches + index;
  const LevelCamera camera = cameras[index % batch.camera_count];
  const Rect image = image_rect(camera.projector);
  const Rect area = grown(patch->rect, -halo, -halo);
  const int edge = kTile - 2 * halo;
  if (group % batch.groups_per_patch >= tile_count(area, edge)) {
    FOR_EACH_ITEM (k, kMatchSums) partials[(size_t)group * kMatchSums + k] = 0;
    return;
  }
  GLOBAL const float* attenuation = pixels + slot_start(camera, fit->slot);
  GLOBAL const float* trust = attenuation + area_of(image);
  const float drr_knee = batch.drr_knee * patch->drr_contrast;
  const float radiograph_knee = batch.radiograph_knee * patch->radiograph_contrast;

  float sums[kMatchSums * kMatchRun];
  UNROLL
  for (int k = 0; k < kMatchSums * kMatchRun; ++k) sums[k] = 0;
  for (int tile = group % batch.groups_per_patch; tile < tile_count(area, edge);
       tile += batch.groups_per_patch) {
    const Rect window = grown(tile_of(area, edge, tile), halo, halo);
    const int wanted =
        load_own(tiles, touched, window, halo, patch, drrs + rooms[index].first_pixel, rooms[index].capacity);
    const Rect seen = overlap(window, wanted ? image : rect_of(0, 0, 0, 0));
    FOR_OWN_PIXEL (x, y, seen, window) {
      tiles->rest[in_tile(window, x, y)] = attenuation[y * image.right + x];
      tiles->trust[in_tile(window, x, y)] = trust[y * image.right + x];
    }
    subtract_others(tiles, window, wanted, others + fit->first_other, fit->other_count, batch.camera_count,
                    rooms + index % batch.camera_count, patches + index % batch.camera_count, drrs);
    BARRIER();
    const MatchFrame frame = {from_corner(patch->view.a, window),
                              from_corner(patch->view.b, window),
                              patch->view.centre,
                              per_mm_x(camera.projector, patch),
                              per_mm_y(camera.projector, patch),
                              drr_knee * drr_knee,
                              radiograph_knee * radiograph_knee,
                              patch->opaque,
                              batch.slope_removed,
                              batch.robust && !patch->opaque,
                              patch->gain};
    const int end = wanted ? (window.bottom - window.top - halo) * kTile : 0;
    for (int i = halo * kTile + ITEM_ID; i < end;) {
      const int counts = tiles->own[i] > 0;
      if (counts) add_run(sums, halo, tiles, frame, i);
      i += counts ? kMatchRun * GROUP_SIZE : GROUP_SIZE;
    }
  }
  float totals[kMatchSums];
  UNROLL
  for (int k = 0; k < kMatchSums; ++k) {
    totals[k] = 0;
    for (int place = 0; place < kMatchRun; ++place) totals[k] += sums[k * kMatchRun + place];
  }
  store_group_sum(totals, kMatchSums, scratch, partials + (size_t)group * kMatchSums);
}

FUNCTION int is_matched(int state) {
  return state == kFitMoving || state == kFitMeasured;
}

FUNCTION int takes_gradients(FitBatch batch, GLOBAL const Patch* patch) {
  return (batch.gradients_for & (patch->opaque ? kForOpaque : kForDensity)) != 0;
}

BOUNDED_KERNEL(2)
match_gradients(FitBatch batch, GLOBAL const Fit* fits, GLOBAL const int* others,
                GLOBAL const LevelCamera* cameras, GLOBAL const float* pixels, GLOBAL const PatchRoom* rooms,
                GLOBAL const Patch* patches, GLOBAL const float* drrs, GLOBAL float* partials) {
  SHARED MatchTiles tiles;
  SHARED int touched;
  SHARED float scratch[kSumScratch];
  if (!is_matched(fits[GROUP_ID / batch.groups_per_patch / batch.camera_count].state)) return;
  if (!takes_gradients(batch, patches + GROUP_ID / batch.groups_per_patch)) return;
  match_patch(1, GROUP_ID, batch, fits, others, cameras, pixels, rooms, patches, drrs, partials, &tiles,
              &touched, scratch);
}

BOUNDED_KERNEL(2)
match_windows(FitBatch batch, GLOBAL const Fit* fits, GLOBAL const int* others,
              GLOBAL const LevelCamera* cameras, GLOBAL const float* pixels, GLOBAL const PatchRoom* rooms,
              GLOBAL const Patch* patches, GLOBAL const float* drrs, GLOBAL float* partials) {
  SHARED MatchTiles tiles;
  SHARED int touched;
  SHARED float scratch[kSumScratch];
  if (!is_matched(fits[GROUP_ID / batch.groups_per_patch / batch.camera_count].state)) return;
  if (takes_gradients(batch, patches + GROUP_ID / batch.groups_per_patch)) return;
  match_patch(2, GROUP_ID, batch, fits, others, cameras, pixels, rooms, patches, drrs, partials, &tiles,
              &touched, scratch);
}
