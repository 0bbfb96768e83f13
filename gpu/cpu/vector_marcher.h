// march_tile of kernels/march.h with a ray in each lane. Included once for each instruction set.
//
// Gathers are slow, so there are none: each lane's eight corners come in one load of sixteen bytes, and four
// such vectors are transposed.

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;
using Pairs = hn::Repartition<std::uint64_t, Floats>;
using FloatVector = hn::Vec<Floats>;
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

HWY_INLINE FloatVector between(FloatVector from, FloatVector to, FloatVector fraction) {
  return hn::MulAdd(fraction, hn::Sub(to, from), from);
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

/// Interpolates between the two 16-bit halves of each word.
HWY_INLINE FloatVector along_x(hn::Vec<Pairs> pairs, FloatVector fraction) {
  const WordVector words = hn::BitCast(Words{}, pairs);
  const FloatVector left =
      hn::ConvertTo(Floats{}, hn::BitCast(Ints{}, hn::And(words, hn::Set(Words{}, 0xffffU))));
  const FloatVector right = hn::ConvertTo(Floats{}, hn::BitCast(Ints{}, hn::ShiftRight<16>(words)));
  return between(left, right, fraction);
}

/// Where one sample of each ray lies. Addresses are worked out some samples before they are used, so that
/// their stores have landed by the time that they are read lane by lane.
struct Samples {
  HWY_ALIGN std::uint32_t cells[kLanes];
  HWY_ALIGN float fractions[3][kLanes];
};

HWY_INLINE void locate(Samples& samples, const Storage& storage, FloatVector x, FloatVector y,
                       FloatVector z) {
  const FloatVector whole_x = hn::Floor(x);
  const FloatVector whole_y = hn::Floor(y);
  const FloatVector whole_z = hn::Floor(z);
  hn::Store(hn::Sub(x, whole_x), Floats{}, samples.fractions[0]);
  hn::Store(hn::Sub(y, whole_y), Floats{}, samples.fractions[1]);
  hn::Store(hn::Sub(z, whole_z), Floats{}, samples.fractions[2]);
  // An index within one plane is exact as a float; the whole index may not be.
  const auto in_plane =
      hn::NearestInt(hn::MulAdd(whole_x, all(static_cast<float>(storage.stride_x)), whole_z));
  const auto index = hn::Add(in_plane, hn::Mul(hn::NearestInt(whole_y), hn::Set(Ints{}, storage.stride_y)));
  const WordVector last =
      hn::Set(Words{}, static_cast<std::uint32_t>(storage.last_cell - storage.first_cell));
  hn::Store(hn::Min(hn::BitCast(Words{}, index), last), Words{}, samples.cells);
}

HWY_INLINE FloatVector interpolate(const Samples& samples, const std::uint16_t* cells) {
  const WordVector a = load_corners(Words{}, cells, samples.cells);
  const WordVector b = load_corners(Words{}, cells, samples.cells + 1);
  const WordVector c = load_corners(Words{}, cells, samples.cells + 2);
  const WordVector d = load_corners(Words{}, cells, samples.cells + 3);
  const auto near_ab = hn::BitCast(Pairs{}, hn::InterleaveLower(Words{}, a, b));
  const auto far_ab = hn::BitCast(Pairs{}, hn::InterleaveUpper(Words{}, a, b));
  const auto near_cd = hn::BitCast(Pairs{}, hn::InterleaveLower(Words{}, c, d));
  const auto far_cd = hn::BitCast(Pairs{}, hn::InterleaveUpper(Words{}, c, d));
  const FloatVector x = hn::Load(Floats{}, samples.fractions[0]);
  const FloatVector y = hn::Load(Floats{}, samples.fractions[1]);
  const FloatVector front = between(along_x(hn::InterleaveLower(Pairs{}, near_ab, near_cd), x),
                                    along_x(hn::InterleaveUpper(Pairs{}, near_ab, near_cd), x), y);
  const FloatVector back = between(along_x(hn::InterleaveLower(Pairs{}, far_ab, far_cd), x),
                                   along_x(hn::InterleaveUpper(Pairs{}, far_ab, far_cd), x), y);
  return between(front, back, hn::Load(Floats{}, samples.fractions[2]));
}

HWY_INLINE FloatVector limited_sum(const Marching& marching, FloatVector sum, FloatVector peak) {
  const FloatVector share = hn::Mul(all(marching.peak_scale), peak);
  return marching.peak_scale > 0 ? hn::Min(sum, hn::Mul(share, share)) : sum;
}

/// Marches the rays of the pixels (x, y), and leaves one sum and one moment for each lane.
HWY_INLINE void march_packet(const std::uint16_t* cells, const View& view, FloatVector x, FloatVector y,
                             float* sums, float* moments) {
  const FloatVector zero = hn::Zero(Floats{});
  FloatVector entry = zero;
  FloatVector leave = all(1e30F);
  for (int i = 0; i < kSlabs; ++i) {
    const FloatVector pace = hn::Div(all(1), plane_lanes(view.slab_rate[i], x, y));
    const FloatVector low = hn::Mul(all(view.slab_low[i]), pace);
    const FloatVector high = hn::Mul(all(view.slab_high[i]), pace);
    entry = hn::Max(entry, hn::Min(low, high));
    leave = hn::Min(leave, hn::Max(low, high));
  }
  const auto hits = hn::Lt(entry, leave);
  hn::Store(zero, Floats{}, sums);
  hn::Store(zero, Floats{}, moments);
  if (hn::AllFalse(Floats{}, hits)) return;

  const Marching marching = view.marching;
  const Storage storage = view.storage;
  const FloatVector a = plane_lanes(view.a, x, y);
  const FloatVector b = plane_lanes(view.b, x, y);
  const FloatVector depth_step =
      hn::Div(all(marching.step_mm), hn::Sqrt(hn::MulAdd(a, a, hn::MulAdd(b, b, all(1)))));
  const FloatVector first_depth =
      hn::IfThenElseZero(hits, hn::Mul(hn::Ceil(hn::Div(entry, depth_step)), depth_step));
  const FloatVector count = hn::IfThenElseZero(
      hits, hn::Min(hn::Ceil(hn::Div(hn::Sub(leave, first_depth), depth_step)), all(kMaxRaySamples)));
  const FloatVector ray_x = plane_lanes(view.ray_x, x, y);
  const FloatVector ray_y = plane_lanes(view.ray_y, x, y);
  const FloatVector ray_z = plane_lanes(view.ray_z, x, y);
  const FloatVector start_x = hn::MulAdd(first_depth, ray_x, all(view.source.x));
  const FloatVector start_y = hn::MulAdd(first_depth, ray_y, all(view.source.y));
  const FloatVector start_z = hn::MulAdd(first_depth, ray_z, all(view.source.z));
  const float scale = marching.step_mm * marching.scale;
  const int longest = static_cast<int>(hn::GetLane(hn::MaxOfLanes(Floats{}, count)));

  constexpr int kAhead = 8;
  Samples samples[kAhead];
  FloatVector sum = zero;
  FloatVector moment = zero;
  FloatVector peak = zero;
  for (int first = 0; first < longest; first += kAhead) {
    const FloatVector from = all(static_cast<float>(first));
    if (hn::AllFalse(Floats{}, hn::And(hn::Lt(from, count),
                                       hn::Lt(limited_sum(marching, hn::Mul(sum, all(scale)), peak),
                                              all(marching.enough)))))
      break;
    const int run = longest - first < kAhead ? longest - first : kAhead;
    FloatVector n = from;
    for (int k = 0; k < run; ++k, n = hn::Add(n, all(1))) {
      // A ray that has ended stays where it is, in memory that is already cached.
      const FloatVector depth = hn::Mul(hn::Min(n, count), depth_step);
      locate(samples[k], storage, hn::MulAdd(depth, ray_x, start_x), hn::MulAdd(depth, ray_y, start_y),
             hn::MulAdd(depth, ray_z, start_z));
    }
    n = from;
    for (int k = 0; k < run; ++k, n = hn::Add(n, all(1))) {
      const FloatVector value = interpolate(samples[k], cells);
      const FloatVector counted =
          hn::IfThenElseZero(hn::And(hn::Lt(n, count), hn::Gt(value, all(marching.cutoff))), value);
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

HWY_NOINLINE inline void march_tile(int for_fit, const std::uint16_t* volumes, const View* view, Rect window,
                                    Rect rect, float* tiles, int* /*taken*/) {
  const std::uint16_t* cells = volumes + std::size_t{4} * view->storage.first_cell;
  const FloatVector lane = hn::Iota(Floats{}, 0);
  const FloatVector lane_y = hn::Floor(hn::Mul(lane, all(1.0F / kPacketWidth)));
  const FloatVector lane_x = hn::NegMulAdd(lane_y, all(kPacketWidth), lane);
  HWY_ALIGN float packet_sums[kLanes];
  HWY_ALIGN float packet_moments[kLanes];
  for (int top = rect.top; top < rect.bottom; top += kPacketHeight) {
    for (int left = rect.left; left < rect.right; left += kPacketWidth) {
      march_packet(cells, *view, hn::Add(lane_x, all(static_cast<float>(left))),
                   hn::Add(lane_y, all(static_cast<float>(top))), packet_sums, packet_moments);
      for (int y = 0; y < kPacketHeight && top + y < rect.bottom; ++y) {
        const int row = (top + y - window.top) * kTile + left - window.left;
        for (int x = 0; x < kPacketWidth && left + x < rect.right; ++x) {
          tiles[row + x] = packet_sums[y * kPacketWidth + x];
          if (for_fit != 0) tiles[kTilePixels + row + x] = packet_moments[y * kPacketWidth + x];
        }
      }
    }
  }
}
