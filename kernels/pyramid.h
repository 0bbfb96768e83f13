// The pyramid of a radiograph's attenuation.

// A processor takes wide tiles, since it writes long rows faster.
CONSTANT(kLevelStride, GROUP_SIZE == 1 ? kWideTile : kTile);

FUNCTION int in_level_tile(Rect window, int x, int y) {
  return (y - window.top) * kLevelStride + (x - window.left);
}

FUNCTION size_t slot_start(LevelCamera camera, int slot) {
  return (size_t)slot * (size_t)camera.slot_pixels + (size_t)camera.first_pixel;
}

/// Averages squares of the frame. `edge` is the binning, given apart so that the usual ones are constants.
FUNCTION void bin_frame(FrameFormat format, GLOBAL const unsigned char* frame, int edge, Rect window,
                        Rect rect, LOCAL float* attenuation, LOCAL float* trust) {
  const float scale = 1 / (format.white * (float)(edge * edge));
  FOR_EACH_PIXEL (x, y, rect) {
    float sum = 0;
    for (int v = 0; v < edge; ++v) {
      for (int u = 0; u < edge; ++u) sum += frame_value(format, frame, edge * x + u, edge * y + v);
    }
    // The offset keeps the noise of the darkest pixels from growing without bound.
    attenuation[in_level_tile(window, x, y)] = -logarithm(sum * scale + 4.0f / 255);
    trust[in_level_tile(window, x, y)] =
        clamped(100 * (1 - sum * scale), 0, 1);  // Saturated air shows nothing.
  }
}

/// Gives a pixel outside the image the value of the nearest one inside.
FUNCTION void repeat_nearest(LOCAL float* tile, Rect window, Rect image, int x, int y) {
  if (contains(image, x, y)) return;
  tile[in_level_tile(window, x, y)] =
      tile[in_level_tile(window, least_int(greatest_int(x, 0), image.right - 1),
                         least_int(greatest_int(y, 0), image.bottom - 1))];
}

/// Builds one level of one camera, for consecutive slots from `finer_pixels` or for one slot from `frame`.
KERNEL build_level(LevelBuild build, GLOBAL const unsigned char* frame, GLOBAL const float* finer_pixels,
                   GLOBAL const Span* spans, GLOBAL float* pixels) {
  SHARED float attenuation[kLevelStride * kTile];
  SHARED float trust[kLevelStride * kTile];
  const Rect image = image_rect(build.camera.projector);
  const int across = tiles_along(image.right, kLevelStride - 2);
  const int tiles = across * tiles_along(image.bottom, kTile - 2);
  const int slot = build.first_slot + GROUP_ID / tiles;
  const int left = GROUP_ID % across * (kLevelStride - 2);
  const int top = GROUP_ID % tiles / across * (kTile - 2);
  const Rect rect = overlap(rect_of(left, top, left + kLevelStride - 2, top + kTile - 2), image);
  const Rect window = grown(rect, 1, 1);
  const Rect known = overlap(window, image);

  if (build.binning == 1) {
    bin_frame(build.format, frame, 1, window, known, attenuation, trust);
  } else if (build.binning == 2) {
    bin_frame(build.format, frame, 2, window, known, attenuation, trust);
  } else if (build.binning > 0) {
    bin_frame(build.format, frame, build.binning, window, known, attenuation, trust);
  } else {
    const int width = build.finer.projector.width;
    GLOBAL const float* finer = finer_pixels + slot_start(build.finer, slot);
    GLOBAL const float* finer_trust = finer + area_of(image_rect(build.finer.projector));
    FOR_EACH_PIXEL (x, y, known) {
      const int i = 2 * (y * width + x);
      attenuation[in_level_tile(window, x, y)] =
          0.25f * (finer[i] + finer[i + 1] + finer[i + width] + finer[i + width + 1]);
      trust[in_level_tile(window, x, y)] =
          0.25f * (finer_trust[i] + finer_trust[i + 1] + finer_trust[i + width] + finer_trust[i + width + 1]);
    }
  }
  BARRIER();
  if (area_of(known) < area_of(window)) {
    const int width = window.right - window.left;
    FOR_EACH_ITEM (i, 2 * width)
      repeat_nearest(attenuation, window, image, window.left + i / 2,
                     i % 2 == 0 ? window.top : window.bottom - 1);
    FOR_EACH_ITEM (i, 2 * (rect.bottom - rect.top))
      repeat_nearest(attenuation, window, image, i % 2 == 0 ? window.left : window.right - 1,
                     rect.top + i / 2);
  }
  BARRIER();

  GLOBAL float* out = pixels + slot_start(build.camera, slot);
  GLOBAL float* out_trust = out + area_of(image);
  GLOBAL const Span* rows = spans + build.camera.first_span;
  const float side = build.blur;
  const float middle = 1 - 2 * side;
  FOR_EACH_PIXEL (x, y, rect) {
    LOCAL const float* p = attenuation + in_level_tile(window, x, y);
    out[y * image.right + x] =
        middle * middle * p[0] + middle * side * (p[-1] + p[1] + p[-kLevelStride] + p[kLevelStride]) +
        side * side *
            (p[-kLevelStride - 1] + p[-kLevelStride + 1] + p[kLevelStride - 1] + p[kLevelStride + 1]);
  }
  FOR_EACH_PIXEL (x, y, rect) {
    const Span row = rows[y];
    out_trust[y * image.right + x] =
        (x >= row.left ? 1.0f : 0.0f) * (x < row.right ? 1.0f : 0.0f) * trust[in_level_tile(window, x, y)];
  }
}
