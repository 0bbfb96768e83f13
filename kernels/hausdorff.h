// The Hausdorff distance between a bone's projected outline and the radiograph's edges, at a percentile.

FUNCTION SubPixel sub_pixel(float x, float y) {
  const SubPixel result = {x, y};
  return result;
}

FUNCTION SubPixel gradient_at(GLOBAL const float* image, int width, int x, int y) {
  GLOBAL const float* p = image + (y * width + x);
  return sub_pixel(
      (p[1 - width] - p[-1 - width]) + 2 * (p[1] - p[-1]) + (p[width + 1] - p[width - 1]),
      (p[width - 1] - p[-1 - width]) + 2 * (p[width] - p[-width]) + (p[width + 1] - p[1 - width]));
}

FUNCTION float steepness_at(GLOBAL const float* image, int width, int x, int y) {
  const SubPixel g = gradient_at(image, width, x, y);
  return sqrtf(g.x * g.x + g.y * g.y);
}

/// An edge is a crest of the gradient that is at least half as steep as anything within `reach` of it: beside
/// an implant's outline, noise and bone do not count.
FUNCTION SubPixel edge_at(GLOBAL const float* image, Rect inner, int width, int x, int y, int reach) {
  const SubPixel none = sub_pixel(kNoPoint, 0);
  const SubPixel g = gradient_at(image, width, x, y);
  const int dx = fabsf(g.x) >= fabsf(g.y) ? 1 : 0;
  const int dy = 1 - dx;
  const float here = sqrtf(g.x * g.x + g.y * g.y);
  const float before = steepness_at(image, width, x - dx, y - dy);
  const float after = steepness_at(image, width, x + dx, y + dy);
  if (here <= before || here < after || here < 0.05f) return none;
  const Rect around = overlap(rect_of(x - reach, y - reach, x + reach + 1, y + reach + 1), inner);
  for (int v = around.top; v < around.bottom; ++v) {
    for (int u = around.left; u < around.right; ++u) {
      if (steepness_at(image, width, u, v) > 2 * here) return none;
    }
  }
  const float offset = 0.5f * (before - after) / (before - 2 * here + after);
  return sub_pixel(offset * (float)dx, offset * (float)dy);
}

/// Each group takes one tile of one camera. `edges` has a point for each pixel, cameras one after another.
KERNEL find_edges(HausdorffSettings settings, LevelCamera camera, GLOBAL const float* pixels,
                  GLOBAL SubPixel* edges) {
  const Rect image = image_rect(camera.projector);
  const Rect tile = tile_of(image, kTile, GROUP_ID);
  GLOBAL const float* attenuation = pixels + slot_start(camera, settings.slot);
  GLOBAL const float* trust = attenuation + area_of(image);
  FOR_EACH_PIXEL (x, y, tile) {
    const int i = y * image.right + x;
    SubPixel edge = sub_pixel(kNoPoint, 0);
    if (contains(grown(image, -2, -2), x, y) && trust[i] > 0)
      edge = edge_at(attenuation, grown(image, -1, -1), image.right, x, y, settings.reach);
    edges[camera.first_pixel / 2 + i] = edge;
  }
}

/// Where the DRR falls through the outline's level on the way to the pixel's lowest neighbour.
FUNCTION SubPixel outline_at(GLOBAL const float* p, int width, float level) {
  const float lowest = least(least(p[-1], p[1]), least(p[-width], p[width]));
  if (p[0] < level || lowest >= level) return sub_pixel(kNoPoint, 0);
  const float distance = (p[0] - level) / (p[0] - lowest);
  if (p[-1] <= lowest) return sub_pixel(-distance, 0);
  if (p[1] <= lowest) return sub_pixel(distance, 0);
  return sub_pixel(0, p[-width] <= lowest ? -distance : distance);
}

/// One group for each patch; `outlines` mirrors the patches' pixels. What the radiograph cannot show, beyond
/// the field, on a cut or behind another implant, has no outline.
KERNEL trace_outlines(FitBatch batch, GLOBAL const Fit* fits, GLOBAL const int* others,
                      GLOBAL const LevelCamera* cameras, GLOBAL const float* pixels,
                      GLOBAL const PatchRoom* rooms, GLOBAL const Patch* patches, GLOBAL const float* drrs,
                      GLOBAL SubPixel* outlines) {
  GLOBAL const Fit* fit = fits + GROUP_ID / batch.camera_count;
  GLOBAL const Patch* patch = patches + GROUP_ID;
  const LevelCamera camera = cameras[GROUP_ID % batch.camera_count];
  const Rect image = image_rect(camera.projector);
  const Rect rect = patch->rect;
  const Rect seen = overlap(grown(rect, -1, -1), image);
  GLOBAL const float* trust = pixels + slot_start(camera, fit->slot) + area_of(image);
  GLOBAL const float* drr = drrs + rooms[GROUP_ID].first_pixel;
  FOR_EACH_PIXEL (x, y, rect) {
    SubPixel point = sub_pixel(kNoPoint, 0);
    if (contains(seen, x, y))
      point = outline_at(drr + in_patch(rect, x, y), rect.right - rect.left, patch->outline_level);
    if (point.x < kNoPoint) {
      float shown = trust[y * image.right + x] * clear_of(patch->cuts[0], (float)x, (float)y) *
                    clear_of(patch->cuts[1], (float)x, (float)y);
      for (int k = 0; k < fit->other_count; ++k) {
        const int other = others[fit->first_other + k] * batch.camera_count + GROUP_ID % batch.camera_count;
        if (patches[other].opaque && contains(patches[other].rect, x, y)) {
          shown *= 1 - drrs[rooms[other].first_pixel + in_patch(patches[other].rect, x, y)];
        }
      }
      if (shown < 0.5f) point.x = kNoPoint;
    }
    outlines[rooms[GROUP_ID].first_pixel / 2 + in_patch(rect, x, y)] = point;
  }
}

/// The distance from `from` in pixel (x, y) to the nearest of the points on `rect`, or `reach` if that is
/// less.
FUNCTION float nearest_point(GLOBAL const SubPixel* points, Rect rect, int x, int y, SubPixel from,
                             int reach) {
  const Rect around = overlap(grown(rect_of(x, y, x + 1, y + 1), reach + 1, reach + 1), rect);
  float nearest = (float)(reach * reach);
  for (int v = around.top; v < around.bottom; ++v) {
    for (int u = around.left; u < around.right; ++u) {
      const SubPixel point = points[in_patch(rect, u, v)];
      const float dx = (float)(u - x) + point.x - from.x;
      const float dy = (float)(v - y) + point.y - from.y;
      nearest = least(nearest, dx * dx + dy * dy);
    }
  }
  return sqrtf(nearest);
}

/// The least bin that has `percentile` of the counts at or below it; the last if there are none.
FUNCTION int percentile_bin(LOCAL const int* bins, float percentile) {
  int total = 0;
  for (int i = 0; i <= kHausdorffBins; ++i) total += bins[i];
  int below = 0;
  for (int i = 0; i < kHausdorffBins; ++i) {
    below += bins[i];
    if (total > 0 && 100.0f * (float)below >= percentile * (float)total) return i;
  }
  return kHausdorffBins;
}

// NOLINTBEGIN(bugprone-incorrect-roundings): distances are not negative.
/// One group for each patch. Gives the greater of the two directed distances, in mm at the bone; negative
/// where no outline is in view.
KERNEL measure_hausdorff(FitBatch batch, HausdorffSettings settings, GLOBAL const LevelCamera* cameras,
                         GLOBAL const SubPixel* all_edges, GLOBAL const PatchRoom* rooms,
                         GLOBAL const Patch* patches, GLOBAL const SubPixel* outlines,
                         GLOBAL float* distances) {
  SHARED int to_edges[kHausdorffBins + 1];
  SHARED int to_outline[kHausdorffBins + 1];
  SHARED int outline_points;
  const LevelCamera camera = cameras[GROUP_ID % batch.camera_count];
  const Rect image = image_rect(camera.projector);
  const Rect rect = patches[GROUP_ID].rect;
  GLOBAL const SubPixel* edges = all_edges + camera.first_pixel / 2;
  GLOBAL const SubPixel* outline = outlines + rooms[GROUP_ID].first_pixel / 2;
  const float reach = (float)settings.reach;
  FOR_EACH_ITEM (i, kHausdorffBins + 1) {
    to_edges[i] = 0;
    to_outline[i] = 0;
  }
  if (ITEM_ID == 0) outline_points = 0;
  BARRIER();
  FOR_EACH_PIXEL (x, y, rect) {
    const SubPixel point = outline[in_patch(rect, x, y)];
    if (point.x >= kNoPoint) continue;
    count_up(&outline_points);
    count_up(to_edges +
             (int)(nearest_point(edges, image, x, y, point, settings.reach) / reach * kHausdorffBins + 0.5f));
  }
  const Rect band = near_box(rect, settings.reach, image);
  FOR_EACH_PIXEL (x, y, band) {
    const SubPixel point = edges[y * image.right + x];
    if (point.x >= kNoPoint) continue;
    const int bin =
        (int)(nearest_point(outline, rect, x, y, point, settings.reach) / reach * kHausdorffBins + 0.5f);
    if (bin < kHausdorffBins) count_up(to_outline + bin);
  }
  BARRIER();
  if (ITEM_ID != 0) return;
  const int bin = greatest_int(percentile_bin(to_edges, settings.percentile),
                               percentile_bin(to_outline, settings.percentile));
  const float per_mm = sqrtf(
      fabsf(per_mm_x(camera.projector, patches + GROUP_ID) * per_mm_y(camera.projector, patches + GROUP_ID)));
  distances[GROUP_ID] = outline_points > 0 ? (float)bin * reach / kHausdorffBins / per_mm : -1;
}
// NOLINTEND(bugprone-incorrect-roundings)
