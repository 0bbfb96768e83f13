// The search with no start: each orientation's edge template is correlated with the radiograph
// at every position, and two views are joined along their epipolar lines.

/// Fills `out` with the window's attenuation less the patches of the last batch, and then with its trust.
KERNEL cut_out_window(FitBatch batch, int patch_count, int camera_index, int slot, Rect window,
                      GLOBAL const LevelCamera* cameras, GLOBAL const float* pixels,
                      GLOBAL const PatchRoom* rooms, GLOBAL const Patch* patches, GLOBAL const float* drrs,
                      GLOBAL float* out) {
  const LevelCamera camera = cameras[camera_index];
  const Rect image = image_rect(camera.projector);
  const Rect tile = tile_of(window, kTile, GROUP_ID);
  GLOBAL const float* attenuation = pixels + slot_start(camera, slot);
  FOR_EACH_PIXEL (x, y, tile) {
    out[in_patch(window, x, y)] = attenuation[y * image.right + x];
    out[area_of(window) + in_patch(window, x, y)] = attenuation[area_of(image) + y * image.right + x];
  }
  for (int index = camera_index; index < patch_count; index += batch.camera_count) {
    const Rect rect = patches[index].rect;
    const Rect shared = overlap(tile, rect);
    const float gain = patches[index].gain;
    GLOBAL const float* drr = drrs + rooms[index].first_pixel;
    BARRIER();
    FOR_EACH_PIXEL (x, y, shared) out[in_patch(window, x, y)] -= gain * drr[in_patch(rect, x, y)];
  }
}

/// The nearest of twice kSearchDirections, counted from x towards y.
FUNCTION int direction_of(float x, float y) {
  const float across = fabsf(x);
  const float down = fabsf(y);
  // The tangents of the borders between those of one quadrant.
  const int in_quadrant = (down > 0.19891f * across ? 1 : 0) + (down > 0.66818f * across ? 1 : 0) +
                          (down > 1.49661f * across ? 1 : 0) + (down > 5.02734f * across ? 1 : 0);
  const int in_half = x < 0 ? kSearchDirections - in_quadrant : in_quadrant;
  return (y < 0 ? 2 * kSearchDirections - in_half : in_half) % (2 * kSearchDirections);
}

FUNCTION TemplatePoint placed_point(SearchCamera view, TemplatePlacement placement, unsigned int edge) {
  const float x = (float)((int)(edge >> 22) - kEdgeOrigin);
  const float y = (float)((int)(edge >> 12 & 0x3ffU) - kEdgeOrigin);
  const float reach = (float)view.reach;
  // From the corner of the reach, so that cutting off their fractions rounds them.
  const float column = clamped(placement.xx * x + placement.xy * y, -reach, reach) + reach + 0.5f;
  const float row = clamped(placement.yx * x + placement.yy * y, -reach, reach) + reach + 0.5f;
  // A gradient goes by the inverse transpose.
  const float side = placement.xx * placement.yy < placement.xy * placement.yx ? -1.0f : 1.0f;
  const float gx = side * (float)((int)(edge >> 6 & 0x3fU) - kEdgeUnit);
  const float gy = side * (float)((int)(edge & 0x3fU) - kEdgeUnit);
  const int direction =
      direction_of(placement.yy * gx - placement.yx * gy, placement.xx * gy - placement.xy * gx);
  const TemplatePoint point = {direction % kSearchDirections * view.plane_pixels +
                                   ((int)row - view.reach) * view.stride + ((int)column - view.reach),
                               direction / kSearchDirections * (2 * kSearchZero - 1) * 0x01010101};
  return point;
}

/// What a template's points add up to on a blank image.
FUNCTION int blank_sum(LOCAL const TemplatePoint* points) {
  int sum = 0;
  for (int i = 0; i < kTemplatePoints; ++i) sum += (kSearchZero ^ points[i].flip) & 0xff;
  return sum;
}

// Four values of the planes add up within a byte. So a processor takes a whole run in one instruction, and a
// GPU's work item eight positions in two words.
#if GROUP_SIZE == 1
FUNCTION void correlate_points(SearchCamera view, LOCAL const TemplatePoint* points,
                               GLOBAL const unsigned int* planes, GLOBAL const int* runs,
                               GLOBAL const unsigned char* boosts, GLOBAL short* scores) {
  const short blank = (short)blank_sum(points);
  for (int run = 0; run < view.run_count; ++run) {
    GLOBAL const unsigned char* first = (GLOBAL const unsigned char*)planes + runs[view.first_run + run];
    short sums[kSearchRun];
    for (int k = 0; k < kSearchRun; ++k) sums[k] = (short)-blank;
    for (int i = 0; i < kTemplatePoints; i += 4) {
      GLOBAL const unsigned char* a = first + points[i].offset;
      GLOBAL const unsigned char* b = first + points[i + 1].offset;
      GLOBAL const unsigned char* c = first + points[i + 2].offset;
      GLOBAL const unsigned char* d = first + points[i + 3].offset;
      const unsigned char fa = (unsigned char)points[i].flip;
      const unsigned char fb = (unsigned char)points[i + 1].flip;
      const unsigned char fc = (unsigned char)points[i + 2].flip;
      const unsigned char fd = (unsigned char)points[i + 3].flip;
      for (int k = 0; k < kSearchRun; ++k)
        sums[k] = (short)(sums[k] + (unsigned char)((a[k] ^ fa) + (b[k] ^ fb) + (c[k] ^ fc) + (d[k] ^ fd)));
    }
    for (int k = 0; k < kSearchRun; ++k)
      scores[run * kSearchRun + k] = (short)(sums[k] * boosts[run * kSearchRun + k] / kSearchNoBoost);
  }
}
#else
FUNCTION void correlate_points(SearchCamera view, LOCAL const TemplatePoint* points,
                               GLOBAL const unsigned int* planes, GLOBAL const int* runs,
                               GLOBAL const unsigned char* boosts, GLOBAL short* scores) {
  const int blank = blank_sum(points);
  FOR_EACH_ITEM (eight, view.run_count * (kSearchRun / 8)) {
    const int first = runs[view.first_run + 8 * eight / kSearchRun] + 8 * eight % kSearchRun;
    unsigned int pairs[4] = {0, 0, 0, 0};  // Of the even and the odd bytes of each word.
    for (int i = 0; i < kTemplatePoints; i += 4) {
      unsigned int fours[2] = {0, 0};
      UNROLL
      for (int k = 0; k < 4; ++k) {
        const TemplatePoint point = points[i + k];
        const int byte = first + point.offset;
        GLOBAL const unsigned int* words = planes + (byte >> 2);
        fours[0] += funnel_shift(words[0], words[1], 8 * byte) ^ (unsigned int)point.flip;
        fours[1] += funnel_shift(words[1], words[2], 8 * byte) ^ (unsigned int)point.flip;
      }
      UNROLL
      for (int k = 0; k < 4; ++k) pairs[k] += fours[k / 2] >> (k % 2 * 8) & 0x00ff00ffU;
    }
    UNROLL
    for (int k = 0; k < 8; ++k) {
      const int sum = (int)(pairs[k / 4 * 2 + k % 2] >> (k / 2 % 2 * 16) & 0xffffU);
      scores[8 * eight + k] = (short)((sum - blank) * boosts[8 * eight + k] / kSearchNoBoost);
    }
  }
}
#endif

/// One group for each orientation. `positions` lists those of each epipolar line, from `line_starts`.
KERNEL search_templates(GlobalSearch search, GLOBAL const TemplatePlacement* placements,
                        GLOBAL const unsigned int* edges, GLOBAL const float* scales,
                        GLOBAL const unsigned int* planes, GLOBAL const int* runs,
                        GLOBAL const unsigned char* boosts, GLOBAL const int* line_starts,
                        GLOBAL const int* positions, GLOBAL short* all_scores, GLOBAL SearchPeak* peaks) {
  SHARED TemplatePoint points[kTemplatePoints];
  SHARED SearchPeak lines[kMaxSearchLines];
  SHARED int best_of_line[kMaxSearchLines];  // A score and its place on the line, as one number.
  const int sharers = least_int(GROUP_SIZE, 16);
  const int orientation = search.first_orientation + GROUP_ID;
  GLOBAL short* scores = all_scores + (size_t)GROUP_ID * (size_t)search.scratch_pixels;
  for (int v = 0; v < search.view_count; ++v) {
    const SearchCamera view = search.views[v];
    const TemplatePlacement placement = placements[orientation * search.view_count + v];
    const float scale =
        scales[placement.index] * sqrtf(fabsf(placement.xx * placement.yy - placement.xy * placement.yx));
    FOR_EACH_ITEM (i, kTemplatePoints)
      points[i] = placed_point(view, placement, edges[placement.index * kTemplatePoints + i]);
    FOR_EACH_ITEM (line, search.line_count) best_of_line[line] = 0;
    BARRIER();
    correlate_points(view, points, planes, runs, boosts + view.first_run * kSearchRun, scores);
    BARRIER();
    FOR_EACH_ITEM (k, search.line_count * sharers) {
      const int first = line_starts[view.first_line + k / sharers];
      const int length = least_int(line_starts[view.first_line + k / sharers + 1] - first, 32768);
      int packed = 0;
      for (int i = k % sharers; i < length; i += sharers)
        packed = greatest_int(packed, scores[positions[first + i]] * 32768 + i);
      raise_to(best_of_line + k / sharers, packed);
    }
    BARRIER();
    FOR_EACH_ITEM (line, search.line_count) {
      const int first = line_starts[view.first_line + line];
      const int packed = best_of_line[line];
      const int score = scale > 0 ? packed / 32768 : 0;
      const float best = score > 0 ? (float)score * scale : -1e9f;
      const int where = score > 0 ? positions[first + packed % 32768] : 0;
      if (v == 0) {
        const SearchPeak peak = {best, {where, 0}};
        lines[line] = peak;
      } else {
        lines[line].score += best;
        lines[line].positions[1] = where;
      }
    }
    BARRIER();
  }
  if (ITEM_ID != 0) return;
  for (int k = 0; k < kSearchPeaks; ++k) {
    int best = 0;
    for (int line = 1; line < search.line_count; ++line)
      best = lines[line].score > lines[best].score ? line : best;
    peaks[orientation * kSearchPeaks + k] = lines[best];
    for (int line = greatest_int(best - 3, 0); line < least_int(best + 4, search.line_count); ++line)
      lines[line].score = -1e9f;
  }
}
