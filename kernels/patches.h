// Draws each fit into its patches, and measures the contrast that scales its features.

/// A cut as the camera sees it, widened by the reach of the gradient's stencil.
FUNCTION Ellipse projected_cut(Projector projector, Transform camera_from_bone, Cut cut) {
  const Float3 centre = apply(camera_from_bone, cut.centre);
  Ellipse result = {pixel_x(projector, centre), pixel_y(projector, centre), 2.25f, 0, 2.25f};
  UNROLL
  for (int i = 0; i < 3; ++i) {
    const Float3 end = plus(centre, apply_linear(camera_from_bone, cut.half_axes[i]));
    const float x = pixel_x(projector, end) - result.x;
    const float y = pixel_y(projector, end) - result.y;
    result.xx += x * x;
    result.xy += x * y;
    result.yy += y * y;
  }
  const float scale = 1 / (result.xx * result.yy - result.xy * result.xy);
  const Ellipse inverted = {result.x, result.y, scale * result.yy, -scale * result.xy, scale * result.xx};
  return inverted;
}

/// 0 on a cut, rising to 1 a little outside it.
FUNCTION float clear_of(Ellipse cut, float x, float y) {
  const float dx = x - cut.x;
  const float dy = y - cut.y;
  return clamped(cut.xx * dx * dx + 2 * cut.xy * dx * dy + cut.yy * dy * dy - 1, 0, 1);
}

FUNCTION void place_patch(GLOBAL Patch* patch, GLOBAL const PatchRoom* room, Projector projector,
                          GLOBAL const Model* model, GLOBAL const Fit* fit) {
  const int capacity = room->capacity;
  projector.camera_from_world = room->camera_from_world;
  Transform world_from_bone = fit->world_from_bone;
  world_from_bone.offset = plus(world_from_bone.offset, times(fit->parallax, room->parallax_axis));
  place_view(&patch->view, projector, &model->grid, world_from_bone, model->marching);
  const Rect box = patch->view.box;
  Rect rect = grown(box, kPatchMargin, kPatchMargin);
  if (capacity == 0 || is_empty(overlap(box, image_rect(projector))) || patch->view.centre.z < 1)
    rect = rect_of(0, 0, 0, 0);
  // The host leaves room for the box to grow as the bone rotates. Beyond that, its rim is cut off.
  while (area_of(rect) > capacity) rect = grown(rect, -1, -1);
  patch->rect = rect;
  patch->opaque = model->opaque;
  const Transform camera_from_bone = compose(projector.camera_from_world, world_from_bone);
  for (int i = 0; i < kMaxCuts; ++i) {
    const Ellipse nowhere = {-1e6f, 0, 1, 0, 1};
    patch->cuts[i] = nowhere;
    if (i < model->cut_count && !is_empty(rect))
      patch->cuts[i] = projected_cut(projector, camera_from_bone, model->cuts[i]);
  }
}

/// Each group takes kTile patches.
KERNEL place_patches(FitBatch batch, int patch_count, GLOBAL const Fit* fits, GLOBAL const Model* models,
                     GLOBAL const LevelCamera* cameras, GLOBAL const PatchRoom* rooms,
                     GLOBAL Patch* patches) {
  FOR_EACH_ITEM (k, least_int(kTile, patch_count - GROUP_ID * kTile)) {
    const int i = GROUP_ID * kTile + k;
    GLOBAL const Fit* fit = fits + i / batch.camera_count;
    place_patch(patches + i, rooms + i, cameras[i % batch.camera_count].projector, models + fit->model, fit);
    patches[i].gain = rooms[i].gain;
    patches[i].is_gain_matched = rooms[i].gain >= 0;
  }
}

FUNCTION int in_patch(Rect rect, int x, int y) {
  return (y - rect.top) * (rect.right - rect.left) + (x - rect.left);
}

/// Sobel's gradient of a local tile, per pixel.
FUNCTION float slope_x(LOCAL const float* p) {
  return 0.125f * ((p[1 - kTile] - p[-1 - kTile]) + 2 * (p[1] - p[-1]) + (p[kTile + 1] - p[kTile - 1]));
}
FUNCTION float slope_y(LOCAL const float* p) {
  return 0.125f *
         ((p[kTile - 1] - p[-1 - kTile]) + 2 * (p[kTile] - p[-kTile]) + (p[kTile + 1] - p[1 - kTile]));
}

/// Groups of one item take their shares of the work in the given `order`.
BOUNDED_KERNEL(3)
render_patches(FitBatch batch, VOLUMES volumes, GLOBAL const int* order, GLOBAL const Fit* fits,
               GLOBAL const PatchRoom* rooms, GLOBAL const Patch* patches, GLOBAL float* drrs) {
  SHARED View view;
  SHARED int taken;
  SHARED float tiles[2 * kTilePixels];
  const int group = GROUP_SIZE == 1 ? order[GROUP_ID] : GROUP_ID;
  const int index = group / batch.groups_per_patch;
  const Rect rect = patches[index].rect;
  const int count = fits[index / batch.camera_count].state == kFitDone ? 0 : tile_count(rect, batch.tile);
  if (group % batch.groups_per_patch >= count) return;
  load_view(&view, &patches[index].view);
  const Rect box = view.box;
  const int opaque = patches[index].opaque;
  GLOBAL float* sums = drrs + rooms[index].first_pixel;
  GLOBAL float* moments = sums + rooms[index].capacity;
  for (int tile = group % batch.groups_per_patch; tile < count; tile += batch.groups_per_patch) {
    const Rect window = tile_of(rect, batch.tile, tile);
    BARRIER();
    FOR_EACH_ITEM (i, kTile * (window.bottom - window.top)) {
      tiles[i] = 0;
      tiles[kTilePixels + i] = 0;
    }
    march_tile(1, volumes, &view, window, overlap(window, box), tiles, &taken);
    BARRIER();
    FOR_EACH_PIXEL (x, y, window) {
      const float sum = tiles[in_tile(window, x, y)];
      // Metal is black after a few millimetres, so its DRR levels off at 1.
      const float thickness = least(sum, 1);
      const float factor = opaque ? thickness * (2 - thickness) / greatest(sum, 1e-6f) : 1;
      sums[in_patch(rect, x, y)] = factor * sum;
      moments[in_patch(rect, x, y)] = factor * tiles[kTilePixels + in_tile(window, x, y)];
    }
  }
}

/// Pixels per mm at the bone's depth.
FUNCTION float per_mm_x(Projector projector, GLOBAL const Patch* patch) {
  return projector.fx / patch->view.centre.z;
}
FUNCTION float per_mm_y(Projector projector, GLOBAL const Patch* patch) {
  return projector.fy / patch->view.centre.z;
}

/// One group for each patch. Large patches are sampled, on rows that are fixed in the image.
KERNEL weigh_patches(FitBatch batch, GLOBAL const Fit* fits, GLOBAL const LevelCamera* cameras,
                     GLOBAL const float* pixels, GLOBAL const PatchRoom* rooms, GLOBAL const float* drrs,
                     GLOBAL Patch* patches) {
  SHARED float scratch[kSumScratch];
  GLOBAL const Fit* fit = fits + GROUP_ID / batch.camera_count;
  if (fit->state == kFitDone) return;
  GLOBAL Patch* patch = patches + GROUP_ID;
  const LevelCamera camera = cameras[GROUP_ID % batch.camera_count];
  const Rect image = image_rect(camera.projector);
  const Rect rect = patch->rect;
  const Rect area = overlap(grown(rect, -1, -1), grown(image, -1, -1));
  const int skip = 1 + rooms[GROUP_ID].capacity / 16384;
  const Rect rows =
      rect_of(area.left, tiles_along(area.top, skip), area.right, tiles_along(area.bottom, skip));
  GLOBAL const float* drr = drrs + rooms[GROUP_ID].first_pixel;
  GLOBAL const float* attenuation = pixels + slot_start(camera, fit->slot);
  GLOBAL const float* trust = attenuation + area_of(image);
  const int width = rect.right - rect.left;
  const float scale_x = 0.5f * per_mm_x(camera.projector, patch);
  const float scale_y = 0.5f * per_mm_y(camera.projector, patch);
  const Ellipse first_cut = patch->cuts[0];
  const Ellipse second_cut = patch->cuts[1];

  float sums[kWeighSums] = {0, 0, 0, 0, 0, 0, 0};
  FOR_OWN_PIXEL (x, row, rows, rows) {
    const int y = row * skip;
    GLOBAL const float* d = drr + in_patch(rect, x, y);
    GLOBAL const float* r = attenuation + (y * image.right + x);
    const float dx = scale_x * (d[1] - d[-1]);
    const float dy = scale_y * (d[width] - d[-width]);
    const float rx = scale_x * (r[1] - r[-1]);
    const float ry = scale_y * (r[image.right] - r[-image.right]);
    const float under = least(kCoverSlope * d[0], 1) * clear_of(first_cut, (float)x, (float)y) *
                        clear_of(second_cut, (float)x, (float)y);
    const float trusted = under * trust[y * image.right + x];
    sums[kWeighDrr] += under * sqrtf(dx * dx + dy * dy);
    sums[kWeighCount] += under;
    sums[kWeighValue] += under * d[0];
    sums[kWeighRadiograph] += trusted * sqrtf(rx * rx + ry * ry);
    sums[kWeighTrusted] += trusted;
    sums[kWeighProduct] += trusted * (dx * rx + dy * ry);
    sums[kWeighSquare] += trusted * (dx * dx + dy * dy);
  }
  group_sum(sums, kWeighSums, scratch);
  if (ITEM_ID == 0) {
    if (!patch->is_gain_matched)
      patch->gain = greatest(scratch[kWeighProduct], 0) / (scratch[kWeighSquare] + 1e-9f);
    patch->drr_contrast = scratch[kWeighDrr] / (scratch[kWeighCount] + 1e-3f) + 1e-6f;
    patch->radiograph_contrast = scratch[kWeighRadiograph] / (scratch[kWeighTrusted] + 1e-3f) + 1e-5f;
    patch->outline_level =
        patch->opaque ? 0.5f : 0.2f * scratch[kWeighValue] / (scratch[kWeighCount] + 1e-3f) + 1e-6f;
  }
}
