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

CONSTANT(kStretches, 128);  // A template's pixels are gone through in so many stretches at once.

/// One group for each orientation and view. Points are drawn evenly, in proportion to the feature's length.
/// `scales` turns their sum into a correlation over the whole DRR. The patch's moments are overwritten.
KERNEL pick_template_points(GlobalSearch search, GLOBAL const LevelCamera* cameras,
                            GLOBAL const PatchRoom* rooms, GLOBAL const Patch* patches, GLOBAL float* drrs,
                            GLOBAL TemplatePoint* points, GLOBAL float* scales) {
  SHARED float scratch[kSumScratch];
  SHARED float before[kStretches + 1];
  const SearchCamera view = search.views[GROUP_ID % search.view_count];
  const int index = GROUP_ID / search.view_count * search.camera_count + view.camera;
  GLOBAL const Patch* patch = patches + index;
  GLOBAL const float* drr = drrs + rooms[index].first_pixel;
  GLOBAL float* strengths = drrs + rooms[index].first_pixel + rooms[index].capacity;
  const Projector projector = cameras[view.camera].projector;
  const int centre_x = (int)floorf(pixel_x(projector, patch->view.centre) + 0.5f);
  const int centre_y = (int)floorf(pixel_y(projector, patch->view.centre) + 0.5f);
  const Rect area =
      overlap(grown(patch->rect, -1, -1),
              grown(rect_of(centre_x, centre_y, centre_x + 1, centre_y + 1), view.reach, view.reach));
  const float knee = search.drr_knee * patch->drr_contrast / fabsf(per_mm_x(projector, patch));

  float squares = 0;
  FOR_EACH_PIXEL (x, y, area) {
    const SubPixel feature = template_feature(patch, drr, x, y, knee);
    const float square = feature.x * feature.x + feature.y * feature.y;
    strengths[in_patch(area, x, y)] = sqrtf(square);
    squares += square;
  }
  group_sum(&squares, 1, scratch);
  const int count = area_of(area);
  const int length = tiles_along(count, kStretches);
  FOR_EACH_ITEM (stretch, kStretches) {
    float sum = 0;
    for (int i = stretch * length; i < least_int((stretch + 1) * length, count); ++i) sum += strengths[i];
    before[stretch + 1] = sum;
  }
  BARRIER();
  if (ITEM_ID == 0) {
    before[0] = 0;
    for (int stretch = 0; stretch < kStretches; ++stretch) before[stretch + 1] += before[stretch];
    scales[GROUP_ID] =
        before[kStretches] * inverse_sqrt(scratch[0] + 1e-9f) / (kTemplatePoints * (kSearchZero - 1));
  }
  BARRIER();

  FOR_EACH_ITEM (k, kTemplatePoints) {
    TemplatePoint point = {0, 0};
    if (before[kStretches] > 0) {
      const float wanted = ((float)k + 0.5f) * before[kStretches] / kTemplatePoints;
      int stretch = 0;
      for (int step = kStretches / 2; step > 0; step /= 2)
        stretch += before[stretch + step] < wanted ? step : 0;
      int i = stretch * length;
      const int last = least_int(i + length, count) - 1;
      for (float sum = before[stretch] + strengths[i]; sum < wanted && i < last;) sum += strengths[++i];
      const int x = area.left + i % (area.right - area.left);
      const int y = area.top + i / (area.right - area.left);
      const SubPixel feature = template_feature(patch, drr, x, y, knee);
      const int direction = (int)(atan2f(feature.y, feature.x) * (kSearchDirections / 3.14159265f) +
                                  (2 * kSearchDirections + 0.5f));
      point.offset =
          direction % kSearchDirections * view.plane_pixels + (y - centre_y) * view.stride + (x - centre_x);
      point.flip = direction / kSearchDirections % 2 * (2 * kSearchZero - 1) * 0x01010101;
    }
    points[(size_t)GROUP_ID * kTemplatePoints + k] = point;
  }
}

/// What a template's points add up to on a blank image.
FUNCTION int blank_sum(LOCAL const TemplatePoint* points) {
  int sum = 0;
  for (int i = 0; i < kTemplatePoints; ++i) sum += (kSearchZero ^ points[i].flip) & 0xff;
  return sum;
}

// Four values of the planes add up within a byte. So a processor takes a whole run in one instruction, and a
// GPU's work item four positions in a word.
#if GROUP_SIZE == 1
FUNCTION void correlate_points(SearchCamera view, LOCAL const TemplatePoint* points,
                               GLOBAL const unsigned int* planes, GLOBAL const int* runs,
                               GLOBAL short* scores) {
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
    for (int k = 0; k < kSearchRun; ++k) scores[run * kSearchRun + k] = sums[k];
  }
}
#else
/// The four bytes from any place on, in a little-endian word.
FUNCTION unsigned int word_at(GLOBAL const unsigned int* words, int byte) {
  const int shift = 8 * (byte & 3);
  return words[byte >> 2] >> shift | words[(byte >> 2) + 1] << (31 - shift) << 1;
}

FUNCTION void correlate_points(SearchCamera view, LOCAL const TemplatePoint* points,
                               GLOBAL const unsigned int* planes, GLOBAL const int* runs,
                               GLOBAL short* scores) {
  const int blank = blank_sum(points);
  FOR_EACH_ITEM (word, view.run_count * (kSearchRun / 4)) {
    const int first = runs[view.first_run + 4 * word / kSearchRun] + 4 * word % kSearchRun;
    unsigned int even = 0;
    unsigned int odd = 0;
    for (int i = 0; i < kTemplatePoints; i += 4) {
      unsigned int four = 0;
      UNROLL
      for (int k = 0; k < 4; ++k)
        four += word_at(planes, first + points[i + k].offset) ^ (unsigned int)points[i + k].flip;
      even += four & 0x00ff00ffU;
      odd += four >> 8 & 0x00ff00ffU;
    }
    UNROLL
    for (int k = 0; k < 4; ++k)
      scores[4 * word + k] = (short)((int)((k % 2 == 0 ? even : odd) >> (k / 2 * 16) & 0xffffU) - blank);
  }
}
#endif

/// One group for each orientation. `positions` lists those of each epipolar line, from `line_starts`.
KERNEL search_templates(GlobalSearch search, GLOBAL const TemplatePoint* all_points,
                        GLOBAL const float* scales, GLOBAL const unsigned int* planes, GLOBAL const int* runs,
                        GLOBAL const int* line_starts, GLOBAL const int* positions, GLOBAL short* all_scores,
                        GLOBAL SearchPeak* peaks) {
  SHARED TemplatePoint points[kTemplatePoints];
  SHARED SearchPeak lines[kMaxSearchLines];
  SHARED int best_of_line[kMaxSearchLines];  // A score and its place on the line, as one number.
  const int sharers = least_int(GROUP_SIZE, 16);
  GLOBAL short* scores = all_scores + (size_t)GROUP_ID * (size_t)search.scratch_pixels;
  for (int v = 0; v < search.view_count; ++v) {
    const SearchCamera view = search.views[v];
    FOR_EACH_ITEM (i, kTemplatePoints)
      points[i] = all_points[(GROUP_ID * search.view_count + v) * kTemplatePoints + i];
    FOR_EACH_ITEM (line, search.line_count) best_of_line[line] = 0;
    BARRIER();
    correlate_points(view, points, planes, runs, scores);
    BARRIER();
    FOR_EACH_ITEM (k, search.line_count * sharers) {
      const int first = line_starts[view.first_line + k / sharers];
      const int length = least_int(line_starts[view.first_line + k / sharers + 1] - first, 32768);
      int packed = 0;
      for (int i = k % sharers; i < length; i += sharers) {
        const unsigned int entry = (unsigned int)positions[first + i];
        const int boosted = scores[entry / kSearchBoosts] * (int)(entry % kSearchBoosts) / kSearchNoBoost;
        packed = greatest_int(packed, boosted * 32768 + i);
      }
      raise_to(best_of_line + k / sharers, packed);
    }
    BARRIER();
    FOR_EACH_ITEM (line, search.line_count) {
      const int first = line_starts[view.first_line + line];
      const int packed = best_of_line[line];
      const int score = scales[GROUP_ID * search.view_count + v] > 0 ? packed / 32768 : 0;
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
