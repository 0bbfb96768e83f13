// Rectangles of pixels, and loops that share them among a group's work items.

#undef FOR_EACH_ITEM
#define FOR_EACH_ITEM(index, count) for (int index = ITEM_ID; index < (count); index += GROUP_SIZE)

// Items lie along rows, so that they read neighbouring addresses and a CPU gets a plain inner loop.
#undef ITEMS_ACROSS
#define ITEMS_ACROSS (GROUP_SIZE < kTile ? GROUP_SIZE : kTile)
#undef FOR_EACH_PIXEL
#define FOR_EACH_PIXEL(x, y, rect)                                                                     \
  for (int y = (rect).top + ITEM_ID / ITEMS_ACROSS; y < (rect).bottom; y += GROUP_SIZE / ITEMS_ACROSS) \
    for (int x = (rect).left + ITEM_ID % ITEMS_ACROSS; x < (rect).right; x += ITEMS_ACROSS)
// The same for a part of `window`, whose pixels go to the items that have them in the whole. So such loops
// need no barrier between them. An item of a GPU goes down its column, and asks for four rows at once.
#undef FOR_OWN_PIXEL
#if GROUP_SIZE == 1
#define FOR_OWN_PIXEL(x, y, rect, window) FOR_EACH_PIXEL (x, y, rect)
#else
#define FOR_OWN_PIXEL(x, y, rect, window)                                                                \
  for (int x = (rect).left + ((ITEM_ID + (window).left - (rect).left) & (ITEMS_ACROSS - 1));             \
       x < (rect).right; x += ITEMS_ACROSS)                                                              \
    UNROLL_BY_FOUR                                                                                       \
  for (int y = (rect).top +                                                                              \
               ((ITEM_ID / ITEMS_ACROSS + (window).top - (rect).top) & (GROUP_SIZE / ITEMS_ACROSS - 1)); \
       y < (rect).bottom; y += GROUP_SIZE / ITEMS_ACROSS)
#endif

FUNCTION Rect rect_of(int left, int top, int right, int bottom) {
  const Rect result = {left, top, right, bottom};
  return result;
}
FUNCTION int is_empty(Rect r) {
  return r.right <= r.left || r.bottom <= r.top;
}
FUNCTION int contains(Rect r, int x, int y) {
  return x >= r.left && x < r.right && y >= r.top && y < r.bottom;
}
FUNCTION int area_of(Rect r) {
  return is_empty(r) ? 0 : (r.right - r.left) * (r.bottom - r.top);
}
FUNCTION Rect grown(Rect r, int x, int y) {
  return rect_of(r.left - x, r.top - y, r.right + x, r.bottom + y);
}
FUNCTION Rect overlap(Rect a, Rect b) {
  return rect_of(greatest_int(a.left, b.left), greatest_int(a.top, b.top), least_int(a.right, b.right),
                 least_int(a.bottom, b.bottom));
}

FUNCTION int tiles_along(int length, int edge) {
  return (length + edge - 1) / edge;
}
FUNCTION int tile_count(Rect r, int edge) {
  return is_empty(r) ? 0 : tiles_along(r.right - r.left, edge) * tiles_along(r.bottom - r.top, edge);
}
FUNCTION Rect tile_of(Rect r, int edge, int index) {
  const int across = tiles_along(r.right - r.left, edge);
  const int left = r.left + index % across * edge;
  const int top = r.top + index / across * edge;
  return overlap(rect_of(left, top, left + edge, top + edge), r);
}

/// The index of pixel (x, y) in a local tile that holds `window`.
FUNCTION int in_tile(Rect window, int x, int y) {
  return (y - window.top) * kTile + (x - window.left);
}
