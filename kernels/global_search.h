// The search with no start: a few edge points of each orientation's DRR are correlated with the radiograph
// at every position, and two views are joined along their epipolar lines.

/// The compressed gradient of a patch at one pixel, or 0 on a cut.
FUNCTION SubPixel template_feature(GLOBAL const Patch* patch, GLOBAL const float* drr, int x, int y,
                                   float knee) {
  const int width = patch->rect.right - patch->rect.left;
  GLOBAL const float* p = drr + in_patch(patch->rect, x, y);
  const float gx =
      0.125f * ((p[1 - width] - p[-1 - width]) + 2 * (p[1] - p[-1]) + (p[width + 1] - p[width - 1]));
  const float gy =
      0.125f * ((p[width - 1] - p[-1 - width]) + 2 * (p[width] - p[-width]) + (p[width + 1] - p[1 - width]));
  const float scale = inverse_sqrt(gx * gx + gy * gy + knee * knee) *
                      clear_of(patch->cuts[0], (float)x, (float)y) *
                      clear_of(patch->cuts[1], (float)x, (float)y);
  const SubPixel feature = {scale * gx, scale * gy};
  return feature;
}

/// One group for each orientation and view. Points are drawn evenly, in proportion to the feature's length.
/// `scales` turns their sum into a correlation over the whole DRR. The patch's moments are overwritten.
KERNEL pick_template_points(GlobalSearch search, GLOBAL const LevelCamera* cameras,
                            GLOBAL const PatchRoom* rooms, GLOBAL const Patch* patches, GLOBAL float* drrs,
                            GLOBAL TemplatePoint* points, GLOBAL float* scales) {
  SHARED float scratch[kSumScratch];
  const SearchCamera view = search.views[GROUP_ID % search.view_count];
  const int index = GROUP_ID / search.view_count * search.camera_count + view.camera;
  GLOBAL const Patch* patch = patches + index;
  GLOBAL const float* drr = drrs + rooms[index].first_pixel;
  GLOBAL float* strengths = drrs + rooms[index].first_pixel + rooms[index].capacity;
  GLOBAL TemplatePoint* out = points + (size_t)GROUP_ID * kTemplatePoints;
  const Projector projector = cameras[view.camera].projector;
  const int centre_x = (int)floorf(pixel_x(projector, patch->view.centre) + 0.5f);
  const int centre_y = (int)floorf(pixel_y(projector, patch->view.centre) + 0.5f);
  const Rect rect = patch->rect;
  const Rect area =
      overlap(grown(rect, -1, -1),
              grown(rect_of(centre_x, centre_y, centre_x + 1, centre_y + 1), view.reach, view.reach));
  const float knee = search.drr_knee * patch->drr_contrast / fabsf(per_mm_x(projector, patch));

  float totals[2] = {0, 0};
  FOR_EACH_PIXEL (x, y, area) {
    const SubPixel feature = template_feature(patch, drr, x, y, knee);
    const float square = feature.x * feature.x + feature.y * feature.y;
    strengths[in_patch(rect, x, y)] = sqrtf(square);
    totals[0] += sqrtf(square);
    totals[1] += square;
  }
  group_sum(totals, 2, scratch);
  if (ITEM_ID != 0) return;

  const float share = scratch[0] / kTemplatePoints + 1e-9f;
  scales[GROUP_ID] = share * inverse_sqrt(scratch[1] + 1e-9f) / (kSearchFullScale * kSearchDrawWeight);
  float owed = 0.5f * share;
  int count = 0;
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) {
      owed += strengths[in_patch(rect, x, y)];
      if (owed < share || count == kTemplatePoints) continue;
      const int draws = (int)(owed / share);
      owed -= (float)draws * share;
      const SubPixel feature = template_feature(patch, drr, x, y, knee);
      const int direction = (int)(atan2f(feature.y, feature.x) * (kSearchDirections / 3.14159265f) +
                                  (2 * kSearchDirections + 0.5f));
      const TemplatePoint point = {
          direction % kSearchDirections * view.plane_pixels + (y - centre_y) * view.stride + (x - centre_x),
          (direction / kSearchDirections % 2 == 0 ? draws : -draws) * kSearchDrawWeight};
      out[count++] = point;
    }
  }
  const TemplatePoint nothing = {0, 0};
  for (; count < kTemplatePoints; ++count) out[count] = nothing;
}

/// Small integers let a processor take 32 positions in one instruction.
FUNCTION void correlate_points(SearchCamera view, LOCAL const TemplatePoint* points,
                               GLOBAL const signed char* planes, GLOBAL const int* runs,
                               GLOBAL short* scores) {
  FOR_EACH_ITEM (strip, view.run_count * (kSearchRun / STRIP)) {
    GLOBAL const signed char* first =
        planes + (runs[view.first_run + strip * STRIP / kSearchRun] + strip * STRIP % kSearchRun);
    short sums[STRIP];
    for (int k = 0; k < STRIP; ++k) sums[k] = 0;
    // Four points at a time keep the sums out of memory for most of the work.
    for (int i = 0; i < kTemplatePoints; i += 4) {
      GLOBAL const signed char* a = first + points[i].offset;
      GLOBAL const signed char* b = first + points[i + 1].offset;
      GLOBAL const signed char* c = first + points[i + 2].offset;
      GLOBAL const signed char* d = first + points[i + 3].offset;
      const short wa = (short)points[i].weight;
      const short wb = (short)points[i + 1].weight;
      const short wc = (short)points[i + 2].weight;
      const short wd = (short)points[i + 3].weight;
      for (int k = 0; k < STRIP; ++k)
        sums[k] = (short)(sums[k] + wa * a[k] + wb * b[k] + wc * c[k] + wd * d[k]);
    }
    for (int k = 0; k < STRIP; ++k) scores[strip * STRIP + k] = sums[k];
  }
}

/// One group for each orientation. `positions` lists those of each epipolar line, from `line_starts`.
KERNEL search_templates(GlobalSearch search, GLOBAL const TemplatePoint* all_points,
                        GLOBAL const float* scales, GLOBAL const signed char* planes, GLOBAL const int* runs,
                        GLOBAL const int* line_starts, GLOBAL const int* positions, GLOBAL short* all_scores,
                        GLOBAL SearchPeak* peaks) {
  SHARED TemplatePoint points[kTemplatePoints];
  SHARED SearchPeak lines[kMaxSearchLines];
  GLOBAL short* scores = all_scores + (size_t)GROUP_ID * (size_t)search.scratch_pixels;
  for (int v = 0; v < search.view_count; ++v) {
    const SearchCamera view = search.views[v];
    FOR_EACH_ITEM (i, kTemplatePoints)
      points[i] = all_points[(GROUP_ID * search.view_count + v) * kTemplatePoints + i];
    BARRIER();
    correlate_points(view, points, planes, runs, scores);
    BARRIER();
    FOR_EACH_ITEM (line, search.line_count) {
      // A score and its place on the line are compared as one number.
      const int first = line_starts[view.first_line + line];
      const int length = least_int(line_starts[view.first_line + line + 1] - first, 32768);
      int packed = 0;
      for (int i = 0; i < length; ++i) {
        const unsigned int entry = (unsigned int)positions[first + i];
        const int boosted = scores[entry / kSearchBoosts] * (int)(entry % kSearchBoosts) / kSearchNoBoost;
        packed = greatest_int(packed, boosted * 32768 + i);
      }
      const int score = packed / 32768;
      const float best = score > 0 ? (float)score * scales[GROUP_ID * search.view_count + v] : -1e9f;
      const int where = score > 0 ? positions[first + packed % 32768] / kSearchBoosts : 0;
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
    peaks[GROUP_ID * kSearchPeaks + k] = lines[best];
    for (int line = greatest_int(best - 3, 0); line < least_int(best + 4, search.line_count); ++line)
      lines[line].score = -1e9f;
  }
}
