// The classic costs of a batch of poses. One fused kernel does it all in local memory; wide filters and the
// SAD, which needs its means first, go through whole images in global memory instead.

/// `poses` are world_from_bone. Each group takes kTile views.
KERNEL place_views(ClassicBatch batch, GLOBAL const ClassicCamera* cameras, GLOBAL const Grid* grid,
                   GLOBAL const Transform* poses, GLOBAL View* views) {
  FOR_EACH_ITEM (k, least_int(kTile, batch.pose_count * batch.camera_count - GROUP_ID * kTile)) {
    const int i = GROUP_ID * kTile + k;
    GLOBAL const ClassicCamera* camera = cameras + i % batch.camera_count;
    place_view(views + i, camera->projector, grid, poses[i / batch.camera_count], camera->marching);
  }
}

/// The pixels within `reach` of the bone's box.
FUNCTION Rect near_box(Rect box, int reach, Rect image) {
  return is_empty(box) ? box : overlap(grown(box, reach, reach), image);
}

FUNCTION int swaps_images(FilterPass pass) {
  return pass.kind == kPassSobel || pass.kind == kPassContrast;
}

BOUNDED_KERNEL(5)
cast_filter_and_sum(ClassicBatch batch, VOLUMES volumes, GLOBAL const View* views,
                    GLOBAL const ClassicCamera* cameras, GLOBAL const FilterPass* passes,
                    GLOBAL const float* weights, GLOBAL const float* radiographs, GLOBAL float* partials) {
  SHARED View view;
  SHARED int taken;
  SHARED float tiles[2 * kTilePixels + kMaxSums];  // In the end, the scratch of the sum.
  const int view_index = GROUP_ID / batch.groups_per_view;
  GLOBAL const ClassicCamera* camera = cameras + view_index % batch.camera_count;
  const Rect image = image_rect(camera->projector);
  const int reach = camera->reach;
  const int edge = batch.tile - 2 * reach;
  const Rect area = near_box(views[view_index].box, reach, image);
  GLOBAL const float* radiograph =
      radiographs + (size_t)(view_index % batch.camera_count) * (size_t)area_of(image);
  load_view(&view, views + view_index);

  float sums[kClassicSums] = {0, 0, 0, 0, 0, 0};
  for (int tile = GROUP_ID % batch.groups_per_view; tile < tile_count(area, edge);
       tile += batch.groups_per_view) {
    const Rect window = grown(tile_of(area, edge, tile), reach, reach);
    const int origin = in_tile(window, 0, 0);
    Rect valid = window;
    const Rect marched = overlap(window, image);
    march_tile(0, volumes, &view, window, marched, tiles, &taken);
    BARRIER();
    FOR_EACH_PIXEL (x, y, marched) tiles[in_tile(window, x, y)] = least(tiles[in_tile(window, x, y)], 1);
    int current = 0;
    for (int i = 0; i < camera->pass_count; ++i) {
      const FilterPass pass = passes[camera->first_pass + i];
      valid = grown(valid, -pass.reach_x, -pass.reach_y);
      BARRIER();
      filter_pass_local(pass, weights, tiles + current, tiles + (kTilePixels - current), origin, kTile,
                        overlap(valid, image), image);
      if (swaps_images(pass)) current = kTilePixels - current;
    }
    BARRIER();
    add_correlation_local(sums, tiles + current, origin, kTile, valid, radiograph, image.right);
  }
  store_group_sum(sums, kClassicSums, tiles, partials + (size_t)GROUP_ID * kClassicSums);
}

// The unfused kernels keep a whole image for each view of their launch, of which only the part near the
// bone's box is ever written or read.

FUNCTION size_t layer_start(int layer, Rect image) {
  return (size_t)layer * (size_t)area_of(image);
}

/// With `everywhere`, the rest of each image is set to 0.
BOUNDED_KERNEL(5)
cast_rays(ClassicBatch batch, int everywhere, VOLUMES volumes, GLOBAL const View* views,
          GLOBAL const ClassicCamera* cameras, GLOBAL float* drrs) {
  SHARED View view;
  SHARED int taken;
  SHARED float tiles[kTilePixels];
  const int layer = GROUP_ID / batch.groups_per_view;
  GLOBAL const ClassicCamera* camera = cameras + (batch.first_view + layer) % batch.camera_count;
  const Rect image = image_rect(camera->projector);
  load_view(&view, views + batch.first_view + layer);
  const Rect box = view.box;
  Rect area = image;
  if (!everywhere) area = near_box(box, 2 * camera->reach, image);
  GLOBAL float* drr = drrs + layer_start(layer, image);
  for (int tile = GROUP_ID % batch.groups_per_view; tile < tile_count(area, kTile);
       tile += batch.groups_per_view) {
    const Rect window = tile_of(area, kTile, tile);
    march_tile(0, volumes, &view, window, overlap(window, box), tiles, &taken);
    BARRIER();
    FOR_EACH_PIXEL (x, y, window)
      drr[y * image.right + x] = contains(box, x, y) ? least(tiles[in_tile(window, x, y)], 1) : 0;
  }
}

/// Whether the first `count` passes leave a camera's DRR in the second of the two buffers.
FUNCTION int is_in_second(GLOBAL const ClassicCamera* camera, GLOBAL const FilterPass* passes, int count) {
  int swaps = 0;
  for (int i = 0; i < count; ++i) swaps += swaps_images(passes[camera->first_pass + i]);
  return swaps % 2;
}

KERNEL filter_drrs(ClassicBatch batch, int pass_index, GLOBAL const View* views,
                   GLOBAL const ClassicCamera* cameras, GLOBAL const FilterPass* passes,
                   GLOBAL const float* weights, GLOBAL float* first, GLOBAL float* second) {
  const int layer = GROUP_ID / batch.groups_per_view;
  GLOBAL const ClassicCamera* camera = cameras + (batch.first_view + layer) % batch.camera_count;
  const Rect box = views[batch.first_view + layer].box;
  if (pass_index >= camera->pass_count || is_empty(box)) return;
  const Rect image = image_rect(camera->projector);
  Rect valid = grown(box, 2 * camera->reach, 2 * camera->reach);
  for (int i = camera->first_pass; i <= camera->first_pass + pass_index; ++i) {
    valid = grown(valid, -passes[i].reach_x, -passes[i].reach_y);
  }
  const Rect area = overlap(valid, image);
  const int swapped = is_in_second(camera, passes, pass_index);
  for (int tile = GROUP_ID % batch.groups_per_view; tile < tile_count(area, kTile);
       tile += batch.groups_per_view) {
    filter_pass_global(passes[camera->first_pass + pass_index], weights,
                       (swapped ? second : first) + layer_start(layer, image),
                       (swapped ? first : second) + layer_start(layer, image), 0, image.right,
                       tile_of(area, kTile, tile), image);
  }
}

KERNEL sum_drrs(ClassicBatch batch, GLOBAL const View* views, GLOBAL const ClassicCamera* cameras,
                GLOBAL const FilterPass* passes, GLOBAL const float* first, GLOBAL const float* second,
                GLOBAL const float* radiographs, GLOBAL float* partials) {
  SHARED float scratch[kSumScratch];
  const int view = batch.first_view + GROUP_ID / batch.groups_per_view;
  GLOBAL const ClassicCamera* camera = cameras + view % batch.camera_count;
  const Rect image = image_rect(camera->projector);
  const Rect area = near_box(views[view].box, camera->reach, image);
  GLOBAL const float* drr = (is_in_second(camera, passes, camera->pass_count) ? second : first) +
                            layer_start(view - batch.first_view, image);
  float sums[kClassicSums] = {0, 0, 0, 0, 0, 0};
  for (int tile = GROUP_ID % batch.groups_per_view; tile < tile_count(area, kTile);
       tile += batch.groups_per_view) {
    add_correlation_global(sums, drr, 0, image.right, tile_of(area, kTile, tile),
                           radiographs + layer_start(view % batch.camera_count, image), image.right);
  }
  store_group_sum(sums, kClassicSums, scratch,
                  partials + (size_t)(batch.first_view * batch.groups_per_view + GROUP_ID) * kClassicSums);
}

/// The SAD's second pass, after sum_drrs; one value in `differences` for each group.
KERNEL sum_differences(ClassicBatch batch, GLOBAL const View* views, GLOBAL const ClassicCamera* cameras,
                       GLOBAL const FilterPass* passes, GLOBAL const float* first, GLOBAL const float* second,
                       GLOBAL const float* radiographs, GLOBAL const float* partials,
                       GLOBAL float* differences) {
  SHARED float scratch[kSumScratch];
  const int groups = batch.groups_per_view;
  const int view = batch.first_view + GROUP_ID / groups;
  GLOBAL const ClassicCamera* camera = cameras + view % batch.camera_count;
  const Rect image = image_rect(camera->projector);
  const Rect area = near_box(views[view].box, camera->reach, image);
  GLOBAL const float* drr = (is_in_second(camera, passes, camera->pass_count) ? second : first) +
                            layer_start(view - batch.first_view, image);
  GLOBAL const float* radiograph = radiographs + layer_start(view % batch.camera_count, image);
  GLOBAL const float* rows = partials + (size_t)view * (size_t)groups * kClassicSums;
  const float bias =
      (total_of(rows, groups, kClassicSums, kSumDrr) - total_of(rows, groups, kClassicSums, kSumRadiograph)) /
      greatest(total_of(rows, groups, kClassicSums, kSumCount), 1);
  float sum = 0;
  for (int tile = GROUP_ID % groups; tile < tile_count(area, kTile); tile += groups) {
    const Rect rect = tile_of(area, kTile, tile);
    FOR_EACH_PIXEL (x, y, rect) {
      const float d = drr[y * image.right + x];
      const float r = radiograph[y * image.right + x];
      sum += d > 0 && r >= 0 ? fabsf(d - r - bias) : 0;
    }
  }
  store_group_sum(&sum, 1, scratch, differences + (batch.first_view * groups + GROUP_ID));
}

/// Negative where the camera does not see the bone.
FUNCTION float view_cost(ClassicBatch batch, int view, GLOBAL const float* partials,
                         GLOBAL const float* differences) {
  const int groups = batch.groups_per_view;
  float sums[kClassicSums] = {0, 0, 0, 0, 0, 0};
  for (int row = view * groups; row < (view + 1) * groups; ++row) {
    UNROLL
    for (int k = 0; k < kClassicSums; ++k) sums[k] += partials[row * kClassicSums + k];
  }
  const float count = sums[kSumCount];
  if (count < 2) return -1;
  if (batch.cost == kCostSad) return total_of(differences + (size_t)view * (size_t)groups, groups, 1, 0);
  const float drr_spread = sums[kSumDrrSquared] - sums[kSumDrr] * sums[kSumDrr] / count;
  const float radiograph_spread =
      sums[kSumRadiographSquared] - sums[kSumRadiograph] * sums[kSumRadiograph] / count;
  // What is left of an even image is rounding, and correlates with nothing.
  if (drr_spread <= 1e-5f * sums[kSumDrrSquared] || radiograph_spread <= 1e-5f * sums[kSumRadiographSquared])
    return 1;
  const float covariance = sums[kSumProduct] - sums[kSumDrr] * sums[kSumRadiograph] / count;
  return clamped(1 - covariance / (sqrtf(drr_spread) * sqrtf(radiograph_spread)), 0, 2);
}

KERNEL finish_costs(ClassicBatch batch, GLOBAL const float* partials, GLOBAL const float* differences,
                    GLOBAL float* costs) {
  FOR_EACH_ITEM (view, batch.pose_count * batch.camera_count)
    costs[view] = view_cost(batch, view, partials, differences);
}
