// march_tile of kernels/march.h with a ray in each lane. Included once for each instruction set.
//
// Gathers are slow, so there are none: each lane's eight corners come in one load of sixteen bytes, and four
// such vectors are transposed. Places and weights are fixed-point numbers, so that one instruction weighs and
// adds two corners.

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;
using Halves = hn::Repartition<std::int16_t, Floats>;
using Pairs = hn::Repartition<std::uint64_t, Floats>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;
using WordVector = hn::Vec<Words>;

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Floats{}));
inline constexpr int kPacketWidth = kLanes >= 8 ? 4 : 2;
inline constexpr int kPacketHeight = kLanes / kPacketWidth;

HWY_INLINE FloatVector all(float value) {
  return hn::Set(Floats{}, value);
}

HWY_INLINE FloatVector plane_lanes(const Plane& plane, FloatVector x, FloatVector y) {
  return hn::MulAdd(all(plane.along_x), x, hn::MulAdd(all(plane.along_y), y, all(plane.at_origin)));
}

/// A plane of the hull bounds 1 / depth by a linear function of the pixel, so that a ray takes no division
/// for it. Those where rays leave come first, and those where they enter follow.
struct Bounds {
  Plane planes[2 * kSlabs];
  int leaving = 0;
};

HWY_INLINE Bounds bounds_of(const View& view) {
  Bounds bounds;
  int entering = 2 * kSlabs;
  for (int i = 0; i < kSlabs; ++i) {
    const Plane& rate = view.slab_rate[i];
    for (const float side : {-1.0F, 1.0F}) {
      const float inside = side * (side > 0 ? view.slab_high[i] : view.slab_low[i]);
      const float scale = side / (inside < 0 ? inside - 1e-9F : inside + 1e-9F);
      bounds.planes[inside < 0 ? --entering : bounds.leaving++] = {scale * rate.along_x, scale * rate.along_y,
                                                                   scale * rate.at_origin};
    }
  }
  return bounds;
}

/// Every fourth lane's corners, one after another.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_corners(Tag tag, const std::uint16_t* cells, const std::uint32_t* indices) {
  constexpr std::size_t kCount = hn::MaxLanes(Tag{});
  if constexpr (kCount == 4) {
    return hn::BitCast(tag,
                       hn::LoadU(hn::Repartition<std::uint16_t, Tag>{}, cells + std::size_t{4} * indices[0]));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_corners(half, cells, indices + kCount / 2),
                       load_corners(half, cells, indices));
  }
}

inline constexpr int kWholeWeight = 0x3fff;
inline constexpr float kVoxel = 0x10000;

/// One coordinate of each ray's samples. A ray that has ended stays on the hull, where it finds 0 in memory
/// that is already cached.
struct Walk {
  IntVector at, stride, least, greatest;
};

HWY_INLINE Walk walk_of(FloatVector start, FloatVector stride, FloatVector count) {
  const auto fixed = [](FloatVector voxels) HWY_ATTR { return hn::NearestInt(hn::Mul(voxels, all(kVoxel))); };
  const IntVector first = fixed(start);
  const IntVector last = fixed(hn::MulAdd(count, stride, start));
  return {first, fixed(stride), hn::Min(first, last), hn::Max(first, last)};
}

HWY_INLINE IntVector advance(Walk& walk) {
  const IntVector at = walk.at;
  walk.at = hn::Min(hn::Max(hn::Add(at, walk.stride), walk.least), walk.greatest);
  return at;
}

/// Where one sample of each ray lies. Addresses are worked out some samples before they are used, so that
/// their stores have landed by the time that they are read lane by lane.
struct Samples {
  HWY_ALIGN std::uint32_t cells[kLanes];
  HWY_ALIGN std::int16_t weights[2][2 * kLanes];  ///< Of a cell's two rows.
  HWY_ALIGN float depths[kLanes];                 ///< Towards the next cell, in parts of kVoxel.
};

/// The upper `bits` of each coordinate's fraction, in both halves of its word.
template <int bits>
HWY_INLINE hn::Vec<Halves> fractions_twice(IntVector coordinates) {
  const hn::Repartition<std::uint8_t, Floats> bytes;
  HWY_ALIGN static constexpr std::uint8_t kLowHalves[16] = {0, 1, 0, 1, 4,  5,  4,  5,
                                                            8, 9, 8, 9, 12, 13, 12, 13};
  const auto twice = hn::TableLookupBytes(hn::BitCast(bytes, coordinates), hn::LoadDup128(bytes, kLowHalves));
  return hn::BitCast(Halves{}, hn::ShiftRight<16 - bits>(hn::BitCast(hn::RebindToUnsigned<Halves>{}, twice)));
}

HWY_INLINE void locate(Samples& samples, const Storage& storage, IntVector x, IntVector y, IntVector z) {
  const auto along_x = hn::Xor(fractions_twice<14>(x), hn::BitCast(Halves{}, hn::Set(Ints{}, kWholeWeight)));
  const auto lower = hn::MulFixedPoint15(along_x, fractions_twice<15>(y));
  hn::Store(hn::Sub(along_x, lower), Halves{}, samples.weights[0]);
  hn::Store(lower, Halves{}, samples.weights[1]);
  hn::Store(hn::ConvertTo(Floats{}, hn::And(z, hn::Set(Ints{}, 0xffff))), Floats{}, samples.depths);
  const IntVector index = hn::Add(hn::Add(hn::Mul(hn::ShiftRight<16>(x), hn::Set(Ints{}, storage.stride_x)),
                                          hn::Mul(hn::ShiftRight<16>(y), hn::Set(Ints{}, storage.stride_y))),
                                  hn::ShiftRight<16>(z));
  const WordVector last =
      hn::Set(Words{}, static_cast<std::uint32_t>(storage.last_cell - storage.first_cell));
  hn::Store(hn::Min(hn::BitCast(Words{}, index), last), Words{}, samples.cells);
}

/// The weighted sum of each lane's cell, whose rows are signed for the instruction's sake.
HWY_INLINE IntVector within_cells(const Samples& samples, hn::Vec<Pairs> upper, hn::Vec<Pairs> lower) {
  const auto sign = hn::Set(Halves{}, -0x8000);
  IntVector sums = hn::Set(Ints{}, 0x8000 * kWholeWeight);
  IntVector rest = hn::Zero(Ints{});
  sums = hn::ReorderWidenMulAccumulate(Ints{}, hn::Xor(hn::BitCast(Halves{}, upper), sign),
                                       hn::Load(Halves{}, samples.weights[0]), sums, rest);
  sums = hn::ReorderWidenMulAccumulate(Ints{}, hn::Xor(hn::BitCast(Halves{}, lower), sign),
                                       hn::Load(Halves{}, samples.weights[1]), sums, rest);
  return hn::RearrangeToOddPlusEven(sums, rest);
}

/// In parts of kWholeWeight times kVoxel.
HWY_INLINE FloatVector interpolate(const Samples& samples, const std::uint16_t* cells) {
  const WordVector a = load_corners(Words{}, cells, samples.cells);
  const WordVector b = load_corners(Words{}, cells, samples.cells + 1);
  const WordVector c = load_corners(Words{}, cells, samples.cells + 2);
  const WordVector d = load_corners(Words{}, cells, samples.cells + 3);
  const auto near_ab = hn::BitCast(Pairs{}, hn::InterleaveLower(Words{}, a, b));
  const auto far_ab = hn::BitCast(Pairs{}, hn::InterleaveUpper(Words{}, a, b));
  const auto near_cd = hn::BitCast(Pairs{}, hn::InterleaveLower(Words{}, c, d));
  const auto far_cd = hn::BitCast(Pairs{}, hn::InterleaveUpper(Words{}, c, d));
  const IntVector front = within_cells(samples, hn::InterleaveLower(Pairs{}, near_ab, near_cd),
                                       hn::InterleaveUpper(Pairs{}, near_ab, near_cd));
  const IntVector back = within_cells(samples, hn::InterleaveLower(Pairs{}, far_ab, far_cd),
                                      hn::InterleaveUpper(Pairs{}, far_ab, far_cd));
  return hn::MulAdd(hn::Load(Floats{}, samples.depths), hn::ConvertTo(Floats{}, hn::Sub(back, front)),
                    hn::Mul(hn::ConvertTo(Floats{}, front), all(kVoxel)));
}

HWY_INLINE FloatVector limited_sum(const Marching& marching, FloatVector sum, FloatVector peak) {
  const FloatVector share = hn::Mul(all(marching.peak_scale), peak);
  return marching.peak_scale > 0 ? hn::Min(sum, hn::Mul(share, share)) : sum;
}

/// Marches the rays of the pixels (x, y), and leaves one sum and one moment for each lane.
HWY_INLINE void march_packet(const std::uint16_t* cells, const View& view, const Bounds& bounds,
                             FloatVector x, FloatVector y, float* sums, float* moments) {
  const FloatVector zero = hn::Zero(Floats{});
  FloatVector per_leave = all(1e-30F);
  constexpr float kAtSource = 1e30F;
  FloatVector per_entry = all(kAtSource);
  for (int i = 0; i < bounds.leaving; ++i)
    per_leave = hn::Max(per_leave, plane_lanes(bounds.planes[i], x, y));
  for (int i = bounds.leaving; i < 2 * kSlabs; ++i)
    per_entry = hn::Min(per_entry, plane_lanes(bounds.planes[i], x, y));
  hn::Store(zero, Floats{}, sums);
  hn::Store(zero, Floats{}, moments);
  if (hn::AllFalse(Floats{}, hn::Lt(per_leave, per_entry))) return;

  Marching marching = view.marching;
  constexpr float kUnit = kWholeWeight * kVoxel;
  marching.cutoff *= kUnit;
  marching.peak_scale /= kUnit;
  const float scale = marching.step_mm * marching.scale / kUnit;
  const Storage storage = view.storage;
  const FloatVector a = plane_lanes(view.a, x, y);
  const FloatVector b = plane_lanes(view.b, x, y);
  const FloatVector per_step =
      hn::Mul(all(1 / marching.step_mm), hn::Sqrt(hn::MulAdd(a, a, hn::MulAdd(b, b, all(1)))));
  const FloatVector first_step =
      hn::IfThenElseZero(hn::Lt(per_entry, all(kAtSource)), hn::Ceil(hn::Div(per_step, per_entry)));
  const FloatVector steps = hn::Sub(hn::Div(per_step, per_leave), first_step);
  const auto hits = hn::And(hn::Lt(per_leave, per_entry), hn::Gt(steps, zero));
  const FloatVector count = hn::IfThenElseZero(hits, hn::Min(steps, all(kMaxRaySamples)));
  const FloatVector depth_step = hn::IfThenElseZero(hits, hn::Div(all(1), per_step));
  const FloatVector first_depth = hn::IfThenElseZero(hits, hn::Mul(first_step, depth_step));
  const auto walk_along = [&](const Plane& ray, float source) HWY_ATTR {
    const FloatVector rate = plane_lanes(ray, x, y);
    return walk_of(hn::IfThenElseZero(hits, hn::MulAdd(first_depth, rate, all(source))),
                   hn::Mul(depth_step, rate), count);
  };
  Walk along_x = walk_along(view.ray_x, view.source.x);
  Walk along_y = walk_along(view.ray_y, view.source.y);
  Walk along_z = walk_along(view.ray_z, view.source.z);
  const int longest = static_cast<int>(hn::GetLane(hn::Ceil(hn::MaxOfLanes(Floats{}, count))));

  constexpr int kAhead = 8;
  Samples samples[kAhead];
  FloatVector sum = zero;
  FloatVector moment = zero;
  FloatVector peak = zero;
  FloatVector n = zero;
  for (int first = 0; first < longest; first += kAhead) {
    if (hn::AllFalse(Floats{},
                     hn::And(hn::Lt(n, count), hn::Lt(limited_sum(marching, hn::Mul(sum, all(scale)), peak),
                                                      all(marching.enough)))))
      break;
    const int run = longest - first < kAhead ? longest - first : kAhead;
    for (int k = 0; k < run; ++k)
      locate(samples[k], storage, advance(along_x), advance(along_y), advance(along_z));
    for (int k = 0; k < run; ++k, n = hn::Add(n, all(1))) {
      const FloatVector value = interpolate(samples[k], cells);
      const FloatVector counted = hn::IfThenElseZero(hn::Gt(value, all(marching.cutoff)), value);
      sum = hn::Add(sum, counted);
      peak = hn::Max(peak, counted);
      moment = hn::MulAdd(counted, n, moment);
    }
  }
  const FloatVector whole = hn::Mul(sum, all(scale));
  const FloatVector limited = limited_sum(marching, whole, peak);
  hn::Store(limited, Floats{}, sums);
  moment = hn::MulAdd(sum, hn::Sub(first_depth, all(view.centre.z)), hn::Mul(moment, depth_step));
  hn::Store(hn::Mul(moment, hn::IfThenElse(hn::Lt(limited, whole), hn::Div(limited, sum), all(scale))),
            Floats{}, moments);
}

/// One row of a packet, or as much as there is `room` for. A copy of unknown length would be a call.
HWY_INLINE void copy_row(const float* from, int room, float* to) {
  if (room >= kPacketWidth) {
    std::memcpy(to, from, kPacketWidth * sizeof(float));
  } else {
    std::memcpy(to, from, static_cast<std::size_t>(room) * sizeof(float));
  }
}

HWY_NOINLINE inline void march_tile(int for_fit, const std::uint16_t* volumes, const View* view, Rect window,
                                    Rect rect, float* tiles, int* /*taken*/) {
  const std::uint16_t* cells = volumes + std::size_t{4} * view->storage.first_cell;
  const Bounds bounds = bounds_of(*view);
  const FloatVector lane = hn::Iota(Floats{}, 0);
  const FloatVector lane_y = hn::Floor(hn::Mul(lane, all(1.0F / kPacketWidth)));
  const FloatVector lane_x = hn::NegMulAdd(lane_y, all(kPacketWidth), lane);
  HWY_ALIGN float packet_sums[kLanes];
  HWY_ALIGN float packet_moments[kLanes];
  for (int top = rect.top; top < rect.bottom; top += kPacketHeight) {
    for (int left = rect.left; left < rect.right; left += kPacketWidth) {
      march_packet(cells, *view, bounds, hn::Add(lane_x, all(static_cast<float>(left))),
                   hn::Add(lane_y, all(static_cast<float>(top))), packet_sums, packet_moments);
      for (int y = 0; y < kPacketHeight && top + y < rect.bottom; ++y) {
        const int row = (top + y - window.top) * kTile + left - window.left;
        copy_row(packet_sums + y * kPacketWidth, rect.right - left, tiles + row);
        if (for_fit != 0)
          copy_row(packet_moments + y * kPacketWidth, rect.right - left, tiles + kTilePixels + row);
      }
    }
  }
}
