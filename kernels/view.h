// From a pose to everything that the rays of one camera need.

FUNCTION Rect image_rect(Projector projector) {
  return rect_of(0, 0, projector.width, projector.height);
}

FUNCTION float pixel_x(Projector p, Float3 point) {
  return (p.fx * point.x + p.skew * point.y) / point.z + p.cx;
}
FUNCTION float pixel_y(Projector p, Float3 point) {
  return p.fy * point.y / point.z + p.cy;
}

/// The pixels under the grid's box, cut off one image's size beyond the image.
FUNCTION Rect projected_box(Projector projector, GLOBAL const Grid* grid, Transform camera_from_bone) {
  const Float3 centre = apply(camera_from_bone, grid->box_centre);
  const Float3 first = apply_linear(camera_from_bone, grid->box_half_edges[0]);
  const Float3 second = apply_linear(camera_from_bone, grid->box_half_edges[1]);
  const Float3 third = apply_linear(camera_from_bone, grid->box_half_edges[2]);
  const float half_depth = fabsf(first.z) + fabsf(second.z) + fabsf(third.z);
  const int in_front = centre.z + half_depth > 0;  // False for a pose that is not a number, too.
  if (!in_front) return rect_of(0, 0, 0, 0);
  if (centre.z - half_depth < 1e-3f) return image_rect(projector);

  float left = 1e30f;
  float top = 1e30f;
  float right = -1e30f;
  float bottom = -1e30f;
  UNROLL
  for (int corner = 0; corner < 8; ++corner) {
    const Float3 point =
        plus(plus(centre, times(corner % 2 == 0 ? 1.0f : -1.0f, first)),
             plus(times(corner % 4 < 2 ? 1.0f : -1.0f, second), times(corner < 4 ? 1.0f : -1.0f, third)));
    const float x = pixel_x(projector, point);
    const float y = pixel_y(projector, point);
    left = least(left, x);
    right = greatest(right, x);
    top = least(top, y);
    bottom = greatest(bottom, y);
  }
  const float width = (float)projector.width;
  const float height = (float)projector.height;
  return rect_of((int)ceilf(clamped(left, -width, 2 * width)), (int)ceilf(clamped(top, -height, 2 * height)),
                 (int)ceilf(clamped(right, -width, 2 * width)),
                 (int)ceilf(clamped(bottom, -height, 2 * height)));
}

/// dot(row, (a, b, 1)) as a function of the pixel.
FUNCTION Plane along_rays(Float3 row, Plane a, Plane b) {
  const Plane result = {row.x * a.along_x, row.x * a.along_y + row.y * b.along_y,
                        row.x * a.at_origin + row.y * b.at_origin + row.z};
  return result;
}

FUNCTION void place_view(GLOBAL View* view, Projector projector, GLOBAL const Grid* grid,
                         Transform world_from_bone, Marching marching) {
  const Transform camera_from_bone = compose(projector.camera_from_world, world_from_bone);
  const Transform voxel_from_camera = compose(grid->voxel_from_bone, invert_rigid(camera_from_bone));
  const Plane b = {0, 1 / projector.fy, -projector.cy / projector.fy};
  const Plane a = {1 / projector.fx, -projector.skew * b.along_y / projector.fx,
                   -(projector.cx + projector.skew * b.at_origin) / projector.fx};
  // Everything is read before anything is written, so that no read waits for the one before.
  Slab hull[kSlabs];
  UNROLL
  for (int i = 0; i < kSlabs; ++i) hull[i] = grid->hull[i];
  const Storage storage = grid->storage;
  view->box = projected_box(projector, grid, camera_from_bone);
  UNROLL
  for (int i = 0; i < kSlabs; ++i) {
    const Slab slab = hull[i];
    const float at_source = dot3(slab.normal, voxel_from_camera.offset);
    view->slab_rate[i] = along_rays(apply_transposed(voxel_from_camera, slab.normal), a, b);
    view->slab_low[i] = slab.low - at_source;
    view->slab_high[i] = slab.high - at_source;
  }
  marching.cutoff /= storage.unit;
  marching.scale *= storage.unit;
  marching.peak_scale *= storage.unit;
  view->a = a;
  view->b = b;
  view->ray_x = along_rays(voxel_from_camera.row_x, a, b);
  view->ray_y = along_rays(voxel_from_camera.row_y, a, b);
  view->ray_z = along_rays(voxel_from_camera.row_z, a, b);
  view->source = plus(voxel_from_camera.offset, storage.offset);
  view->centre = camera_from_bone.offset;
  view->marching = marching;
  view->storage = storage;
}

/// The group copies a view into local memory.
FUNCTION void load_view(LOCAL View* to, GLOBAL const View* from) {
#if GROUP_SIZE == 1
  *to = *from;
#else
  FOR_EACH_ITEM (word, (int)(sizeof(View) / sizeof(int)))
    ((LOCAL int*)to)[word] = ((GLOBAL const int*)from)[word];
  BARRIER();
#endif
}
