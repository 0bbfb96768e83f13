// An edge template is a few points of a DRR's edges, with their directions.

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

CONSTANT(kStretches, 128);  // A template's pixels are gone through in so many stretches at once.

/// One group for each fit, whose patch in `camera` gives the template that `indices` names. Points
/// are drawn evenly, in proportion to the feature's length. `scales` turns their sum into a correlation over
/// the whole DRR. The patch's moments are overwritten.
KERNEL pick_edge_points(FitBatch batch, int camera, GLOBAL const int* indices,
                        GLOBAL const LevelCamera* cameras, GLOBAL const PatchRoom* rooms,
                        GLOBAL const Patch* patches, GLOBAL float* drrs, GLOBAL unsigned int* edges,
                        GLOBAL float* scales) {
  SHARED float scratch[kSumScratch];
  SHARED float before[kStretches + 1];
  const int index = GROUP_ID * batch.camera_count + camera;
  GLOBAL const Patch* patch = patches + index;
  GLOBAL const float* drr = drrs + rooms[index].first_pixel;
  GLOBAL float* strengths = drrs + rooms[index].first_pixel + rooms[index].capacity;
  const Projector projector = cameras[camera].projector;
  const int centre_x = (int)floorf(pixel_x(projector, patch->view.centre) + 0.5f);
  const int centre_y = (int)floorf(pixel_y(projector, patch->view.centre) + 0.5f);
  const Rect area = overlap(grown(patch->rect, -1, -1),
                            grown(rect_of(centre_x, centre_y, centre_x, centre_y), kEdgeOrigin, kEdgeOrigin));
  const float knee = patch->drr_contrast / fabsf(per_mm_x(projector, patch));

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
    scales[indices[GROUP_ID]] =
        before[kStretches] * inverse_sqrt(scratch[0] + 1e-9f) / (kTemplatePoints * (kSearchZero - 1));
  }
  BARRIER();

  FOR_EACH_ITEM (k, kTemplatePoints) {
    unsigned int edge = 0;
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
      const float unit = kEdgeUnit * inverse_sqrt(feature.x * feature.x + feature.y * feature.y + 1e-20f);
      edge = (unsigned int)(x - centre_x + kEdgeOrigin) << 22 |
             (unsigned int)(y - centre_y + kEdgeOrigin) << 12 |
             (unsigned int)(unit * feature.x + (kEdgeUnit + 0.5f)) << 6 |
             (unsigned int)(unit * feature.y + (kEdgeUnit + 0.5f));
    }
    edges[indices[GROUP_ID] * kTemplatePoints + k] = edge;
  }
}
