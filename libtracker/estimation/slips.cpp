#include "libtracker/estimation/slips.h"

#include "libtracker/base/statistics.h"

namespace bonetrack {
namespace {

using Offsets = std::span<const std::optional<Twist>>;

std::optional<Twist> offset_at(Offsets offsets, int frame) {
  return frame >= 0 && frame < std::ssize(offsets) ? offsets[frame] : std::nullopt;
}

std::optional<double> step_into(Offsets offsets, int frame) {
  const std::optional<Twist> before = offset_at(offsets, frame - 1);
  const std::optional<Twist> after = offset_at(offsets, frame);
  return before && after ? std::optional((*after - *before).norm()) : std::nullopt;
}

/// The frames on one side of a step, as far as they stay away from where the other side begins.
struct Side {
  std::vector<int> frames{};
  bool comes_back = false;
  bool is_as_scanned = false;
};

Side side_of(Offsets offsets, int first, int outward, double near) {
  const Twist other = offset_at(offsets, first - outward).value_or(Twist::Zero());
  Side side{.is_as_scanned = offset_at(offsets, first).value_or(Twist::Zero()).norm() < near};
  for (int frame = first; const std::optional<Twist> offset = offset_at(offsets, frame); frame += outward) {
    side.comes_back = (*offset - other).norm() < near;
    if (side.comes_back) break;
    side.frames.push_back(frame);
  }
  return side;
}

bool has_slipped(const Side& side, const Side& other) {
  if (other.is_as_scanned && !side.is_as_scanned) return true;
  if (!side.comes_back && !other.comes_back) return !side.is_as_scanned;
  return side.comes_back && (!other.comes_back || side.frames.size() <= other.frames.size());
}

}  // namespace

std::vector<bool> slips_of(Offsets offsets, const FitLimits& limits) {
  std::vector<bool> slips(offsets.size());
  for (int frame = 1; frame < std::ssize(offsets); ++frame) {
    const double step = step_into(offsets, frame).value_or(0);
    if (step < limits.rival_pixels) continue;
    std::vector<double> around;
    for (const int other : {frame - 2, frame - 1, frame + 1, frame + 2}) {
      if (const std::optional<double> one = step_into(offsets, other)) around.push_back(*one);
    }
    if (around.empty() || step < limits.slip_steps * median(around, QuantileMethod::kHigher)) continue;
    const std::array sides{side_of(offsets, frame - 1, -1, step / 3), side_of(offsets, frame, 1, step / 3)};
    for (const int side : {0, 1}) {
      if (!has_slipped(sides[side], sides[1 - side])) continue;
      for (const int slipped : sides[side].frames) slips[slipped] = true;
    }
  }
  return slips;
}

}  // namespace bonetrack
